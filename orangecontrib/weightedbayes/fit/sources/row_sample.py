"""The rows that are kept beside the counts."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..sampling import highest, sample_size


class RowSample(NamedTuple):
    """The rows of highest priority, as in `fit.sampling`. Samples add up, as counts do."""

    X: np.ndarray  # (rows, columns), as a `Dataset` has it
    y: np.ndarray  # indices of classes
    own_weights: np.ndarray
    weights: np.ndarray  # of the rows that each stands for
    priorities: np.ndarray
    size: int

    @classmethod
    def of_weighted(
        cls, X: np.ndarray, y: np.ndarray, own: np.ndarray, weights: np.ndarray
    ) -> "RowSample":
        """Take rows that were sampled elsewhere, and stand for these weights."""
        priorities = weights / (1 - np.random.default_rng(0).random(len(y)))
        return cls(X, y, own, weights, priorities, sample_size(X.shape[1]))

    @classmethod
    def empty(cls, n_columns: int) -> "RowSample":
        """Return a sample of no rows."""
        return cls.of_weighted(np.empty((0, n_columns)), np.empty(0, np.intp), *np.empty((2, 0)))

    def plus(self, other: "RowSample", distinct: bool = False) -> "RowSample":
        """Return the sample of both, whose categories and classes are numbered alike.

        If `distinct`, a row that is in both is kept once.
        """
        arrays = [np.concatenate(pair) for pair in zip(self[:5], other[:5], strict=True)]
        rows = ~pd.Index(arrays[-1]).duplicated() if distinct else slice(None)
        X, y, own, weights, priorities = (array[rows] for array in arrays)
        return RowSample(X, y, own, weights, priorities, self.size).thinned(self.size)

    def thinned(self, size: int) -> "RowSample":
        """Keep about `size` rows."""
        rows, weights = highest(self.priorities, self.y, self.weights, size)
        own_weights, priorities = self.own_weights[rows], self.priorities[rows]
        return RowSample(self.X[rows], self.y[rows], own_weights, weights, priorities, size)
