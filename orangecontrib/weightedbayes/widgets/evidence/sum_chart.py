"""A row's prediction as the textbook writes it: a product for every class, and its logarithm."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from ...common.messages import listing
from ...report.parts import signed
from ...report.vocabulary import weight_text
from ..charts.chart import MARGIN, tooltip
from ..charts.pen import CENTRE, LEFT, Pen
from ..charts.table import Column, TableChart
from .factors import Factor, exp_text, product_text
from .waterfall import equation, probability_text

#: More classes than this go on below, in further blocks; in a narrow chart, fewer already do.
SIDE_BY_SIDE = 3
SCORE, PROBABILITY = "Product, and sum", "Posterior"
#: What stands for P(a | c) where the model uses none.
NONE = "–"


class SumChart(TableChart):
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
        self._known, self._block_rows = known, len(lines) + 3
        # A block's first row names its classes.
        self._names = ["", *(line.name for line in lines), SCORE, PROBABILITY]
        super().__init__(title, notes=[*self._notes(known), *notes], conclusion=conclusion)

    def _notes(self, known: np.ndarray) -> list[str]:
        """Write the first classes' products, and the step from them to the posterior."""
        lines, first = self._lines, known[0]
        notes = [f"{self._classes[c]}:  {product_text(lines, c)}" for c in known[:SIDE_BY_SIDE]]
        if self._n_possible:
            every = " + ".join(exp_text(self._totals[c]) for c in known[:SIDE_BY_SIDE])
            every += " + …" if len(known) > SIDE_BY_SIDE else ""
            share = f"{exp_text(self._totals[first])} / ({every})"
            notes.append(
                f"Posterior of {self._classes[first]}:  {equation(share, self._posterior(first))}"
            )
        if densities := [line.name for line in lines if line.is_density]:
            notes.append(f"A density takes the place of P(a | c) for {listing(densities)}.")
        if any(" | " in line.name for line in lines):
            notes.append("In a line 'a | b', only the rows with b's value are counted.")
        if any(line.logs is not None and np.isnan(line.logs[first]) for line in lines):
            notes.append(f"{NONE} marks a missing or an unseen value, which is left out.")
        return notes

    def _posterior(self, target: int) -> str:
        is_certain = self._n_possible == 1 or (self._n_possible and np.isinf(self._totals[target]))
        return probability_text(self._posteriors[self._classes[target]], is_certain)

    def classes_in(self, row: int) -> np.ndarray:
        """Return the classes of a row's block."""
        return self._known[row // self._block_rows * self._n_beside :][: self._n_beside]

    def _line(self, row: int) -> Factor:
        """Return a row's factor; a row that has none gets one without a name."""
        place = row % self._block_rows
        return self._lines[place - 1] if 0 < place <= len(self._lines) else Factor("", self._totals)

    def layouts(self) -> Iterator[list[Column]]:
        """Give up the fractions, and then classes side by side, before the names."""
        names = Column("", lambda row: self._names[row % self._block_rows], has_names=True)
        for n_beside in range(min(len(self._known), SIDE_BY_SIDE), 0, -1):
            self._n_beside = n_beside
            self.n_rows = -(-len(self._known) // n_beside) * self._block_rows
            self.banded = range(0, self.n_rows, self._block_rows)
            self.bold = {
                start + self._block_rows - back for start in self.banded for back in (1, 2)
            }
            for fractions in True, False:
                yield [names, Column("Value a", self._value, True, LEFT), *self._figures(fractions)]
        # At last a value goes under its name.
        self.row_height += self.style.label_font.height
        both = names._replace(
            text=lambda row: [*names.lines(row), *filter(None, [self._value(row)])]
        )
        yield [both, *self._figures(False)]

    def _figures(self, fractions: bool) -> Iterator[Column]:
        yield Column("w", self._weight)
        for i in range(self._n_beside):
            yield Column("P(a | c)", partial(self._given, i, fractions))
            yield Column("w × ln P(a | c)" if fractions else "w × ln P", partial(self._score, i))

    def _value(self, row: int) -> str:
        return self._line(row).value

    def _weight(self, row: int) -> str:
        weight = self._line(row).weight
        return "" if weight is None else weight_text(weight)

    def _given(self, i: int, fractions: bool, row: int) -> str:
        """Write a factor, the product or the posterior of a block's class `i`."""
        line, classes = self._line(row), self.classes_in(row)
        if i >= len(classes) or row in self.banded:
            return ""
        if not line.name:
            is_last = (row + 1) % self._block_rows == 0
            return self._posterior(classes[i]) if is_last else exp_text(self._totals[classes[i]])
        if line.logs is None:
            return ""
        given = NONE if np.isnan(log := line.logs[classes[i]]) else exp_text(log)
        fraction = line.fraction(classes[i]) if fractions else ""
        return f"{fraction} = {given}" if fraction else given

    def _score(self, i: int, row: int) -> str:
        line, classes = self._line(row), self.classes_in(row)
        has_score = 0 < row % self._block_rows < self._block_rows - 1 and not line.unused
        return signed(line.scores[classes[i]]) if has_score and i < len(classes) else ""

    def paint_bars(self, pen: Pen, row: int) -> None:
        """Paint what spans several columns: the classes, a rule, or why a factor is not used."""
        style, places, line = self.style, self.places[-2 * self._n_beside :], self._line(row)
        if row in self.banded:
            for i, target in enumerate(self.classes_in(row)):
                span = places[2 * i][0], places[2 * i + 1][1]
                pen.text(f"c = {self._classes[target]}", *span, CENTRE, style.strong_font)
        elif row % self._block_rows == len(self._lines) + 1:
            pen.strip(0, 1).level(MARGIN, places[-1][1], style.rule)
        elif line.unused:
            text, left = f"not used: {line.unused}", places[0][0]
            fits = left + style.label_font.width(text) < self.right
            pen.text(text if fits else "not used", left, self.right, color=style.faint_ink)

    def tooltip(self, row: int) -> str:
        """Give the whole names, and more digits."""
        line = self._line(row)
        scores = [(self._classes[i], f"{line.scores[i]:.6f}") for i in self.classes_in(row)]
        return tooltip(
            line.name or SCORE, [("Value", line.value), ("Not used", line.unused), *scores]
        )
