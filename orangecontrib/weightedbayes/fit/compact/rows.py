"""The training rows as the search sees them: binned, with equal rows merged, and not too many."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...common.coding import Coding
from ..sample import Sample

#: More rows than this hardly change which lines are best.
MOST_ROWS = 30_000
MOST_ROWS_BY_CLASSES = 300_000
#: Greater sums of weights are scaled down to this, since the search adds in single precision.
MOST_WEIGHT = 1e6


class Rows(NamedTuple):
    """Rows in an order that does not depend on the table's."""

    entries: np.ndarray  # (attributes, rows): each cell's entry on its attribute's axis
    y: np.ndarray  # (rows,)
    weights: np.ndarray  # (rows,)
    targets: np.ndarray  # (scored classes, rows): the probabilities to fit

    def reweighted(self, weights: np.ndarray) -> "Rows":
        """Return the rows that have a weight above 0 among these."""
        kept = np.flatnonzero(weights > 0)
        entries, targets = self.entries.take(kept, axis=1), self.targets.take(kept, axis=1)
        return Rows(entries, self.y[kept], weights[kept], targets)

    def labels(self) -> np.ndarray:
        """Return the true classes in the form of `targets`."""
        n_scored = len(self.targets)
        return (self.y == (np.arange(n_scored)[:, None] if n_scored > 1 else [[1]])).astype(float)


def entries_of(sample: Sample, coding: Coding, attribute: int) -> np.ndarray:
    """Return each row's entry on an attribute's axis."""
    values, blank = sample.columns(np.array([attribute]))[0], coding.sizes[attribute]
    if attribute in coding.cuts:
        bins = coding.cuts[attribute].searchsorted(values, side="right")
        return np.where(np.isnan(values), blank, bins).astype(np.int32)
    return np.where((values >= 0) & (values < blank), values, blank).astype(np.int32)


def merged_rows(
    sample: Sample, coding: Coding, attributes: Sequence[int], probabilities: np.ndarray
) -> Rows:
    """Bin some attributes, and merge the rows that then agree in them and in the class."""
    entries = np.array([entries_of(sample, coding, attribute) for attribute in attributes])
    keys = sample.y.astype(np.uint64)
    for column in entries:
        keys = (keys + column.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
        keys ^= keys >> np.uint64(29)
        keys *= np.uint64(0xBF58476D1CE4E5B9)
    _, first, groups = np.unique(keys, return_index=True, return_inverse=True)
    weights = np.bincount(groups, sample.row_weights)
    scored = probabilities.T[1:] if sample.n_classes == 2 else probabilities.T
    targets = np.array([np.bincount(groups, sample.row_weights * p) for p in scored]) / weights
    return Rows(entries.take(first, axis=1), sample.y[first], weights, targets)


def thinned(rows: Rows, most: int = MOST_ROWS) -> Rows:
    """Draw from too many rows, most from rare classes, with weights that keep the proportions."""
    weights = rows.weights * min(MOST_WEIGHT / rows.weights.sum(), 1)
    most = min(most, MOST_ROWS_BY_CLASSES // len(rows.targets))
    if len(weights) <= most:
        return rows._replace(weights=weights)
    sizes = weights / np.sqrt(np.bincount(rows.y, weights))[rows.y]
    chances = np.clip(most * sizes / sizes.sum(), 1e-300, 1)
    drawn = np.random.default_rng(0).random(len(chances)) < chances
    # The draw is worth fewer rows than the whole, and its weights must not claim otherwise.
    worth = weights.sum() / (weights / chances).sum()
    return rows.reweighted(drawn * (weights / chances * worth))
