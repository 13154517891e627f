"""Laplace's approximation: inverses of I + A'A, and the gain in log evidence from new functions.

With G and H the gradient and Hessian of their coefficients at 0, and v their prior variance, it is
(G' (H + 1/v)^-1 G - log det(1 + v H)) / 2: how much better the rows are fitted, less the Occam
factor. Derivatives come in k columns: one for two classes, and otherwise one for each class.
"""

import numpy as np
import scipy.sparse as sp
from scipy.linalg import lapack, solve_triangular

#: With huge row weights, rounding would swallow the 1 that keeps I + A'A definite.
JITTER = 1e-10
#: Sums of many rows differ in their last digits with the rows' order, but agree in these.
KEPT_BITS = 20


class ThroughFunctions:
    """The posterior covariance of coefficients, in units of their priors' deviations; from A'A."""

    def __init__(self, gram: np.ndarray) -> None:
        self._root = inverse_root(gram)

    def times(self, columns: np.ndarray) -> np.ndarray:
        """Multiply by an array of shape (functions, k)."""
        return self._root.T @ (self._root @ columns)

    def diagonal(self) -> np.ndarray:
        """Return the coefficients' variances."""
        return _column_squares(self._root)

    def variances(self, basis_values: sp.csr_array) -> np.ndarray:
        """Return the variances of `basis_values @ coefficients`."""
        return _column_squares((basis_values @ self._root.T).T)


class ThroughRows:
    """The same with fewer rows than functions, by Woodbury's identity: I - A'(I + AA')^-1 A."""

    def __init__(self, a: np.ndarray) -> None:
        if len(a):
            a = solve_triangular(cholesky(a @ a.T), a, lower=True, check_finite=False)
        self._a = a

    def times(self, columns: np.ndarray) -> np.ndarray:
        return columns - self._a.T @ (self._a @ columns)

    def diagonal(self) -> np.ndarray:
        return 1 - _column_squares(self._a)

    def variances(self, basis_values: sp.csr_array) -> np.ndarray:
        explained = _column_squares((basis_values @ self._a.T).T)
        return (basis_values.power(2).sum(axis=1) - explained).clip(0)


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


def log_evidence(fit: np.ndarray, log_determinant: np.ndarray, k: int) -> np.ndarray:
    """Combine G^2 / (H + 1 / v) and log(1 + v H) of one of k columns of derivatives.

    One column stands for two classes. Of more, one is idle, since the classes' scores sum to 0.
    """
    return fit - log_determinant / 2 if k == 1 else (fit - log_determinant * (1 - 1 / k)) / 2


def nested_gains(hessians: np.ndarray, gradients: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """Return the gain from the first function, from the first two, and so on.

    The shapes are (k, functions, functions), (k, functions) and (functions,).
    """
    k, n = gradients.shape
    deviations = np.sqrt(variances)
    # The Cholesky factor L of a matrix with G as its border has L^-1 G as its last line.
    bordered = np.empty((k, n + 1, n + 1))
    np.multiply(hessians, np.outer(deviations, deviations), out=bordered[:, :n, :n])
    bordered[:, n, :n] = bordered[:, :n, n] = gradients * deviations
    bordered[:, n, n] = 2 * np.sum(bordered[:, n, :n] ** 2, axis=1)  # keeps it definite
    root = cholesky(bordered)
    fits, log_determinants = root[:, n, :n] ** 2, 2 * np.log(np.einsum("cii->ci", root)[:, :n])
    return np.cumsum(log_evidence(fits, log_determinants, k).sum(axis=0))


def rounded(gains: np.ndarray) -> np.ndarray:
    """Drop the last digits, so that the rounding of sums over the rows decides no tie."""
    fractions, exponents = np.frexp(gains)
    return np.ldexp(np.round(fractions * 2**KEPT_BITS), exponents - KEPT_BITS)
