"""A small table that gives names a value: classes a cost, columns a direction or a type."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, ClassVar

from AnyQt.QtCore import QAbstractTableModel, QModelIndex, QSignalBlocker, QSize, Qt
from AnyQt.QtGui import QWheelEvent
from AnyQt.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPushButton,
    QStyledItemDelegate,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from ...common.messages import listing
from ...features import TYPES

SHOWN_ROWS = 7
#: Up to this many rows show their controls all the time; in longer tables a click opens one.
OPEN_EDITORS = 100
AUTOMATIC = ""
HELP = (
    "Identifiers and metas are left out of the model. To use one, choose its type. "
    "To leave any other column out, choose Ignore."
)
SHOWN_COLUMNS = 12


class SteadyCombo(QComboBox):
    """A drop-down list that leaves the wheel to what it lies in, so scrolling changes nothing."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent, focusPolicy=Qt.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class _SteadySpin(QDoubleSpinBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class _Model(QAbstractTableModel):
    def __init__(self, default: Any, changed: Callable[[str, Any], None], parent: QWidget) -> None:
        super().__init__(parent)
        self.names: Sequence[str] = ()
        self.values: Mapping[str, Any] = {}
        self._default, self._changed = default, changed

    def rowCount(self, parent: QModelIndex | None = None) -> int:
        return len(self.names)

    def columnCount(self, parent: QModelIndex | None = None) -> int:
        return 2

    def flags(self, index: QModelIndex) -> Qt.ItemFlags:
        return Qt.ItemIsEnabled | Qt.ItemIsEditable if index.column() else Qt.ItemIsEnabled

    def data(self, index: QModelIndex, role: int = Qt.DisplayRole) -> Any:
        if role not in (Qt.DisplayRole, Qt.EditRole):
            return None
        name = self.names[index.row()]
        return self.values.get(name, self._default) if index.column() else name

    def setData(self, index: QModelIndex, value: Any, role: int = Qt.EditRole) -> bool:
        if value != self.data(index):
            name = self.names[index.row()]
            self.values = {**self.values, name: value}
            self.dataChanged.emit(index, index)
            self._changed(name, value)
        return True


class CostDelegate(QStyledItemDelegate):
    """Edits a cost."""

    def createEditor(self, parent: QWidget, *_: object) -> QWidget:
        """Return a spin box."""
        spin = _SteadySpin(
            parent, minimum=0.01, maximum=1e6, keyboardTracking=False, alignment=Qt.AlignRight
        )
        spin.setFocusPolicy(Qt.StrongFocus)
        spin.valueChanged.connect(lambda: self.commitData.emit(spin))
        return spin

    def setEditorData(self, spin: QDoubleSpinBox, index: QModelIndex) -> None:
        """Show the stored cost, which is no edit."""
        with QSignalBlocker(spin):
            spin.setValue(index.data())


class ChoiceDelegate(QStyledItemDelegate):
    """Edits a value that is one of `LABELS`."""

    LABELS: ClassVar[Mapping[Any, str]]

    def displayText(self, value: Any, *_: object) -> str:
        """Name a value."""
        return self.LABELS[value]

    def createEditor(self, parent: QWidget, *_: object) -> QWidget:
        """Return a drop-down list."""
        combo = SteadyCombo(parent)
        for value, label in self.LABELS.items():
            combo.addItem(label, value)
        combo.activated.connect(lambda: self.commitData.emit(combo))
        return combo

    def setEditorData(self, combo: QComboBox, index: QModelIndex) -> None:
        """Show the stored value."""
        combo.setCurrentIndex(combo.findData(index.data()))

    def setModelData(self, combo: QComboBox, model: _Model, index: QModelIndex) -> None:
        """Store the chosen value."""
        model.setData(index, combo.currentData())


class DirectionDelegate(ChoiceDelegate):
    """Edits a direction."""

    LABELS = {0: "Free", 1: "Rising", -1: "Falling"}


