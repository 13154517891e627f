"""The basis functions of one pair's table, chosen by how far they would raise the evidence.

Smooth effects are products of the two axes' functions. Sharp ones are the quadrants of a cut point
through each axis. What either attribute can do alone, its margin, is fitted first and earns the
pair nothing.
"""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from ..counts import Counts, entries_of
from ..information import ratio
from ..sample import Sample
from .basis import Groups, Kind, centred, cosines, standard_line
from .fine_bins import BinGrid
from .laplace import JITTER, grams, log_evidence, nested_gains, rounded

#: More bins than this are merged, and of more categories than this, the rare share a level.
#: Judging a pair takes time in proportion to its cells, and to the cube of its functions.
MOST_BINS, MOST_CATEGORIES = 48, 32
#: Twice a single table's, so that a pair can draw a narrow ridge or an island.
N_COSINES = 12
#: The prior variances that are tried. Steps of 10 suffice, since the fit goes on to learn them.
VARIANCES = (0.004, 0.04, 0.4, 4.0)
#: A product's order is the sum of its factors' less 1. Each range of orders is a group, so that
#: fast products can be held back without the slow ones.
FIRST_ORDERS = (1, 2, 4, 7)
#: That of an axis' fastest cosine, times the other's line.
HIGHEST_ORDER = 12
#: Orders that mark the functions which are no products.
MARGIN, QUADRANT = -1, 0
#: Room for the cells of two axes of 33 categories each, with two classes.
MOST_FUNCTIONS = 1100
#: Orders above the first are added while functions^2 x classes, a Hessian's size, stays below this.
MOST_SQUARES = 50_000
#: A finer table must gain more log evidence than this, or the simpler one is as good.
SLACK = 0.2
#: The single tables have cosines up to this order, and so can supply these margins.
MARGIN_ORDER = 6
#: Each cross takes a pass over all possible ones, and a table with more is hard to read.
MOST_CROSSES = 4
#: A sharp edge is worth drawing if it moves the score by about 1.
QUADRANT_VARIANCE = 1.0


class Axis(NamedTuple):
    """The last level is that of values that no training row has, and of ignored missing values."""

    attribute: int
    levels: np.ndarray  # (values + 1,): the level of each value or bin, and of a missing value
    row_levels: np.ndarray  # (rows,)
    basis_values: np.ndarray  # (levels, functions), centred
    orders: np.ndarray  # (functions,): how fast each varies, from 1
    splits: np.ndarray  # (levels, splits): 1 on one side of each way to cut the levels in two

    @property
    def known(self) -> np.ndarray:
        """The function that is 1 at all levels but the last; shape (levels, 1)."""
        return np.arange(len(self.basis_values))[:, None] < len(self.basis_values) - 1


def make_axis(sample: Sample, counts: Counts, attribute: int, grid: BinGrid | None) -> Axis:
    """Return the axis of an attribute that has two values or more."""
    coding = counts.coding
    rows = counts.table[coding.starts[attribute] : coding.missing[attribute] + 1].sum(axis=1)
    shares = rows / rows.sum()
    levels, basis_values, orders, splits = (
        _of_number(grid, shares) if grid else _of_categories(shares)
    )
    levels = np.where(rows > 0, levels, len(basis_values))
    row_levels = levels.astype(np.uint8)[entries_of(sample, coding, attribute)]
    basis_values, splits = (
        np.vstack([part, np.zeros(part.shape[1])]) for part in (basis_values, splits)
    )
    return Axis(attribute, levels, row_levels, basis_values, orders, splits)


