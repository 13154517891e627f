"""95% intervals by formula, so that they are the same on every run and take no resampling.

Each starts from the variance of a weighted mean, Σ v (x − mean)² / (Σ w)². Where the row weights
w count rows, v is w. Where they are relative, v is w², and their unit does not matter.
"""

import math

import numpy as np
from scipy.special import stdtrit

from ..effects import Z

Interval = tuple[float, float]
UNKNOWN = (math.nan, math.nan)


def wilson(share: float, n_rows: float, z: float = Z) -> Interval:
    """Return Wilson's score interval, which stays within 0 and 1."""
    middle = share + z**2 / (2 * n_rows)
    margin = z * math.sqrt(max(share * (1 - share), 0) / n_rows + z**2 / (4 * n_rows**2))
    low, high = ((middle + side) / (1 + z**2 / n_rows) for side in (-margin, margin))
    return float(min(max(low, 0), share)), float(max(min(high, 1), share))


def of_rate(weights: np.ndarray, squares: np.ndarray, z: float = Z) -> tuple[float, Interval]:
    """Return the share of the first of two groups of rows, given their sums of w and of v."""
    if not (total := weights.sum()):
        return math.nan, UNKNOWN
    share = float(weights[0] / total)
    variance = squares @ [(1 - share) ** 2, share**2] / total**2
    return share, of_share(share, variance, total**2 / squares.sum(), z)


def of_share(share: float, variance: float, n_rows: float, z: float = Z) -> Interval:
    """Take a figure from 0 to 1 as a rate among so many rows that it would have this variance.

    Rows that all agree show no variance, and then `n_rows` stands in.
    """
    spread = share * (1 - share)
    return wilson(share, spread / variance if min(spread, variance) > 1e-14 else n_rows, z)


def of_loss(total: float, squares: np.ndarray, weight: float) -> tuple[float, Interval]:
    """Return a mean loss, from the sum of w·x, the sums of v, v·x and v·x², and the sum of w.

    A few rows make most of a loss, so the interval is taken on the scale of its logarithm.
    """
    mean, n_rows = float(total / weight), weight**2 / squares[0]
    if n_rows < 2 or not mean:
        return mean, UNKNOWN
    variance = max(squares @ [mean**2, -2 * mean, 1], 0) / weight**2 * n_rows / (n_rows - 1)
    factor = math.exp(min(stdtrit(n_rows - 1, 0.975) * math.sqrt(variance) / mean, 100))
    return mean, (mean / factor, mean * factor)
