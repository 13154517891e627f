"""A 64-bit key for each row, the same for equal rows whether they are stored dense or sparse."""

import numpy as np

from ..common.blocks import cut_into_blocks
from ..common.matrices import Matrix

#: The multipliers of the SplitMix64 generator, which spread each bit over all the others.
_SPREAD = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


def cell_keys(values: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Hash values with their columns' indices. A zero gives 0, so it need not be stored."""
    values = np.add(values, 0.0, dtype=float)  # a copy, in which -0 is 0
    values[np.isnan(values)] = np.nan  # blanks have many bit patterns
    keys = values.view(np.uint64)
    for multiplier in (2 * columns.astype(np.uint64) + np.uint64(1)) * _SPREAD[0], *_SPREAD:
        keys ^= keys >> np.uint64(32)
        keys *= multiplier
    return keys


def row_keys(X: Matrix, columns: slice = slice(None)) -> np.ndarray:
    """Sum the keys of each row's cells. Those of several ranges of columns add up."""
    keys = np.empty(X.shape[0], dtype=np.uint64)
    indices = np.arange(X.shape[1])[columns]
    if isinstance(X, np.ndarray):
        for rows in cut_into_blocks(len(keys), len(indices)):
            keys[rows] = cell_keys(X[rows, columns], indices).sum(axis=1)
        return keys
    X = X if len(indices) == X.shape[1] else X[:, columns]
    for rows in cut_into_blocks(len(keys), X.nnz / max(len(keys), 1)):
        ends = X.indptr[rows.start : rows.stop + 1]
        cells = slice(ends[0], ends[-1])
        sums = np.zeros(ends[-1] - ends[0] + 1, dtype=np.uint64)
        np.cumsum(cell_keys(X.data[cells], indices[X.indices[cells]]), out=sums[1:])
        keys[rows] = np.diff(sums[ends - ends[0]])
    return keys
