"""The list from which a row is chosen: its name and true class, and the model's answer."""

from collections.abc import Callable
from typing import Any

import numpy as np
from AnyQt.QtCore import QModelIndex, Qt

from ..charts.chart import tooltip
from ..shared.lines import Heading, Lines, LineView, bold_font
from .scored import ScoredRows

COLUMNS = ("Row", "Name", "True", "Predicted", "P")
ROW, NAME, TRUE, PREDICTED, PROBABILITY = range(len(COLUMNS))
#: A name may be a whole document.
LONGEST_NAME = 200


class RowList(Lines):
    """Sorts and searches on whole arrays; Qt's own proxy would ask for a million cells singly.

    Attributes
    ----------
    lines : array
        The data's rows, as they are listed.
    """

    def __init__(self) -> None:
        super().__init__(list(map(Heading, COLUMNS)))
        self.scored: ScoredRows | None = None
        self.lines = self._sorted = np.empty(0, dtype=int)
        self._target, self._sought, self._sorting = "", "", (ROW, Qt.AscendingOrder)

    def set_rows(self, scored: ScoredRows | None, target: str) -> None:
        """List rows with their probability of `target` or, if that is "", of their prediction."""
        self.scored, self._target = scored, target
        classes = scored.model.scorecard.classes if scored else ()
        longest = max(classes, key=len, default="")[:10]
        self.headings = [
            Heading("Row", widest=str(len(scored.data) if scored else 0)),
            *(Heading(title, widest=longest) for title in COLUMNS[NAME:PROBABILITY]),
            Heading(f"P({target})" if target else "P", write="{:.2f}".format, widest="0.00"),
        ]
        self.sort(*self._sorting)

    def sort(self, column: int, order: Qt.SortOrder = Qt.AscendingOrder) -> None:
        self._sorting = column, order
        keys = self._keys(self.scored, column) if self.scored else np.empty(0)
        self._sorted = np.argsort(keys if order == Qt.AscendingOrder else -keys, kind="stable")
        self.search(self._sought)

    def search(self, text: str) -> None:
        """List only the row of this number, and those whose name or classes hold the text."""
        self.beginResetModel()
        self._sought, self.lines = text.strip().casefold(), self._sorted
        if self.scored and self._sought:
            self.lines = self._sorted[_matches(self.scored, self._sought)[self._sorted]]
        self.endResetModel()

    def _keys(self, scored: ScoredRows, column: int) -> np.ndarray:
        rows = np.arange(len(scored.data))
        if column == NAME and scored.names is not None:
            return scored.name_ranks
        if column == PROBABILITY:
            return self._probabilities(scored, rows)
        return {TRUE: scored.true.codes.astype(int), PREDICTED: scored.predicted}.get(column, rows)

    def _probabilities(self, scored: ScoredRows, rows: Any) -> Any:
        classes = scored.model.scorecard.classes
        chosen = classes.index(self._target) if self._target else scored.predicted[rows]
        return scored.probabilities[rows, chosen]

    def value(self, row: int, column: int) -> Any:
        """Return a cell of the row that is listed at this place."""
        scored, own = self.scored, self.lines[row]
        assert scored is not None
        return (
            str(own + 1),
            "" if scored.names is None else scored.names[own][:LONGEST_NAME],
            scored.true_class(own) or "?",
            scored.model.scorecard.classes[scored.predicted[own]],
            self._probabilities(scored, own),
        )[column]

    def data(self, index: QModelIndex, role: int = Qt.DisplayRole) -> Any:
        if role not in (Qt.FontRole, Qt.ToolTipRole):
            return super().data(index, role)
        row, name, true, predicted, p = (self.value(index.row(), i) for i in range(len(COLUMNS)))
        if role == Qt.FontRole:
            return None if true in ("?", predicted) else bold_font()
        lines = [("Name", name), ("True", true), ("Predicted", predicted)]
        return tooltip(f"Row {row}", [*lines, (f"P({self._target or predicted})", f"{p:.6g}")])


def _matches(scored: ScoredRows, sought: str) -> np.ndarray:
    def holding(texts: Any) -> np.ndarray:
        return np.array([sought in text.casefold() for text in texts], dtype=bool)

    found = holding(scored.model.scorecard.classes)[scored.predicted]
    found |= holding([*scored.true.categories, ""])[scored.true.codes]
    if scored.names is not None:
        found |= holding(scored.names)
    if sought.isdecimal() and len(sought) < 19 and 0 < int(sought) <= len(found):
        found[int(sought) - 1] = True
    return found


class RowView(LineView):
    """A compact table that keeps the chosen row chosen, wherever sorting or a search moves it."""

    def __init__(self, rows: RowList, chosen: Callable[[], int]) -> None:
        """`chosen` gives that row of the data."""
        super().__init__(rows)
        self._rows, self._chosen = rows, chosen
        self.horizontalHeader().setSortIndicator(ROW, Qt.AscendingOrder)
        self.setSortingEnabled(True)
        # A sorted list shows its top, which is what the user sorted for.
        self.horizontalHeader().sortIndicatorChanged.connect(self.scrollToTop)
        rows.modelReset.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        scored = self._rows.scored
        named = scored is not None and scored.names is not None
        self.setColumnHidden(NAME, not named)
        self.setColumnHidden(TRUE, bool(scored and (scored.true.codes < 0).all()))
        self.fit_columns(self._rows.headings, [NAME] if named else [TRUE, PREDICTED])
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("0" * (54 if named else 44)))
        places = np.flatnonzero(self._rows.lines == self._chosen())
        self.select_line(int(places[0]) if len(places) else -1)
