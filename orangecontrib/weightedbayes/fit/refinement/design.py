"""The rows x basis functions matrix, kept as each row's cells times the cells' basis values."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
import scipy.sparse as sp

from ...common.coding import OneHot, ones_at
from .pair_basis import PairBasis


class Design:
    """The value of each basis function at each training row.

    The single tables' functions come first, then the offset, then each pair's functions.
    """

    def __init__(self, rows: OneHot, basis: sp.csr_array, offset: np.ndarray) -> None:
        self.rows, self._without_offset = rows, basis
        self.n_rows, self.n_single = rows.matrix.shape[0], basis.shape[1] + 1
        self.share_offset(offset)
        self.pairs: list[PairBasis] = []
        self.add_pairs([])

    def share_offset(self, offset: np.ndarray) -> None:
        """Set the offset's value at each slot."""
        column = sp.csr_array(offset[:, None])
        self.basis = sp.csr_array(sp.hstack([self._without_offset, column], format="csr"))
        self._transposed = self.basis.T

    def add_pairs(self, pairs: Sequence[PairBasis]) -> None:
        """Append the functions of more pairs."""
        self.pairs += pairs
        shapes = np.array([(0, self.n_single), *(pair.basis_values.shape for pair in self.pairs)])
        cell_ends, function_ends = np.cumsum(shapes, axis=0).T.tolist()
        self.n_functions = function_ends[-1]
        #: Where each pair's coefficients are.
        self.spans = [slice(*ends) for ends in pairwise(function_ends)]
        self._cell_spans = [slice(*ends) for ends in pairwise(cell_ends)]
        cells = np.empty((self.n_rows, len(self.pairs)), dtype=np.int32)
        for k, pair in enumerate(self.pairs):
            np.add(pair.row_cells, cell_ends[k], out=cells[:, k], dtype=np.int32)
        self._cells = ones_at(cells, cell_ends[-1])

    def scores(self, coefficients: np.ndarray) -> np.ndarray:
        """Multiply by coefficients (functions, classes) whose lines sum to 0."""
        return _by_zero_sum(self._scores, coefficients)

    def collect(self, per_row: np.ndarray) -> np.ndarray:
        """Multiply the transpose by `per_row` (rows, classes), whose lines sum to 0."""
        return _by_zero_sum(self._collect, per_row)

    def sum_by_cell(self, per_row: np.ndarray) -> list[np.ndarray]:
        """For each pair, sum `per_row` (rows, k) over each of its cells."""
        sums = self._cells.T @ per_row
        return [sums[span] for span in self._cell_spans]

    def single_squares(self, per_row: np.ndarray) -> np.ndarray:
        """Collect with the single tables' squared basis values; too low for the offset."""
        return self._transposed.power(2) @ self.rows.collect(per_row).clip(0)

    def single_basis_values(self, rows: np.ndarray, functions: np.ndarray) -> np.ndarray:
        """Write out a part of the matrix, of shape (rows, functions)."""
        basis = self.basis[:, functions]
        basis_values = (self.rows.matrix[rows] @ basis).toarray()
        if len(self.rows.implied):
            basis_values += basis[self.rows.implied].sum(axis=0)
        return basis_values

    def _scores(self, coefficients: np.ndarray) -> np.ndarray:
        scores = self.rows.add_up(self.basis @ coefficients[: self.n_single])
        if self.pairs:
            parts = zip(self.pairs, self.spans, strict=True)
            scores += self._cells @ np.vstack([p.basis_values @ coefficients[s] for p, s in parts])
        return scores

    def _collect(self, per_row: np.ndarray) -> np.ndarray:
        parts = [self._transposed @ self.rows.collect(per_row)]
        if self.pairs:
            sums = zip(self.pairs, self.sum_by_cell(per_row), strict=True)
            parts += [pair.basis_values.T @ by_cell for pair, by_cell in sums]
        return np.vstack(parts)


def _by_zero_sum(linear: Callable[[np.ndarray], np.ndarray], columns: np.ndarray) -> np.ndarray:
    """Apply a linear map. With few classes, it pays to infer the last and take each other alone."""
    if columns.shape[1] > 3:
        return linear(np.ascontiguousarray(columns))
    parts = [linear(columns[:, [c]]) for c in range(columns.shape[1] - 1)]
    return np.hstack([*parts, -sum(parts)])
