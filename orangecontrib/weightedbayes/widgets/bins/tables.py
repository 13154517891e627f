"""The two tables of Edit Bins: the attributes, and the bins of one."""

from collections.abc import Callable, Collection, Sequence
from html import escape
from typing import Any, NamedTuple

import numpy as np
from AnyQt.QtCore import QAbstractTableModel, QModelIndex, QSortFilterProxyModel, Qt
from AnyQt.QtGui import QFont
from AnyQt.QtWidgets import QHeaderView, QTableView

from ...report.effects import entry_labels, rows_text
from ..charts.style import one_line
from .measures import Binned


class Heading(NamedTuple):
    """A column: its title, its meaning, and how its values are written."""

    title: str
    meaning: str = ""
    write: Callable[[Any], str] = one_line


def figure(value: float) -> str:
    """Write a weight, a divergence or an information value."""
    return f"{value:z.4f}"


KL_WEIGHT = Heading("KL weight", "Weighted Naive Bayes' weight with these bins, unscaled.", figure)
IV = Heading("IV", "Information value: the chosen class against the rest, with blanks.", figure)
ATTRIBUTES = Heading("Attribute", "Edited attributes are bold."), KL_WEIGHT, IV
BINS = (
    Heading("Bin", "A value equal to a cut belongs to the bin above it."),
    Heading("Rows", "With a known class, by their row weights.", rows_text),
    Heading("Share", "Of all rows.", "{:.1%}".format),
    Heading("Rate", "The chosen class's share of the bin's rows.", "{:.1%}".format),
    Heading(
        "Weight of evidence",
        "ln(the bin's share of the chosen class / its share of the other rows). "
        "Above 0, the bin speaks for the class.",
        "{:+z.3f}".format,
    ),
    Heading("IV", "The bin's part of the information value.", figure),
    Heading("KL", "How far the bin's classes are from the attribute's, in bits.", figure),
)


def lines_of(binned: Binned, target: int, learns_blanks: bool) -> list[tuple]:
    """Return a line of `BINS` for each entry; for blanks only if there are any."""
    rows = binned.rows.sum(axis=1)
    figures = rows, rows / rows.sum(), binned.rates[:, target], *binned.evidence(target)
    columns = (column.tolist() for column in (*figures, binned.divergences(learns_blanks)))
    lines = list(zip(entry_labels(binned.feature), *columns, strict=True))
    return lines if rows[-1] else lines[:-1]


def text_of(heading: Heading, value: Any) -> str:
    """Write a cell, which is empty where there is no figure."""
    return "" if isinstance(value, float) and np.isnan(value) else heading.write(value)


class Lines(QAbstractTableModel):
    """Lines that begin with a name."""

    def __init__(self, headings: Sequence[Heading]) -> None:
        super().__init__()
        self.headings = headings
        self.lines: list[tuple] = []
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

    def rowCount(self, parent: QModelIndex | None = None) -> int:
        return 0 if parent is not None and parent.isValid() else len(self.lines)

    def columnCount(self, parent: QModelIndex | None = None) -> int:
        return len(self.headings)

    def headerData(self, i: int, orientation: Qt.Orientation, role: int = Qt.DisplayRole) -> Any:
        if orientation != Qt.Horizontal:
            return None
        if role == Qt.TextAlignmentRole:
            return _alignment(i)
        title, meaning, _ = self.headings[i]
        return {Qt.DisplayRole: title, Qt.ToolTipRole: f"<p>{meaning}</p>"}.get(role)

    def data(self, index: QModelIndex, role: int = Qt.DisplayRole) -> Any:
        line, column = self.lines[index.row()], index.column()
        if role == Qt.DisplayRole:
            return text_of(self.headings[column], line[column])
        if role == Qt.UserRole:
            return line[column]
        if role == Qt.TextAlignmentRole:
            return _alignment(column)
        if role == Qt.ToolTipRole and not column:
            return f"<p style='white-space:pre'>{escape(line[0])}</p>"
        if role == Qt.FontRole and line[0] in self.bold:
            font = QFont()
            font.setBold(True)
            return font
        return None


def _alignment(column: int) -> Qt.AlignmentFlag:
    return (Qt.AlignRight if column else Qt.AlignLeft) | Qt.AlignVCenter


def table_of(lines: Lines, sortable: bool) -> QTableView:
    """Return a view whose whole lines are selected. A sortable one selects one line at a time."""
    view = QTableView(showGrid=False, wordWrap=False, selectionBehavior=QTableView.SelectRows)
    view.setTabKeyNavigation(False)
    view.setTextElideMode(Qt.ElideMiddle)
    view.verticalHeader().hide()
    view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 6)
    header = view.horizontalHeader()
    if sortable:
        # Not dynamic, or a line would jump away while its cuts are dragged.
        proxy = QSortFilterProxyModel(view, dynamicSortFilter=False, sortRole=Qt.UserRole)
        proxy.setFilterCaseSensitivity(Qt.CaseInsensitive)
        proxy.setSourceModel(lines)
        view.setModel(proxy)
        view.setSelectionMode(QTableView.SingleSelection)
        header.setSortIndicator(-1, Qt.AscendingOrder)
        view.setSortingEnabled(True)
    else:
        view.setModel(lines)
    header.setHighlightSections(False)
    header.setSectionResizeMode(0, QHeaderView.Stretch)
    for i, heading in enumerate(lines.headings[1:], 1):
        widest = "0,000,000" if heading.write is rows_text else "100.0%"
        widths = map(view.fontMetrics().horizontalAdvance, (heading.title, widest))
        header.resizeSection(i, max(widths) + (26 if sortable else 14))  # for the sorting arrow
    return view