def _category_levels(shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each value's level, and the shares of the levels that have rows."""
    least = 1 / MOST_CATEGORIES if np.count_nonzero(shares) > MOST_CATEGORIES else 0
    own = shares > least * (1 + 1e-9)
    levels = np.where(own, np.cumsum(own) - 1, np.count_nonzero(own))
    return levels, np.trim_zeros(np.bincount(levels, shares), "b")


def _of_categories(shares: np.ndarray) -> tuple[np.ndarray, ...]:
    levels, shares = _category_levels(shares)
    splits = np.eye(len(shares))[:, : 1 if len(shares) == 2 else None]
    basis_values = centred(splits, shares) * (2 if len(shares) == 2 else np.sqrt(2))
    return levels, basis_values, np.ones(splits.shape[1], dtype=int), splits


def _of_number(grid: BinGrid, shares: np.ndarray) -> tuple[np.ndarray, ...]:
    in_bins, unordered = np.split(shares, [len(grid.cuts) + 1])
    known = ratio(in_bins, in_bins.sum())
    levels = np.arange(len(known))
    if len(known) > MOST_BINS:
        ranks = np.cumsum(known) - known / 2
        levels = np.unique((ranks * MOST_BINS + 1e-9).astype(int), return_inverse=True)[1]
    merged = np.bincount(levels, known)
    n = len(merged)
    line = standard_line(ratio(np.bincount(levels, known * grid.positions), merged), merged)
    waves = cosines(merged, N_COSINES if n > 2 else 0)
    basis_values = np.hstack([centred(line, merged), waves])
    orders = np.append(1, np.arange(1, waves.shape[1] + 1))
    splits = np.tri(n, k=-1)[:, :-1]
    # Special codes and the missing value follow the bins, each with a function that lifts it alone.
    more_levels, more_shares = _category_levels(unordered)
    if m := len(more_shares):
        lifts, below = np.eye(n + m, m, -n), [(0, m), (0, 0)]
        basis_values = np.hstack([2 * (lifts - more_shares), np.pad(basis_values, below)])
        splits = np.hstack([lifts, np.pad(splits, below)])
        orders = np.append(np.ones(m, dtype=int), orders)
    return np.append(levels, n + more_levels), basis_values, orders, splits


class PairBasis(NamedTuple):
    """Function k is `factors[0][:, k]` along the first axis times `factors[1][:, k]`."""

    axes: tuple[Axis, Axis]
    factors: tuple[np.ndarray, np.ndarray]
    groups: Groups
    row_cells: np.ndarray  # (rows,): indices into the cells that have rows
    basis_values: np.ndarray  # (cells that have rows, functions)


class Proposal(NamedTuple):
    """A basis, its gain in log evidence, and what it would add to each of its cells' scores."""

    basis: PairBasis
    gain: float
    scores: np.ndarray


class _Functions(NamedTuple):
    """Factors along the two axes, each of shape (levels, functions), and the functions' orders."""

    left: np.ndarray
    right: np.ndarray
    orders: np.ndarray


class _Cells(NamedTuple):
    """The rows' derivatives, summed over the cells of a pair; shape (levels, levels, k)."""

    gradients: np.ndarray
    hessians: np.ndarray
    occupied: np.ndarray  # (levels, levels)
    of_rows: np.ndarray  # (rows,): indices into the occupied cells


class _Candidates(NamedTuple):
    """Margins, quadrants and products in that order, with their coefficients' derivatives."""

    functions: _Functions
    basis_values: np.ndarray  # (occupied cells, functions)
    gradients: np.ndarray  # (k, functions)
    hessians: np.ndarray  # (k, functions, functions)

    def system(self, used: np.ndarray, variance: float) -> tuple[np.ndarray, ...]:
        """Return some functions' Hessians, gradients and prior variances."""
        variances = np.where(self.functions.orders[used] > QUADRANT, variance, QUADRANT_VARIANCE)
        return self.hessians[:, used[:, None], used], self.gradients[:, used], variances


class _Choice(NamedTuple):
    """The products' prior variance, and the indices of the functions used, margins first."""

    gain: float
    variance: float
    used: np.ndarray


def propose(
    first: Axis, second: Axis, residuals: np.ndarray, hessian_weights: np.ndarray
) -> Proposal | None:
    """Choose a basis from the rows' derivatives (rows, k), where k is 1 for two classes."""
    products = _products(first, second, residuals.shape[1])
    if not len(products.orders):
        return None
    cells = _sum_by_cell(first, second, residuals, hessian_weights)
    left, right, cost = _find_quadrants(first, second, cells.gradients, cells.hessians)
    quadrants = _Functions(left, right, np.full(left.shape[1], QUADRANT))
    margins = _margins(first, second, products.orders.max())
    candidates = _candidates(cells, margins, quadrants, products)
    choice = _choose(candidates, cost)
    basis = _basis((first, second), cells, candidates, choice)
    return Proposal(basis, choice.gain, _newton_scores(candidates, choice))


def _sum_by_cell(
    first: Axis, second: Axis, residuals: np.ndarray, hessian_weights: np.ndarray
) -> _Cells:
    shape, n_rows = (len(first.basis_values), len(second.basis_values)), len(residuals)
    cells = first.row_levels.astype(np.int32) * shape[1] + second.row_levels
    parts = np.ones(n_rows), cells, np.arange(n_rows + 1, dtype=np.int32)
    by_cell = sp.csc_array(parts, shape=(shape[0] * shape[1], n_rows))
    gradients, hessians = ((by_cell @ x).reshape(*shape, -1) for x in (residuals, hessian_weights))
    occupied = np.bincount(cells, minlength=by_cell.shape[0]) > 0
    of_rows = (np.cumsum(occupied) - 1).astype(np.uint16)[cells]
    return _Cells(gradients, hessians, occupied.reshape(shape), of_rows)


def _products(first: Axis, second: Axis, k: int) -> _Functions:
    """Return as many whole orders of products as there is room for."""
    orders = first.orders[:, None] + second.orders - 1
    totals = np.cumsum(np.bincount(orders.ravel()))
    room = np.sqrt(MOST_SQUARES / k)
    highest = min(HIGHEST_ORDER, max(1, np.count_nonzero(totals <= room) - 1))
    if totals[1] ** 2 * k > MOST_FUNCTIONS**2:
        highest = 0
    by_order = np.argsort(orders, axis=None, kind="stable")[: np.count_nonzero(orders <= highest)]
    i, j = np.unravel_index(by_order, orders.shape)
    return _Functions(first.basis_values[:, i], second.basis_values[:, j], orders[i, j])


def _margins(first: Axis, second: Axis, highest: int) -> _Functions:
    """Return the functions of one axis alone, and a constant."""
    highest = min(highest, MARGIN_ORDER)
    a, b = (axis.basis_values[:, axis.orders <= highest] for axis in (first, second))
    left = np.hstack([a, np.tile(first.known, b.shape[1] + 1)])
    right = np.hstack([np.tile(second.known, a.shape[1] + 1), b])
    return _Functions(left, right, np.full(left.shape[1], MARGIN))


def _candidates(cells: _Cells, *parts: _Functions) -> _Candidates:
    functions = _Functions(*map(np.hstack, zip(*parts, strict=True)))
    i, j = np.nonzero(cells.occupied)
    basis_values = functions.left[i] * functions.right[j]
    gradients = cells.gradients[i, j].T @ basis_values
    return _Candidates(
        functions, basis_values, gradients, grams(basis_values, cells.hessians[i, j])
    )


def _choose(candidates: _Candidates, cross_cost: float) -> _Choice:
    """Try each variance, with no cross, the first, and so on. Each pays for its choice of place."""
    orders = candidates.functions.orders
    nth_cross = np.where(orders == QUADRANT, (np.cumsum(orders == QUADRANT) + 3) // 4, 0)
    options = [(np.flatnonzero(nth_cross <= n), n * cross_cost) for n in range(nth_cross.max() + 1)]
    choices = (
        _best_resolution(candidates, used, variance, cost)
        for used, cost in options
        for variance in VARIANCES
    )
    return max(choices, key=lambda choice: (choice.gain, choice.variance))


def _best_resolution(
    candidates: _Candidates, used: np.ndarray, variance: float, cost: float
) -> _Choice:
    """Keep the products up to the lowest order that is about as good as the best."""
    orders = candidates.functions.orders[used]
    gains = nested_gains(*candidates.system(used, variance))
    of_margins = gains[np.count_nonzero(orders == MARGIN) - 1]
    last_of_order = np.flatnonzero((np.diff(orders, append=MARGIN) != 0) & (orders > QUADRANT))
    gains = gains[last_of_order] - of_margins - cost
    last = last_of_order[np.argmax(gains >= gains.max() - SLACK)]
    return _Choice(float(rounded(gains.max())), variance, used[: last + 1])


def _basis(
    axes: tuple[Axis, Axis], cells: _Cells, candidates: _Candidates, choice: _Choice
) -> PairBasis:
    """Group the chosen functions. The margins are left to the single tables."""
    left, right, orders = candidates.functions
    kept = choice.used[orders[choice.used] != MARGIN]
    kinds = Kind.QUADRANT + np.searchsorted(FIRST_ORDERS, orders[kept], "right")
    kinds, sizes = np.unique(kinds, return_counts=True)
    variances = np.where(kinds == Kind.QUADRANT, QUADRANT_VARIANCE, choice.variance)
    factors, groups = (left[:, kept], right[:, kept]), Groups(sizes, kinds, variances)
    return PairBasis(axes, factors, groups, cells.of_rows, candidates.basis_values.take(kept, 1))


def _newton_scores(candidates: _Candidates, choice: _Choice) -> np.ndarray:
    """Return what one step of Newton's method adds to the occupied cells; shape (cells, k)."""
    hessians, gradients, variances = candidates.system(choice.used, choice.variance)
    hessians = hessians * (1 + JITTER * np.eye(len(variances))) + np.diag(1 / variances)
    step = np.linalg.solve(hessians, -gradients[..., None])[..., 0]
    return candidates.basis_values[:, choice.used] @ step.T


def _find_quadrants(
    first: Axis, second: Axis, gradients: np.ndarray, hessians: np.ndarray
) -> tuple[np.ndarray, np.ndarray, float]:
    """Choose crosses greedily, from the cells' derivatives of shape (levels, levels, k).

    A cross is a cut point through each axis. Returns the quadrants' factors along each axis, four
    columns for a cross, and what it costs in log evidence to have picked it among all crosses.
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
