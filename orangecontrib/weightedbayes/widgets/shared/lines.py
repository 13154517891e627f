"""A table of lines that begin with a name, as the widgets list terms, attributes, bins and rows."""

from collections.abc import Callable, Collection, Sequence
from html import escape
from typing import Any, NamedTuple

import numpy as np
from AnyQt.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QModelIndex,
    QSignalBlocker,
    QSortFilterProxyModel,
    Qt,
    Signal,
)
from AnyQt.QtGui import QColor, QFont
from AnyQt.QtWidgets import QHeaderView, QTableView

from ...report.text_table import TextTable
from ..charts.style import one_line, see_through

MOST_REPORTED_CELLS = 5000
#: In digits. A longer title or text loses its middle.
WIDEST_COLUMN = 22


class Heading(NamedTuple):
    """A column: its title, its meaning, and how its values are written."""

    title: str
    meaning: str = ""
    write: Callable[[Any], str] = one_line
    widest: str = "100.0%"

    @property
    def alignment(self) -> Qt.AlignmentFlag:
        """Plain texts stand on the left, and figures on the right."""
        return (Qt.AlignLeft if self.write is one_line else Qt.AlignRight) | Qt.AlignVCenter


class Lines(QAbstractTableModel):
    """Lines that begin with a name."""

    def __init__(self, headings: Sequence[Heading]) -> None:
        super().__init__()
        self.headings = headings
        self.lines: Any = []
        self.bold: Collection[str] = ()

    def show_lines(self, lines: list[tuple]) -> None:
        """Replace the lines. If they are as many, the selection and the scrolling stay."""
        if lines and len(lines) == len(self.lines):
            self.lines = lines
            self.dataChanged.emit(self.index(0, 0), self.index(len(lines) - 1, len(lines[0]) - 1))
        else:
            self.beginResetModel()
            self.lines = lines
            self.endResetModel()

    def value(self, row: int, column: int) -> Any:
        """Return a cell as it is sorted."""
        return self.lines[row][column]

    def text(self, row: int, column: int) -> str:
        """Write a cell, which is empty where there is no figure."""
        value = self.value(row, column)
        is_missing = isinstance(value, float) and np.isnan(value)
        return "" if is_missing else self.headings[column].write(value)

    def tint(self, row: int, column: int) -> QColor | None:
        """Return the see-through colour behind a cell, if it has one."""
        return None

    def html(self) -> str:
        """Return the table for a report, which holds only the start of a long one."""

        def style(row: int, column: int) -> str:
            tint = self.tint(row, column) if row >= 0 else None
            return f"background-color: {see_through(tint, tint.alphaF())}" if tint else ""

        columns = range(len(self.headings))
        shown = range(len(self.lines))[: MOST_REPORTED_CELLS // (len(columns) + 1) + 1]
        cells = [[self.text(row, column) for column in columns] for row in shown]
        html = TextTable([heading.title for heading in self.headings], cells).html(style=style)
        n_more = len(self.lines) - len(shown)
        return f"{html}<p>And {n_more:,} more lines.</p>" if n_more else html

    def rowCount(self, parent: QModelIndex | None = None) -> int:
        return 0 if parent is not None and parent.isValid() else len(self.lines)

    def columnCount(self, parent: QModelIndex | None = None) -> int:
        return len(self.headings)

    def headerData(self, i: int, orientation: Qt.Orientation, role: int = Qt.DisplayRole) -> Any:
        if orientation != Qt.Horizontal:
            return None
        heading = self.headings[i]
        return {
            Qt.DisplayRole: one_line(heading.title),
            Qt.ToolTipRole: f"<p>{escape(heading.meaning or heading.title)}</p>",
            Qt.TextAlignmentRole: heading.alignment,
        }.get(role)

    def data(self, index: QModelIndex, role: int = Qt.DisplayRole) -> Any:
        row, column = index.row(), index.column()
        if role == Qt.DisplayRole:
            return self.text(row, column)
        if role == Qt.EditRole:
            return self.value(row, column)
        if role == Qt.TextAlignmentRole:
            return self.headings[column].alignment
        if role == Qt.BackgroundRole:
            return self.tint(row, column)
        if role == Qt.ToolTipRole and self.headings[column].write is one_line:
            return f"<p style='white-space:pre'>{escape(self.value(row, column))}</p>"
        return bold_font() if role == Qt.FontRole and self.value(row, 0) in self.bold else None


def bold_font() -> QFont:
    """Return the font of a line that stands out."""
    font = QFont()
    font.setBold(True)
    return font


def as_lines(view: QTableView) -> None:
    """Make a view compact, and have it select one whole line."""
    view.setSelectionBehavior(QTableView.SelectRows)
    view.setSelectionMode(QTableView.SingleSelection)
    view.setShowGrid(False)
    view.setWordWrap(False)
    view.setTabKeyNavigation(False)
    view.verticalHeader().hide()
    view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 6)
    view.horizontalHeader().setHighlightSections(False)


class LineView(QTableView):
    """A compact view of `Lines`. The names take the spare width."""

    #: The user has selected this row of the `Lines`.
    chosen = Signal(int)

    def __init__(self, lines: Lines, sortable: bool = False) -> None:
        super().__init__(textElideMode=Qt.ElideMiddle)
        as_lines(self)
        model, header = lines, self.horizontalHeader()
        if sortable:
            # Not dynamic, or a line would jump away while its figures change.
            model = QSortFilterProxyModel(self, dynamicSortFilter=False, sortRole=Qt.EditRole)
            model.setFilterCaseSensitivity(Qt.CaseInsensitive)
            model.setSourceModel(lines)
        self.setModel(model)
        header.setSortIndicator(-1, Qt.AscendingOrder)
        header.setTextElideMode(Qt.ElideMiddle)
        self.setSortingEnabled(sortable)
        self.fit_columns(lines.headings)
        self._lines, self._proxy = lines, model if sortable else None
        self.selectionModel().selectionChanged.connect(self._tell)

    def _tell(self, selected: QItemSelection) -> None:
        for index in selected.indexes()[:1]:
            self.chosen.emit((self._proxy.mapToSource(index) if self._proxy else index).row())

    def select_line(self, row: int) -> None:
        """Select a row of the `Lines` without emitting `chosen`; with -1, or if hidden, none."""
        index = self._lines.index(row, 0)
        with QSignalBlocker(self):
            self.setCurrentIndex(self._proxy.mapFromSource(index) if self._proxy else index)

    def fit_columns(self, headings: Sequence[Heading], stretched: Collection[int] = (0,)) -> None:
        """Make each column as wide as its heading asks. The `stretched` share what is left."""
        header, width_of = self.horizontalHeader(), self.fontMetrics().horizontalAdvance
        margin = width_of("0000" if self.isSortingEnabled() else "00")  # for the sorting arrow
        for i, heading in enumerate(headings):
            mode = QHeaderView.Stretch if i in stretched else QHeaderView.Interactive
            header.setSectionResizeMode(i, mode)
            width = max(width_of(heading.title), width_of(heading.widest))
            header.resizeSection(i, min(width, width_of("0" * WIDEST_COLUMN)) + margin)
