"""What a word says about each class."""

import numpy as np
from Orange.data import DiscreteVariable

from ...scorecard import Scorecard
from ...views.effects import has_words
from ...views.parts import signed
from ...views.vocabulary import EFFECT
from ..charts.axis import Axis
from ..charts.chart import GAP, MARGIN, Chart, tooltip, widest
from ..charts.pen import RIGHT, Pen
from ..charts.style import class_colors

#: The bin of a word that a document has once. The first is that of an absent word.
ONCE = 1
HEADS = ("Documents with it", "Effect")


def word_effects(card: Scorecard, target: str) -> dict[str, float]:
    """Return what each word adds to a class by being in a document, if the model has both."""
    if not has_words(card) or target not in card.classes:
        return {}
    table, starts = card.scoring.table, card.scoring.coding.starts
    effects = card.effects(table[starts + ONCE] - table[starts], card.classes.index(target))
    return dict(zip(card.positions, effects.tolist(), strict=True))


class WordChart(Chart):
    """A bar for each class, from the one that the word speaks for most."""

    def __init__(self, title: str, card: Scorecard, word: str, target: DiscreteVariable) -> None:
        super().__init__(title, notes=[f"{EFFECT} Here it is that of one occurrence."])
        term, known = card.terms[card.positions[word]], np.flatnonzero(np.isfinite(card.intercept))
        effects = {i: float(card.effects(term.scores[ONCE] - term.scores[0], i)) for i in known}
        order, colors = sorted(effects, key=lambda i: -effects[i]), class_colors(target)
        self._effects, self._colors = [effects[i] for i in order], [colors[i] for i in order]
        self.n_rows, self._cells = len(order), []
        for i in order:
            documents = ""
            if term.counts is not None:
                counts = term.counts[:, i]
                documents = f"{counts[ONCE:-1].sum():,.0f} of {counts.sum():,.0f}"
            self._cells.append((card.classes[i], documents, signed(effects[i])))

    def shown_title(self) -> str:
        """Name the word; the user's title belongs to the chart of weights."""
        return self.title

    def cells(self, row: int) -> tuple[str, str, str]:
        """Return a row's class, its documents with the word, and the effect."""
        return self._cells[row]

    def arrange_columns(self) -> None:
        """Put the class and its documents on the left of the bars, and the number on the right."""
        font = self.style.label_font
        name, documents, effect = (
            widest(texts, font) for texts in zip(("", *HEADS), *self._cells, strict=True)
        )
        end = MARGIN + min(name, self.width // 3)
        left, right = end + GAP + documents, self.right - effect
        self._columns = (MARGIN, end), (end + GAP, left), (right, self.right)
        low, high = min(0, *self._effects), max(0, *self._effects)
        self._axis = Axis(low, high, left + 2 * GAP, right - 2 * GAP, self.style)
        self.columns_height = font.height + 8

    def paint_columns(self, pen: Pen) -> None:
        """Paint the axis between the column heads."""
        self._axis.paint_ticks(pen)
        for head, column in zip(HEADS, self._columns[1:], strict=True):
            pen.text(head, *column, RIGHT, color=self.style.faint_ink)

    def paint_row(self, pen: Pen, row: int) -> None:
        """Paint a class's figures and its bar."""
        for text, column in zip(self._cells[row], self._columns, strict=True):
            pen.text(text, *column, RIGHT)
        axis = self._axis
        axis.paint_grid(pen)
        pen.middle(pen.height - 8).box(axis.x(0), axis.x(self._effects[row]), self._colors[row])
        pen.upright(axis.x(0), self.style.rule)

    def tooltip(self, row: int) -> str:
        """Give the class's whole name."""
        name, *figures = self._cells[row]
        return tooltip(name, zip(HEADS, figures, strict=True))
