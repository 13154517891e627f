"""The few rows that a tally keeps, on which the factor of the weights is chosen."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...common.matrices import as_matrix
from ...features import Feature
from ...features.cells import as_shown
from ..drawing import CELLS, draw_size, hashes_of, highest, uniform
from ..recipes import Dataset

#: Rows are hashed in blocks that stay in the processor's cache.
BLOCK_ROWS = 1 << 15
#: Rows that agree in this many measurements are rare, so the other columns need no hashing.
TELLING_COLUMNS = 4
#: What a fit in memory keeps for a later `partial_fit`. Too few would mislead, so it keeps none.
KEPT_ROWS, FEWEST_KEPT = 5000, 200


class Draw(NamedTuple):
    """A sample of rows, as `fit.drawing` makes it. Draws add up as tallies do."""

    columns: tuple[np.ndarray, ...]  # numbers with NaN, or indices of categories with -1
    y: np.ndarray  # indices of the tally's classes
    own_weights: np.ndarray
    weights: np.ndarray  # of the rows that each stands for
    priorities: np.ndarray
    binned: bool = False  # whether some numbers only stand for their bins

    @classmethod
    def of(
        cls,
        features: Sequence[Feature],
        columns: Sequence[np.ndarray],
        y: np.ndarray,
        classes: Sequence[object],
        weights: np.ndarray | None,
        seed: int | None = None,
        measured: Collection[int] = (),
    ) -> "Draw":
        """Draw from one batch: by a seed, or more slowly by hashes, which no partition changes.

        `measured` are the columns with thousands of values, of which a few tell the rows apart.
        """
        weights = np.ones(len(y)) if weights is None else weights
        if seed is not None:
            shares = 1 - np.random.default_rng(seed).random(len(y))
            return cls(tuple(columns), y, weights, weights, weights / shares).thinned()
        hashes = hashes_of(classes)[y]
        salts = hashes_of(feature.name for feature in features)
        some = sorted(measured, key=salts.__getitem__)[:TELLING_COLUMNS]
        for i in some if len(some) == TELLING_COLUMNS else range(len(features)):
            _add_hashes(hashes, features[i], columns[i], salts[i])
        # Equal rows would be kept or dropped together, however many they are.
        ordered = np.sort(hashes)
        if len(repeated := ordered[1:][ordered[1:] == ordered[:-1]]):
            copies = np.flatnonzero(pd.Series(hashes).isin(pd.unique(repeated)))
            random = np.random.default_rng(hashes.sum())
            hashes[copies] = random.integers(2**63, size=len(copies), dtype=np.uint64)
        return cls(tuple(columns), y, weights, weights, weights / uniform(hashes)).thinned()

    @classmethod
    def of_weighted(
        cls, columns: Sequence[np.ndarray], y: np.ndarray, own: np.ndarray, weights: np.ndarray
    ) -> "Draw":
        """Take rows that were drawn elsewhere, and stand for these weights."""
        priorities = weights / (1 - np.random.default_rng(0).random(len(y)))
        return cls(tuple(columns), y, own, weights, priorities)

    @classmethod
    def of_fit(cls, features: Sequence[Feature], data: Dataset) -> "Draw | None":
        """Keep some rows of a fit in memory, as the bins and categories of its features."""
        size = min(KEPT_ROWS, CELLS // max(len(data.features), 1))
        if size < FEWEST_KEPT:
            return None
        usable = ~np.isnan(data.labels) & (True if data.weights is None else data.weights > 0)
        rows = np.flatnonzero(usable)
        share = min(size / len(rows), 1)
        if share < 1:
            rows = np.random.default_rng(0).choice(rows, size, replace=False)
        X = as_matrix(data.X)[rows]
        X = X if isinstance(X, np.ndarray) else X.toarray()
        given = {feature.name: (feature, X[:, i]) for i, feature in enumerate(data.features)}
        columns = [_binned(feature, *given[feature.name]) for feature in features]
        own = np.ones(len(rows)) if data.weights is None else data.weights[rows]
        draw = cls.of_weighted(columns, data.labels[rows].astype(np.intp), own, own / share)
        return draw._replace(binned=True)

    def plus(self, other: "Draw") -> "Draw":
        """Return the draw from both, whose categories and classes are numbered alike."""
        columns = tuple(map(_joined, self.columns, other.columns))
        y, own, weights, priorities = map(np.concatenate, zip(self[1:5], other[1:5], strict=True))
        return Draw(columns, y, own, weights, priorities, self.binned or other.binned).thinned()

    def matrix(self) -> np.ndarray:
        """Return the rows as a `Dataset` has them; shape (rows, columns)."""
        X = np.empty((len(self.y), len(self.columns)), order="F")
        for i, column in enumerate(self.columns):
            are_codes = column.dtype.kind == "i"
            X[:, i] = np.where(column < 0, np.nan, column) if are_codes else as_shown(column)
        return X

    def thinned(self, most: float = np.inf) -> "Draw":
        """Keep no more rows than the bound and `most` allow, as copies."""
        size = int(min(draw_size(len(self.columns)), most))
        rows, weights = highest(self.priorities, self.y, self.weights, size)
        columns = tuple(column[rows] for column in self.columns)
        own_weights, priorities = self.own_weights[rows], self.priorities[rows]
        return Draw(columns, self.y[rows], own_weights, weights.copy(), priorities, self.binned)


def _joined(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    if first.dtype != second.dtype and first.dtype.kind == "f":
        first, second = as_shown(first), as_shown(second)
    return np.concatenate([first, second])


def _binned(feature: Feature, given: Feature, values: np.ndarray) -> np.ndarray:
    """Return the lower edges of the values' bins, or their places among the model's categories."""
    blank = np.isnan(values)
    if feature.categories is None:
        edges = np.r_[-np.inf, feature.cuts or ()]
        return np.where(blank, np.nan, edges[edges.searchsorted(values, side="right") - 1])
    if given.categories is None:  # a tick
        return np.where(blank, -1, 0)
    places = pd.Index(feature.categories).get_indexer(given.labels)
    known = (values >= 0) & (values < given.size)
    places[places < 0] = feature.size - 1 if feature.other else -1
    return np.append(places, -1).astype(np.int32)[np.where(known, values, -1).astype(np.intp)]


def _add_hashes(hashes: np.ndarray, feature: Feature, column: np.ndarray, salt: np.uint64) -> None:
    """Add each cell's hash to its row's. A category goes by its name, as batches' codes differ."""
    names = np.append(hashes_of(feature.categories or ()) * salt, np.uint64(0))
    for start in range(0, len(hashes), BLOCK_ROWS):
        cells = column[start : start + BLOCK_ROWS]
        if feature.categories is not None:
            bits = names.take(cells)
        else:
            numbers = np.add(cells, 0.0, dtype=float)  # -0.0 becomes 0.0
            np.copyto(numbers, np.nan, where=np.isnan(numbers))  # and all NaNs alike
            bits = numbers.view(np.uint64)
            bits ^= bits >> np.uint64(32)  # a product spreads only low bits
            bits *= salt
        hashes[start : start + BLOCK_ROWS] += bits
