"""The size at which a widget with a chart first opens."""

from AnyQt.QtWidgets import QWidget

#: Of the screen's width and height. The rest is for the window's frame.
MOST_OF_SCREEN = 0.87


def make_room(widget: QWidget) -> None:
    """Give a window the size that it asks for, as far as the screen allows.

    Qt alone gives at most two thirds of the screen, which on a laptop cuts a chart's names short.
    A size that the user has chosen still comes first.
    """
    screen = widget.screen().availableGeometry().size()
    widget.resize(widget.sizeHint().boundedTo(screen * MOST_OF_SCREEN))