class NamedValues(QTableView):
    """Calls `changed(name, value)` at each edit."""

    def __init__(
        self,
        delegate: type[QStyledItemDelegate],
        default: Any,
        changed: Callable[[str, Any], None],
        shown_rows: int = SHOWN_ROWS,
    ) -> None:
        super().__init__(showGrid=False, wordWrap=False, editTriggers=QTableView.AllEditTriggers)
        self._shown_rows = shown_rows
        self.setSelectionMode(QTableView.NoSelection)
        self.setModel(_Model(default, changed, self))
        self.setItemDelegateForColumn(1, delegate(self))
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(QComboBox().sizeHint().height() + 2)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.Stretch)

    def show_names(self, names: Sequence[str], values: Mapping[str, Any]) -> None:
        """Show these names, with the default where `values` has none."""
        model = self.model()
        model.beginResetModel()
        model.names, model.values = names, values
        model.endResetModel()
        for row in range(len(names) if len(names) <= OPEN_EDITORS else 0):
            self.openPersistentEditor(model.index(row, 1))
        rows = min(len(names), self._shown_rows) * self.verticalHeader().defaultSectionSize()
        self.setFixedHeight(rows + 2 * self.frameWidth())

    def sizeHint(self) -> QSize:
        """Leave room for names of about 25 letters."""
        return QSize(300, self.height())


def among(values: Mapping[str, Any], names: Sequence[str]) -> dict[str, Any] | None:
    """Return the values of these names, or None if none has one."""
    return {name: values[name] for name in names if name in values} or None


def edited(
    values: Mapping[str, Any], name: str, value: Any, default: Any, names: Sequence[str]
) -> dict:
    """Return the values after an edit, which also drops those of other data."""
    kept = among({**values, name: value}, names) or {}
    return {key: other for key, other in kept.items() if other != default}


class TypeDelegate(ChoiceDelegate):
    """Edits a column's type."""

    LABELS = {AUTOMATIC: "Automatic"} | {kind: kind.capitalize() for kind in TYPES}


class TextlessDelegate(ChoiceDelegate):
    """Edits a column's type for a learner that takes no text."""

    LABELS = {kind: label for kind, label in TypeDelegate.LABELS.items() if kind != "text"}


class TypesButton(QPushButton):
    """Says how many columns have a type. Its dialog calls `changed(name, type)` at each edit."""

    def __init__(self, changed: Callable[[str, str], None], takes_text: bool) -> None:
        super().__init__(autoDefault=False)
        self._names: Sequence[str] = ()
        self._types: Mapping[str, str] = {}
        self._left_out: Collection[str] = ()
        delegate = TypeDelegate if takes_text else TextlessDelegate
        self.view = NamedValues(delegate, AUTOMATIC, changed, SHOWN_COLUMNS)
        self.search = QLineEdit(placeholderText="Filter...", clearButtonEnabled=True)
        self.note = QLabel(textFormat=Qt.PlainText, wordWrap=True)
        self.dialog = self._make_dialog()
        self.search.textChanged.connect(self._list)
        self.clicked.connect(self._open)

    def _make_dialog(self) -> QDialog:
        dialog = QDialog(self, windowTitle="Column types")
        buttons = QDialogButtonBox(QDialogButtonBox.Close)
        buttons.rejected.connect(dialog.reject)
        layout = QVBoxLayout(dialog)
        for part in QLabel(HELP, wordWrap=True), self.search, self.view, self.note:
            layout.addWidget(part)
        layout.addStretch()
        layout.addWidget(buttons)
        return dialog

    def show_names(self, names: Sequence[str], types: Mapping[str, str]) -> None:
        """Take the columns and their types. The list stays as it is under the hand that edits."""
        is_new = list(names) != list(self._names)
        self._names, self._types = names, types
        n_set = len(types.keys() & set(names))
        self.setText(f"{n_set:,} set..." if n_set else "Automatic...")
        if is_new and self.dialog.isVisible():
            self._list()
        self.show_left_out(self._left_out)

    def show_left_out(self, names: Collection[str]) -> None:
        """Say which columns the last fit left out."""
        self._left_out = names
        note = f"Left out of the model: {listing(names)}." if names else ""
        self.note.setText(note if self._names else "Connect Data to list its columns.")

    def _open(self) -> None:
        self._list()
        self.dialog.show()
        self.dialog.raise_()

    def _list(self) -> None:
        searched, first = self.search.text().strip().casefold(), {*self._types, *self._left_out}
        names = [name for name in self._names if searched in name.casefold()]
        self.view.show_names(sorted(names, key=lambda name: name not in first), self._types)
