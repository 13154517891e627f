"""Reads rows that are in a model's binned domain, or claim to be.

In Orange an array is in `model.domain`, and so holds indices of bins. But users pass raw values,
Stacking writes probabilities into a table of that domain, and SHAP puts means where values are
missing.
"""

from typing import Any

import numpy as np

from ..common import limits
from ..common.matrices import Matrix, as_matrix
from ..common.messages import caution
from ..scorecard import Scorecard

ADVICE = "Pass a Table or a DataFrame to leave no doubt."


def values_of_array(card: Scorecard, array: Any) -> Matrix:
    """Return an array's rows as raw values, with a warning wherever it could mean either."""
    X, width = as_matrix(array), len(card.features)
    if X.ndim != 2 or X.shape[1] != width:
        raise ValueError(f"Expected an array of {width} columns, not of shape {X.shape}.")
    if any(feature.kind == "word" for feature in card.features):
        return X
    X, coding = _dense(X), card.scoring.coding
    numeric, outside, fraction = (
        coding.is_numeric,
        (X < 0) | (coding.sizes - 1 < X),
        np.floor(X) < X,
    )
    if outside[:, ~numeric].any():
        raise ValueError(f"An array must hold the indices of categories. {ADVICE}")
    mostly_fractions = 2 * fraction[:, numeric].sum() > np.isfinite(X[:, numeric]).sum()
    could_be_raw = not fraction[:, ~numeric].any() and _near_training(card, X)
    if outside.any() or (mostly_fractions and could_be_raw):
        if card.preprocessed:
            caution(f"The array was read as preprocessed values, not yet binned. {ADVICE}")
        return np.where(fraction & ~numeric, np.nan, X)
    values = _of_bins(card, np.where(fraction, np.nan, X))
    if fraction.any():
        caution(f"The array was read as indices of bins, and its fractions as missing. {ADVICE}")
    elif could_be_raw and (coding.slots(values) != coding.slots(X)).any():
        caution(f"The array was read as indices of bins, not as raw values. {ADVICE}")
    return values


def values_of_binned_table(card: Scorecard, matrix: Matrix) -> Matrix:
    """Return the rows of a table in the binned domain as raw values."""
    X, coding = _dense(as_matrix(matrix)), card.scoring.coding
    if _are_stacked(card, X):
        return X
    if (np.floor(X) < X)[:, coding.is_numeric].any():
        caution("The table's binned columns hold fractions, so they were read as raw values.")
        return X
    return _of_bins(card, X)


def _are_stacked(card: Scorecard, X: np.ndarray) -> bool:
    """Tell whether these are the columns of Stacking: f1, f2... with models' probabilities."""
    n_classes = len(card.classes)
    if X.shape[1] % n_classes or any(f.name != f"f{i}" for i, f in enumerate(card.features, 1)):
        return False
    return bool(np.allclose(X.reshape(-1, n_classes).sum(axis=1), 1, atol=1e-4))


def _near_training(card: Scorecard, X: np.ndarray) -> bool:
    """Tell whether every column has a value that is less than half a span from its span."""
    for feature, column in zip(card.features, X.T, strict=True):
        if feature.span is not None and np.isfinite(column).any():
            low, high = feature.span
            margin = high / 2 - low / 2
            if not ((column >= low - margin) & (column <= high + margin)).any():
                return False
    return True


def _of_bins(card: Scorecard, X: np.ndarray) -> np.ndarray:
    """Put each bin's least value in place of its index."""
    values = X.copy()
    for i, cuts in card.scoring.coding.cuts.items():
        known = (X[:, i] >= 0) & (X[:, i] <= len(cuts))
        values[:, i] = np.r_[-np.inf, cuts, np.nan][np.where(known, X[:, i], -1).astype(int)]
    return values


def _dense(X: Matrix) -> np.ndarray:
    if isinstance(X, np.ndarray):
        return X.astype(float, copy=False)
    limits.DENSE_CELLS.check(*X.shape)
    return X.toarray().astype(float, copy=False)
