"""The tables under the bars: a row for each value of an attribute, or for each word."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from AnyQt.QtGui import QColor
from Orange.data import DiscreteVariable

from ...learners.results import Breakdown
from ...report.conditionals import probability_text
from ...report.effects import rows_text
from ...report.parts import signed
from ..charts.chart import tooltip
from ..charts.pen import CENTRE, RIGHT, Pen
from ..charts.style import class_colors
from ..charts.table import BARS, Column, TableChart

PRIOR = "all (prior)"
#: With more classes than this, their counts and the prior's marks would crowd the row.
FEW_CLASSES = 4
CLASSES_IN_TOOLTIP, MOST_SIDE_BY_SIDE = 12, 20
SEE_TABLE = "For P(a | c), tick 'Table by class'."


def _figure(number: float, digits: int = 3) -> str:
    return f"{number:z.{digits}f}".replace("-", "−")


class DerivationChart(TableChart):
    """Draws the prior in its first row, and each value's class distribution under it."""

    banded, bars_share, narrowest = (0,), 0.1, 32

    def __init__(
        self,
        title: str,
        breakdown: Breakdown,
        conditionals: np.ndarray,
        target: DiscreteVariable,
        formula: str,
        notes: Sequence[str] = (),
        conclusion: str = "",
    ) -> None:
        self._values, self._figures = (PRIOR, *breakdown.values), breakdown.information
        self._classes, self._conditionals = target.values, conditionals
        self._formula, self._steps = formula, notes
        self._colors = class_colors(target)
        legend = [(f"{target.name}:", None), *zip(target.values, self._colors, strict=True)]
        super().__init__(title, legend if self.bars_share else (), notes, conclusion)
        self.n_rows = len(self._values)
        self._used = np.flatnonzero(~np.isnan(conditionals).all(axis=0))
        self._counts = np.vstack([self._figures.counts.sum(axis=0), self._figures.counts])
        self._shares = np.vstack([self._figures.prior, self._figures.class_probs])

    def layouts(self) -> Iterator[list[Column]]:
        """Make a column of P(a | c) for every class, or for none if they do not all fit."""
        figures, used = self._figures, self._used
        values = [Column("Value a", self._values.__getitem__, True), Column("Rows", self._rows)]
        measures = [
            Column("P(a)", lambda row: _figure(figures.value_probs[row - 1]) if row else ""),
            BARS._replace(head="P(class | a)", align=CENTRE),
            Column("KL", partial(self._measure, figures.kl, 3)),
            Column("IG", partial(self._measure, figures.ig, 3)),
            Column("P(a) × KL", partial(self._measure, figures.value_probs * figures.kl, 4)),
        ]
        if len(used) <= MOST_SIDE_BY_SIDE:
            self.notes = [self._formula, *self._steps]
            given = [Column(f"P(a | {self._classes[i]})", partial(self._given, i)) for i in used]
            yield values + given + measures
        self.notes = [SEE_TABLE if len(used) else self._formula, *self._steps]
        yield values + measures

    def _rows(self, row: int) -> str:
        counts = self._counts[row]
        is_split = counts.any() and len(counts) <= FEW_CLASSES
        return " + ".join(map(rows_text, counts if is_split else [counts.sum()]))

    def _given(self, target: int, row: int) -> str:
        return probability_text(self._conditionals[row - 1, target], "") if row else ""

    def _measure(self, numbers: np.ndarray, digits: int, row: int) -> str:
        return _figure(numbers[row - 1], digits) if row and not self.is_faint(row) else ""

    def is_faint(self, row: int) -> bool:
        """Tell whether a value has no rows."""
        return not self._counts[row].any()

    def paint_bars(self, pen: Pen, row: int) -> None:
        """Paint a value's classes as one stacked bar."""
        style, bar, shares = self.style, pen.middle(pen.height - 6), self._shares[row]
        if self.is_faint(row):
            pen.text("no rows", *self.bars, CENTRE, color=style.faint_ink)
            return
        edges = self.x(np.r_[0, np.cumsum(shares)])
        for i in np.flatnonzero(shares):
            bar.box(edges[i], edges[i + 1], self._colors[i])
            if style.label_font.width(text := _figure(shares[i])) < edges[i + 1] - edges[i]:
                bar.text(text, edges[i], edges[i + 1], CENTRE, color=style.ink_on(self._colors[i]))
        if len(shares) <= FEW_CLASSES:
            # Marks above and below the bar carry the prior down without crossing the numbers.
            for share in np.cumsum(self._shares[0][self._shares[0] > 0])[:-1]:
                for top in (0, pen.height - 5):
                    pen.strip(top, 5).upright(self.x(share), style.ink)

    def tooltip(self, row: int) -> str:
        """Give the whole name, and the commonest classes beside their priors."""
        counts, shares, prior = self._counts[row], self._shares[row], self._shares[0]
        lines = [("Rows", rows_text(counts.sum()))]
        commonest = np.sort(np.argsort(-counts, kind="stable")[:CLASSES_IN_TOOLTIP])
        for i in commonest if counts.any() else ():
            beside = f", prior {prior[i]:.4f}" if row else ""
            beside += f", P(a | c) {self._conditionals[row - 1, i]:.4g}" if row else ""
            lines.append(
                (self._classes[i], f"{rows_text(counts[i])}, share {shares[i]:.4f}{beside}")
            )
        if row and counts.any():
            lines.append(("KL", f"{self._figures.kl[row - 1]:.6f} bits"))
            lines.append(("IG", f"{self._figures.ig[row - 1]:.6f} bits"))
        return tooltip(self._values[row], lines)


