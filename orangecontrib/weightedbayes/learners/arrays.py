"""Rows in a model's `domain`, which is what an array is in Orange: bins go by their indices."""

from typing import Any

import numpy as np

from ..common import limits
from ..common.matrices import Matrix, as_matrix
from ..common.messages import caution, listing
from ..features import Word
from ..model.card import Card

ADVICE = "For raw values pass a Table or a DataFrame, or use an estimator."


def has_words(card: Card) -> bool:
    """Tell whether a model counts words. Its domain then has plain numbers, and no bins."""
    return bool(card.features) and isinstance(card.features[-1], Word)


def values_of_array(card: Card, array: Any) -> Matrix:
    """Return rows in the model's domain as the scorecard reads them."""
    X, width = as_matrix(array), len(card.features)
    if X.ndim != 2 or X.shape[1] != width:
        raise ValueError(f"Expected an array of {width} columns, not of shape {X.shape}.")
    if has_words(card):
        return X
    if not isinstance(X, np.ndarray):
        limits.DENSE_CELLS.check(*X.shape)
        X = X.toarray()
    coding = card.scoring.coding
    if (outside := ((X < 0) | (coding.sizes - 1 < X)).any(axis=0)).any():
        names = listing([card.features[i].name for i in np.flatnonzero(outside)])
        raise ValueError(
            f"An array must hold the indices of categories and bins, as in model.domain, and the "
            f"columns {names} do not. {ADVICE}"
        )
    # SHAP puts a column's mean where a value is missing.
    if (fractions := np.floor(X) < X).any():
        caution(f"The array holds indices of bins, so its fractions were read as missing. {ADVICE}")
    values = np.where(fractions, np.nan, X)
    for i, cuts in coding.cuts.items():
        standing = np.r_[least_values(cuts, coding.special.get(i, ())), np.nan]
        values[:, i] = standing[np.nan_to_num(values[:, i], nan=-1).astype(int)]
    return values


def least_values(cuts: Any, special: Any = ()) -> np.ndarray:
    """Return a value that falls in each bin, and then the special codes."""
    # Orange would take -inf for a missing value.
    least = np.r_[np.nextafter(cuts[0], -np.inf) if len(cuts) else 0, cuts]
    inwards = np.nextafter(least, np.where(np.arange(len(least)), np.inf, -np.inf))
    return np.r_[np.where(np.isin(least, special), inwards, least), special]
