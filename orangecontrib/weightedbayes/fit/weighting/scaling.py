"""From a scheme's values g to the weights. `scaling="fitted"` gives w = s (g / max g)^p.

Related attributes count many times over in naive Bayes, which makes it too sure. The factor s takes
that back. Gain ratios often differ so much that one attribute silences the others, and the power p
evens them out. Both minimise the log loss of rows that are each left out of their own counts.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ...common import limits
from ...common.blocks import BLOCK_CELLS, cut_into_blocks, map_blocks
from ...common.coding import OneHot
from ...common.matrices import cells_per_row
from ...common.softmax import softmax
from ..information import ratio
from ..likelihoods import Likelihoods
from ..sample import Rows, remainder

SCALINGS = ("auto", "fitted", "max", "mean", "none")
#: The least ln s and ln p. With a smaller power, the weights would hardly show their order.
LOWEST = np.log([1e-6, 0.1])
#: More digits would be noise, and a sum by hand should be able to use both as they are shown.
DIGITS = 3
#: The weight that a row takes off its counts is rounded up to this, so that few tables serve all.
STEP = 1 / 16
#: Newton's steps in ln s and ln p. After the last, the error is about the square of its length.
LAST_STEP, LONGEST_STEP, MOST_STEPS = 0.02, 1.5, 50


class Block(NamedTuple):
    """Rows by which a scaling is judged.

    `evidence` takes several sets of weights, (sets, attributes). It returns the rows' weighted sums
    for each class, less those for their own class, (sets, classes, rows).
    """

    evidence: Callable[[np.ndarray], np.ndarray]
    row_weights: np.ndarray


def scale(weights: np.ndarray, scaling: str) -> np.ndarray:
    """Make the average weight 1 ("mean") or the largest 1, or change nothing ("none").

    "fitted" starts as "max" does; `best_scaling` gives the rest.
    """
    if scaling == "none" or not len(weights):
        return weights
    return ratio(weights, weights.mean() if scaling == "mean" else weights.max())


def left_out_blocks(rows: Rows, likelihoods: Likelihoods) -> list[Block]:
    """Return the rows with their sums of w log P(a | c), were each of them not counted.

    Weights act as counts, so of a row of weight 3 one is left out; a lighter row than 1 goes whole.
    """
    coding, n_classes = likelihoods.counts.coding, len(likelihoods.log_prior)
    slots, removed = np.arange(coding.n_slots)[:, None], np.minimum(rows.own_weights, 1)
    # Without a class's only row the model has no such class, and is wrong whatever the weights.
    judged = rows.weights * (remainder(likelihoods.counts.classes[rows.y], removed) > 0)
    removed = np.ceil(removed / STEP - 1e-6) * STEP
    limits.DENSE_CELLS.check(len(rows.y), len(likelihoods.densities), n_classes)
    # Each block weighs the tables anew, so it should not be smaller than they are.
    row_cells, cells = n_classes + cells_per_row(rows.X), max(BLOCK_CELLS, 8 * coding.n_slots)
    blocks = []
    for amount in np.unique(removed):
        own, seen = likelihoods.left_out(slots, np.arange(n_classes), amount)
        # A value that only this row has is no evidence.
        others, own = likelihoods.table * seen, own * seen
        # In the order of the classes, a block needs the own scores of only a few.
        chosen = np.flatnonzero(removed == amount)
        chosen = chosen[rows.y[chosen].argsort(kind="stable")]
        for block in cut_into_blocks(len(chosen), row_cells, cells):
            some = chosen[block]
            values, y = coding.one_hot(rows.X[some]), rows.y[some]
            evidence = partial(_evidence, values, y, others, own, coding.owner)
            if likelihoods.densities:
                exactly = np.minimum(rows.own_weights[some], 1)
                margins = likelihoods.density_margins(rows.X[some], y, exactly)
                evidence = partial(_with_densities, evidence, list(likelihoods.densities), margins)
            blocks.append(Block(evidence, judged[some]))
    return blocks


def _with_densities(
    of_tables: Callable, attributes: list[int], margins: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    return of_tables(weights) + np.tensordot(weights[:, attributes], margins, 1)


def _evidence(
    values: OneHot,
    y: np.ndarray,
    others: np.ndarray,
    own: np.ndarray,
    owner: np.ndarray,
    weights: np.ndarray,
) -> np.ndarray:
    """Each class has scores for the rows of `others`, and for its `own`. `y` is sorted."""
    rows, n_classes = np.arange(len(y)), others.shape[1]
    tables = np.concatenate([others, own[:, y[0] : y[-1] + 1]], axis=1)
    weighted = weights.T[owner, :, None] * tables[:, None]
    sums = values.add_up(weighted.reshape(len(owner), -1)).T.reshape(len(weights), -1, len(y))
    evidence = np.subtract(
        sums[:, :n_classes], sums[:, None, n_classes + y - y[0], rows], order="C"
    )
    evidence[:, y, rows] = 0
    return evidence


def best_scaling(
    blocks: Sequence[Block], log_prior: np.ndarray, ratios: np.ndarray, with_power: bool
) -> tuple[float, float | None]:
    """Return the s and p, each at most 1, with the least summed log loss + (ln² s + ln² p) / 2.

    The second term keeps a few rows from moving them far from 1. `ratios` are g / max g.
    The power is None if it is not wanted, or if the ratios are equal and it would change nothing.
    """
    if not blocks or not ratios.any():
        return 1.0, None
    with_power = with_power and bool(((ratios > 0) & (ratios < 1 - 1e-9)).any())
    lowest = LOWEST if with_power else np.array([LOWEST[0], 0])
    # The start only saves steps: the more attributes there are, the more they repeat each other.
    power = 0.3 if with_power else 1.0
    point = best = np.log([min(1, 2 / np.sqrt(np.sum(ratios**power))), power])
    least = np.inf
    for _ in range(MOST_STEPS):
        loss, gradient, curvature = _objective(point, blocks, log_prior, ratios)
        if loss > least:  # the step was too long
            point = (best + point) / 2
        else:
            best, least = point, loss
            low, high = np.maximum(lowest - best, -LONGEST_STEP), np.minimum(-best, LONGEST_STEP)
            point = best + _newton_step(gradient, curvature, low, high)
        if np.abs(point - best).max() < LAST_STEP:
            break
    factor, power = (float(f"{number:.{DIGITS}g}") for number in np.exp(point))
    return factor, power if with_power else None


def _objective(
    point: np.ndarray, blocks: Sequence[Block], log_prior: np.ndarray, ratios: np.ndarray
) -> tuple[float, np.ndarray, np.ndarray]:
    """Return the penalised loss at (ln s, ln p), its gradient, and a positive definite Hessian."""
    factor, power = np.exp(point)
    weights, slopes = factor * ratios**power, power * np.log(np.where(ratios > 0, ratios, 1))
    # The weights are their own derivative by ln s. The others are the first two by ln p.
    derivatives = np.array([weights, weights * slopes, weights * slopes * (1 + slopes)])
    loss, sums, covariance = point @ point / 2, np.zeros(3), np.eye(2)

    def of_block(block: Block) -> tuple[float, np.ndarray, np.ndarray]:
        scores, row_weights = block.evidence(derivatives), block.row_weights
        probabilities, log_divisors = softmax(scores[0].T + log_prior)
        parts = scores * probabilities.T
        means = parts.sum(axis=1)
        spread = (parts[:2] * row_weights).reshape(2, -1) @ scores[:2].reshape(2, -1).T
        spread -= (means[:2] * row_weights) @ means[:2].T
        # The loss is short of the own classes' priors, which are constant.
        return log_divisors @ row_weights, means @ row_weights, spread

    is_large = sum(len(block.row_weights) for block in blocks) * len(ratios) > BLOCK_CELLS
    for own_loss, own_sums, spread in map_blocks(of_block, blocks, threaded=is_large):
        loss, sums, covariance = loss + own_loss, sums + own_sums, covariance + spread
    hessian = covariance + np.array([sums[:2], sums[1:]])
    # Far from the minimum the loss may not be convex. Gauss and Newton's matrix always is.
    is_convex = hessian[0, 0] > 0 and hessian[0, 0] * hessian[1, 1] > hessian[0, 1] ** 2
    return loss, point + sums[:2], hessian if is_convex else covariance


def _newton_step(
    gradient: np.ndarray, hessian: np.ndarray, low: np.ndarray, high: np.ndarray
) -> tuple[float, float]:
    """Return the minimum of a quadratic in two unknowns, between their bounds."""
    (g, h), ((a, b), (_, c)) = gradient.tolist(), hessian.tolist()
    a, c = max(a, 1e-9), max(c, 1e-9)

    def bounded(step: float, axis: int) -> float:
        return min(max(step, low[axis]), high[axis])

    def value(step: tuple[float, float]) -> float:
        x, y = step
        return x * (g + a * x / 2 + b * y) + y * (h + c * y / 2)

    # With huge row weights, rounding may leave no determinant.
    determinant = max(a * c - b * b, 1e-15 * a * c)
    x, y = bounded((b * h - c * g) / determinant, 0), bounded((b * g - a * h) / determinant, 1)
    # If a bound stops one unknown, the other moves to where it is then best.
    return min((x, bounded(-(h + b * x) / c, 1)), (bounded(-(g + b * y) / a, 0), y), key=value)
