"""The size at which a widget with a chart first opens, and controls that do not widen it."""

from collections.abc import Callable

from AnyQt.QtCore import QEvent, QObject
from AnyQt.QtWidgets import QComboBox, QScrollArea, QWidget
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


def add_combo(box: QWidget, chosen: Callable[[int], None], tooltip: str) -> QComboBox:
    """Add a drop-down list that long names do not widen."""
    combo = QComboBox(
        toolTip=tooltip,
        minimumContentsLength=16,
        sizeAdjustPolicy=QComboBox.AdjustToMinimumContentsLengthWithIcon,
    )
    combo.activated.connect(chosen)
    box.layout().addWidget(combo)
    return combo
