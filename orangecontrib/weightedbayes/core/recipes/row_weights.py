"""How much evidence each training row is."""

import numpy as np

from ..summary import WeightSums
from .dataset import Dataset


def as_counts(data: Dataset, row_weights: str) -> np.ndarray | None:
    """Return how many rows each row stands for, or None if each stands for one."""
    labels, weights = data.labels, data.weights
    if weights is None or row_weights == "counts":
        return weights
    used = np.where(np.isnan(labels), 0, weights)
    positive = used[used > 0]
    return used * WeightSums.of(positive, len(positive)).rows_per_unit(row_weights)
