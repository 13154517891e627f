"""What a word says about each class, and the strongest words of a text."""

from collections.abc import Sequence

from AnyQt.QtGui import QColor
from Orange.data import DiscreteVariable

from ...common.messages import counted
from ...model.words import TextColumn, text_columns_of
from ...report.effects import ONE_OCCURRENCE, has_words, known_classes, rows_text, strongest_words
from ...report.parts import signed
from ...report.vocabulary import EFFECT
from ...scorecard import Scorecard
from ..charts.axis import Axis
from ..charts.chart import GAP, MARGIN, Chart, fitted, tooltip, widest
from ..charts.pen import RIGHT, Pen
from ..charts.style import class_colors

#: The bin of a word that a document has once. The first is that of an absent word.
ONCE = 1
HEADS = ("Documents with it", "Effect")
MOST_WORDS = 30


def has_counts(card: Scorecard) -> bool:
    """Tell whether each word is an attribute with a bar of its own, as in a bag of words."""
    return has_words(card) and not text_columns_of(card)


def word_effects(card: Scorecard, target: str) -> dict[str, float]:
    """Return what each word adds to a class by being in a document, if the model has both."""
    if not has_counts(card) or target not in card.classes:
        return {}
    table, starts = card.scoring.table, card.scoring.coding.starts
    effects = card.effects(table[starts + ONCE] - table[starts], card.classes.index(target))
    return dict(zip(card.positions, effects.tolist(), strict=True))


class EffectBars(Chart):
    """Rows of a few texts, a bar and its effect. `heads` name all columns but the first."""

    def __init__(self, title: str, heads: Sequence[str], note: str) -> None:
        super().__init__(title, notes=[note])
        self._heads = heads
        self._cells: list[tuple[str, ...]] = []
        self._effects: list[float] = []
        self._colors: list[QColor] = []

    def add_row(self, texts: Sequence[str], effect: float, color: QColor) -> None:
        """Add a row below the others."""
        self._cells.append((*texts, signed(effect)))
        self._effects.append(effect)
        self._colors.append(color)
        self.n_rows = len(self._cells)

    def shown_title(self) -> str:
        """Keep its own title; the user's belongs to the chart of weights."""
        return self.title

    def cells(self, row: int) -> tuple[str, ...]:
        """Return a row's texts, and last its effect."""
        return self._cells[row]

    def arrange_columns(self) -> None:
        """Put the texts on the left of the bars, and the number on the right."""
        columns = zip(("", *self._heads), *self._cells, strict=True)
        *widths, effect = (widest(texts, self.style.label_font) for texts in columns)
        self._columns, start = [], MARGIN
        for width in fitted(widths, 0.6 * self.width):
            self._columns.append((start, start + width))
            start += width + GAP
        self._columns.append((self.right - effect, self.right))
        low, high = min(0, *self._effects), max(0, *self._effects)
        self._axis = Axis(low, high, start + GAP, self.right - effect - 2 * GAP, self.style)
        self.columns_height = self.style.label_font.height + 8

    def paint_columns(self, pen: Pen) -> None:
        """Paint the axis between the column heads."""
        self._axis.paint_ticks(pen)
        for head, column in zip(self._heads, self._columns[1:], strict=True):
            pen.text(head, *column, RIGHT, color=self.style.faint_ink)

    def paint_row(self, pen: Pen, row: int) -> None:
        """Paint a row's texts and its bar."""
        for text, column in zip(self._cells[row], self._columns, strict=True):
            pen.text(text, *column, RIGHT)
        axis = self._axis
        axis.paint_grid(pen)
        pen.middle(pen.height - 8).box(axis.x(0), axis.x(self._effects[row]), self._colors[row])
        pen.upright(axis.x(0), self.style.rule)

    def tooltip(self, row: int) -> str:
        """Give the whole of each text."""
        name, *figures = self._cells[row]
        return tooltip(name, zip(self._heads, figures, strict=True))


class WordChart(EffectBars):
    """A bar for each class, from the one that the word speaks for most."""

    def __init__(self, title: str, card: Scorecard, word: str, target: DiscreteVariable) -> None:
        super().__init__(title, HEADS, f"{EFFECT} Here it is that of one occurrence.")
        term, colors = card.terms[card.positions[word]], class_colors(target)
        once = term.scores[ONCE] - term.scores[0]
        effects = {i: float(card.effects(once, i)) for i in known_classes(card)}
        for i in sorted(effects, key=lambda i: -effects[i]):
            documents = ""
            if term.counts is not None:
                counts = term.counts[:, i]
                documents = f"{counts[ONCE:-1].sum():,.0f} of {counts.sum():,.0f}"
            self.add_row((card.classes[i], documents), effects[i], colors[i])


def text_chart(
    title: str, card: Scorecard, text: TextColumn, target: DiscreteVariable, only_for: str
) -> Chart:
    """Return a text column's strongest words, each with the class that it speaks for most."""
    classes = [card.classes.index(only_for)] if only_for in card.classes else known_classes(card)
    words = strongest_words(card, text, classes, MOST_WORDS, only_for=True)
    if not words.names:
        return Chart(notes=[f"No word of {title} speaks for {only_for or 'any class'}."])
    chart = EffectBars(
        f"{title}: the strongest of {counted(text.n_words, 'word')}",
        ("Speaks for", "Rows with it", "Effect"),
        f"{ONE_OCCURRENCE} Words are ranked by how far they move the training rows.",
    )
    colors = class_colors(target)
    for word, scores, rows in zip(words.names, words.scores, words.rows.sum(axis=1), strict=True):
        best = max(classes, key=scores.__getitem__)
        texts = word, card.classes[best], rows_text(rows) if rows else ""
        chart.add_row(texts, float(card.effects(scores, best)), colors[best])
    return chart
