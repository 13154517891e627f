"""Records the training rows' scores and each number's deciles, against which drift is measured."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
from scipy.special import softmax

from ...common.matrices import as_matrix
from ...features import Feature, Numeric
from ...model.bands import MOST_ROWS, N_BANDS, score_bands
from ...model.card import Card, with_about
from ...model.terms import ScoreBands
from ..dataset import Dataset, Record
from ..sample import Sample, Summary
from ..sampling import by_position, sample_size

#: The weights of a sample of n rows add up to all the rows', give or take 1 / sqrt(n) of that.
MOST_ERRORS = 4
#: A little more, so that the rounding of sums cannot move a decile.
TENTHS = np.arange(1, N_BANDS) / N_BANDS * (1 + 1e-9)


def with_score_bands(card: Card, sample: Summary, postponed: list[Record] | None) -> Card:
    """Add the bands of the training rows' scores, unless the kept rows do not stand for all."""
    if isinstance(sample, Sample):
        rows = chosen_rows(sample.n_rows, len(card.features))
        X = sample.rows(rows)
        weights = np.ones(len(rows)) if sample.weights is None else sample.weights[rows]
    else:
        X, _, _, weights = sample.sampled(None)
        # A fit that is resumed from its counts has drawn only from the later batches.
        lacking = 1 - weights.sum() / sample.class_counts.sum()
        if not len(weights) or lacking > MOST_ERRORS / np.sqrt(len(weights)):
            return card
    if not card.features:
        return card
    return _recorded(card, lambda: _bands(card, card.scoring.probabilities(X), weights), postponed)


def with_held_out_bands(card: Card, scores: np.ndarray, weights: np.ndarray) -> Card:
    """Add the bands from what the terms add to rows (rows, classes) that they were not fitted on.

    This is for words, which score the texts that they come from far more boldly than any other.
    Against those scores, new texts from the same source would seem to have drifted.
    """
    return with_about(card, **_bands(card, softmax(scores + card.intercept, axis=1), weights))


def _bands(card: Card, probabilities: np.ndarray, weights: np.ndarray) -> dict[str, Any]:
    assert card.class_counts is not None
    known = np.flatnonzero(np.isfinite(card.intercept))
    order = np.argsort(weights)  # so that the sums do not depend on the order of the rows
    probabilities, weights = probabilities[order], weights[order]
    cuts, counts = score_bands(probabilities, weights, known)
    scale = card.class_counts.sum() / weights.sum()
    return {"score_bands": ScoreBands(cuts, tuple(float(count * scale) for count in counts))}


def chosen_rows(n_rows: int, n_columns: int) -> np.ndarray:
    """Return the indices of the rows from which bands are recorded: all, or a seeded sample."""
    return by_position(n_rows, min(MOST_ROWS, sample_size(n_columns)))


def with_deciles(card: Card, data: Dataset, weights: np.ndarray | None) -> Card:
    """Add the deciles of rows in memory. Those of sparse columns would nearly all be 0."""
    numbers = [f for f in card.features if isinstance(f, Numeric) and f.span]
    if not numbers or not isinstance(X := as_matrix(data.X), np.ndarray):
        return card
    usable = np.flatnonzero(data._replace(weights=weights).usable)
    rows = usable[chosen_rows(len(usable), len(numbers))]
    places = {feature.name: i for i, feature in enumerate(data.features)}
    X = X[rows[:, None], [places[feature.name] for feature in numbers]]
    weights = None if weights is None else weights[rows]
    record = partial(_sampled_deciles, numbers, X, weights, len(usable) / len(rows))
    return _recorded(card, record, data.postponed)


def _sampled_deciles(
    numbers: Sequence[Numeric], X: np.ndarray, weights: np.ndarray | None, scale: float
) -> dict[str, Any]:
    """Each of these rows stands for `scale` rows."""
    evenly, found = np.arange(len(X) + 1) * scale, {}
    for feature, column in zip(numbers, X.T, strict=True):
        values = column.astype(float)
        if feature.codes:
            values[np.isin(values, feature.codes)] = np.nan
        if weights is None:
            values.sort()
            through = evenly[: values.searchsorted(np.nan) + 1]
        else:
            order = np.lexsort((weights, values))[: np.count_nonzero(~np.isnan(values))]
            values, through = values[order], np.r_[0, weights[order].cumsum() * scale]
        if len(through) > 1:
            found[feature.name] = _deciles(feature, values[: len(through) - 1], through, False)
    return _with_cuts(found)


def with_counted_deciles(
    card: Card,
    features: Sequence[Feature],
    histograms: Iterable[tuple[np.ndarray, np.ndarray, bool]],
) -> Card:
    """Add the deciles of rows that were counted.

    Each feature comes with its rising values, their rows, and whether the values are the lower
    edges of a grid's cells. Those are round already, and only there are the counts exact.
    """
    found = {}
    for given, (values, rows, are_edges) in zip(features, histograms, strict=True):
        feature = card.feature(given.name)
        if isinstance(feature, Numeric) and feature.span:
            kept = (rows > 0) & ~np.isin(values, feature.codes)
            through = np.r_[0, rows[kept].cumsum()]
            found[feature.name] = _deciles(feature, values[kept], through, are_edges)
    return with_about(card, **_with_cuts(found))


def _deciles(
    feature: Numeric, values: np.ndarray, through: np.ndarray, are_round: bool
) -> ScoreBands:
    """Cut sorted values into tenths. `through[i]` is the weight of the first i of them."""
    assert feature.span is not None
    tenths = values[through.searchsorted(TENTHS * through[-1]) - 1]
    following = values.take(values.searchsorted(tenths, "right"), mode="clip").tolist()
    # A value that fills a whole tenth, such as a common 0, is cut off on both sides.
    wanted = tenths.tolist()
    wanted += [following[i] for i in range(1, len(wanted)) if wanted[i] == wanted[i - 1]]
    cuts, (low, high) = [], feature.span
    last = max(low, float(values[0]))
    for value in sorted(set(wanted)):
        if last < value <= high:
            cut = value if are_round else feature.rounded(value, value - last)
            if cut > last:
                cuts.append(last := cut)
    below = through[[0, *values.searchsorted(cuts).tolist(), -1]]
    return ScoreBands(tuple(cuts), tuple((below[1:] - below[:-1]).tolist()))


def _with_cuts(found: dict[str, ScoreBands]) -> dict[str, Any]:
    return {"deciles": {name: own for name, own in found.items() if own.cuts} or None}


def _recorded(card: Card, record: Record, postponed: list[Record] | None) -> Card:
    if postponed is None:
        return with_about(card, **record())
    postponed.append(record)
    return card
