"""An attribute's table as a textbook prints it: for each value and class, rows and P(a | c)."""

from collections.abc import Sequence

import numpy as np

from ...learners.results import Breakdown
from ...report.conditionals import probability_text
from ..charts.chart import GAP, MARGIN, Chart, tooltip, widest
from ..charts.pen import RIGHT, Pen
from .derivation_chart import CLASSES_IN_TOOLTIP, count_text

TOTAL, HEADS = "all", ("rows", "P(a | c)")


class ClassTable(Chart):
    """Draws a row per value and the totals, for as many of the commonest classes as fit."""

    def __init__(
        self,
        title: str,
        breakdown: Breakdown,
        conditionals: np.ndarray,
        classes: Sequence[str],
        notes: Sequence[str],
    ) -> None:
        super().__init__(title, notes=notes)
        counts = breakdown.information.counts
        self._values, self._classes, self._notes = (*breakdown.values, TOTAL), classes, notes
        self._counts = np.vstack([counts, counts.sum(axis=0)])
        self._conditionals = conditionals
        used = np.flatnonzero(~np.isnan(self._conditionals).all(axis=0))
        self._commonest = used[np.argsort(-self._counts[-1, used], kind="stable")]
        self.n_rows = len(self._values)

    def shown_title(self) -> str:
        """Name the attribute; the user's title belongs to the chart of weights."""
        return self.title

    def cells(self, row: int, target: int) -> tuple[str, str]:
        """Return a value's rows in a class, and its probability there."""
        is_total = row == len(self._conditionals)
        given = "" if is_total else probability_text(self._conditionals[row, target], "–")
        return count_text(self._counts[row, target]), given

    def arrange_columns(self) -> None:
        """Give each class the same width, and the values what is left, or a third."""
        font, room = self.style.label_font, self.right - MARGIN
        rows = widest([HEADS[0], *map(count_text, self._counts[-1])], font)
        self._for_given = font.width(HEADS[1])
        least = rows + self._for_given + 2 * GAP
        spare = room - least * len(self._commonest)
        for_values = min(widest(("Value a", *self._values), font), max(spare, room // 3))
        self._values_end, room = MARGIN + for_values, room - for_values
        self._shown = np.sort(self._commonest[: max(1, room // least)]).tolist()
        wanted = widest((self._classes[i] for i in self._shown), self.style.strong_font) + GAP
        self._pitch = min(max(least + 2 * GAP, wanted), room // max(1, len(self._shown)))
        self.columns_height = 2 * font.height + 8
        n_more = len(self._commonest) - len(self._shown)
        more = f"Classes that do not fit: {n_more:,}. Widen the window, or see the output Values."
        self.notes = [*self._notes, *[more] * bool(n_more)]

    def _paint_cells(self, pen: Pen, place: int, texts: Sequence[str], faint: bool) -> None:
        end = self._values_end + (place + 1) * self._pitch
        color, border = self.style.faint_ink if faint else None, end - self._for_given
        pen.text(texts[0], end - self._pitch, border - GAP, RIGHT, color=self.style.faint_ink)
        pen.text(texts[1], border, end, RIGHT, color=color)

    def paint_columns(self, pen: Pen) -> None:
        """Paint each class's name over its two heads."""
        style, height = self.style, self.style.label_font.height
        names, heads = pen.strip(0, height), pen.strip(height, pen.height - height)
        heads.text("Value a", MARGIN, self._values_end, RIGHT, color=style.faint_ink)
        for place, target in enumerate(self._shown):
            start = self._values_end + place * self._pitch
            span = start + GAP, start + self._pitch
            names.text(self._classes[target], *span, RIGHT, style.strong_font)
            self._paint_cells(heads, place, HEADS, faint=True)
        pen.strip(pen.height - 1, 1).level(MARGIN, self.right, style.rule)

    def paint_row(self, pen: Pen, row: int) -> None:
        """Paint a value's cells, or the totals."""
        if row == self.n_rows - 1:
            pen.box(MARGIN - 4, self.right + 4, self.style.band)
        pen.text(self._values[row], MARGIN, self._values_end, RIGHT)
        for place, target in enumerate(self._shown):
            self._paint_cells(pen, place, self.cells(row, target), faint=False)

    def tooltip(self, row: int) -> str:
        """Give the whole names of the value and of the commonest classes."""
        lines = [
            (self._classes[i], ", P(a | c) ".join(filter(None, self.cells(row, i))))
            for i in sorted(self._commonest[:CLASSES_IN_TOOLTIP])
        ]
        return tooltip(self._values[row], lines)
