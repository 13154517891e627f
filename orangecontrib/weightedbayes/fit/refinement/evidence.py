"""The gain in log evidence from new functions, by Laplace's approximation.

With G and H the gradient and Hessian of their coefficients at 0, and v their prior variance, it is
(G' (H + 1/v)^-1 G - log det(1 + v H)) / 2: how much better the rows are fitted, less the Occam
factor. Derivatives come in k columns: one for two classes, and otherwise one for each class.
"""

import numpy as np

from .inverses import cholesky

#: Sums of many rows differ in their last digits with the rows' order, but agree in these.
KEPT_BITS = 20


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
