"""A row's prediction as the textbook writes it: ln P(c) + Σ w × ln P(a | c), for every class."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ...common.softmax import softmax
from ...features import Feature
from ...report.conditionals import probability_text as share_text
from ...report.parts import entry_of, rest_name, signed, strongest_first
from ...report.vocabulary import SCORE_AND_PUSH, weight_text
from ..charts.chart import GAP, MARGIN, Chart, fitted, tooltip, widest
from ..charts.pen import CENTRE, LEFT, RIGHT, Pen
from .scored import ScoredRows
from .values import dense_row
from .waterfall import probability_text

#: More classes than this go on below, in further blocks.
SIDE_BY_SIDE = 3
HEADS, CLASS_HEADS = ("", "Value a", "w"), ("P(a | c)", "w × ln P(a | c)")
#: For a chart that would otherwise cut names short.
SHORT_HEADS = ("P(a | c)", "w × ln P")
PRIOR, SCORE, PROBABILITY = "Prior: ln P(c)", "Score: the sum", "Probability"
#: What stands for P(a | c) where the model uses none.
NONE = "–"


class Summand(NamedTuple):
    """A line of the sum. Its arrays are over the model's classes."""

    name: str
    value: str
    weight: str
    probabilities: np.ndarray | None
    scores: np.ndarray


def summands(scored: ScoredRows, row: int, n_shown: int | None) -> list[Summand]:
    """Return the prior, the `n_shown` strongest attributes in their order, and all the rest."""
    card, cells = scored.model.scorecard, scored.values.cells(row)
    matched, X = dense_row(scored.X, row), scored.X[row : row + 1]
    lines, scores = card.scoring.lines(X)[0], card.scoring.contributions(X)[0]
    known = np.isfinite(card.intercept)
    order = strongest_first(np.ptp(scores[:, known], axis=1))
    n_shown = len(order) if n_shown is None or len(order) <= n_shown + 1 else n_shown
    found = [Summand(PRIOR, "", "", np.exp(card.prior), card.prior)]
    for i in sorted(order[:n_shown]):
        term, unseen = card.terms[i], lines[i] == card.scoring.no_evidence
        value, label = entry_of(card, term, matched, cells, scored.values.binned)
        used = np.full(len(known), np.nan) if unseen else scored.conditionals[lines[i]]
        if term.curve and term.weight and _is_number(card.features[i], matched[i]):
            used = np.exp(scores[i] / term.weight)  # a density
        if label:
            value += f" ({label.strip('()')})"
        found.append(Summand(term.name, value, weight_text(term.weight), used, scores[i]))
    if len(rest := order[n_shown:]):
        found.append(Summand(rest_name(len(rest), "attribute"), "", "", None, scores[rest].sum(0)))
    if card.class_shift is not None:
        found.append(Summand("Class weights", "", "", None, card.class_shift))
    return found


def _is_number(feature: Feature, value: float) -> bool:
    return not np.isnan(value) and value not in feature.codes


class SumChart(Chart):
    """Draws a block of lines for each few classes: their names, the summands, and the totals."""

    def __init__(
        self, title: str, lines: Sequence[Summand], classes: Sequence[str], conclusion: str
    ) -> None:
        self._lines, self._classes = lines, classes
        self._totals = np.sum([line.scores for line in lines], axis=0)
        self._probabilities = softmax(self._totals[None])[0][0]
        known = np.flatnonzero(np.isfinite(self._totals))
        if len(known) > SIDE_BY_SIDE:
            known = known[np.argsort(-self._totals[known], kind="stable")]
        self._blocks = [known[i : i + SIDE_BY_SIDE] for i in range(0, len(known), SIDE_BY_SIDE)]
        self._block_rows = len(lines) + 3
        self.n_rows = len(self._blocks) * self._block_rows
        notes = ["Probability = exp(score) / Σ exp(score) over all classes.", SCORE_AND_PUSH]
        if any(NONE in self._figures(line, known[0]) for line in lines):
            notes.insert(0, f"{NONE} marks a missing or an unseen value, which is no evidence.")
        super().__init__(title, notes=notes, conclusion=conclusion)

    @staticmethod
    def _figures(line: Summand, target: int) -> tuple[str, str]:
        given = "" if line.probabilities is None else share_text(line.probabilities[target], NONE)
        return given, signed(line.scores[target])

    def cells(self, row: int) -> list[str]:
        """Return a row's texts: the three of `HEADS`, and then two for each class."""
        block, place = divmod(row, self._block_rows)
        targets = self._blocks[block]
        if place == 0:
            heads, pairs = ["", "", ""], [("", f"c = {self._classes[i]}") for i in targets]
        elif place <= len(self._lines):
            line = self._lines[place - 1]
            heads, pairs = list(line[:3]), [self._figures(line, i) for i in targets]
        elif place == len(self._lines) + 1:
            heads, pairs = [SCORE, "", ""], [("", signed(self._totals[i])) for i in targets]
        else:
            heads = [PROBABILITY, "", ""]
            pairs = [("", probability_text(self._probabilities[i])) for i in targets]
        return heads + [text for pair in pairs for text in pair]

    def arrange_columns(self) -> None:
        """Give the figures what they need, and share the rest between the names and the values."""
        font, strong = self.style.label_font, self.style.strong_font
        texts = zip(HEADS, *(line[:3] for line in self._lines), strict=True)
        names, values, weights = (widest(column, font) for column in texts)
        names = max(names, strong.width(SCORE))
        for heads in CLASS_HEADS, SHORT_HEADS:
            given, score = map(font.width, heads)
            figures = [weights, *[given + GAP, score] * len(self._blocks[0])]
            room = self.right - MARGIN - sum(figures) - GAP * (len(figures) + 1)
            if names + values <= room:
                break
        widths = [*fitted([names, values], room), *figures]
        starts = accumulate((width + GAP for width in widths), initial=MARGIN)
        self._columns = [(x, x + width) for x, width in zip(starts, widths, strict=False)]
        self._class_heads, self.columns_height = heads, font.height + 8

    def paint_columns(self, pen: Pen) -> None:
        """Paint the column heads."""
        heads = HEADS + self._class_heads * len(self._blocks[0])
        for i, (head, column) in enumerate(zip(heads, self._columns, strict=True)):
            pen.text(head, *column, LEFT if i == 1 else RIGHT, color=self.style.faint_ink)

    def paint_row(self, pen: Pen, row: int) -> None:
        """Paint a block's classes, a summand or a total."""
        style, cells, place = self.style, self.cells(row), row % self._block_rows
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

    def tooltip(self, row: int) -> str:
        """Give the whole names, and more digits."""
        block, place = divmod(row, self._block_rows)
        targets = self._blocks[block]
        if not 0 < place <= len(self._lines):
            return tooltip(SCORE, [(self._classes[i], f"{self._totals[i]:.6f}") for i in targets])
        line = self._lines[place - 1]
        scores = [(self._classes[i], f"{line.scores[i]:.6f}") for i in targets]
        return tooltip(line.name, [("Value", line.value), *scores] if line.value else scores)
