"""Where an attribute's weight comes from: a row per value, then the sums."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from Orange.data import DiscreteVariable

from ...learners.results import Breakdown
from ...report.conditionals import probability_text
from ..charts.chart import GAP, MARGIN, Chart, fitted, tooltip, widest
from ..charts.pen import CENTRE, RIGHT, Pen
from ..charts.style import class_colors

PRIOR = "all (prior)"
HEADS = ("Value a", "Rows", "P(a)", "KL", "IG", "P(a) × KL")
#: With more classes than this, their counts and the prior's marks would crowd the row.
FEW_CLASSES = 4
CLASSES_IN_TOOLTIP = 12
BAR_HEAD = "P(class | a)"
SEE_TABLE = "For P(a | c), tick 'Table by class'."


def count_text(count: float) -> str:
    """Write a number of rows, which row weights can make a fraction."""
    return f"{count:,.0f}" if count == round(count) or count >= 1000 else f"{count:.3g}"


def _figure(number: float) -> str:
    return f"{round(number, 3) + 0:.3f}".replace("-", "−")


class DerivationChart(Chart):
    """Draws the prior in its first row, and each value's class distribution under it."""

    def __init__(
        self,
        title: str,
        breakdown: Breakdown,
        conditionals: np.ndarray,
        target: DiscreteVariable,
        formula: str,
        notes: Sequence[str],
        conclusion: str,
    ) -> None:
        self._values, self._figures = (PRIOR, *breakdown.values), breakdown.information
        self._classes, self._conditionals = target.values, conditionals
        self._formula, self._steps = formula, notes
        self._colors = class_colors(target)
        legend = [(f"{target.name}:", None), *zip(target.values, self._colors, strict=True)]
        super().__init__(title, legend, notes, conclusion)
        self.n_rows = len(self._values)
        self._counts = np.vstack([self._figures.counts.sum(axis=0), self._figures.counts])
        self._shares = np.vstack([self._figures.prior, self._figures.class_probs])

    def shown_title(self) -> str:
        """Name the attribute; the user's title belongs to the chart of weights."""
        return self.title

    def cells(self, row: int) -> tuple[str, ...]:
        """Return a row's texts, in the order of `HEADS`."""
        counts, figures = self._counts[row], self._figures
        rows = count_text(counts.sum())
        if not counts.any():
            return self._values[row], rows, _figure(0), "", "", ""
        if 1 < len(counts) <= FEW_CLASSES:
            rows = " + ".join(map(count_text, counts))
        if row == 0:
            return PRIOR, rows, "", "", "", ""
        share, kl, ig = figures.value_probs[row - 1], figures.kl[row - 1], figures.ig[row - 1]
        return self._values[row], rows, *map(_figure, (share, kl, ig)), f"{share * kl:.4f}"

    def given(self, row: int) -> list[str]:
        """Return a row's P(a | c), for each class that has a column."""
        return [
            probability_text(self._conditionals[row - 1, i], "") if row else "" for i in self._given
        ]

    def arrange_columns(self) -> None:
        """Put the values, their rows and P(a | c) on the left, and the measures on the right."""
        font = self.style.label_font
        # With row weights, a value's counts can take more digits than their sums.
        rows = max((self.cells(row)[1] for row in range(min(self.n_rows, 100))), key=font.width)
        samples = "", rows, "0.000", "0.000", "−0.000", "0.0000"
        widths = [widest(texts, font) for texts in zip(HEADS, samples, strict=True)]
        room, least_bar = self.right - MARGIN - sum(widths[1:]) - 6 * GAP, font.width(BAR_HEAD)
        values = widest(self._values, font)
        given = self._given_widths(room - least_bar - min(values, room // 3))
        room -= sum(given) + GAP * len(given)
        widths[0] = max(font.width(PRIOR), min(values, room - least_bar))
        widths = [*widths[:2], *given, widths[2], max(20, room - widths[0]), *widths[3:]]
        starts = accumulate((width + GAP for width in widths), initial=MARGIN)
        self._columns = [(x, x + width) for x, width in zip(starts, widths, strict=False)]
        self._bar = self._columns.pop(3 + len(given))
        self._given_columns = [self._columns.pop(2) for _ in given]
        self.notes = [self._formula if given else SEE_TABLE, *self._steps]
        self.row_height = font.height + 8
        self.columns_height = font.height + 8

    def _given_widths(self, room: int) -> list[int]:
        """Make a column of P(a | c) for every class, or for none if they do not all fit."""
        font = self.style.label_font
        self._given = np.flatnonzero(~np.isnan(self._conditionals).all(axis=0)).tolist()
        wanted = [max(map(font.width, (head, "0.00000"))) for head in self._given_heads()]
        widths = fitted(wanted, room - GAP * len(wanted))
        # A long name of a class may lose its middle, but not so much that it cannot be told.
        least = font.width("P(a | 000000)")
        if any(width < min(whole, least) for width, whole in zip(widths, wanted, strict=True)):
            self._given, widths = [], []
        return widths

    def _given_heads(self) -> list[str]:
        return [f"P(a | {self._classes[i]})" for i in self._given]

    def paint_columns(self, pen: Pen) -> None:
        """Paint the column heads."""
        faint, columns = self.style.faint_ink, self._columns + self._given_columns
        for head, column in zip((*HEADS, *self._given_heads()), columns, strict=True):
            pen.text(head, *column, RIGHT, color=faint)
        pen.text(BAR_HEAD, *self._bar, CENTRE, color=faint)
        pen.strip(pen.height - 1, 1).level(MARGIN, self.right, self.style.rule)

    def paint_row(self, pen: Pen, row: int) -> None:
        """Paint a value's figures, and its classes as one stacked bar."""
        style, (left, right) = self.style, self._bar
        if row == 0:
            pen.box(MARGIN - 4, self.right + 4, style.band)
        seen = self._counts[row].any()
        texts, columns = (*self.cells(row), *self.given(row)), self._columns + self._given_columns
        for text, column in zip(texts, columns, strict=True):
            pen.text(text, *column, RIGHT, color=style.ink if seen else style.faint_ink)
        if not seen:
            pen.text("no rows", left, right, CENTRE, color=style.faint_ink)
            return
        bar, shares = pen.middle(pen.height - 6), self._shares[row]
        edges = left + (right - left) * np.r_[0, np.cumsum(shares)]
        for i in np.flatnonzero(shares):
            bar.box(edges[i], edges[i + 1], self._colors[i])
            if style.label_font.width(text := _figure(shares[i])) < edges[i + 1] - edges[i]:
                bar.text(text, edges[i], edges[i + 1], CENTRE, color=style.ink_on(self._colors[i]))
        if len(shares) <= FEW_CLASSES:
            # Marks above and below the bar carry the prior down without crossing the numbers.
            for share in np.cumsum(self._shares[0][self._shares[0] > 0])[:-1]:
                for top in (0, pen.height - 5):
                    pen.strip(top, 5).upright(left + (right - left) * share, style.ink)

    def tooltip(self, row: int) -> str:
        """Give the whole name, and the commonest classes beside their priors."""
        counts, shares, prior = self._counts[row], self._shares[row], self._shares[0]
        lines = [("Rows", count_text(counts.sum()))]
        commonest = np.sort(np.argsort(-counts, kind="stable")[:CLASSES_IN_TOOLTIP])
        for i in commonest if counts.any() else ():
            beside = f", prior {prior[i]:.4f}" if row else ""
            beside += f", P(a | c) {self._conditionals[row - 1, i]:.4g}" if row else ""
            lines.append(
                (self._classes[i], f"{count_text(counts[i])}, share {shares[i]:.4f}{beside}")
            )
        if row and counts.any():
            lines.append(("KL", f"{self._figures.kl[row - 1]:.6f} bits"))
            lines.append(("IG", f"{self._figures.ig[row - 1]:.6f} bits"))
        return tooltip(self._values[row], lines)
