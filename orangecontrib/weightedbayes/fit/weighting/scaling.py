"""From a scheme's values g to the weights. `scaling="fitted"` gives w = s (g / max g)^p.

Related attributes count many times over in naive Bayes, which makes it too sure. The factor s takes
that back. Gain ratios often differ so much that one attribute silences the others, and the power p
evens them out. Both minimise the log loss of rows that are each left out of their own counts.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ...common import limits
from ...common.blocks import BLOCK_CELLS, cut_into_blocks, map_blocks
from ...common.softmax import softmax
from ..information import ratio
from ..likelihoods import Likelihoods
from ..sample import Rows, remainder

SCALINGS = ("auto", "fitted", "max", "mean", "none")
#: The least ln s and ln p. With a smaller power, the weights would hardly show their order.
LOWEST = math.log(1e-6), math.log(0.1)
#: More digits would be noise, and a sum by hand should be able to use both as they are shown.
DIGITS = 3
#: The weight that a row takes off its counts is rounded up to this, so that few tables serve all.
STEP = 1 / 16
#: Newton's steps in ln s and ln p. After the last, the error is about the square of its length.
LAST_STEP, LONGEST_STEP, MOST_STEPS = 0.02, 1.5, 50
#: Margins up to this many cells are kept between the steps; more are computed at each.
KEPT_CELLS = 1 << 22

Point = tuple[float, float]


class Block(NamedTuple):
    """Rows by which a scaling is judged.

    The margins are each class's scores less those of a row's own, (classes, attributes, rows).
    """

    margins: np.ndarray | Callable[[], np.ndarray]
    row_weights: np.ndarray


def scale(weights: np.ndarray, scaling: str) -> np.ndarray:
    """Make the average weight 1 ("mean") or the largest 1, or change nothing ("none").

    "fitted" starts as "max" does; `best_scaling` gives the rest.
    """
    if scaling == "none" or not len(weights):
        return weights
    return ratio(weights, weights.mean() if scaling == "mean" else weights.max())


def left_out_blocks(rows: Rows, likelihoods: Likelihoods, attributes: np.ndarray) -> list[Block]:
    """Return the rows with their margins in these attributes, were each of them not counted.

    Weights act as counts, so of a row of weight 3 one is left out; a lighter row than 1 goes whole.
    """
    coding, classes = likelihoods.counts.coding, np.arange(len(likelihoods.log_prior))
    limits.DENSE_CELLS.check(len(rows.y), len(likelihoods.densities), len(classes))
    removed = np.minimum(rows.own_weights, 1)
    # Without a class's only row the model has no such class, and is wrong whatever the weights.
    judged = rows.weights * (remainder(likelihoods.counts.classes[rows.y], removed) > 0)

    # Each class has a line of scores for the rows of other classes, and a line for its own rows.
    # A line holds all slots once for each of the amounts that rows take off their counts.
    steps = np.ceil(removed / STEP - 1e-6).astype(np.intp)
    amounts = np.bincount(steps).nonzero()[0]
    starts = amounts.searchsorted(steps) * coding.n_slots
    every = np.arange(coding.n_slots), classes[:, None, None], amounts[:, None] * STEP
    own, seen = likelihoods.left_out(*every)
    # A value that only this row has is no evidence.
    others = np.multiply(likelihoods.table.T[:, None], seen, order="C").reshape(len(classes), -1)
    own, own_starts = (own * seen).ravel(), rows.y * others.shape[1]

    entries, firsts = coding.entries(rows.X, attributes), coding.starts[attributes, None]
    measured = [i for i, a in enumerate(attributes.tolist()) if a in likelihoods.densities]
    numbers = [attributes.item(i) for i in measured]
    of_densities = likelihoods.density_margins(rows.X, rows.y, removed, numbers)

    def margins_of(block: slice) -> np.ndarray:
        places, y = entries[:, block] + firsts + starts[block], rows.y[block]
        margins = others.take(places, axis=1)
        margins -= own.take(places + own_starts[block])
        margins[y, :, np.arange(len(y))] = 0
        if measured:
            margins[:, measured] += of_densities[..., block].swapaxes(0, 1)
        return margins

    row_cells = len(classes) * len(attributes)
    blocks = cut_into_blocks(len(steps), row_cells, 2 * BLOCK_CELLS)
    if len(steps) * row_cells > KEPT_CELLS:
        return [Block(partial(margins_of, block), judged[block]) for block in blocks]
    return list(map_blocks(lambda block: Block(margins_of(block), judged[block]), blocks))


def best_scaling(
    blocks: Sequence[Block], log_prior: np.ndarray, ratios: np.ndarray, with_power: bool
) -> tuple[float, float | None]:
    """Return the s and p, each at most 1, with the least summed log loss + (ln² s + ln² p) / 2.

    The second term keeps a few rows from moving them far from 1. `ratios` are g / max g, above 0.
    The power is None if it is not wanted, or if the ratios are equal and it would change nothing.
    """
    if not blocks or not len(ratios):
        return 1.0, None
    with_power = with_power and ratios.min() < 1 - 1e-9
    lowest = LOWEST if with_power else (LOWEST[0], 0.0)
    # The start only saves steps: the more attributes there are, the more they repeat each other.
    power = 0.3 if with_power else 1.0
    point = best = math.log(min(1, 2 / math.sqrt((ratios**power).sum()))), math.log(power)
    least, logs = math.inf, np.log(ratios) ** np.arange(3)[:, None]
    for _ in range(MOST_STEPS):
        loss, gradient, hessian = _objective(point, blocks, log_prior, logs)
        if loss > least:  # the step was too long
            step = (point[0] - best[0]) / 2, (point[1] - best[1]) / 2
        else:
            best, least = point, loss
            step = _newton_step(best, gradient, hessian, lowest)
        point = best[0] + step[0], best[1] + step[1]
        if max(map(abs, step)) < LAST_STEP:
            break
    factor, power = (float(f"{math.exp(number):.{DIGITS}g}") for number in point)
    return factor, power if with_power else None


def _objective(
    point: Point, blocks: Sequence[Block], log_prior: np.ndarray, logs: np.ndarray
) -> tuple[float, Point, tuple[float, float, float]]:
    """Return the penalised loss at (ln s, ln p), its gradient, and a positive definite Hessian.

    `logs` are 1, ln r and ln² r of the ratios r. The Hessian [[a, b], [b, c]] is given as a, b, c.
    """
    power = math.exp(point[1])
    # The weights w, which are their own derivative by ln s, and their first two derivatives by p.
    derivatives = logs * np.exp(point[0] + power * logs[1])

    def of_block(block: Block) -> list[float]:
        margins, weights = block
        scores = derivatives @ (margins() if callable(margins) else margins)  # (classes, 3, rows)
        shares, log_divisors = softmax((scores[:, 0] + log_prior[:, None]).T)
        means = np.einsum("cir,cr->ir", scores, shares.T)
        deviations = scores[:, :2] - means[:2]
        spread = (deviations * (shares.T * weights)[:, None]) @ deviations.swapaxes(1, 2)
        (a, b), (_, c) = spread.sum(axis=0).tolist()
        # The loss is short of the own classes' priors, which are constant.
        return [float(log_divisors @ weights), *(means @ weights).tolist(), a, b, c]

    sums = zip(*map_blocks(of_block, blocks, threaded=callable(blocks[0].margins)), strict=True)
    loss, by_s, by_p, by_p_twice, a, b, c = map(math.fsum, sums)
    by_p, by_p_twice, b, c = by_p * power, by_p_twice * power**2, b * power, c * power**2  # by ln p
    covariance = a + 1, b, c + 1
    hessian = a, b, c = a + 1 + by_s, b + by_p, c + 1 + by_p + by_p_twice
    loss += (point[0] ** 2 + point[1] ** 2) / 2
    # Far from the minimum the loss may not be convex. Gauss and Newton's matrix always is.
    is_convex = a > 0 and a * c > b * b
    return loss, (point[0] + by_s, point[1] + by_p), hessian if is_convex else covariance


def _newton_step(
    point: Point, gradient: Point, hessian: tuple[float, float, float], lowest: Point
) -> Point:
    """Return the step to the minimum of a quadratic in two unknowns, between `lowest` and 0."""
    (g, h), (a, b, c) = gradient, hessian
    a, c = max(a, 1e-9), max(c, 1e-9)

    def bounded(step: float, axis: int) -> float:
        step = min(max(step, -LONGEST_STEP), LONGEST_STEP)
        return min(max(step, lowest[axis] - point[axis]), -point[axis])

    def value(step: Point) -> float:
        x, y = step
        return x * (g + a * x / 2 + b * y) + y * (h + c * y / 2)

    # With huge row weights, rounding may leave no determinant.
    determinant = max(a * c - b * b, 1e-15 * a * c)
    x, y = bounded((b * h - c * g) / determinant, 0), bounded((b * g - a * h) / determinant, 1)
    # If a bound stops one unknown, the other moves to where it is then best.
    return min((x, bounded(-(h + b * x) / c, 1)), (bounded(-(g + b * y) / a, 0), y), key=value)
