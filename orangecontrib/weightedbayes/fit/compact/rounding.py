"""From the lines' scores to small whole points."""

from typing import NamedTuple

import numpy as np

from .logistic import Problem, Solution, evaluate

MOST_POINTS = 20
#: The worths of a point that are tried, as multiples of the largest score over `MOST_POINTS`.
SCALES = (1.0, 0.95, 1.05, 0.9, 1.1, 0.8)
#: Worths are multiples of this, so that sums are exact, and a tie is one in every export.
GRAIN = 2.0**-10


class Rounded(NamedTuple):
    """Scores as points. Without a fitted base, its points are 0 and the prior stands for them."""

    points: np.ndarray  # (scored classes, 1 + lines)
    worth: float


def rounded(problem: Problem, solution: Solution, signs: np.ndarray) -> Rounded:
    """Choose the worth of a point and the points that lose least. `signs` bind the lines'."""
    scores = solution.coefficients.copy()
    scores[:, :1] = (scores[:, :1] + problem.prior) * problem.has_base
    if len(scores) > 1:
        # Only differences between classes count, so the middle one can go without points.
        scores -= np.sort(scores, axis=0)[len(scores) // 2]
    lowest = np.r_[-np.inf, np.where(signs > 0, 0, -MOST_POINTS)]
    highest = np.r_[np.inf, np.where(signs < 0, 0, MOST_POINTS)]
    whole = problem._replace(prior=problem.prior * (not problem.has_base))
    inverses, unit = np.linalg.inv(solution.hessians), np.abs(scores[:, 1:]).max() / MOST_POINTS

    def deviance(tried: Rounded) -> float:
        return round(evaluate(whole, tried.worth * tried.points @ solution.design)[1], 3)

    worths = (max(round(scale * unit / GRAIN), 1) * GRAIN for scale in SCALES)
    tries = (Rounded(_nearest(scores / w, inverses, lowest, highest), w) for w in worths)
    return min(tries, key=deviance)


def _nearest(
    points: np.ndarray, inverses: np.ndarray, lowest: np.ndarray, highest: np.ndarray
) -> np.ndarray:
    """Round one line at a time, and let those still to come make up for it (Babai's method)."""
    points, inverses = points.copy(), inverses.copy()
    for place in reversed(range(points.shape[1])):  # the base is last
        whole = points[:, place].round().clip(lowest[place], highest[place])
        shares = inverses[:, place, :place] / inverses[:, place, place, None]
        points[:, :place] += shares * (whole - points[:, place])[:, None]
        inverses[:, :place, :place] -= shares[..., None] * inverses[:, place, None, :place]
        points[:, place] = whole
    return points.astype(int)
