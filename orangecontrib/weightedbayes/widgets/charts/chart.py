"""What all charts have: a title, a legend, column heads, rows of one height, and closing notes.

Charts are tables with bars in them. They paint one row at a time, so a view paints only those on
the screen, however many there are.
"""

import heapq
import math
from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from AnyQt.QtGui import QColor

from ...report.text_table import TextTable
from .pen import CENTRE, Pen, paragraph_height
from .style import Font, Style

MARGIN, GAP = 12, 10
LEGEND_LINES, SWATCH = 3, 15

#: An entry of the legend: its line, where it starts and ends, its label and its colour.
_Key = tuple[int, int, int, str, QColor | None]


def widest(texts: Iterable[str], font: Font) -> int:
    """Return the width of a column of texts. Of thousands, only the longest are measured."""
    return max(map(font.width, heapq.nlargest(60, texts, key=lambda t: len(t.encode()))), default=0)


def fitted(widths: Sequence[int], room: float) -> list[int]:
    """Narrow columns to `room` together, taking from the widest."""
    most = room
    for done, width in enumerate(sorted(widths)):
        most = room / (len(widths) - done)
        if width > most:
            break
        room -= width
    return [int(min(width, max(most, 0))) for width in widths]


def tooltip(title: str, lines: Iterable[tuple[str, str]]) -> str:
    """Make a tooltip of labelled values, all of them plain text."""
    rows = [(f"{label}: ", text) for label, text in lines]
    table = TextTable((), rows).html(style=lambda *cell: "white-space:pre;padding:0", words=2)
    return f"<qt><b>{escape(title)}</b>{table}</qt>"


class Chart:
    """A chart with no rows, which serves to show a note. Subclasses add the rows.

    Call `arrange` before painting or reading a height.
    """

    n_rows = 0

    def __init__(
        self,
        title: str = "",
        legend: Sequence[tuple[str, QColor | None]] = (),
        notes: Sequence[str] = (),
        conclusion: str = "",
    ) -> None:
        self.title, self.legend, self.notes, self.conclusion = title, legend, notes, conclusion

    def arrange(self, style: Style, width: int) -> None:
        """Lay the chart out for a style and a width."""
        self.style, self.width = style, max(width, 8 * MARGIN)
        self.right = self.width - MARGIN
        self.row_height, self.columns_height = style.label_font.height + 8, 0
        self.arrange_columns()
        self._title_height = style.title_font.height + 6 if self.shown_title() else 0
        self._keys = self._place_keys()
        self._key_height = style.legend_font.height + 4
        legend_height = (self._keys[-1][0] + 1) * self._key_height + 4 if self._keys else 0
        self.head_height = 8 + self._title_height + legend_height + self.columns_height
        texts = [(note, style.label_font) for note in self.notes]
        if self.conclusion:
            texts.append((self.conclusion, style.strong_font))
        room = self.right - MARGIN
        self._paragraphs = [(t, font, paragraph_height(t, font, room) + 3) for t, font in texts]
        self.foot_height = 8 + sum(height for *_, height in self._paragraphs)

    def shown_title(self) -> str:
        """Return the user's title, or else the chart's own."""
        return self.style.title or self.title

    def arrange_columns(self) -> None:
        """Place the columns, and set `columns_height` and, if it is unusual, `row_height`."""

    def paint_columns(self, pen: Pen) -> None:
        """Paint the column heads or the axis."""

    def paint_row(self, pen: Pen, row: int) -> None:
        """Paint one row."""

    def tooltip(self, row: int) -> str:
        """Return a row's tooltip, as HTML."""
        return ""

    def paint_head(self, pen: Pen) -> None:
        """Paint all that stays above the rows."""
        style = self.style
        title = pen.strip(6, self._title_height)
        title.text(self.shown_title(), MARGIN, self.right, font=style.title_font)
        for line, left, right, label, color in self._keys:
            key = pen.strip(8 + self._title_height + line * self._key_height, self._key_height)
            if color is not None:
                key.middle(10).box(left, left + 10, color)
            key.text(label, left + SWATCH * (color is not None), right, font=style.legend_font)
        if self.columns_height:
            self.paint_columns(pen.strip(pen.height - self.columns_height, self.columns_height))

    def paint_foot(self, pen: Pen) -> None:
        """Paint all that stays below the rows."""
        top = 6
        for text, font, height in self._paragraphs:
            pen.strip(top, height).paragraph(text, MARGIN, self.right, font, self.style.ink)
            top += height

    def _place_keys(self) -> list[_Key]:
        """Flow the legend over a few lines, and count what does not fit."""
        font = self.style.legend_font
        keys: list[_Key] = []
        line, left, more = 0, MARGIN, font.width(f"and {len(self.legend)} more")
        # Where each key can have a line of its own, none is cut short of the whole width.
        roomy = len(self.legend) <= LEGEND_LINES
        longest = self.right - MARGIN - SWATCH if roomy else self.width // 2 - 50
        for i, (label, color) in enumerate(self.legend):
            width = SWATCH * (color is not None) + min(font.width(label), longest)
            last_line, last_key = line == LEGEND_LINES - 1, i == len(self.legend) - 1
            if left + width + (GAP + more if last_line and not last_key else 0) > self.right:
                if last_line:
                    rest = f"and {len(self.legend) - i} more"
                    return [*keys, (line, left, left + more, rest, None)]
                line, left = line + 1, MARGIN
            keys.append((line, left, left + width, label, color))
            left += width + GAP
        return keys


class Axis:
    """Maps the values from `low` to `high` onto the positions from `left` to `right`."""

    def __init__(self, low: float, high: float, left: float, right: float, style: Style) -> None:
        self._low, self._span, self._style = low, (high - low) or 1.0, style
        self.left, self.right = left, max(right, left + 20)
        room = 2 * style.axis_font.width(f"{max(abs(low), abs(high)):.1e}"[:3] + "00")
        least = self._span / max(2, (self.right - left) / room)
        unit = 10.0 ** math.floor(math.log10(least))
        step = next(n * unit for n in (1, 2, 5, 10) if n * unit >= least)
        first, last = math.ceil(low / step - 1e-9), math.floor((low + self._span) / step + 1e-9)
        self._ticks = [i * step for i in range(first, last + 1)]

    def x(self, value: Any) -> Any:
        """Return the position of a value, or those of an array."""
        return self.left + (value - self._low) / self._span * (self.right - self.left)

    def paint_ticks(self, pen: Pen) -> None:
        """Write the ticks' values, over a line along the bottom of the strip."""
        style = self._style
        for tick in self._ticks:
            x, label = self.x(tick), f"{tick:g}".replace("-", "−")
            pen.strip(0, pen.height - 5).text(label, x - 200, x + 200, CENTRE, style.axis_font)
            pen.strip(pen.height - 4, 4).upright(x, style.rule)
        pen.strip(pen.height - 1, 1).level(self.left, self.right, style.rule)

    def paint_grid(self, pen: Pen) -> None:
        """Carry the ticks down through a row."""
        for tick in self._ticks if self._style.gridlines else ():
            pen.upright(self.x(tick), self._style.grid)
