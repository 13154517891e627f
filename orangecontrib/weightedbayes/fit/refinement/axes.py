"""An attribute as one axis of a pair's table: a few levels, and functions over them."""

from typing import NamedTuple

import numpy as np

from ..counts import Counts
from ..information import ratio
from ..sample import Sample
from .basis import centred, cosines, standard_line
from .fine_bins import BinGrid

#: More bins than this are merged, and of more categories than this, the rare share a level.
#: Judging a pair takes time in proportion to its cells, and to the cube of its functions.
MOST_BINS, MOST_CATEGORIES = 48, 32
#: Twice a single table's, so that a pair can draw a narrow ridge or an island.
N_COSINES = 12


class Axis(NamedTuple):
    """The last level is that of values that no training row has, and of ignored blanks."""

    attribute: int
    levels: np.ndarray  # (values + 1,): the level of each value or bin, and of a blank
    row_levels: np.ndarray  # (rows,)
    basis_values: np.ndarray  # (levels, functions), centred
    orders: np.ndarray  # (functions,): how fast each varies, from 1
    splits: np.ndarray  # (levels, splits): 1 on one side of each way to cut the levels in two

    @property
    def known(self) -> np.ndarray:
        """The function that is 1 at all levels but the last; shape (levels, 1)."""
        return np.arange(len(self.basis_values))[:, None] < len(self.basis_values) - 1


def row_values(sample: Sample, counts: Counts, attribute: int) -> np.ndarray:
    """Return the index of each row's value or bin; a blank's is the last."""
    which = np.array([attribute])
    return counts.coding.slots(sample.columns(which)[0], which) - counts.coding.starts[attribute]


def make_axis(sample: Sample, counts: Counts, attribute: int, grid: BinGrid | None) -> Axis:
    """Return the axis of an attribute that has two values or more."""
    coding = counts.coding
    rows = counts.table[coding.starts[attribute] : coding.missing[attribute] + 1].sum(axis=1)
    shares = rows / rows.sum()
    levels, basis_values, orders, splits = (
        _of_number(grid, shares) if grid else _of_categories(shares)
    )
    levels = np.where(rows > 0, levels, len(basis_values))
    row_levels = levels.astype(np.uint8)[row_values(sample, counts, attribute)]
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
    # Special codes and the blank follow the bins, each with a function that lifts it alone.
    more_levels, more_shares = _category_levels(unordered)
    if m := len(more_shares):
        lifts, below = np.eye(n + m, m, -n), [(0, m), (0, 0)]
        basis_values = np.hstack([2 * (lifts - more_shares), np.pad(basis_values, below)])
        splits = np.hstack([lifts, np.pad(splits, below)])
        orders = np.append(np.ones(m, dtype=int), orders)
    return np.append(levels, n + more_levels), basis_values, orders, splits
