"""Rows x attributes matrices, dense or sparse."""

from typing import TypeAlias

import numpy as np
import scipy.sparse as sp

Matrix: TypeAlias = np.ndarray | sp.csr_array


def as_matrix(X: np.ndarray | sp.spmatrix | sp.sparray) -> Matrix:
    """Return a dense matrix as it is, and a sparse one by rows with each cell stored once."""
    if not sp.issparse(X):
        return np.asarray(X)
    rows = sp.csr_array(X)
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    return rows


def cells_per_row(X: Matrix) -> float:
    """Return the number of stored cells in an average row."""
    return X.size / max(X.shape[0], 1)
