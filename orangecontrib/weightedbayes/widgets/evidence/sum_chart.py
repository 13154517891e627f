"""A row's prediction as the textbook writes it: a product for every class, and its logarithm."""

from collections.abc import Mapping, Sequence
from itertools import accumulate

import numpy as np

from ...common.messages import listing
from ...report.parts import signed
from ...report.vocabulary import weight_text
from ..charts.chart import GAP, MARGIN, Chart, fitted, tooltip, widest
from ..charts.pen import CENTRE, LEFT, RIGHT, Pen
from .factors import Factor, exp_text, product_text
from .waterfall import equation, probability_text

#: More classes than this go on below, in further blocks.
SIDE_BY_SIDE = 3
HEADS, CLASS_HEADS = ("", "Value a", "w"), ("P(a | c)", "w × ln P(a | c)")
#: For a chart that would otherwise cut names short.
SHORT_HEADS = ("P(a | c)", "w × ln P")
SCORE, PROBABILITY = "Product, and sum", "Posterior"
#: What stands for P(a | c) where the model uses none.
NONE = "–"


class SumChart(Chart):
    """Draws a block of lines for each few classes: their names, the factors, and the totals."""

    def __init__(
        self,
        title: str,
        lines: Sequence[Factor],
        posteriors: Mapping[str, float],
        notes: Sequence[str],
        conclusion: str,
    ) -> None:
        self._lines, self._classes, self._posteriors = lines, list(posteriors), posteriors
        self._totals = np.sum([line.scores for line in lines], axis=0)
        self._n_possible = np.isfinite(self._totals).sum()
        known = np.flatnonzero(np.isfinite(lines[0].scores))
        if len(known) > SIDE_BY_SIDE:
            known = known[np.argsort(-self._totals[known], kind="stable")]
        self._blocks = [known[i : i + SIDE_BY_SIDE] for i in range(0, len(known), SIDE_BY_SIDE)]
        self._block_rows = len(lines) + 3
        self.n_rows = len(self._blocks) * self._block_rows
        super().__init__(title, notes=[*self._notes(known), *notes], conclusion=conclusion)

    def _notes(self, known: np.ndarray) -> list[str]:
        """Write the first block's products, and the step from them to the posterior."""
        lines, first = self._lines, known[0]
        notes = [f"{self._classes[c]}:  {product_text(lines, c)}" for c in self._blocks[0]]
        if self._n_possible:
            every = " + ".join(exp_text(self._totals[c]) for c in self._blocks[0])
            every += " + …" if len(self._blocks) > 1 else ""
            share = f"{exp_text(self._totals[first])} / ({every})"
            notes.append(
                f"Posterior of {self._classes[first]}:  {equation(share, self._posterior(first))}"
            )
        if densities := [line.name for line in lines if line.is_density]:
            notes.append(f"A density takes the place of P(a | c) for {listing(densities)}.")
        if any(" | " in line.name for line in lines):
            notes.append("In a line 'a | b', only the rows with b's value are counted.")
        if any(NONE in self._figures(line, first, False) for line in lines):
            notes.append(f"{NONE} marks a missing or an unseen value, which is left out.")
        return notes

    def _posterior(self, target: int) -> str:
        is_certain = self._n_possible == 1 or (self._n_possible and np.isinf(self._totals[target]))
        return probability_text(self._posteriors[self._classes[target]], is_certain)

    @staticmethod
    def _figures(line: Factor, target: int, fractions: bool) -> tuple[str, str]:
        if line.logs is None:
            return "", "" if line.unused else signed(line.scores[target])
        given = NONE if np.isnan(line.logs[target]) else exp_text(line.logs[target])
        if fractions and (fraction := line.fraction(target)):
            given = f"{fraction} = {given}"
        return given, signed(line.scores[target])

    def cells(self, row: int, fractions: bool = False) -> list[str]:
        """Return a row's texts: the three of `HEADS`, and then two for each class."""
        block, place = divmod(row, self._block_rows)
        targets, totals = self._blocks[block], self._totals
        if place == 0:
            heads, pairs = ["", "", ""], [("", f"c = {self._classes[i]}") for i in targets]
        elif place <= len(self._lines):
            line = self._lines[place - 1]
            heads, pairs = _heads(line), [self._figures(line, i, fractions) for i in targets]
        elif place == len(self._lines) + 1:
            heads = [SCORE, "", ""]
            pairs = [(exp_text(totals[i]), signed(totals[i])) for i in targets]
        else:
            heads, pairs = [PROBABILITY, "", ""], [(self._posterior(i), "") for i in targets]
        return heads + [text for pair in pairs for text in pair]

    def arrange_columns(self) -> None:
        """Give the figures what they need, and share the rest between the names and the values."""
        font, strong = self.style.label_font, self.style.strong_font
        texts = zip(HEADS, *map(_heads, self._lines), strict=True)
        names, values, weights = (widest(column, font) for column in texts)
        names = max(names, strong.width(SCORE))
        for heads, fractions in (CLASS_HEADS, True), (SHORT_HEADS, True), (SHORT_HEADS, False):
            rows = [self.cells(row, fractions) for row in range(1, min(self.n_rows, 100))]
            given = widest([heads[0], *(text for row in rows for text in row[3::2])], font)
            score = max(font.width(heads[1]), *(strong.width(signed(t)) for t in self._totals))
            figures = [weights, *[given + GAP, score] * len(self._blocks[0])]
            room = self.right - MARGIN - sum(figures) - GAP * (len(figures) + 1)
            if names + values <= room:
                break
        widths = [*fitted([names, values], room), *figures]
        starts = accumulate((width + GAP for width in widths), initial=MARGIN)
        self._columns = [(x, x + width) for x, width in zip(starts, widths, strict=False)]
        self._class_heads, self._fractions, self.columns_height = heads, fractions, font.height + 8

    def paint_columns(self, pen: Pen) -> None:
        """Paint the column heads."""
        heads = HEADS + self._class_heads * len(self._blocks[0])
        for i, (head, column) in enumerate(zip(heads, self._columns, strict=True)):
            pen.text(head, *column, LEFT if i == 1 else RIGHT, color=self.style.faint_ink)

    def paint_row(self, pen: Pen, row: int) -> None:
        """Paint a block's classes, a factor or a total."""
        style, cells, place = self.style, self.cells(row, self._fractions), row % self._block_rows
        end = self._columns[len(cells) - 1][1]
        if place == 0:
            pen.box(MARGIN - 4, end + 4, style.band)
            for i in range(4, len(cells), 2):
                span = self._columns[i - 1][0], self._columns[i][1]
                pen.text(cells[i], *span, CENTRE, style.strong_font)
            return
        if place == len(self._lines) + 1:
            pen.strip(0, 1).level(MARGIN, end, style.rule)
        font = style.strong_font if place > len(self._lines) else style.label_font
        columns = list(self._columns)
        if not any(cells[1:3]):  # no value or weight, so the name may run on into their columns
            needed = MARGIN + font.width(cells[0])
            columns[0] = MARGIN, min(max(columns[0][1], needed), columns[2][1])
        for i, (text, column) in enumerate(zip(cells, columns, strict=False)):
            pen.text(text, *column, LEFT if i == 1 else RIGHT, font)
        if place <= len(self._lines) and (reason := self._lines[place - 1].unused):
            pen.text(f"not used: {reason}", columns[3][0], end, CENTRE, color=style.faint_ink)

    def tooltip(self, row: int) -> str:
        """Give the whole names, and more digits."""
        block, place = divmod(row, self._block_rows)
        targets = self._blocks[block]
        if not 0 < place <= len(self._lines):
            return tooltip(SCORE, [(self._classes[i], f"{self._totals[i]:.6f}") for i in targets])
        line = self._lines[place - 1]
        scores = [(self._classes[i], f"{line.scores[i]:.6f}") for i in targets]
        return tooltip(line.name, [("Value", line.value), *scores] if line.value else scores)


def _heads(line: Factor) -> list[str]:
    return [line.name, line.value, "" if line.weight is None else weight_text(line.weight)]
