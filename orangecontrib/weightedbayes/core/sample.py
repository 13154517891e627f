"""The training rows, as a view of the user's matrix, which is never copied whole or changed."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from ..common.matrices import Matrix, as_matrix, cells_per_row

#: Stands for a numeric attribute where a categorical one has its number of values.
NUMERIC = -1


def remainder(whole: np.ndarray, part: np.ndarray) -> np.ndarray:
    """Subtract sums of row weights, giving exactly 0 where only rounding is left."""
    rest = whole - part
    return np.where(rest > 1e-11 * whole, rest, 0.0)


class Column(NamedTuple):
    """The known values of an attribute. `weights` is None where each entry counts once."""

    values: np.ndarray
    classes: np.ndarray
    weights: np.ndarray | None


class Sample:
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
    learns_blanks : bool
        Whether "missing" is a value like any other, or no evidence.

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
        learns_blanks: bool = False,
    ) -> None:
        usable = ~np.isnan(labels)
        if weights is not None:
            usable &= weights > 0
        self._X = as_matrix(X)
        self._rows = None if usable.all() else np.flatnonzero(usable)
        kept = slice(None) if self._rows is None else self._rows
        codes = labels[kept].astype(np.intp)
        occurs = np.bincount(codes) > 0

        self.n_values, self.learns_blanks = n_values, learns_blanks
        self.weights = None if weights is None else weights[kept]
        self.classes = np.flatnonzero(occurs)
        self.y = codes if occurs.all() else (np.cumsum(occurs) - 1)[codes]
        self.n_rows, self.n_classes = len(self.y), len(self.classes)
        self.class_counts = np.bincount(self.y, self.weights).astype(float)
        self.cells_per_row = cells_per_row(self._X)

    @cached_property
    def row_weights(self) -> np.ndarray:
        """A weight for each row, also where the table has none."""
        return np.ones(self.n_rows) if self.weights is None else self.weights

    def rows(self, block: slice = slice(None)) -> Matrix:
        """Return a block of rows, of shape (rows, attributes)."""
        return self._X[block if self._rows is None else self._rows[block]]

    def columns(self, attributes: np.ndarray) -> np.ndarray:
        """Return some attributes as a dense array of shape (attributes, n_rows)."""
        if sp.issparse(self._X):
            return self._by_columns[:, attributes].T.toarray()
        columns = self._X.T[attributes]
        return columns if self._rows is None else columns[:, self._rows]

    def known_values(self, attribute: int) -> Column:
        """Return a column; a sparse one's zeros come as one weighted entry per class."""
        if sp.issparse(self._X):
            column = self._sparse_column(attribute)
        else:
            values = self._X[slice(None) if self._rows is None else self._rows, attribute]
            column = Column(np.ascontiguousarray(values, dtype=float), self.y, self.weights)
        known = ~np.isnan(column.values)
        if known.all():
            return column
        weights = None if column.weights is None else column.weights[known]
        return Column(column.values[known], column.classes[known], weights)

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
