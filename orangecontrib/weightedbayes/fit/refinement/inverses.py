"""Inverses of I + A'A, one for each class or one for all, in the forms that are cheapest."""

from typing import Protocol

import numpy as np
import scipy.sparse as sp
from scipy.linalg import lapack, solve_triangular

#: With huge row weights, rounding would swallow the 1 that keeps I + A'A definite.
JITTER = 1e-10


class Inverse(Protocol):
    """The posterior covariance of some coefficients, in units of their priors' deviations."""

    def times(self, columns: np.ndarray) -> np.ndarray:
        """Multiply by an array of shape (functions, k)."""

    def diagonal(self) -> np.ndarray:
        """Return the coefficients' variances."""

    def variances(self, basis_values: sp.csr_array) -> np.ndarray:
        """Return the variances of `basis_values @ coefficients`."""


class ThroughFunctions:
    """From A'A."""

    def __init__(self, gram: np.ndarray) -> None:
        self._root = inverse_root(gram)

    def times(self, columns: np.ndarray) -> np.ndarray:
        return self._root.T @ (self._root @ columns)

    def diagonal(self) -> np.ndarray:
        return _column_squares(self._root)

    def variances(self, basis_values: sp.csr_array) -> np.ndarray:
        return _column_squares((basis_values @ self._root.T).T)


class ThroughRows:
    """With fewer rows than functions, by Woodbury's identity: I - A'(I + AA')^-1 A."""

    def __init__(self, a: np.ndarray) -> None:
        if len(a):
            a = solve_triangular(cholesky(a @ a.T), a, lower=True, check_finite=False)
        self._a = a

    def times(self, columns: np.ndarray) -> np.ndarray:
        return columns - self._a.T @ (self._a @ columns)

    def diagonal(self) -> np.ndarray:
        return 1 - _column_squares(self._a)

    def variances(self, basis_values: sp.csr_array) -> np.ndarray:
        return (
            basis_values.power(2).sum(axis=1) - _column_squares((basis_values @ self._a.T).T)
        ).clip(0)


def grams(basis_values: np.ndarray, hessian_weights: np.ndarray) -> np.ndarray:
    """Return each class's A'A, from (cells, functions) and Hessian weights (cells, classes)."""
    parts = (basis_values * root[:, None] for root in np.sqrt(hessian_weights.T))
    return np.array([part.T @ part for part in parts])


def cholesky(gram: np.ndarray) -> np.ndarray:
    """Return the lower L with LL' = I + gram, for one matrix or a stack. Overwrites `gram`."""
    diagonal = np.einsum("...ii->...i", gram)
    diagonal *= 1 + JITTER
    diagonal += 1
    return np.linalg.cholesky(gram)


def inverse_root(gram: np.ndarray) -> np.ndarray:
    """Return the R with R'R = (I + gram)^-1. Overwrites `gram`."""
    return lapack.dtrtri(cholesky(gram).T, overwrite_c=True)[0].T


def _column_squares(matrix: np.ndarray) -> np.ndarray:
    return np.einsum("rs,rs->s", matrix, matrix)
