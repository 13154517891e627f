"""The list of a model's terms by mean effect, which stays quick with 50,000 words."""

import math
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from AnyQt.QtCore import QAbstractTableModel, QModelIndex, Qt
from AnyQt.QtGui import QColor, QFont
from AnyQt.QtWidgets import QHeaderView, QTableView
from Orange.widgets import gui

from ...model.terms import Term
from ...report.plotting.theme import COLORS, NEW_ROWS
from ...report.validation.drift import LARGE, SLIGHT, verdict
from ...report.vocabulary import MEAN_EFFECT, weight_text

HEADINGS = "Term", "Weight", MEAN_EFFECT, "Drift"
DRIFT = HEADINGS.index("Drift")
DRIFT_MEANING = (
    "The population stability index of Data against the training rows; in the overview's line, "
    f"that of the score. By custom a shift is slight from {SLIGHT} and large from {LARGE}."
)


class TermList(QAbstractTableModel):
    """The overview's line, and then the terms whose names hold the searched text."""

    def __init__(self) -> None:
        super().__init__()
        self._found: Sequence[tuple[Term, float]] = ()
        self._largest = 1.0
        #: How the two numbers differ, for the headings' tooltip.
        self.meaning = ""
        #: By a term's features, and by none for the score: the index, and what chance can give.
        self.drift: Mapping[tuple[str, ...], tuple[float, ...]] = {}

    def set_terms(self, ranking: Sequence[tuple[Term, float]], searched: str) -> None:
        """List terms that are sorted already."""
        self.beginResetModel()
        searched = searched.strip().casefold()
        self._found = [entry for entry in ranking if searched in entry[0].name.casefold()]
        self._largest = (ranking[0][1] if ranking else 0) or 1
        self.endResetModel()

    def names_at(self, row: int) -> tuple[str, ...]:
        """Return the attributes of the term in a row; none for the overview."""
        return self._found[row - 1][0].features if row else ()

    def row_of(self, term: Term | None) -> int | None:
        """Return the row of a term, or of the overview for None, unless the search hides it."""
        if term is None:
            return 0
        return next((i + 1 for i, (other, _) in enumerate(self._found) if other is term), None)

    def rowCount(self, parent: QModelIndex | None = None) -> int:
        return 0 if parent is not None and parent.isValid() else len(self._found) + 1

    def columnCount(self, parent: QModelIndex | None = None) -> int:
        return len(HEADINGS)

    def headerData(self, section: int, orientation: Any, role: int = Qt.DisplayRole) -> Any:
        if orientation != Qt.Horizontal:
            return None
        if role == Qt.ToolTipRole and section:
            return f"<p>{escape(DRIFT_MEANING if section == DRIFT else self.meaning)}</p>"
        return HEADINGS[section] if role == Qt.DisplayRole else None

    def data(self, index: QModelIndex, role: int = Qt.DisplayRole) -> Any:
        if index.column() == DRIFT:
            return self._drift(self.names_at(index.row()), role)
        if not index.row():
            return ("(Overview)", "", "")[index.column()] if role == Qt.DisplayRole else None
        term, importance = self._found[index.row() - 1]
        if role == Qt.DisplayRole:
            return (term.name, weight_text(term.weight), f"{importance:.3f}")[index.column()]
        if role == Qt.ToolTipRole:
            return f"<p style='white-space:pre'>{escape(term.name)}</p>"
        return importance / self._largest if role == gui.BarRatioRole else None

    def _drift(self, names: tuple[str, ...], role: int) -> Any:
        psi, chance = self.drift.get(names, (math.nan, math.nan))
        shift = verdict(psi, chance)
        if math.isnan(psi):
            return None
        if role == Qt.DisplayRole:
            return f"{psi:.3f}"
        if role == Qt.ToolTipRole:
            return f"Shift{'' if names else ' of the score'}: {shift or 'none to speak of'}"
        if role == Qt.ForegroundRole and shift in ("slight", "large"):
            return QColor(NEW_ROWS)
        if role == Qt.FontRole and shift == "large":
            (font := QFont()).setBold(True)
            return font
        return None


def term_view(terms: TermList) -> QTableView:
    """Make a table in which one term is chosen."""
    view = QTableView(
        selectionBehavior=QTableView.SelectRows,
        selectionMode=QTableView.SingleSelection,
        showGrid=False,
        wordWrap=False,
        tabKeyNavigation=False,
        minimumWidth=310,
    )
    view.setModel(terms)
    view.setTextElideMode(Qt.ElideMiddle)
    view.setItemDelegateForColumn(2, gui.ColoredBarItemDelegate(view, color=QColor(COLORS[0])))
    view.verticalHeader().hide()
    view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 9)
    header = view.horizontalHeader()
    header.setHighlightSections(False)
    header.setSectionResizeMode(0, QHeaderView.Stretch)
    for column in 1, 2:
        header.resizeSection(column, header.sectionSizeHint(column))
    header.resizeSection(DRIFT, header.sectionSizeHint(1))
    view.hideColumn(DRIFT)
    return view
