"""The list from which a row is chosen: its true class, and the model's answer."""

from typing import Any

from AnyQt.QtCore import QAbstractTableModel, QModelIndex, Qt
from AnyQt.QtGui import QFont
from AnyQt.QtWidgets import QHeaderView, QTableView
from Orange.data import Table

from ...learners import WeightedNaiveBayesModel
from ..charts.chart import tooltip
from ..charts.style import one_line
from .parts import MISSING, UNFIT_DATA, true_classes

COLUMNS = ("True", "Predicted", "P")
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
        self._blocks: dict[int, list[tuple[str, str, str]]] = {}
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
        texts = true, predicted, _ = self._texts(index.row())
        if role == Qt.ToolTipRole:
            labels = *COLUMNS[:2], "Probability"
            return tooltip(f"Row {index.row() + 1}", zip(labels, texts, strict=True))
        if role == Qt.FontRole:
            font = QFont()
            font.setBold(MISSING not in (true, predicted) and true != predicted)
            return font
        return one_line(texts[index.column()])

    def _texts(self, row: int) -> tuple[str, str, str]:
        start = row - row % BLOCK
        if start not in self._blocks:
            assert self._model is not None and self._data is not None
            target, rows = self._model.domain.class_var, self._data[start : start + BLOCK]
            try:
                probabilities = self._model.predict_storage(rows)[1]
                answers = [(target.values[p.argmax()], f"{p.max():.2f}") for p in probabilities]
            except UNFIT_DATA:  # the widget says why, for the chosen row
                answers = [(MISSING, "")] * len(rows)
            pairs = zip(true_classes(target, rows), answers, strict=True)
            self._blocks[start] = [(true or MISSING, *answer) for true, answer in pairs]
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
    view.horizontalHeader().setSectionResizeMode(2, QHeaderView.Fixed)
    view.setColumnWidth(2, view.fontMetrics().horizontalAdvance("00.000"))
    view.horizontalHeader().setSectionsClickable(False)
    view.verticalHeader().setSectionResizeMode(QHeaderView.Fixed)
    view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 6)
    return view
