"""Rates, losses and calibration with 95% intervals: by formula, so the same on every run.

Each starts from the variance of a weighted mean, Σ v (x − mean)² / (Σ w)². Where the row weights
w count rows, v is w. Where they are relative, v is w², and their unit does not matter.

The calibration slope and intercept: logistic regressions of the class on the predicted log odds.
See Van Calster et al., "Calibration: the Achilles heel of predictive analytics" (2019). The errors
are the sandwich's, which follow row weights and hold even if the calibration curve is bent.
"""

import math

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit, stdtrit

from ..effects import Z

Interval = tuple[float, float]
UNKNOWN = (math.nan, math.nan)
#: A probability of 0 or 1 counts as these log odds, which is as far as floats near 1 reach.
MOST_LOG_ODDS = 36.0
MOST_STEPS = 50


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


def calibration(
    probabilities: np.ndarray, weights: np.ndarray, squares: np.ndarray
) -> dict[str, tuple[float, Interval]]:
    """Take rising probabilities, and at each the sums of w and of v for the class and the rest."""
    x = logit(probabilities).clip(-MOST_LOG_ODDS, MOST_LOG_ODDS)
    hits, others = (x[own > 0] for own in weights)
    # Where a cut-off parts the classes without a mistake, the slope is infinite.
    overlap = hits[0] < others[-1] and others[0] < hits[-1]
    return {
        "calibration_slope": _slope(x, weights, squares) if overlap else (math.nan, UNKNOWN),
        "calibration_intercept": _intercept(x, weights, squares),
    }


def _slope(x: np.ndarray, weights: np.ndarray, squares: np.ndarray) -> tuple[float, Interval]:
    """Fit a line by Newton's method. From a flat one, its steps do not overshoot."""
    hits, rows = weights[0], weights.sum(axis=0)
    design = np.array([np.ones(len(x)), x])
    line = np.array([logit(hits.sum() / rows.sum()), 0.0])
    for _ in range(MOST_STEPS):
        rates = expit(line @ design)
        inverse = np.linalg.pinv((design * (rows * rates * (1 - rates))) @ design.T)
        line += (step := inverse @ (design @ (hits - rows * rates)))
        if abs(step).max() < 1e-7:
            return _estimate(line[1], inverse[1] @ design, rates, squares)
    return math.nan, UNKNOWN


def _intercept(x: np.ndarray, weights: np.ndarray, squares: np.ndarray) -> tuple[float, Interval]:
    """Find the shift of the log odds that makes the mean prediction the observed rate."""
    n_hits, rows, reach = weights[0].sum(), weights.sum(axis=0), 20 * MOST_LOG_ODDS
    shift = brentq(lambda shift: rows @ expit(x + shift) - n_hits, -reach, reach, disp=False)
    rates = expit(x + shift)
    return _estimate(shift, 1 / max(rows @ (rates * (1 - rates)), 1e-100), rates, squares)


def _estimate(
    value: float, influence: np.ndarray | float, rates: np.ndarray, squares: np.ndarray
) -> tuple[float, Interval]:
    residuals = squares[0] * (1 - rates) ** 2 + squares[1] * rates**2
    margin = Z * math.sqrt((influence**2 * residuals).sum())
    return float(value), (float(value - margin), float(value + margin))
