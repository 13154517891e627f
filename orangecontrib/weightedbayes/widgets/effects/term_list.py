"""The list of a model's terms by mean effect, which stays quick with 50,000 words."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from AnyQt.QtCore import QModelIndex, Qt
from AnyQt.QtGui import QColor
from Orange.widgets import gui

from ...model.card import Card
from ...model.terms import Term
from ...report.plotting.theme import COLORS, NEW_ROWS
from ...report.validation.drift import LARGE, SLIGHT, verdict
from ...report.vocabulary import MEAN_EFFECT, weight_and_mean_effect, weight_name, weight_text
from ..shared.lines import Heading, Lines, LineView, bold_font

DRIFT_MEANING = (
    "The population stability index (PSI) compares Data with the training rows. The overview's "
    f"line shows the PSI of the score. By convention, a shift is slight from {SLIGHT} and large "
    f"from {LARGE}."
)
DRIFT = 3
THREE_DIGITS = "{:.3f}".format


def headings_of(card: Card | None) -> tuple[Heading, ...]:
    """Return the list's columns. A logistic model's terms have an importance, and no weight."""
    meaning = weight_and_mean_effect(card) if card else ""
    return (
        Heading("Term"),
        Heading(
            weight_name(card).capitalize() if card else "Weight", meaning, weight_text, "Importance"
        ),
        Heading(MEAN_EFFECT, meaning, THREE_DIGITS),
        Heading("Drift", DRIFT_MEANING, THREE_DIGITS, "0.000"),
    )


class TermList(Lines):
    """The overview's line, and then the terms whose names hold the searched text."""

    def __init__(self) -> None:
        super().__init__(headings_of(None))
        #: The term of each line; None for the overview.
        self.terms: list[Term | None] = []
        self._largest = 1.0
        #: By a term's features, and by none for the score: the index, and what chance can give.
        self.drift: Mapping[tuple[str, ...], tuple[float, ...]] = {}

    def set_terms(self, ranking: Sequence[tuple[Term, float]], searched: str) -> None:
        """List terms that are sorted already."""
        self.beginResetModel()
        searched = searched.strip().casefold()
        found = [(term, size) for term, size in ranking if searched in term.name.casefold()]
        self.terms = [None, *(term for term, _ in found)]
        self.lines = [("(Overview)", math.nan, math.nan, self._drift_of(None)[0])]
        self.lines += [(t.name, t.weight, size, self._drift_of(t)[0]) for t, size in found]
        self._largest = (ranking[0][1] if ranking else 0) or 1
        self.endResetModel()

    def _drift_of(self, term: Term | None) -> tuple[float, ...]:
        return self.drift.get(term.features if term else (), (math.nan, math.nan))

    def data(self, index: QModelIndex, role: int = Qt.DisplayRole) -> Any:
        term = self.terms[index.row()]
        if role == gui.BarRatioRole and term:
            return self.lines[index.row()][2] / self._largest
        if index.column() == DRIFT and not math.isnan(self._drift_of(term)[0]):
            shift = verdict(*self._drift_of(term))
            if role == Qt.ToolTipRole:
                return f"Shift{'' if term else ' of the score'}: {shift or 'negligible'}"
            if role == Qt.ForegroundRole and shift in ("slight", "large"):
                return QColor(NEW_ROWS)
            if role == Qt.FontRole and shift == "large":
                return bold_font()
        return super().data(index, role)


def term_view(terms: TermList) -> LineView:
    """Make a table with a bar under each mean effect."""
    view = LineView(terms)
    view.setMinimumWidth(370)
    view.setItemDelegateForColumn(2, gui.ColoredBarItemDelegate(view, color=QColor(COLORS[0])))
    view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 9)
    return view
