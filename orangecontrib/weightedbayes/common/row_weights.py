"""Row weights, which either count rows or say how much each matters."""

import math
from typing import NamedTuple

import numpy as np

#: A longer table of true counts has rows that occurred only once, at least this share of them.
SHORT_TABLE, SHARE_OF_ONES = 100, 0.05


class WeightSums(NamedTuple):
    """The weights of the rows that teach something, as sums that batches can add up."""

    n_rows: int = 0
    total: float = 0.0
    norm: float = 0.0  # the root of the sum of squares
    whole: bool = True
    ones: int = 0  # the rows of weight 1

    @classmethod
    def of(cls, weights: np.ndarray | None, n_rows: int) -> "WeightSums":
        """Sum weights that are above 0."""
        if weights is None or not n_rows:
            return cls(n_rows, n_rows, math.sqrt(n_rows), True, n_rows)
        largest = float(weights.max())
        norm = largest * math.sqrt(np.square(weights / largest).sum())
        whole = bool((weights == np.floor(weights)).all())
        return cls(n_rows, float(weights.sum()), norm, whole, int((weights == 1).sum()))

    def plus(self, other: "WeightSums") -> "WeightSums":
        """Return the sums of both sets of rows."""
        norm, whole = math.hypot(self.norm, other.norm), self.whole and other.whole
        n_rows, total = self.n_rows + other.n_rows, self.total + other.total
        return WeightSums(n_rows, total, norm, whole, self.ones + other.ones)

    @property
    def typical(self) -> float:
        """The mean weight, with each row counted by its weight."""
        return self.norm * (self.norm / self.total)

    def are_counts(self, row_weights: str) -> bool:
        """Tell whether a weight of 3 means three rows, or only a row that matters more."""
        if row_weights != "auto":
            return row_weights == "counts"
        has_ones = self.ones >= SHARE_OF_ONES * self.n_rows
        return self.whole and (self.n_rows <= SHORT_TABLE or has_ones)

    def rows_per_unit(self, row_weights: str) -> float:
        """Return how many rows a weight of 1 stands for.

        Relative weights are scaled to sum to Kish's effective number of rows, (Σw)² / Σw².
        """
        return 1.0 if self.are_counts(row_weights) else 1 / self.typical
