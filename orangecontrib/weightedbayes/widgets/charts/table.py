"""A chart that is a table: columns of names and figures, and perhaps one of bars on an axis."""

import heapq
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from AnyQt.QtCore import Qt
from matplotlib.ticker import MaxNLocator

from .chart import GAP, MARGIN, Chart, tooltip
from .pen import CENTRE, RIGHT, Pen
from .style import Font

#: The rows at each end of a long table whose figures are measured, and whose names are.
MEASURED_FIGURES, MEASURED_NAMES = 50, 1000
#: In heights of a line: a longer head may lose its middle, but can still be told from the others.
LONG_HEAD = 5.5
#: In those heights, a name of about 20 letters.
SHORT_NAME = 9
#: In heights of a line, for a tick's label.
TICK_ROOM = 3


def widest(texts: Iterable[str], font: Font) -> int:
    """Return the width of a column of texts. Of thousands, only the longest are measured."""
    return max(map(font.width, heapq.nlargest(30, texts, key=lambda t: len(t.encode()))), default=0)


class Column(NamedTuple):
    """`text` gives a row's cell, whose lines may be a list. Names can be shortened; figures not."""

    head: str
    text: Callable[[int], str | list[str]]
    has_names: bool = False
    align: Qt.AlignmentFlag = RIGHT
    is_faint: bool = False

    @property
    def has_bars(self) -> bool:
        """Whether this is `BARS`, under whatever head."""
        return self.text is BARS.text

    def lines(self, row: int) -> list[str]:
        """Return a cell's lines."""
        text = self.text(row)
        return [text] if isinstance(text, str) else text


#: The column that `TableChart.paint_bars` fills. It takes the width that the others leave.
BARS = Column("", lambda row: "")


