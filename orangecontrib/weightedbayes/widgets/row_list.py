"""The list from which a row is chosen: its true class, and the model's answer."""

from typing import Any

from AnyQt.QtCore import QAbstractTableModel, QModelIndex, Qt
from AnyQt.QtGui import QFont
from AnyQt.QtWidgets import QHeaderView, QTableView
from Orange.data import Table

from ..learners import WeightedNaiveBayesModel
from .charts.chart import tooltip
from .charts.style import one_line
from .evidence import MISSING, UNFIT_DATA, true_classes

COLUMNS = ("True", "Predicted")
BLOCK = 256


class RowList(QAbstractTableModel):
    """Predicts a block of rows when it comes into view, so a table of any length opens at once."""

    def __init__(self) -> None:
        super().__init__()
        self.set_rows(None, None)

    def set_rows(self, model: WeightedNaiveBayesModel | None, data: Table | None) -> None:
        """List other rows, or none."""
        self.beginResetModel()
        self._model, self._data = model, data
        self._blocks: dict[int, list[tuple[str, str]]] = {}
        self.endResetModel()

    def rowCount(self, parent: QModelIndex | None = None) -> int:
        return 0 if self._model is None or self._data is None else len(self._data)

    def columnCount(self, parent: QModelIndex | None = None) -> int:
        return len(COLUMNS)

    def headerData(self, section: int, side: Qt.Orientation, role: int = Qt.DisplayRole) -> Any:
        if role != Qt.DisplayRole:
            return None
        return COLUMNS[section] if side == Qt.Horizontal else str(section + 1)

    def data(self, index: QModelIndex, role: int = Qt.DisplayRole) -> Any:
        if role not in (Qt.DisplayRole, Qt.ToolTipRole, Qt.FontRole):
            return None
        true, predicted = self._classes(index.row())
        texts = true or MISSING, predicted or MISSING
        if role == Qt.ToolTipRole:
            return tooltip(f"Row {index.row() + 1}", zip(COLUMNS, texts, strict=True))
        if role == Qt.FontRole:
            font = QFont()
            font.setBold(bool(true and predicted) and true != predicted)
            return font
        return one_line(texts[index.column()])

    def _classes(self, row: int) -> tuple[str, str]:
        start = row - row % BLOCK
        if start not in self._blocks:
            assert self._model is not None and self._data is not None
            target, rows = self._model.domain.class_var, self._data[start : start + BLOCK]
            try:
                predicted = [target.values[i] for i in self._model.predict_storage(rows)[0]]
            except UNFIT_DATA:  # the widget says why, for the chosen row
                predicted = [""] * len(rows)
            self._blocks[start] = list(zip(true_classes(target, rows), predicted, strict=True))
        return self._blocks[start][row - start]


def row_view(rows: RowList) -> QTableView:
    """Return a compact table in which one whole row is selected."""
    view = QTableView(
        selectionBehavior=QTableView.SelectRows,
        selectionMode=QTableView.SingleSelection,
        showGrid=False,
        wordWrap=False,
        tabKeyNavigation=False,
        cornerButtonEnabled=False,
    )
    view.setModel(rows)
    view.horizontalHeader().setSectionResizeMode(QHeaderView.Stretch)
    view.horizontalHeader().setSectionsClickable(False)
    view.verticalHeader().setSectionResizeMode(QHeaderView.Fixed)
    view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 6)
    return view
