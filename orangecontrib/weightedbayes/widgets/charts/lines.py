"""A table of lines that begin with a name, as the widgets list terms, attributes, bins and rows."""

from collections.abc import Callable, Collection, Sequence
from html import escape
from typing import Any, NamedTuple

import numpy as np
from AnyQt.QtCore import QAbstractTableModel, QModelIndex, QSortFilterProxyModel, Qt
from AnyQt.QtGui import QFont
from AnyQt.QtWidgets import QHeaderView, QTableView

from .style import one_line


class Heading(NamedTuple):
    """A column: its title, its meaning, and how its values are written."""

    title: str
    meaning: str = ""
    write: Callable[[Any], str] = one_line
    widest: str = "100.0%"


def text_of(heading: Heading, value: Any) -> str:
    """Write a cell, which is empty where there is no figure."""
    return "" if isinstance(value, float) and np.isnan(value) else heading.write(value)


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

    def rowCount(self, parent: QModelIndex | None = None) -> int:
        return 0 if parent is not None and parent.isValid() else len(self.lines)

    def columnCount(self, parent: QModelIndex | None = None) -> int:
        return len(self.headings)

    def headerData(self, i: int, orientation: Qt.Orientation, role: int = Qt.DisplayRole) -> Any:
        if orientation != Qt.Horizontal:
            return None
        if role == Qt.TextAlignmentRole:
            return _alignment(i)
        title, meaning, *_ = self.headings[i]
        return {Qt.DisplayRole: title, Qt.ToolTipRole: meaning and f"<p>{escape(meaning)}</p>"}.get(
            role
        )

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
        return bold_font() if role == Qt.FontRole and line[0] in self.bold else None


def bold_font() -> QFont:
    """Return the font of a line that stands out."""
    font = QFont()
    font.setBold(True)
    return font


def _alignment(column: int) -> Qt.AlignmentFlag:
    return (Qt.AlignRight if column else Qt.AlignLeft) | Qt.AlignVCenter


class LineView(QTableView):
    """A compact view in which one whole line is selected. The names take the spare width."""

    def __init__(self, lines: Lines, sortable: bool = False) -> None:
        super().__init__(
            selectionBehavior=QTableView.SelectRows,
            selectionMode=QTableView.SingleSelection,
            showGrid=False,
            wordWrap=False,
            textElideMode=Qt.ElideMiddle,
            tabKeyNavigation=False,
        )
        model, header = lines, self.horizontalHeader()
        if sortable:
            # Not dynamic, or a line would jump away while its figures change.
            model = QSortFilterProxyModel(self, dynamicSortFilter=False, sortRole=Qt.UserRole)
            model.setFilterCaseSensitivity(Qt.CaseInsensitive)
            model.setSourceModel(lines)
        self.setModel(model)
        header.setSortIndicator(-1, Qt.AscendingOrder)
        self.setSortingEnabled(sortable)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        header.setHighlightSections(False)
        header.setSectionResizeMode(0, QHeaderView.Stretch)
        for i, heading in enumerate(lines.headings[1:], 1):
            widths = map(self.fontMetrics().horizontalAdvance, (heading.title, heading.widest))
            header.resizeSection(i, max(widths) + (26 if sortable else 14))  # for the sorting arrow
