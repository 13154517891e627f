"""Where an attribute's weight comes from: a row per value, then the sums."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from Orange.data import DiscreteVariable

from ...learners.results import Breakdown
from ..charts.chart import GAP, MARGIN, Chart, tooltip, widest
from ..charts.pen import CENTRE, RIGHT, Pen
from ..charts.style import class_colors

PRIOR = "all (prior)"
HEADS = ("Value a", "Rows", "P(a)", "KL", "IG", "P(a) × KL")
#: With more classes than this, their counts and the prior's marks would crowd the row.
FEW_CLASSES = 4
CLASSES_IN_TOOLTIP = 12


def _count(count: float) -> str:
    return f"{count:,.0f}" if count == round(count) or count >= 1000 else f"{count:.3g}"


def _figure(number: float) -> str:
    return f"{round(number, 3) + 0:.3f}".replace("-", "−")


class DerivationChart(Chart):
    """Draws the prior in its first row, and each value's class distribution under it."""

    def __init__(
        self,
        title: str,
        breakdown: Breakdown,
        target: DiscreteVariable,
        notes: Sequence[str],
        conclusion: str,
    ) -> None:
        self._values, self._figures = (PRIOR, *breakdown.values), breakdown.information
        self._classes = target.values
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
        rows = _count(counts.sum())
        if not counts.any():
            return self._values[row], rows, _figure(0), "", "", ""
        if 1 < len(counts) <= FEW_CLASSES:
            rows = " + ".join(map(_count, counts))
        if row == 0:
            return PRIOR, rows, "", "", "", ""
        share, kl, ig = figures.value_probs[row - 1], figures.kl[row - 1], figures.ig[row - 1]
        return self._values[row], rows, *map(_figure, (share, kl, ig)), f"{share * kl:.4f}"

    def arrange_columns(self) -> None:
        """Put the values and their shares on the left, and the measures on the right."""
        font = self.style.label_font
        # With row weights, a value's counts can take more digits than their sums.
        rows = max((self.cells(row)[1] for row in range(min(self.n_rows, 100))), key=font.width)
        samples = "", rows, "0.000", "0.000", "−0.000", "0.0000"
        widths = [widest(texts, font) for texts in zip(HEADS, samples, strict=True)]
        room = self.right - MARGIN - sum(widths[1:]) - 6 * GAP
        widths[0] = max(font.width(PRIOR), min(widest(self._values, font), int(0.65 * room)))
        widths.insert(3, max(20, room - widths[0]))
        starts = accumulate((width + GAP for width in widths), initial=MARGIN)
        self._columns = [(x, x + width) for x, width in zip(starts, widths, strict=False)]
        self._bar = self._columns.pop(3)
        self.row_height = font.height + 8
        self.columns_height = font.height + 8

    def paint_columns(self, pen: Pen) -> None:
        """Paint the column heads."""
        faint = self.style.faint_ink
        for head, column in zip(HEADS, self._columns, strict=True):
            pen.text(head, *column, RIGHT, color=faint)
        pen.text("P(class | a)", *self._bar, CENTRE, color=faint)
        pen.strip(pen.height - 1, 1).level(MARGIN, self.right, self.style.rule)

    def paint_row(self, pen: Pen, row: int) -> None:
        """Paint a value's figures, and its classes as one stacked bar."""
        style, (left, right) = self.style, self._bar
        if row == 0:
            pen.box(MARGIN - 4, self.right + 4, style.band)
        seen = self._counts[row].any()
        for text, column in zip(self.cells(row), self._columns, strict=True):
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
        lines = [("Rows", _count(counts.sum()))]
        commonest = np.sort(np.argsort(-counts, kind="stable")[:CLASSES_IN_TOOLTIP])
        for i in commonest if counts.any() else ():
            beside = f", prior {prior[i]:.4f}" if row else ""
            lines.append((self._classes[i], f"{_count(counts[i])}, share {shares[i]:.4f}{beside}"))
        if row and counts.any():
            lines.append(("KL", f"{self._figures.kl[row - 1]:.6f} bits"))
            lines.append(("IG", f"{self._figures.ig[row - 1]:.6f} bits"))
        return tooltip(self._values[row], lines)
