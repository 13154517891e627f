"""The basis functions of one pair's table, chosen by how far they would raise the evidence.

Smooth effects are products of the two axes' functions. Sharp ones are the quadrants of a cut
through each axis. The evidence is that of a quadratic approximation to the log loss.
"""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from .axes import Axis
from .basis import Groups, Kind
from .inverses import cholesky, grams

#: The prior variances that are tried.
VARIANCES = (0.004, 0.04, 0.4, 4.0)
#: A product's order is the sum of its factors' less 1. Each range of orders is a group.
FIRST_ORDERS = (1, 2, 4, 7)
HIGHEST_ORDER = 12
#: The most functions in a pair, and the most of their squares over all classes.
MOST_FUNCTIONS, MOST_SQUARES = 1100, 50_000
MOST_CROSSES = 4
QUADRANT_VARIANCE = 1.0
#: A finer table must gain more log evidence than this.
SLACK = 0.2
#: The single tables are taken to supply the axes' functions up to this order.
MARGIN_ORDER = 6


class PairBasis(NamedTuple):
    """Function k is `factors[0][:, k]` along the first axis times `factors[1][:, k]`."""

    axes: tuple[Axis, Axis]
    factors: tuple[np.ndarray, np.ndarray]
    groups: Groups
    row_cells: np.ndarray  # (rows,): indices into the cells that have rows
    heights: np.ndarray  # (cells that have rows, functions)


class Proposal(NamedTuple):
    """A basis, its gain in log evidence, and what it would add to each of its cells' scores."""

    basis: PairBasis
    gain: float
    scores: np.ndarray


def propose(first: Axis, second: Axis, residuals: np.ndarray, bends: np.ndarray) -> Proposal | None:
    """Choose a basis from the rows' derivatives (rows, k), where k is 1 for two classes.

    The functions stand in this order: margins (order -1), quadrants (0), and products by order.
    The margins' own gain is subtracted, so that only what needs both attributes counts.
    """
    shape, n_rows, k = (len(first.heights), len(second.heights)), *residuals.shape
    cells = first.row_levels.astype(np.int32) * shape[1] + second.row_levels
    parts = np.ones(n_rows), cells, np.arange(n_rows + 1, dtype=np.int32)
    by_cell = sp.csc_array(parts, shape=(shape[0] * shape[1], n_rows))
    g, h = by_cell @ residuals, by_cell @ bends
    occupied = np.bincount(cells, minlength=len(g)) > 0
    i, j = np.divmod(np.flatnonzero(occupied), shape[1])

    left, right, orders = _products(first, second, k)
    if not len(orders):
        return None
    quadrants, cost = _crosses(first, second, g.reshape(*shape, k), h.reshape(*shape, k))
    margins = _margins(first, second, orders.max())
    m, n = margins[0].shape[1], quadrants[0].shape[1]
    left, right = (
        np.hstack(parts) for parts in zip(margins, quadrants, (left, right), strict=True)
    )
    orders = np.concatenate([np.full(m, -1), np.zeros(n, dtype=int), orders])
    heights = left[i] * right[j]
    gram, slopes = grams(heights, h[occupied]), g[occupied].T @ heights

    options = []
    for start in {m, m + n}:
        used = np.r_[:m, start : len(orders)]
        ends = np.flatnonzero(np.diff(orders[used], append=-2) * (orders[used] > 0))
        for variance in VARIANCES:
            variances = np.where(orders > 0, variance, QUADRANT_VARIANCE)[used]
            gains = _nested_gains(gram[:, used[:, None], used], slopes[:, used], variances)
            gains = gains[ends] - gains[m - 1] - (cost if start == m else 0)
            # The coarsest table that is about as good as the best.
            end = used[ends[np.argmax(gains >= gains.max() - SLACK)]] + 1
            options.append((rounded(gains.max()), variance, start, end))
    gain, variance, start, end = max(options)

    kept, used = slice(start, end), np.r_[:m, start:end]
    kinds, sizes = np.unique(
        Kind.QUADRANT + np.searchsorted(FIRST_ORDERS, orders[kept], "right"), return_counts=True
    )
    groups = Groups(sizes, kinds, np.where(kinds == Kind.QUADRANT, QUADRANT_VARIANCE, variance))
    row_cells = (np.cumsum(occupied) - 1).astype(np.uint16)[cells]
    factors = left[:, kept], right[:, kept]
    variances = np.where(orders > 0, variance, QUADRANT_VARIANCE)[used]
    hessians = gram[:, used[:, None], used] * (1 + 1e-10 * np.eye(len(used))) + np.diag(
        1 / variances
    )
    step = np.linalg.solve(hessians, -slopes[:, used, None])[..., 0]
    basis = PairBasis((first, second), factors, groups, row_cells, heights[:, kept].copy())
    return Proposal(basis, float(gain), heights[:, used] @ step.T)


