"""The calibration slope and intercept: logistic regressions of the class on the predicted log odds.

See Van Calster et al., "Calibration: the Achilles heel of predictive analytics" (2019). The errors
are the sandwich's, which follow row weights and hold even if the calibration curve is bent.
"""

import math

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit

from ..effects import Z
from .intervals import UNKNOWN, Interval

#: A probability of 0 or 1 counts as these log odds, which is as far as floats near 1 reach.
MOST_LOG_ODDS = 36.0
MOST_STEPS = 50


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
