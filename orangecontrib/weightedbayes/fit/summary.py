"""What binning and the warnings ask of training rows, which counts can answer as well as rows."""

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


class Summary(ABC):
    """The rows with a known class and a positive weight. `Sample` describes the attributes."""

    n_values: np.ndarray
    learns_blanks: bool
    n_rows: int
    classes: np.ndarray
    class_counts: np.ndarray

    @abstractmethod
    def drawn(self, hashes: np.ndarray | None) -> Rows:
        """Return a bounded, seeded sample of the rows. `hashes` are those that counting made."""

    @abstractmethod
    def spans(self) -> np.ndarray:
        """Return the least and the greatest finite values, or NaN; shape (2, attributes)."""