def _margins(first: Axis, second: Axis, highest: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the factors of functions of one axis alone, which the single tables can supply."""
    a, b = (axis.heights[:, axis.orders <= min(highest, MARGIN_ORDER)] for axis in (first, second))
    left = np.hstack([a, np.tile(_known(first), b.shape[1] + 1)])
    return left, np.hstack([np.tile(_known(second), a.shape[1] + 1), b])


def rounded(gains: np.ndarray) -> np.ndarray:
    """Drop the last digits, so that the rounding of sums over the rows decides no tie."""
    fractions, exponents = np.frexp(gains)
    return np.ldexp(np.round(fractions * 2**20), exponents - 20)


def log_evidence(fit: np.ndarray, log_determinant: np.ndarray, k: int) -> np.ndarray:
    """Combine G^2 / (H + 1 / v) and log(1 + v H) of one of k columns of derivatives.

    One column stands for two classes. Of more, one is idle, since the classes' scores sum to 0.
    """
    return fit - log_determinant / 2 if k == 1 else (fit - log_determinant * (1 - 1 / k)) / 2


def _products(first: Axis, second: Axis, k: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the factors and orders of as many whole orders as there is room for."""
    orders = first.orders[:, None] + second.orders - 1
    totals = np.cumsum(np.bincount(orders.ravel()))
    room = np.sqrt(MOST_SQUARES / k)
    highest = min(HIGHEST_ORDER, max(1, np.count_nonzero(totals <= room) - 1))
    if totals[1] ** 2 * k > MOST_FUNCTIONS**2:
        highest = 0
    by_order = np.argsort(orders, axis=None, kind="stable")[: np.count_nonzero(orders <= highest)]
    i, j = np.unravel_index(by_order, orders.shape)
    return first.heights[:, i], second.heights[:, j], orders[i, j]


def _nested_gains(gram: np.ndarray, slopes: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """Return the gain in log evidence from the first function, the first two, and so on."""
    k, n = slopes.shape
    deviations = np.sqrt(variances)
    # The factor of a matrix with the slopes as its border has L^-1 slopes as its last line.
    bordered = np.empty((k, n + 1, n + 1))
    np.multiply(gram, np.outer(deviations, deviations), out=bordered[:, :n, :n])
    bordered[:, n, :n] = bordered[:, :n, n] = slopes * deviations
    bordered[:, n, n] = 2 * np.sum(bordered[:, n, :n] ** 2, axis=1)
    root = cholesky(bordered)
    gains = log_evidence(root[:, n, :n] ** 2, 2 * np.log(np.einsum("cii->ci", root)[:, :n]), k)
    return np.cumsum(gains.sum(axis=0))


def _crosses(
    first: Axis, second: Axis, g: np.ndarray, h: np.ndarray
) -> tuple[list[np.ndarray], float]:
    """Choose cuts greedily; return their quadrants' factors, and the cost of naming them."""
    sides = [np.stack([a.splits, _known(a) - a.splits]) for a in (first, second)]
    factors = [np.empty((len(g), 0)), np.empty((g.shape[1], 0))]
    n_crosses = first.splits.shape[1] * second.splits.shape[1]
    if not n_crosses or max(first.orders.max(), second.orders.max()) == 1:
        return factors, 0.0
    left, right = (np.hstack(list(side)) for side in sides)
    k, cost = g.shape[2], np.log(n_crosses)

    def by_quadrant(cells: np.ndarray) -> np.ndarray:
        sums = left.T @ cells.transpose(2, 0, 1) @ right
        return sums.reshape(k, 2, len(left.T) // 2, 2, -1).transpose(1, 3, 0, 2, 4)

    def contrast(q: np.ndarray) -> np.ndarray:
        return q[0, 0] - q[0, 1] - q[1, 0] + q[1, 1]

    spreads = 1 / (by_quadrant(h) + 1 / QUADRANT_VARIANCE)
    spread = spreads.sum(axis=(0, 1))
    occam = np.log(4 * QUADRANT_VARIANCE / spread)
    for _ in range(MOST_CROSSES):
        means = by_quadrant(g) * spreads
        gains = log_evidence(contrast(means) ** 2 / spread, occam, k).sum(axis=0)
        i, j = np.unravel_index(rounded(gains).argmax(), gains.shape)
        if gains[i, j] <= cost:
            break
        a, b = sides[0][:, :, i].T, sides[1][:, :, j].T
        factors = [np.hstack([factors[0], a[:, [0, 0, 1, 1]]]), np.hstack([factors[1], b, b])]
        g = g - h * (a @ means[..., i, j].transpose(2, 0, 1) @ b.T).transpose(1, 2, 0)
    return factors, cost * factors[0].shape[1] / 4


def _known(axis: Axis) -> np.ndarray:
    return np.arange(len(axis.heights))[:, None] < len(axis.heights) - 1