class TableChart(Chart):
    """Subclasses give the `layouts` of their columns, and paint their bars.

    Attributes
    ----------
    span : (float, float) or None
        The values at the two ends of the bars' axis, if they have one.
    axis_title : str or None
        With None, there is no line above the heads.
    bars_share : float
        The least share of the width that the bars get.
    after_axis : int
        The pixels of the bars' column that lie past the end of the axis.
    bold, banded : collections of rows
    columns : list of Column
        Those on show, which stand between their `places`.
    """

    span: tuple[float, float] | None = None
    axis_title: str | None = None
    bars_share, after_axis = 0.2, 0
    narrowest = 24
    bold: Collection[int] = ()
    banded: Collection[int] = ()

    def layouts(self) -> Iterable[list[Column]]:
        """Give the choices of columns, from the fullest down. The first that fits is taken."""
        raise NotImplementedError

    def paint_bars(self, pen: Pen, row: int) -> None:
        """Paint a row's bars, between the two ends of `bars`."""

    def is_faint(self, row: int) -> bool:
        """Tell whether a row counts for nothing."""
        return False

    def cells(self, row: int) -> list[str]:
        """Return a row's texts."""
        return [" ".join(column.lines(row)) for column in self.columns if not column.has_bars]

    def arrange_columns(self) -> None:
        """Choose the columns, and narrow the widest until all fit."""
        for columns in self.layouts():
            least, wanted = np.transpose([self._widths(column) for column in columns])
            room = self.right - MARGIN - GAP * (len(columns) - 1)
            # A long name is shortened this far before any column is given up.
            short = max(room // 3, SHORT_NAME * self.style.label_font.height)
            enough = np.where([c.has_names for c in columns], wanted.clip(0, short), least)
            if enough.sum() <= room:
                break
        n_caps = bisect_right(range(room), room, key=lambda cap: np.clip(cap, least, wanted).sum())
        widths = np.clip(n_caps - 1, least, wanted)
        has_bars = [column.has_bars for column in columns]
        widths[has_bars] += max(room - widths.sum(), 0)
        ends = MARGIN - GAP + np.cumsum(widths + GAP)
        self.columns, self.places = columns, np.c_[ends - widths, ends].tolist()
        self.bars: tuple[int, int] = self.places[np.argmax(has_bars)]
        line = max(self.style.label_font.height, self.style.axis_font.height)
        self.columns_height = (1 if self.axis_title is None else 2) * line + 6
        self._ticks = self._round_values(*self.span) if self.span else []

    def _widths(self, column: Column) -> tuple[int, int]:
        """Return the least width of a column, and that at which nothing is shortened."""
        font, rows = self.style.label_font, range(self.n_rows)
        if column.has_bars:
            return (int(self.bars_share * self.width) + self.after_axis,) * 2
        n = MEASURED_NAMES if column.has_names else MEASURED_FIGURES
        measured = {*rows[:n], *rows[-n:]}
        plain = [line for row in measured for line in column.lines(row)]
        bold = [line for row in measured.intersection(self.bold) for line in column.lines(row)]
        cells = max(widest(plain, font), widest(bold, self.style.strong_font))
        head = self.style.axis_font.width(column.head)
        least = 0 if column.has_names else max(cells, min(head, int(LONG_HEAD * font.height)))
        return least, max(cells, head)

    def _round_values(self, low: float, high: float) -> Sequence[float]:
        n_steps = max(
            2, int(self.x(high) - self.x(low)) // (TICK_ROOM * self.style.axis_font.height)
        )
        ticks = MaxNLocator(n_steps, steps=[1, 2, 5, 10]).tick_values(low, high)
        return [tick for tick in ticks if self.x(low) - 1 <= self.x(tick) <= self.x(high) + 1]

    def x(self, value: Any) -> Any:
        """Return the position of a value on the axis, or those of an array."""
        (low, high), (left, right) = self.span or (0, 1), self.bars
        return left + (value - low) / (high - low or 1) * max(right - self.after_axis - left, 20)

    def paint_columns(self, pen: Pen) -> None:
        """Paint the heads and the axis."""
        style, font = self.style, self.style.axis_font
        heads = pen.strip(pen.height - font.height - 5, font.height)
        for column, (left, right) in zip(self.columns, self.places, strict=True):
            heads.text(column.head, left, right, column.align, font, style.faint_ink)
        title = style.axis_title or self.axis_title or ""
        pen.strip(0, font.height).text(title, self.bars[0], self.right, font=font)
        for tick in self._ticks:
            x, label = self.x(tick), f"{tick:zg}".replace("-", "−")
            heads.text(label, x - self.width, x + self.width, CENTRE, font)
            pen.strip(pen.height - 4, 4).upright(x, style.rule)
        pen.strip(pen.height - 1, 1).level(MARGIN, self.places[-1][1], style.rule)

    def paint_row(self, pen: Pen, row: int) -> None:
        """Paint a row's texts, and its bars over the grid."""
        style = self.style
        font = style.strong_font if row in self.bold else style.label_font
        if row in self.banded:
            pen.box(MARGIN - 4, self.places[-1][1] + 4, style.band)
        for column, (left, right) in zip(self.columns, self.places, strict=True):
            color = style.faint_ink if column.is_faint or self.is_faint(row) else style.ink
            lines = column.lines(row)
            start = left if column.has_names else 0  # a figure is never shortened
            for line, strip in zip(lines, self.line_pens(pen, len(lines)), strict=True):
                strip.text(line, start, right, column.align, font, color)
        for tick in self._ticks if style.gridlines else ():
            pen.upright(self.x(tick), style.grid)
        self.paint_bars(pen, row)

    def line_pens(self, pen: Pen, n_lines: int) -> list[Pen]:
        """Return a pen for each line of a cell."""
        height = self.style.label_font.height
        return [pen.middle(n_lines * height).strip(i * height, height) for i in range(n_lines)]

    def tooltip(self, row: int) -> str:
        """Give the whole of each text."""
        name, *others = self.cells(row)
        heads = [column.head for column in self.columns if not column.has_bars]
        return tooltip(name, zip(heads[1:], others, strict=True))
