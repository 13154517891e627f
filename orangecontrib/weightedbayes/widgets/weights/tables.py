"""The tables under the bars: a row for each value of an attribute, or for each word."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from AnyQt.QtGui import QColor
from Orange.data import DiscreteVariable

from ...learners.results import Breakdown
from ...report.conditionals import probability_text
from ...report.parts import signed
from ..charts.chart import GAP, MARGIN, Axis, Chart, fitted, tooltip, widest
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


class TableChart(Chart):
    """Texts in columns, under their `heads`. A column whose texts are empty has room for a bar."""

    heads: Sequence[str]

    def shown_title(self) -> str:
        """Keep its own title; the user's belongs to the chart of weights."""
        return self.title

    def place(self, widths: Sequence[float]) -> None:
        """Put columns of these widths side by side."""
        starts = accumulate((width + GAP for width in widths), initial=float(MARGIN))
        self.columns = [(x, x + width) for x, width in zip(starts, widths, strict=False)]
        self.columns_height = self.style.label_font.height + 8

    def paint_texts(self, pen: Pen, texts: Sequence[str], faint: bool = False) -> None:
        """Paint a text in each column."""
        for text, column in zip(texts, self.columns, strict=True):
            if text:
                pen.text(text, *column, RIGHT, color=self.style.faint_ink if faint else None)

    def paint_columns(self, pen: Pen) -> None:
        """Paint the column heads."""
        self.paint_texts(pen, self.heads, faint=True)
        pen.strip(pen.height - 1, 1).level(MARGIN, self.right, self.style.rule)


class DerivationChart(TableChart):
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
        self.place([*widths[:2], *given, widths[2], max(20, room - widths[0]), *widths[3:]])
        self.heads = [*HEADS[:2], *self._given_heads(), HEADS[2], BAR_HEAD, *HEADS[3:]]
        self.notes = [
            self._formula if given or np.isnan(self._conditionals).all() else SEE_TABLE,
            *self._steps,
        ]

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

    def paint_row(self, pen: Pen, row: int) -> None:
        """Paint a value's figures, and its classes as one stacked bar."""
        style, (left, right) = self.style, self.columns[-4]
        if row == 0:
            pen.box(MARGIN - 4, self.right + 4, style.band)
        seen = self._counts[row].any()
        cells, given = self.cells(row), self._conditionals[row - 1, self._given]
        texts = [probability_text(number, "") if row else "" for number in given]
        self.paint_texts(pen, [*cells[:2], *texts, cells[2], "", *cells[3:]], faint=not seen)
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


