"""A scorecard's text columns. Their words are its last features."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..features import MISSING_LABEL
from ..features.text import vocabularies
from .card import Card


class TextColumn(NamedTuple):
    """A column whose words count. `words` gives each one's place among the features."""

    name: str
    rule: str
    words: dict[str, int]
    weight: float

    @property
    def n_words(self) -> int:
        """The size of its vocabulary. `words` may also have one for a missing text."""
        return len(self.words) - (MISSING_LABEL in self.words)

    @property
    def places(self) -> np.ndarray:
        """The indices of its words among the features."""
        return np.fromiter(self.words.values(), np.intp, len(self.words))


def text_columns_of(card: Card) -> dict[str, TextColumn]:
    """Return the text columns by name. One without a word in the model is not among them."""
    return _parts(card)[1]


def without_text(card: Card) -> Card:
    """Return the part of a scorecard that reads no text column."""
    return _parts(card)[0]


def column_weights(card: Card, shares_pairs: bool = True) -> np.ndarray:
    """Return the weight of each feature's column, which for a word is that of its whole text.

    Half of a pair's weight goes to each of its attributes; the largest is then 1.
    """
    weights = np.array([term.weight for term in card.terms[: len(card.features)]])
    for column in text_columns_of(card).values():
        weights[column.places] = column.weight
    if not shares_pairs or not card.pairs:
        return weights
    for pair in card.pairs:
        weights[[card.positions[name] for name in pair.features]] += pair.weight / 2
    return weights / (weights.max() or 1)


def _parts(card: Card) -> tuple[Card, dict[str, TextColumn]]:
    if not card.features or card.features[-1].word is None:
        return card, {}
    # Kept as a cached property is: every chunk of new rows asks for them.
    if "_text_parts" not in vars(card):
        size, weights = sum(f.word is None for f in card.features), card.about.text_weights or {}
        table = replace(card, features=card.features[:size], terms=card.terms[:size] + card.pairs)
        texts = {
            name: TextColumn(name, rule, words, weights.get(name, 1.0))
            for (name, rule), words in vocabularies(card.features).items()
        }
        vars(card)["_text_parts"] = table, texts
    return vars(card)["_text_parts"]
