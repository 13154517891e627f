"""What binning and the warnings ask of training rows, which counts can answer as well as rows."""

import math
from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from ..common.matrices import Matrix


class Column(NamedTuple):
    """The known values of an attribute. `weights` is None where each entry counts once."""

    values: np.ndarray
    classes: np.ndarray
    weights: np.ndarray | None
    is_time: bool = False


class Rows(NamedTuple):
    """All training rows, or a sample of them."""

    X: Matrix
    y: np.ndarray
    own_weights: np.ndarray
    weights: np.ndarray  # of the rows that each stands for


class WeightSums(NamedTuple):
    """The weights of the rows that teach something, as sums that batches can add up."""

    n_rows: int = 0
    total: float = 0.0
    norm: float = 0.0  # the root of the sum of squares
    whole: bool = True

    @classmethod
    def of(cls, weights: np.ndarray | None, n_rows: int) -> "WeightSums":
        """Sum weights that are above 0."""
        if weights is None or not n_rows:
            return cls(n_rows, n_rows, math.sqrt(n_rows))
        largest = float(weights.max())
        norm = largest * math.sqrt(np.square(weights / largest).sum())
        return cls(n_rows, float(weights.sum()), norm, bool((weights == np.floor(weights)).all()))

    def plus(self, other: "WeightSums") -> "WeightSums":
        """Return the sums of both sets of rows."""
        norm, whole = math.hypot(self.norm, other.norm), self.whole and other.whole
        return WeightSums(self.n_rows + other.n_rows, self.total + other.total, norm, whole)

    @property
    def typical(self) -> float:
        """The mean weight, with each row counted by its weight."""
        return self.norm * (self.norm / self.total)

    def rows_per_unit(self, row_weights: str) -> float:
        """Return how many rows a weight of 1 stands for.

        Relative weights are scaled to sum to Kish's effective number of rows, (Σw)² / Σw².
        """
        are_counts = row_weights == "counts" or (row_weights == "auto" and self.whole)
        return 1.0 if are_counts else 1 / self.typical


class Summary(ABC):
    """The rows with a known class and a positive weight. `Sample` describes the attributes."""

    n_values: np.ndarray
    learns_blanks: bool
    n_rows: int
    classes: np.ndarray
    class_counts: np.ndarray

    @abstractmethod
    def weight_sums(self) -> WeightSums:
        """Sum the row weights, as they are counted."""

    @abstractmethod
    def drawn(self, hashes: np.ndarray | None) -> Rows:
        """Return a bounded, seeded sample of the rows. `hashes` are those that counting made."""

    @abstractmethod
    def spans(self) -> np.ndarray:
        """Return the least and the greatest finite values, or NaN; shape (2, attributes)."""

    @abstractmethod
    def share_above_zero(self) -> float:
        """Return about what share of the cells is not 0; NaN if a value is negative."""
