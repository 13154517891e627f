"""What all charts have: a title, a legend, column heads, rows of one height, and closing notes.

Charts paint one row at a time, so a view paints only those on the screen, however many there are.
"""

from collections.abc import Iterable, Sequence
from html import escape

from AnyQt.QtGui import QColor

from ...report.plotting.theme import shortened
from ...report.text_table import TextTable
from .pen import Pen, Text
from .style import Style, one_line

MARGIN, GAP = 12, 10
MOST_KEYS, LETTERS_IN_LEGEND = 26, 360


def tooltip(title: str, lines: Iterable[tuple[str, str]]) -> str:
    """Make a tooltip of labelled values, all of them plain text. Empty values are left out."""
    rows = [(f"{label}: ", text) for label, text in lines if text]
    table = TextTable((), rows).html(style=lambda *cell: "white-space:pre;padding:0", words=2)
    return f"<qt><b>{escape(title)}</b>{table}</qt>"


class Chart:
    """A chart with no rows, which serves to show a note. Subclasses add the rows.

    Call `arrange` before painting or reading a height.
    """

    n_rows = 0
    #: In heights of a line. A view that is narrower scrolls sideways.
    narrowest = 0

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
        self.heading = Text(self.right - MARGIN, style.ink)
        self.heading.add_paragraph(one_line(style.title or self.title), style.title_font)
        self._add_legend()
        self.arrange_columns()
        self._ending = Text(self.right - MARGIN, style.ink)
        for note in self.notes:
            self._ending.add_paragraph(note, style.label_font)
        self._ending.add_paragraph(self.conclusion, style.strong_font)
        self.head_height = self.heading.height + self.columns_height
        self.foot_height = self._ending.height

    def _add_legend(self) -> None:
        keys, font = self.legend[:MOST_KEYS], self.style.legend_font
        if len(keys) < len(self.legend):
            keys = [*keys, (f"and {len(self.legend) - len(keys)} more", None)]
        for i, (label, color) in enumerate(keys):
            self.heading.add("    " if i else "\n", font)
            if color is not None:
                self.heading.add("■\N{NO-BREAK SPACE}", font, color)
            text = shortened(label, LETTERS_IN_LEGEND // len(keys))
            self.heading.add(text.replace(" ", "\N{NO-BREAK SPACE}"), font)

    def height_with(self, n_rows: int) -> int:
        """Return the height of the head, the foot, and so many rows."""
        return self.head_height + n_rows * self.row_height + self.foot_height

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
        pen.paragraphs(self.heading, MARGIN)
        self.paint_columns(pen.strip(self.heading.height, self.columns_height))

    def paint_foot(self, pen: Pen) -> None:
        """Paint all that stays below the rows."""
        pen.paragraphs(self._ending, MARGIN)
