"""From a table's text columns to a dataset of their words, and what each column weighs."""

from collections.abc import Sequence

import numpy as np
import scipy.sparse as sp

from ...columns.features import Feature
from ...columns.text import learn_words, vocabularies
from ...common.matrices import Matrix, as_matrix
from ...common.messages import listing
from ...scorecard import Scorecard
from .dataset import Dataset


def text_columns(data: Dataset) -> list[str]:
    """Name the columns of free text."""
    return [feature.name for feature in data.features if feature.kind == "text"]


def words_in(data: Dataset, row_weights: str) -> Dataset:
    """Return the same rows as counts of the words of their text columns."""
    if data.texts is None:
        raise ValueError(f"The words of {listing(text_columns(data))} need their rows in memory.")
    rows = (~np.isnan(data.labels)).astype(float)
    if data.weights is not None:
        # A survey weight makes no word of one person a common one.
        rows *= data.weights if row_weights == "counts" else data.weights > 0
    learnt = [learn_words(data.texts[name], name, rows) for name in text_columns(data)]
    features = tuple(feature for vocabulary, _ in learnt for feature in vocabulary)
    X = as_matrix(sp.hstack([counts for _, counts in learnt], format="csr"))
    return data._replace(X=X, features=features, texts=None)


def word_scores(
    card: Scorecard, X: Matrix, columns: Sequence[int] | slice = slice(None)
) -> np.ndarray:
    """Return what some words of a scorecard of words add to each row; shape (rows, classes)."""
    coding, table = card.scoring.coding, card.scoring.table
    chosen = np.zeros(len(card.features), dtype=bool)
    chosen[columns] = True
    return coding.one_hot(X).add_up(table[: coding.n_slots] * chosen[coding.owner, None])


def mean_size(scores: np.ndarray, rows: np.ndarray, card: Scorecard) -> float:
    """Return how far scores (..., classes) are from their mean over the classes, on average."""
    known = scores[..., np.isfinite(card.intercept)]
    sizes = np.abs(known - known.mean(axis=-1, keepdims=True)).mean(axis=-1)
    return float(np.sum(sizes * rows) / max(rows.sum(), 1e-300))


def column_sizes(card: Scorecard, words: Dataset) -> dict[str, float]:
    """Return the mean size of what all the words of each text column add to a training row."""
    rows = ~np.isnan(words.labels) * (1.0 if words.weights is None else words.weights)
    X = as_matrix(words.X)
    return {
        name: mean_size(word_scores(card, X, list(numbers.values())), rows, card)
        for (name, _), numbers in vocabularies(card.features).items()
    }


def as_word(feature: Feature) -> Feature:
    """Return a column of counts as a word."""
    return (
        feature if feature.kind == "word" else Feature(feature.name, "word", source=feature.source)
    )
