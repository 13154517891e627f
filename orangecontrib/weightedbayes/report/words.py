"""A text column as people see it: one weight, and a few of its thousands of words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..features import BLANK
from ..model.card import Card
from ..model.terms import Term
from ..model.words import TextColumn, text_columns_of, without_text
from .effects import Effect, WordList, importances, ranked, shown_classes

ONE_OCCURRENCE = "A word's effect is that of one occurrence."


class Words(NamedTuple):
    """Some words of a text column, the strongest first."""

    names: tuple[str, ...]
    places: np.ndarray  # (words,): among the features
    scores: np.ndarray  # (words, classes): what one occurrence adds
    rows: np.ndarray  # (words, classes): the training rows that have the word; 0 if unknown


def strongest_words(
    card: Card, text: TextColumn, targets: Sequence[int], most: int, only_for: bool = False
) -> Words:
    """Return the words that move the rows most on some classes, or `only_for` those classes.

    That is the effect times the root of the word's rows. By its effect alone a word of two rows
    would lead, and by its mean effect "the" would.
    """
    places, names = text.places, list(text.words)
    starts, table = card.scoring.coding.starts[places], card.scoring.table
    scores, rows = table[starts + 1] - table[starts], np.zeros((len(places), len(card.classes)))
    for row, place in enumerate(places.tolist()):
        if (counts := card.terms[place].counts) is not None:
            rows[row] = counts[1:-1].sum(axis=0)
    effects = np.array([card.effects(scores, target) for target in targets])
    sizes = (effects if only_for else np.abs(effects)).max(axis=0)
    sizes = np.where(sizes > 1e-12, sizes * np.sqrt(np.maximum(rows.sum(axis=1), 1e-12)), 0)
    order = np.argsort(-sizes, kind="stable")[: min(most, np.count_nonzero(sizes))]
    return Words(tuple(names[i] for i in order), places[order], scores[order], rows[order])


def text_effects(card: Card, text: TextColumn, targets: Sequence[int], most: int) -> list[Effect]:
    """Return a text's strongest words as the values of one attribute, with an effect per class."""
    words = strongest_words(card, text, targets, most)
    feature = WordList(text.name, words.names or (BLANK,))
    padding = (0, feature.size + 1 - len(words.names))  # the entry for a blank
    rows = np.pad(words.rows.sum(axis=1), padding) if words.rows.any() else None
    return [
        Effect((feature,), name, np.pad(card.effects(words.scores, i), padding), None, rows, name)
        for i, name in ((i, card.classes[i]) for i in targets)
    ]


def text_mean_effects(card: Card) -> dict[str, float]:
    """Return the text columns' mean effects, which only a table beside them gives a scale to."""
    table, texts = without_text(card), text_columns_of(card)
    weights = sum(term.weight for term in table.terms) if texts else 0
    scale = importances(table, shown_classes(card)).sum() / weights if weights else np.nan
    return {name: float(text.weight * scale) for name, text in texts.items()}


def ranked_columns(card: Card, targets: Sequence[int]) -> list[tuple[Term | TextColumn, float]]:
    """Do as `ranked` does, with each text column in the place of its words."""
    texts = text_columns_of(card)
    ranking: list[tuple[Term | TextColumn, float]] = [*ranked(without_text(card), targets)]
    ranking += [(texts[name], size) for name, size in text_mean_effects(card).items()]
    return sorted(ranking, key=lambda e: -(e[0].weight if np.isnan(e[1]) else e[1]))


def mean_effect_text(size: float) -> str:
    """Write a mean effect, if it is known."""
    return "" if np.isnan(size) else f"{size:.3f}"