class ClassTable(TableChart):
    """An attribute's table as a textbook prints it, for as many of the commonest classes as fit."""

    def __init__(
        self,
        title: str,
        breakdown: Breakdown,
        conditionals: np.ndarray,
        classes: Sequence[str],
        formula: str,
    ) -> None:
        super().__init__(title)
        counts = breakdown.information.counts
        self._values, self._classes, self._formula = (*breakdown.values, "all"), classes, formula
        self._counts = np.vstack([counts, counts.sum(axis=0)])
        self._conditionals, self.n_rows = conditionals, len(self._values)
        used = np.flatnonzero(~np.isnan(conditionals).all(axis=0))
        self._commonest = used[np.argsort(-self._counts[-1, used], kind="stable")]

    def cells(self, row: int, target: int) -> tuple[str, str]:
        """Return a value's rows in a class, and its probability there."""
        is_total = row == len(self._conditionals)
        given = "" if is_total else probability_text(self._conditionals[row, target], "–")
        return count_text(self._counts[row, target]), given

    def arrange_columns(self) -> None:
        """Give each class the same width, and the values what is left, or a third."""
        font, room = self.style.label_font, self.right - MARGIN
        for_given = font.width("P(a | c)") + 1
        least = widest(["rows", *map(count_text, self._counts[-1])], font) + for_given + 2 * GAP
        spare = room - least * len(self._commonest)
        for_values = min(widest((HEADS[0], *self._values), font), max(spare, room // 3))
        self._shown = np.sort(self._commonest[: max(1, (room - for_values) // least)]).tolist()
        wanted = widest((self._classes[i] for i in self._shown), self.style.strong_font) + GAP
        pitch = min(max(least + 2 * GAP, wanted), (room - for_values) // max(1, len(self._shown)))
        self.place([for_values, *[pitch - for_given - 2 * GAP, for_given] * len(self._shown)])
        self.heads = [HEADS[0], *["rows", "P(a | c)"] * len(self._shown)]
        self.columns_height += font.height
        self.notes = [self._formula]
        if n_more := len(self._commonest) - len(self._shown):
            self.notes.append(f"Classes that are not shown: {n_more:,}. See the output Values.")

    def paint_columns(self, pen: Pen) -> None:
        """Paint each class's name over its two heads."""
        style, height = self.style, self.style.label_font.height
        for place, target in enumerate(self._shown):
            span = self.columns[2 * place + 1][0], self.columns[2 * place + 2][1]
            pen.strip(0, height).text(self._classes[target], *span, RIGHT, style.strong_font)
        super().paint_columns(pen.strip(height, pen.height - height))

    def paint_row(self, pen: Pen, row: int) -> None:
        """Paint a value's cells, or the totals."""
        if row == self.n_rows - 1:
            pen.box(MARGIN - 4, self.right + 4, self.style.band)
        cells = (text for target in self._shown for text in self.cells(row, target))
        self.paint_texts(pen, [self._values[row], *cells])

    def tooltip(self, row: int) -> str:
        """Give the whole names of the value and of the commonest classes."""
        lines = [
            (self._classes[i], ", P(a | c) ".join(filter(None, self.cells(row, i))))
            for i in sorted(self._commonest[:CLASSES_IN_TOOLTIP])
        ]
        return tooltip(self._values[row], lines)


class EffectBars(TableChart):
    """Rows of a few texts, a bar and its effect. `heads` name the texts after the first."""

    def __init__(self, title: str, heads: Sequence[str], note: str) -> None:
        super().__init__(title, notes=[note])
        self.heads = ["", *heads, "", "Effect"]
        self._rows: list[tuple[Sequence[str], float, QColor]] = []

    def add_row(self, texts: Sequence[str], effect: float, color: QColor) -> None:
        """Add a row below the others."""
        self._rows.append((texts, effect, color))
        self.n_rows += 1

    def cells(self, row: int) -> tuple[str, ...]:
        """Return a row's texts, and last its effect."""
        texts, effect, _ = self._rows[row]
        return *texts, signed(effect)

    def arrange_columns(self) -> None:
        """Put the texts on the left of the bars, and the number on the right."""
        heads = *self.heads[:-2], self.heads[-1]
        columns = zip(heads, *map(self.cells, range(self.n_rows)), strict=True)
        *widths, last = (widest(texts, self.style.label_font) for texts in columns)
        widths = fitted(widths, 0.6 * self.width)
        self.place([*widths, self.right - MARGIN - sum(widths) - last - GAP * len(heads), last])
        effects, (left, right) = [0, *(effect for _, effect, _ in self._rows)], self.columns[-2]
        self._axis = Axis(min(effects), max(effects), left + GAP, right - GAP, self.style)

    def paint_columns(self, pen: Pen) -> None:
        """Paint the axis between the column heads."""
        self._axis.paint_ticks(pen)
        super().paint_columns(pen)

    def paint_row(self, pen: Pen, row: int) -> None:
        """Paint a row's texts and its bar."""
        (texts, effect, color), axis = self._rows[row], self._axis
        self.paint_texts(pen, [*texts, "", signed(effect)])
        axis.paint_grid(pen)
        pen.middle(pen.height - 8).box(axis.x(0), axis.x(effect), color)
        pen.upright(axis.x(0), self.style.rule)

    def tooltip(self, row: int) -> str:
        """Give the whole of each text."""
        name, *figures = self.cells(row)
        return tooltip(name, zip(filter(None, self.heads), figures, strict=True))
