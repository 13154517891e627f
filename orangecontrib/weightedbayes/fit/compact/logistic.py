"""The best scores for given lines: ridge logistic regression, by Newton's method.

Two classes have one score, the log odds. With more, each class has its own. The search then takes
the Hessian to have a block for each class and nothing between them, and the fit makes up for that
with conjugate gradients.
"""

from typing import NamedTuple

import numpy as np

RIDGE = 2.0
#: Too small to move the base, but it settles the constant that all classes' scores could share.
BASE_RIDGE = 1e-4
#: A fit ends when a step would gain less deviance than this, for each class.
TOLERANCE = 0.1
MOST_STEPS, MOST_CONJUGATE_STEPS = 25, 4


class Problem(NamedTuple):
    """Probabilities to fit."""

    targets: np.ndarray  # (scored classes, rows)
    weights: np.ndarray  # (rows,)
    prior: np.ndarray  # (scored classes, 1): the scores to which the base and the lines add
    has_base: bool  # if not, the base stays 0
    caution: float = 1.0  # multiplies the ridge, and what a line must gain

    @property
    def ridge(self) -> float:
        """The penalty on the square of a line's score."""
        return RIDGE * self.caution

    @property
    def share(self) -> float:
        """Corrects a sum over the classes, which have one degree of freedom fewer."""
        return 1 - 1 / len(self.targets) if len(self.targets) > 1 else 1


class Solution(NamedTuple):
    """Coefficients, and what the search needs to know at them."""

    design: np.ndarray  # (1 + lines, rows): the base's ones, and where each line holds
    coefficients: np.ndarray  # (scored classes, 1 + lines)
    probabilities: np.ndarray  # (scored classes, rows)
    hessians: np.ndarray  # (scored classes, 1 + lines, 1 + lines), with the ridge
    deviance: float  # with the ridge


def ridges(problem: Problem, size: int) -> np.ndarray:
    """Return the penalties of the base and the lines."""
    penalties = np.full(size, problem.ridge)
    penalties[0] = BASE_RIDGE if problem.has_base else 1e9 * (1 + problem.weights.sum())
    return penalties


def evaluate(problem: Problem, scores: np.ndarray) -> tuple[np.ndarray, float]:
    """Return the probabilities and the deviance of scores, to which the prior is added."""
    scores = scores + problem.prior
    top = np.maximum(scores[0], 0) if len(scores) == 1 else scores.max(axis=0)
    odds = np.exp(scores - top)
    total = odds[0] + np.exp(-top) if len(scores) == 1 else odds.sum(axis=0)
    losses = np.log(total) + top - (problem.targets * scores).sum(axis=0)
    return odds / total, 2 * float(problem.weights @ losses)


def solve(problem: Problem, design: np.ndarray, start: np.ndarray) -> Solution:
    """Fit the coefficients of a design, from a guess at them."""
    penalties = ridges(problem, len(design))

    def at(coefficients: np.ndarray) -> tuple[np.ndarray, float]:
        probabilities, deviance = evaluate(problem, coefficients @ design)
        return probabilities, deviance + float((coefficients**2 @ penalties).sum())

    coefficients = start
    p, deviance = at(coefficients)
    for _ in range(MOST_STEPS):
        residuals = problem.weights * (problem.targets - p)
        gradient = residuals @ design.T - penalties * coefficients
        hessians = np.array([_gram(design, own) for own in problem.weights * p * (1 - p)])
        hessians += np.diag(penalties)
        step = _newton_step(problem, design, p, gradient, hessians, penalties)
        if np.vdot(step, gradient) < TOLERANCE * len(p):
            break
        step /= max(np.abs(step).max() / 4, 1)  # far from here the curvature is another
        for _ in range(10):
            tried, lower = at(coefficients + step)
            if lower < deviance:
                break
            step /= 2
        else:
            break
        coefficients, p, deviance = coefficients + step, tried, lower
    return Solution(design, coefficients, p, hessians, deviance)


def scores_without(solution: Solution, line: int) -> np.ndarray:
    """Guess the coefficients with which the base and the other lines make up for one line."""
    place, scores = line + 1, solution.coefficients
    inverses = np.linalg.inv(solution.hessians)
    shift = inverses[:, place] * (scores[:, place] / inverses[:, place, place])[:, None]
    return np.delete(scores - shift, place, axis=1)


def _gram(design: np.ndarray, weights: np.ndarray) -> np.ndarray:
    scaled = design * np.sqrt(weights)
    return scaled @ scaled.T  # NumPy sees that it is symmetric, and does half the work


def _newton_step(
    problem: Problem,
    design: np.ndarray,
    p: np.ndarray,
    gradient: np.ndarray,
    hessians: np.ndarray,
    penalties: np.ndarray,
) -> np.ndarray:
    """Solve by conjugate gradients, with the classes' blocks as the preconditioner."""
    inverses = np.linalg.inv(hessians)
    direction = (inverses @ gradient[..., None])[..., 0]
    if len(p) == 1:
        return direction
    step, left, size = np.zeros_like(gradient), gradient, np.vdot(gradient, direction)
    for _ in range(MOST_CONJUGATE_STEPS):
        change = direction @ design
        change -= (p * change).sum(axis=0)
        image = (problem.weights * p * change) @ design.T + penalties * direction
        curvature = np.vdot(direction, image)
        if size < TOLERANCE / 100 or curvature <= 0:
            break
        step, left = step + size / curvature * direction, left - size / curvature * image
        towards = (inverses @ left[..., None])[..., 0]
        size, before = np.vdot(left, towards), size
        direction = towards + size / before * direction
    return step
