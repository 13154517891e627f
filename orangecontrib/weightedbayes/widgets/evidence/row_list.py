"""The list from which a row is chosen: its name and true class, and the model's answer."""

from typing import Any

import numpy as np
from AnyQt.QtCore import QModelIndex, Qt
from AnyQt.QtCore import pyqtSignal as Signal
from AnyQt.QtWidgets import QHeaderView

from ..charts.chart import tooltip
from ..charts.lines import Heading, Lines, LineView, bold_font
from ..charts.style import one_line
from .scored import ScoredRows

COLUMNS = ("Row", "Name", "True", "Predicted", "P")
ROW, NAME, TRUE, PREDICTED, PROBABILITY = range(len(COLUMNS))
#: A name may be a whole document.
LONGEST_NAME = 200
SORTED_BYTES, MEASURED_NAMES = 64, 200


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
        self._name_ranks: np.ndarray | None = None
        self.lines = self._sorted = np.empty(0, dtype=int)
        self._target, self._sought, self._sorting = "", "", (ROW, Qt.AscendingOrder)

    def set_rows(self, scored: ScoredRows | None, target: str) -> None:
        """List rows with their probability of `target` or, if that is "", of their prediction."""
        self.beginResetModel()
        unmoved = scored is self.scored and self._sorting[0] != PROBABILITY
        if scored is not self.scored:
            self._name_ranks = None
        self.scored, self._target = scored, target
        if not unmoved:
            self._sort()
        self.endResetModel()

    def sort(self, column: int, order: Qt.SortOrder = Qt.AscendingOrder) -> None:
        self.beginResetModel()
        self._sorting = column, order
        self._sort()
        self.endResetModel()

    def search(self, text: str) -> None:
        """List only the row of this number, and those whose name or classes hold the text."""
        self.beginResetModel()
        self._sought = text.strip().casefold()
        self._filter()
        self.endResetModel()

    def _sort(self) -> None:
        self._sorted = np.empty(0, dtype=int)
        if self.scored is not None:
            column, order = self._sorting
            keys = self._keys(self.scored, column)
            self._sorted = np.argsort(keys if order == Qt.AscendingOrder else -keys, kind="stable")
        self._filter()

    def _keys(self, scored: ScoredRows, column: int) -> np.ndarray:
        rows = np.arange(len(scored.data))
        if column == NAME and scored.names is not None:
            if self._name_ranks is None:
                self._name_ranks = _ranks(scored.names)
            return self._name_ranks
        if column == PROBABILITY:
            return self._probabilities(scored, rows)
        return {TRUE: scored.true.codes.astype(int), PREDICTED: scored.predicted}.get(column, rows)

    def _probabilities(self, scored: ScoredRows, rows: Any) -> Any:
        classes = scored.model.scorecard.classes
        chosen = classes.index(self._target) if self._target else scored.predicted[rows]
        return scored.probabilities[rows, chosen]

    def _filter(self) -> None:
        self.lines, scored, sought = self._sorted, self.scored, self._sought
        if scored is None or not sought:
            return

        def holding(texts: Any) -> np.ndarray:
            return np.array([sought in text.casefold() for text in texts], dtype=bool)

        found = holding(scored.model.scorecard.classes)[scored.predicted]
        found |= holding([*scored.true.categories, ""])[scored.true.codes]
        if scored.names is not None:
            found |= holding(scored.names)
        if sought.isdecimal() and len(sought) < 19 and 0 < int(sought) <= len(found):
            found[int(sought) - 1] = True
        self.lines = self._sorted[found[self._sorted]]

    def headerData(self, section: int, side: Qt.Orientation, role: int = Qt.DisplayRole) -> Any:
        if side != Qt.Horizontal or role != Qt.DisplayRole:
            return None
        named = section == PROBABILITY and self._target
        return one_line(f"P({self._target})") if named else COLUMNS[section]

    def data(self, index: QModelIndex, role: int = Qt.DisplayRole) -> Any:
        if role not in (Qt.DisplayRole, Qt.ToolTipRole, Qt.FontRole) or self.scored is None:
            return None
        scored, row = self.scored, self.lines[index.row()]
        name = "" if scored.names is None else scored.names[row][:LONGEST_NAME]
        true = scored.true_class(row)
        predicted = scored.model.scorecard.classes[scored.predicted[row]]
        if role == Qt.FontRole:
            return None if true in ("", predicted) else bold_font()
        probability = self._probabilities(scored, row)
        texts = str(row + 1), name, true or "?", predicted, f"{probability:.2f}"
        if role == Qt.ToolTipRole:
            lines = [(COLUMNS[i], texts[i]) for i in (NAME, TRUE, PREDICTED) if texts[i]]
            lines.append((f"P({self._target or predicted})", f"{probability:.6g}"))
            return tooltip(f"Row {row + 1}", lines)
        return one_line(texts[index.column()])


