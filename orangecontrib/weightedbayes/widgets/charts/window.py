"""The size at which a widget with a chart first opens, and controls that do not widen it."""

from collections.abc import Callable, Sequence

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


def add_name_combo(
    widget: OWWidget, box: QWidget, setting: str, changed: Callable[[], None], tooltip: str
) -> QComboBox:
    """Add a drop-down list whose choice a setting holds by name. `list_names` fills it."""

    def chosen(index: int) -> None:
        setattr(widget, setting, combo.itemData(index))
        changed()

    combo = add_combo(box, chosen, tooltip)
    return combo


def list_names(combo: QComboBox, names: Sequence[str], chosen: str, default: str = "") -> None:
    """Offer names, after a `default` that stands for "". One that is not there stays unchosen."""
    combo.clear()
    if default:
        combo.addItem(default, "")
    for name in names:
        combo.addItem(name, name)
    combo.setCurrentIndex(combo.findData(chosen))
