"""Rows in a model's `domain`, which is what an array is in Orange: bins go by their indices."""

from typing import Any

import numpy as np

from ..common import limits
from ..common.matrices import Matrix, as_matrix
from ..common.messages import caution, listing
from ..scorecard import Scorecard

ADVICE = "For raw values pass a Table or a DataFrame, or use an estimator."


def is_binned(card: Scorecard) -> bool:
    """Tell whether a model's domain has bins for its numbers.

    That of words has not, and neither has Stacking's aggregate, since Stacking writes its members'
    probabilities, which it calls f1, f2 and so on, into a table of that domain.
    """
    features, n_classes = card.features, len(card.classes)
    if not features or len(features) % n_classes or features[0].name != "f1":
        return not any(feature.kind == "word" for feature in features[-1:])
    if any(f.name != f"f{i}" or f.kind != "number" for i, f in enumerate(features, 1)):
        return True
    low, high = np.array([f.span or (0, 1) for f in features]).T.reshape(2, -1, n_classes)
    complementary = n_classes != 2 or np.allclose(low + high[:, ::-1], 1, atol=1e-4)
    return not (low.min() >= 0 and high.max() <= 1 + 1e-4 and complementary)


def values_of_array(card: Scorecard, array: Any) -> Matrix:
    """Return rows in the model's domain as the scorecard reads them."""
    X, width = as_matrix(array), len(card.features)
    if X.ndim != 2 or X.shape[1] != width:
        raise ValueError(f"Expected an array of {width} columns, not of shape {X.shape}.")
    if not is_binned(card):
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
    # Orange would take -inf for a blank.
    least = np.r_[np.nextafter(cuts[0], -np.inf) if len(cuts) else 0, cuts]
    inwards = np.nextafter(least, np.where(np.arange(len(least)), np.inf, -np.inf))
    return np.r_[np.where(np.isin(least, special), inwards, least), special]
