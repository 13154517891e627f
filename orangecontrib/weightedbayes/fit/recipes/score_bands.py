"""Records how the training rows score, which cannot be worked out from the counts later."""

from typing import Any

import numpy as np
from scipy.special import softmax

from ...model.bands import MOST_ROWS, score_bands
from ...model.card import Card
from ...model.terms import ScoreBands
from ..sample import Sample
from ..sampling import by_position, sample_size
from ..summary import Summary

#: The weights of a sample of n rows add up to all the rows', give or take 1 / sqrt(n) of that.
MOST_ERRORS = 4


def with_score_bands(card: Card, sample: Summary) -> Card:
    """Add the bands of the training rows' scores, unless the kept rows do not stand for all."""
    if isinstance(sample, Sample):
        rows = chosen_rows(sample.n_rows, len(card.features))
        X = sample.rows(rows)
        weights = np.ones(len(rows)) if sample.weights is None else sample.weights[rows]
    else:
        X, _, _, weights = sample.drawn(None)
        # A fit that is resumed from its counts has drawn only from the later batches.
        lacking = 1 - weights.sum() / sample.class_counts.sum()
        if not len(weights) or lacking > MOST_ERRORS / np.sqrt(len(weights)):
            return card
    return _with_bands(card, card.scoring.probabilities(X), weights) if card.features else card


def with_held_out_bands(card: Card, scores: np.ndarray, weights: np.ndarray) -> Card:
    """Add the bands from what the terms add to rows (rows, classes) that they were not fitted on.

    This is for words, which score the texts that they come from far more boldly than any other.
    Against those scores, new texts from the same source would seem to have drifted.
    """
    return _with_bands(card, softmax(scores + card.intercept, axis=1), weights)


def _with_bands(card: Card, probabilities: np.ndarray, weights: np.ndarray) -> Card:
    assert card.class_counts is not None
    known = np.flatnonzero(np.isfinite(card.intercept))
    order = np.argsort(weights)  # so that the sums do not depend on the order of the rows
    probabilities, weights = probabilities[order], weights[order]
    cuts, counts = score_bands(probabilities, weights, known)
    scale = card.class_counts.sum() / weights.sum()
    bands = ScoreBands(cuts, tuple(float(count * scale) for count in counts))
    return with_about(card, score_bands=bands)


def with_about(card: Card, **changes: Any) -> Card:
    """Change the record of a fit. `replace` would check all tables again, and slow a small fit."""
    changed = object.__new__(type(card))
    vars(changed).update(vars(card), about=card.about._replace(**changes))
    return changed


def chosen_rows(n_rows: int, n_columns: int) -> np.ndarray:
    """Return the indices of the rows from which bands are recorded: all, or a seeded sample."""
    return by_position(n_rows, min(MOST_ROWS, sample_size(n_columns)))