def _ranks(names: np.ndarray) -> np.ndarray:
    """Order names as numbers if all are, and else by the alphabet, whatever their case."""
    try:
        return names.astype(float)
    except ValueError:
        # NumPy sorts bytes several times as fast as objects, and a name's start settles its place.
        starts = np.array(
            [name[:SORTED_BYTES].casefold().encode(errors="replace") for name in names],
            f"S{SORTED_BYTES}",
        )
        return np.unique(starts, return_inverse=True)[1]


class RowView(LineView):
    """A compact table that keeps the chosen row chosen, wherever sorting or a search moves it."""

    #: The user has chosen this row of the data.
    chosen = Signal(int)

    def __init__(self, rows: RowList) -> None:
        super().__init__(rows)
        self._rows, self._chosen = rows, -1
        self.horizontalHeader().setSortIndicator(ROW, Qt.AscendingOrder)
        self.setSortingEnabled(True)
        self.selectionModel().selectionChanged.connect(self._tell)
        # A sorted list shows its top, which is what the user sorted for.
        self.horizontalHeader().sortIndicatorChanged.connect(self.scrollToTop)
        rows.modelReset.connect(self._follow)
        self._follow()

    def choose(self, row: int) -> None:
        """Select a row of the data, if it is listed, without emitting `chosen`."""
        self._chosen = row
        for place in np.flatnonzero(self._rows.lines == row):
            self.setCurrentIndex(self._rows.index(int(place), ROW))

    def _tell(self) -> None:
        for index in self.selectionModel().selectedRows():
            if (row := int(self._rows.lines[index.row()])) != self._chosen:
                self._chosen = row
                self.chosen.emit(row)

    def _follow(self) -> None:
        scored, header = self._rows.scored, self.horizontalHeader()
        named = scored is not None and scored.names is not None
        self.setColumnHidden(NAME, not named)
        self.setColumnHidden(TRUE, bool(scored and (scored.true.codes < 0).all()))
        classes = scored.model.scorecard.classes if scored else ()
        longest = max(classes, key=len, default="")
        samples = str(len(scored.data) if scored else 0), "", longest, longest, "0.00"
        digit = self.fontMetrics().horizontalAdvance("0")
        for column, sample in enumerate(samples):
            stretched = column == NAME or (column in (TRUE, PREDICTED) and not named)
            mode = QHeaderView.Stretch if stretched else QHeaderView.Interactive
            header.setSectionResizeMode(column, mode)
            head = self._rows.headerData(column, Qt.Horizontal)
            width = max(map(self.fontMetrics().horizontalAdvance, (head, sample))) + 3 * digit
            self.setColumnWidth(column, min(width, 12 * digit))
        for_names = 0
        if scored is not None and scored.names is not None:
            names = (one_line(name[:LONGEST_NAME]) for name in scored.names[:MEASURED_NAMES])
            for_names = max(map(self.fontMetrics().horizontalAdvance, names)) + 2 * digit
        others = sum(self.columnWidth(i) for i in (ROW, TRUE, PREDICTED, PROBABILITY)) * named
        bar = self.verticalScrollBar().sizeHint().width() + 2 * self.frameWidth()
        self.setMinimumWidth(max(44 * digit, others + min(for_names, 14 * digit) + bar))
        self.choose(self._chosen)
