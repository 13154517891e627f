"""From a table's text columns to a dataset of their words, and what each column weighs."""

from collections.abc import Sequence

import numpy as np
import scipy.sparse as sp

from ...common.matrices import Matrix, as_matrix
from ...common.messages import listing
from ...features import BLANK, Feature, Word
from ...features.text import are_blank, learn_words, vocabularies
from ...model.card import Card
from ..text import PRESENT
from .dataset import Dataset


def text_columns(data: Dataset) -> list[str]:
    """Name the columns of free text."""
    return [feature.name for feature in data.features if feature.kind == "text"]


def words_in(data: Dataset, row_weights: str) -> Dataset:
    """Return the same rows as counts of the words of their text columns."""
    if data.texts is None:
        raise ValueError(
            f"The words of {listing(text_columns(data))} need their rows in memory. Fit on the "
            "rows, or a sample of them, without Dask or streaming."
        )
    rows, taken = _rows_behind(data, row_weights), {data.target, *(f.name for f in data.features)}
    learnt = [learn_words(data.texts[name], name, rows, taken) for name in text_columns(data)]
    features = tuple(feature for vocabulary, _ in learnt for feature in vocabulary)
    X = as_matrix(sp.hstack([counts for _, counts in learnt], format="csr"))
    return data._replace(X=X, features=features, texts=None)


def blanks_in(data: Dataset, words: Dataset) -> Dataset:
    """Return whether each text of `data` that has given `words` is blank, as one word more."""
    assert data.texts is not None
    last = {str(word.source): word for word in words.features}
    X = np.column_stack([are_blank(data.texts[name]) for name in last]).astype(float)
    features = (w.replace(name=f"{name}: {BLANK}", cuts=(PRESENT,)) for name, w in last.items())
    return words._replace(X=X, features=tuple(features))


def _rows_behind(data: Dataset, row_weights: str) -> np.ndarray:
    """Return how many writers each row shows. A survey weight makes no one's name a common word."""
    weights = ~np.isnan(data.labels) * (1.0 if data.weights is None else data.weights)
    are_repeats = row_weights == "auto" and not (weights % 1).any() and (weights == 1).any()
    return weights if are_repeats or row_weights == "counts" else (weights > 0) * 1.0


def wordless(data: Dataset, words: Dataset) -> list[str]:
    """Warn of the text columns of `data` that have given none of the `words`."""
    used = {feature.source for feature in words.features}
    names = [name for name in text_columns(data) if name not in used]
    return [f"No word of {listing(names)} is in two rows, so the text adds nothing."] * bool(names)


def word_scores(card: Card, X: Matrix, columns: Sequence[int] | slice = slice(None)) -> np.ndarray:
    """Return what some words of a scorecard of words add to each row; shape (rows, classes)."""
    coding, table = card.scoring.coding, card.scoring.table
    chosen = np.zeros(len(card.features), dtype=bool)
    chosen[columns] = True
    return coding.one_hot(X).add_up(table[: coding.n_slots] * chosen[coding.owner, None])


def mean_size(scores: np.ndarray, rows: np.ndarray, card: Card) -> float:
    """Return how far scores (..., classes) are from their mean over the classes, on average."""
    known = scores[..., np.isfinite(card.intercept)]
    sizes = np.abs(known - known.mean(axis=-1, keepdims=True)).mean(axis=-1)
    return float(np.sum(sizes * rows) / max(rows.sum(), 1e-300))


def column_sizes(card: Card, words: Dataset) -> dict[str, float]:
    """Return how far all the words of each text column move a training row from the average one."""
    rows = ~np.isnan(words.labels) * (1.0 if words.weights is None else words.weights)
    sizes = {}
    for (name, _), numbers in vocabularies(card.features).items():
        scores = word_scores(card, as_matrix(words.X), list(numbers.values()))
        sizes[name] = mean_size(scores - np.average(scores, axis=0, weights=rows), rows, card)
    return {name: size if size > 1e-12 else 0.0 for name, size in sizes.items()}


def as_word(feature: Feature) -> Feature:
    """Return a column of counts as a word."""
    return feature if feature.kind == "word" else Word(feature.name, source=feature.source)