class ClassTable(DerivationChart):
    """An attribute's table as a textbook prints it, for as many of the commonest classes as fit."""

    axis_title, bars_share = "", 0

    def layouts(self) -> Iterator[list[Column]]:
        """Give two columns to each class, and then to ever fewer."""
        commonest = self._used[np.argsort(-self._counts[0, self._used], kind="stable")]
        for n_shown in range(min(len(commonest), MOST_SIDE_BY_SIDE), -1, -1):
            self._shown, self.notes = np.sort(commonest[:n_shown]), [self._formula]
            if n_more := len(commonest) - n_shown:
                self.notes.append(f"Classes that are not shown: {n_more:,}. See the output Values.")
            columns = [Column("Value a", self._values.__getitem__, has_names=True)]
            for target in self._shown:
                columns.append(Column("rows", partial(self._class_rows, target)))
                columns.append(Column("P(a | c)", partial(self._given, target)))
            yield columns

    def paint_bars(self, pen: Pen, row: int) -> None:
        """Paint none."""

    def _class_rows(self, target: int, row: int) -> str:
        return rows_text(self._counts[row, target])

    def paint_columns(self, pen: Pen) -> None:
        """Paint each class's name over its two heads."""
        super().paint_columns(pen)
        font = self.style.strong_font
        for place, target in enumerate(self._shown):
            span = self.places[2 * place][1] + 2, self.places[2 * place + 2][1]
            pen.strip(0, font.height).text(self._classes[target], *span, RIGHT, font)


class Bar(NamedTuple):
    """A row of `EffectBars`."""

    texts: Sequence[str]
    effect: float
    color: QColor


class EffectBars(TableChart):
    """Rows of a few texts, a bar and its effect. `heads` name the texts."""

    bars_share = 0.3

    def __init__(self, title: str, heads: Sequence[str], rows: Sequence[Bar], note: str) -> None:
        super().__init__(title, notes=[note])
        self._heads, self._rows, self.n_rows = heads, rows, len(rows)
        effects = [0, *(row.effect for row in rows)]
        self.span = min(effects), max(effects)

    def layouts(self) -> Iterator[list[Column]]:
        """Put the texts on the left of the bars, and the number on the right."""
        texts = zip(self._heads, zip(*(row.texts for row in self._rows), strict=True), strict=True)
        names = [Column(head, cells.__getitem__, has_names=True) for head, cells in texts]
        yield [*names, BARS, Column("Effect", lambda row: signed(self._rows[row].effect))]

    def paint_bars(self, pen: Pen, row: int) -> None:
        """Paint a row's bar."""
        _, effect, color = self._rows[row]
        pen.middle(pen.height - 8).box(self.x(0), self.x(effect), color)
        pen.upright(self.x(0), self.style.rule)
