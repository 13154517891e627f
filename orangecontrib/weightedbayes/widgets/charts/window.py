"""The size at which a widget with a chart first opens, and the room for its controls."""

from AnyQt.QtCore import QEvent, QObject
from AnyQt.QtWidgets import QScrollArea
from Orange.widgets.widget import OWWidget

#: Of the screen's width and height. The rest is for the window's frame.
MOST_OF_SCREEN = 0.87


class _Follower(QObject):
    """Widens its parent with the controls in it. Orange alone would cut off their right ends."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.LayoutRequest:
            self.parent().updateGeometry()
        return False


def make_room(widget: OWWidget) -> None:
    """Give a window the size that it asks for, as far as the screen allows.

    Qt alone gives at most two thirds of the screen, which on a laptop cuts a chart's names short.
    A size that the user has chosen still comes first.
    """
    screen = widget.screen().availableGeometry().size()
    widget.resize(widget.sizeHint().boundedTo(screen * MOST_OF_SCREEN))
    area = widget.left_side.findChild(QScrollArea)
    widget.controlArea.installEventFilter(_Follower(area))
