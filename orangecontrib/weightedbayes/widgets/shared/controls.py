"""The few controls that Orange's `gui` lacks."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from AnyQt.QtCore import Qt
from AnyQt.QtGui import QWheelEvent
from AnyQt.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QLabel,
    QLineEdit,
    QPushButton,
    QVBoxLayout,
    QWidget,
)
from Orange.widgets import gui
from Orange.widgets.widget import OWWidget

#: For `gui.spin`. Without tracking, typing 150 does not run the callback for 1 and 15.
SPIN = {"alignment": Qt.AlignRight, "keyboardTracking": False}


def button(text: str, tip: str, action: Callable[[], object] | None = None) -> QPushButton:
    """Return a button that Enter in a field does not press."""
    made = QPushButton(text, autoDefault=False, toolTip=f"<p>{tip}</p>")
    made.setFocusPolicy(Qt.TabFocus)  # once disabled, it would hand the focus to a field
    if action:
        made.clicked.connect(lambda: action())
    return made


def side_by_side(*parts: QWidget | str) -> QWidget:
    """Put controls and labels in a row, whose spare width goes to the fields and the lists."""
    row = gui.hBox(None)
    for part in parts:
        stretch = isinstance(part, QLineEdit | QComboBox)
        row.layout().addWidget(QLabel(part) if isinstance(part, str) else part, stretch)
    return row


def stacked(box: QWidget, *parts: QWidget) -> QWidget:
    """Add these parts to a box, one after the other."""
    for part in parts:
        box.layout().addWidget(part)
    return box


def search_field(changed: Callable[[], object], hint: str = "Filter...") -> QLineEdit:
    """Return a field for the text that a list's lines must hold."""
    field = QLineEdit(placeholderText=hint, clearButtonEnabled=True)
    field.textChanged.connect(lambda: changed())
    return field


class DialogButton(QPushButton):
    """Opens a dialog that has these parts, one below the other."""

    def __init__(self, title: str, parts: Iterable[QWidget]) -> None:
        super().__init__(autoDefault=False)
        self.dialog = QDialog(self, windowTitle=title)
        self.buttons = QDialogButtonBox(QDialogButtonBox.Close, rejected=self.dialog.reject)
        self.dialog.setLayout(QVBoxLayout())
        stacked(self.dialog, *parts, self.buttons)
        self.clicked.connect(self.dialog.show)
        self.clicked.connect(self.dialog.raise_)


class SteadyCombo(QComboBox):
    """A drop-down list that leaves the wheel to what it lies in, so scrolling changes nothing."""

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class NameCombo(SteadyCombo):
    """A drop-down list whose choices depend on the inputs.

    A setting holds the user's choice by name, also while that is not on offer.
    """

    def __init__(self, widget: OWWidget, setting: str, changed: Callable[[], None]) -> None:
        super().__init__(minimumContentsLength=8, focusPolicy=Qt.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.AdjustToMinimumContentsLengthWithIcon)
        self._widget, self._setting, self._changed = widget, setting, changed
        self._titles: dict[Any, str] = {}
        self.activated.connect(self._choose)

    def offer(self, titles: Mapping[Any, str], otherwise: int = 0) -> None:
        """List values by their titles. If the setting's is not there, show place `otherwise`."""
        # A list that is open must not be reset under the pointer.
        if list(titles.items()) != list(self._titles.items()):
            self._titles = dict(titles)
            self.clear()
            for value, title in titles.items():
                self.addItem(title, value)
                self.setItemData(self.count() - 1, self.toolTip(), Qt.ToolTipRole)
        chosen = getattr(self._widget, self._setting)
        self.setCurrentIndex(list(titles).index(chosen) if chosen in titles else otherwise)

    def offer_names(self, names: Iterable[str], default: str = "", otherwise: int = 0) -> None:
        """List names, after the title of a `default` that stands for ""."""
        self.offer(({"": default} if default else {}) | {name: name for name in names}, otherwise)

    def _choose(self, index: int) -> None:
        setattr(self._widget, self._setting, self.itemData(index))
        self._changed()
