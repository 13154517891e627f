"""The sharp edges of a pair's table. A cross is a cut through each axis, and has four quadrants."""

import numpy as np

from .axes import Axis
from .evidence import log_evidence, rounded

#: Each cross takes a pass over all possible ones, and a table with more is hard to read.
MOST_CROSSES = 4
#: A sharp edge is worth drawing if it moves the score by about 1.
QUADRANT_VARIANCE = 1.0


def find_quadrants(
    first: Axis, second: Axis, gradients: np.ndarray, hessians: np.ndarray
) -> tuple[np.ndarray, np.ndarray, float]:
    """Choose crosses greedily, from the cells' derivatives of shape (levels, levels, k).

    Returns the quadrants' factors along each axis, four columns for a cross, and what it costs in
    log evidence to have picked a cross among all that were possible.
    """
    left, right = np.empty((len(gradients), 0)), np.empty((gradients.shape[1], 0))
    n_crosses = first.splits.shape[1] * second.splits.shape[1]
    # Between categories, the products already lift any one cell.
    if not n_crosses or max(first.orders.max(), second.orders.max()) == 1:
        return left, right, 0.0
    sides = [np.stack([axis.splits, axis.known - axis.splits]) for axis in (first, second)]
    k, cost = gradients.shape[2], np.log(n_crosses)
    variances = 1 / (_sum_by_quadrant(hessians, sides) + 1 / QUADRANT_VARIANCE)
    contrast_variance = variances.sum(axis=(0, 1))
    occam = np.log(4 * QUADRANT_VARIANCE / contrast_variance)
    for _ in range(MOST_CROSSES):
        means = _sum_by_quadrant(gradients, sides) * variances
        # What neither attribute can do alone.
        contrast = means[0, 0] - means[0, 1] - means[1, 0] + means[1, 1]
        gains = log_evidence(contrast**2 / contrast_variance, occam, k).sum(axis=0)
        i, j = np.unravel_index(rounded(gains).argmax(), gains.shape)
        if gains[i, j] <= cost:
            break
        a, b = sides[0][:, :, i].T, sides[1][:, :, j].T
        left, right = np.hstack([left, a[:, [0, 0, 1, 1]]]), np.hstack([right, b, b])
        explained = a @ means[..., i, j].transpose(2, 0, 1) @ b.T
        gradients = gradients - hessians * explained.transpose(1, 2, 0)
    return left, right, cost


def _sum_by_quadrant(cells: np.ndarray, sides: list[np.ndarray]) -> np.ndarray:
    """Sum (levels, levels, k) to (side, side, k, split, split)."""
    left, right = (np.hstack(list(side)) for side in sides)
    sums = left.T @ cells.transpose(2, 0, 1) @ right
    return sums.reshape(cells.shape[2], 2, left.shape[1] // 2, 2, -1).transpose(1, 3, 0, 2, 4)
