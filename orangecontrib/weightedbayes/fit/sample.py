"""The training rows, as a view of the user's matrix, which is never copied whole or changed."""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from ..common.blocks import cut_into_blocks
from ..common.matrices import Matrix, as_matrix, cells_per_row
from .sampling import SCALING_ROWS, by_hashes, sample_size

#: Stands for a numeric attribute where a categorical one has its number of values.
NUMERIC = -1
#: NumPy reduces long lines faster, so this many rows are taken as one.
JOINED = 16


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
    learns_missing: bool
    n_rows: int
    classes: np.ndarray
    class_counts: np.ndarray
    spans: np.ndarray

    @abstractmethod
    def sampled(self, hashes: np.ndarray | None) -> Rows:
        """Return a bounded, seeded sample of the rows. `hashes` are those that counting made."""


def usable_rows(labels: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    """Tell which rows teach something: those with a class and a weight."""
    known = ~np.isnan(labels)
    return known if weights is None else known & (weights > 0)


def remainder(whole: np.ndarray, part: np.ndarray) -> np.ndarray:
    """Subtract sums of row weights, giving exactly 0 where only rounding is left."""
    rest = whole - part
    return np.where(rest > 1e-11 * whole, rest, 0.0)


class Sample(Summary):
    """The rows that teach something: those with a known class and a positive weight.

    Parameters
    ----------
    X : array or sparse matrix of shape (all rows, attributes)
        Numbers, or indices of categories; NaN where missing.
    labels : array of shape (all rows,)
        Indices of classes; NaN where missing.
    n_values : array of shape (attributes,)
        The number of declared categories, or `NUMERIC`.
    weights : array of shape (all rows,), optional
    learns_missing : bool
        Whether "missing" is a value like any other, or no evidence.
    times : collection of int
        The attributes that are seconds since 1970, whose cuts should be whole days or seconds.
    special : mapping, optional
        From a numeric attribute's index to its codes, which stand outside its order.

    Attributes
    ----------
    classes : array of shape (n_classes,)
        The labels that occur. The core knows no others, so a class with no rows changes nothing.
    y : array of shape (n_rows,)
        Indices into `classes`.
    """

    def __init__(
        self,
        X: np.ndarray | sp.spmatrix | sp.sparray,
        labels: np.ndarray,
        n_values: np.ndarray,
        weights: np.ndarray | None = None,
        learns_missing: bool = False,
        times: Collection[int] = (),
        special: Mapping[int, Sequence[float]] | None = None,
    ) -> None:
        usable = usable_rows(labels, weights)
        self._X = as_matrix(X)
        self._rows = None if usable.all() else np.flatnonzero(usable)
        kept = slice(None) if self._rows is None else self._rows
        codes = labels[kept].astype(np.intp)
        totals = np.bincount(codes, None if weights is None else weights[kept])
        occurs = totals > 0

        self.n_values, self.learns_missing, self.times = n_values, learns_missing, times
        self.special = dict(special or {})
        self.weights = None if weights is None else weights[kept]
        self.classes = np.flatnonzero(occurs)
        self.y = codes if occurs.all() else (np.cumsum(occurs) - 1)[codes]
        self.n_rows, self.n_classes = len(self.y), len(self.classes)
        self.class_counts = totals[occurs].astype(float)
        self.cells_per_row, self.is_sparse = cells_per_row(self._X), sp.issparse(self._X)

    @cached_property
    def row_weights(self) -> np.ndarray:
        """A weight for each row, also where the table has none."""
        return np.ones(self.n_rows) if self.weights is None else self.weights

    def rows(self, block: slice | np.ndarray = slice(None)) -> Matrix:
        """Return a block of rows, of shape (rows, attributes)."""
        return self._X[block if self._rows is None else self._rows[block]]

    def columns(self, attributes: np.ndarray) -> np.ndarray:
        """Return some attributes as a dense array of shape (attributes, n_rows)."""
        if self.is_sparse:
            return self._by_columns[:, attributes].T.toarray()
        columns = self._X.T[attributes]
        return columns if self._rows is None else columns[:, self._rows]

    def known_values(self, attribute: int) -> Column:
        """Return a column without its codes; a sparse one's zeros come as an entry per class."""
        if self.is_sparse:
            column = self._sparse_column(attribute)
        else:
            values = self._X[slice(None) if self._rows is None else self._rows, attribute]
            column = Column(np.ascontiguousarray(values, dtype=float), self.y, self.weights)
        known, is_time = ~np.isnan(column.values), attribute in self.times
        if attribute in self.special:
            known &= ~np.isin(column.values, self.special[attribute])
        if known.all():
            return column._replace(is_time=True) if is_time else column
        weights = None if column.weights is None else column.weights[known]
        return Column(column.values[known], column.classes[known], weights, is_time)

    def sampled(self, hashes: np.ndarray | None) -> Rows:
        """Return a bounded, seeded sample of the rows; all of them if there are no `hashes`."""
        if hashes is None:
            return Rows(self.rows(), self.y, self.row_weights, self.row_weights)
        size = min(sample_size(len(self.n_values)), SCALING_ROWS)
        rows, stands_for = by_hashes(hashes, self.y, self.weights, size)
        own = np.ones(len(rows)) if self.weights is None else self.weights[rows]
        return Rows(self.rows(rows), self.y[rows], own, stands_for)

    @cached_property
    def spans(self) -> np.ndarray:  # type: ignore[override]
        """The least and the greatest finite values, or NaN; shape (2, attributes)."""
        low, high = spans = np.full((2, len(self.n_values)), np.nan)
        for block in cut_into_blocks(math.ceil(self.n_rows / JOINED), JOINED * self.cells_per_row):
            X = self.rows(slice(JOINED * block.start, JOINED * block.stop))
            if isinstance(X, np.ndarray):
                joined = math.gcd(len(X), JOINED) if X.flags.c_contiguous else 1
                X = X.reshape(len(X) // joined, joined, len(low))
                for ends, pick in (low, np.fmin), (high, np.fmax):
                    pick(ends, pick.reduce(pick.reduce(X)), out=ends)
            else:
                stored = np.bincount(X.indices, minlength=len(low))
                zeros = np.where(stored < X.shape[0], 0, np.nan)
                for ends, pick in (low, np.fmin), (high, np.fmax):
                    pick(ends, zeros, out=ends)
                    pick.at(ends, X.indices, X.data)
        for i in {*np.flatnonzero(np.isinf(low) | np.isinf(high)), *self.special}:
            values = self.known_values(i).values
            values = values[np.isfinite(values)]
            low[i], high[i] = (values.min(), values.max()) if len(values) else (np.nan, np.nan)
        return spans

    @cached_property
    def _by_columns(self) -> sp.csc_array:
        return sp.csc_array(self.rows())

    def _sparse_column(self, attribute: int) -> Column:
        matrix = self._by_columns
        stored = slice(matrix.indptr[attribute], matrix.indptr[attribute + 1])
        rows = matrix.indices[stored]
        classes, weights = self.y[rows], self.row_weights[rows]
        zeros = remainder(self.class_counts, np.bincount(classes, weights, self.n_classes))
        with_zeros = np.flatnonzero(zeros)
        return Column(
            np.concatenate([matrix.data[stored], np.zeros(len(with_zeros))]),
            np.concatenate([classes, with_zeros]),
            np.concatenate([weights, zeros[with_zeros]]),
        )
