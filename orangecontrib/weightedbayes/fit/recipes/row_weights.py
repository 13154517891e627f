"""How much evidence each training row is."""

import numpy as np

from ...common.matrices import as_matrix
from ..copies import HARMLESS, without_copies
from ..summary import Summary, WeightSums
from .dataset import Dataset


def as_counts(data: Dataset, row_weights: str, find_copies: bool = True) -> np.ndarray | None:
    """Return how many rows each row stands for, or None if each stands for one."""
    weights = _as_declared(data, row_weights)
    if row_weights == "counts" or not find_copies:
        return weights
    discounted = without_copies(as_matrix(data.X), data.labels, weights)
    return weights if discounted is None else discounted


def discounted_copies(sample: Summary, data: Dataset, row_weights: str) -> list[str]:
    """Say so if the rows of `data` count for less in `sample` than their weights declare."""
    if row_weights == "counts" or not len(data.labels):
        return []
    weights, known = _as_declared(data, row_weights), ~np.isnan(data.labels)
    declared = known.sum() if weights is None else weights[known].sum()
    counted = sample.class_counts.sum()
    if declared < counted * (1 + HARMLESS) / 2:
        return []
    copies = f"{declared / counted:,.{0 if declared > 10 * counted else 1}f}".removesuffix(".0")
    return [
        f"Equal rows or whole weights repeat a typical row about {copies} times, which chance does "
        f"not explain. Such copies add no evidence, so the {declared:,.0f} rows count as "
        f'{counted:,.0f}. If each is a separate observation, set row_weights to "counts".'
    ]


def _as_declared(data: Dataset, row_weights: str) -> np.ndarray | None:
    labels, weights = data.labels, data.weights
    if weights is None or row_weights == "counts":
        return weights
    used = np.where(np.isnan(labels), 0, weights)
    positive = used[used > 0]
    return used * WeightSums.of(positive, len(positive)).rows_per_unit(row_weights)
