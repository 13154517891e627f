"""A small table that gives names a value: classes a cost, columns a direction or a type."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from AnyQt.QtCore import QModelIndex, QSignalBlocker, QSize, Qt
from AnyQt.QtGui import QWheelEvent
from AnyQt.QtWidgets import QComboBox, QDoubleSpinBox, QStyledItemDelegate, QWidget

from ..shared.controls import SPIN, SteadyCombo
from ..shared.lines import Heading, Lines, LineView

#: Up to this many rows show their controls all the time; in longer tables a click opens one.
OPEN_EDITORS = 100


class _SteadySpin(QDoubleSpinBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class _Editable(Lines):
    """Lines of a name and its value."""

    def flags(self, index: QModelIndex) -> Qt.ItemFlags:
        return Qt.ItemIsEnabled | Qt.ItemIsEditable if index.column() else Qt.ItemIsEnabled

    def setData(self, index: QModelIndex, value: Any, role: int = Qt.EditRole) -> bool:
        name, before = self.lines[index.row()]
        if value != before:
            self.lines[index.row()] = name, value
            self.dataChanged.emit(index, index)
        return True


class _CostDelegate(QStyledItemDelegate):
    def createEditor(self, parent: QWidget, *_: object) -> QWidget:
        spin = _SteadySpin(parent, minimum=0.01, maximum=1e6, focusPolicy=Qt.StrongFocus, **SPIN)
        spin.valueChanged.connect(lambda: self.commitData.emit(spin))
        return spin

    def setEditorData(self, spin: QDoubleSpinBox, index: QModelIndex) -> None:
        with QSignalBlocker(spin):  # showing the stored cost is no edit
            spin.setValue(index.data(Qt.EditRole))


class _ChoiceDelegate(QStyledItemDelegate):
    def createEditor(self, parent: QWidget, *_: object) -> QWidget:
        combo = SteadyCombo(parent, focusPolicy=Qt.StrongFocus)
        for value, label in self.parent().labels.items():
            combo.addItem(label, value)
        combo.activated.connect(lambda: self.commitData.emit(combo))
        return combo

    def setEditorData(self, combo: QComboBox, index: QModelIndex) -> None:
        combo.setCurrentIndex(combo.findData(index.data(Qt.EditRole)))

    def setModelData(self, combo: QComboBox, model: Lines, index: QModelIndex) -> None:
        model.setData(index, combo.currentData())


class NamedValues(LineView):
    """Calls `changed(name, value)` at each edit.

    The values are those that have `labels`, of which the first is the default. Without labels
    they are costs, with the default 1.
    """

    def __init__(
        self, labels: Mapping[Any, str], changed: Callable[[str, Any], None], shown_rows: int = 7
    ) -> None:
        value = Heading("", write=lambda value: labels.get(value, str(value)), widest="0" * 12)
        super().__init__(lines := _Editable([Heading(""), value]))
        self.labels, self._shown_rows = labels, shown_rows
        lines.dataChanged.connect(lambda index: changed(*lines.lines[index.row()]))
        self.setEditTriggers(LineView.AllEditTriggers)
        self.setItemDelegateForColumn(1, (_ChoiceDelegate if labels else _CostDelegate)(self))
        self.verticalHeader().setDefaultSectionSize(QComboBox().sizeHint().height() + 2)
        self.horizontalHeader().hide()

    def show_names(self, names: Sequence[str], values: Mapping[str, Any]) -> None:
        """Show these names, with the default where `values` has none."""
        default = next(iter(self.labels), 1.0)
        self._lines.beginResetModel()
        self._lines.lines = [(name, values.get(name, default)) for name in names]
        self._lines.endResetModel()
        for row in range(len(names) if len(names) <= OPEN_EDITORS else 0):
            self.openPersistentEditor(self._lines.index(row, 1))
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
