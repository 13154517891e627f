"""The basis functions of which the single tables are made: `table = basis @ coefficients`.

Each is 0 at a value that no training row has, which therefore gives no evidence. So is a missing
value, unless those are learnt.
"""

from collections.abc import Iterator, Mapping
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from ...common.coding import ones_at
from ..counts import Counts
from ..information import measure, ratio
from .fine_bins import BinGrid

#: Enough for three humps. More would imitate a true step with ripples, and so keep its jump out.
N_COSINES = 6
#: The line flattens this many standard deviations from the mean, so that outliers cannot pull it.
FARTHEST = 3.0
#: Centring takes values x values cells, and changes little where there are many.
MOST_VALUES_CENTRED = 30
#: Steps take cuts x bins cells. Past this many, each stretch between two cuts is lifted instead.
MOST_JUMPS = 50
#: An attribute that says nothing alone may still help beside others.
LEAST_RELEVANCE = 0.1


class Kind(IntEnum):
    """What a basis function does."""

    VALUE = 0  # lifts one category, a special code, or the missing values
    LINE = 1  # rises with a number
    PARABOLA = 2  # with the line, all that Gaussian naive Bayes can draw
    COSINE = 3  # bends smoothly with a number's rank
    JUMP = 4  # steps up at an MDL cut point
    STRETCH = 5  # lifts the bins between two MDL cut points
    STAIR = 6  # steps up at any cut point of a monotone attribute
    OFFSET = 7  # moves the classes' scores wherever anything is known
    QUADRANT = 8  # lifts one corner of a pair's table
    PRODUCT = 9  # multiplies two attributes' slowest functions
    SLOW_PRODUCT = 10
    MIDDLE_PRODUCT = 11
    FAST_PRODUCT = 12


class Groups(NamedTuple):
    """A term's functions of one kind are neighbours, and form a group with one variance."""

    sizes: np.ndarray
    kinds: np.ndarray
    #: How large a group's variance is expected to be, beside the others of its kind.
    relevance: np.ndarray

    def per_function(self, per_group: np.ndarray) -> np.ndarray:
        """Repeat each group's entry for its functions."""
        return np.repeat(per_group, self.sizes)

    def sums(self, per_function: np.ndarray) -> np.ndarray:
        """Sum over each group."""
        return np.add.reduceat(per_function, np.cumsum(self.sizes) - self.sizes)

    def joined(self, other: "Groups") -> "Groups":
        """Return these groups, followed by the other's."""
        return Groups(*map(np.concatenate, zip(self, other, strict=True)))


class Basis(NamedTuple):
    """All attributes' functions. The offset is no column of the matrix, but is the last group."""

    matrix: sp.csr_array  # (slots, functions)
    groups: Groups
    owners: np.ndarray  # (functions,): the attribute of each


Functions = Iterator[tuple[Kind, np.ndarray | sp.csr_array]]


def supported_slots(counts: Counts) -> np.ndarray:
    """Tell which values say something about new rows. A category that one row has does not."""
    coding = counts.coding
    least = np.where(coding.is_numeric, 0, 1)[coding.owner]
    least[coding.missing] = 1
    for attribute in coding.special:
        least[coding.bin_slots(attribute).stop : coding.missing[attribute]] = 1
    return (counts.per_value > least) & counts.informative[coding.owner]


def thin_attributes(counts: Counts) -> np.ndarray:
    """Tell which have many categories, or one value in nearly all rows, as a word's count has."""
    coding = counts.coding
    commonest = np.maximum.reduceat(counts.per_value, coding.starts) / counts.classes.sum()
    return (commonest > 0.9 + 1e-9) | (~coding.is_numeric & (counts.n_seen > MOST_VALUES_CENTRED))


def make_basis(counts: Counts, grids: Mapping[int, BinGrid], monotone: Mapping[int, int]) -> Basis:
    """Return the functions of the attributes that have a supported value; there must be one."""
    coding, measures, supported = counts.coding, measure(counts), supported_slots(counts)
    used = coding.sum_by_attribute(supported) > 0
    information = coding.sum_by_attribute(measures.value_probs * measures.kl * supported)
    gain_ratio = ratio(information, measures.split)
    relevance = ratio(gain_ratio, gain_ratio[used].mean()) + LEAST_RELEVANCE

    stack = _Stack()
    for attribute in np.flatnonzero(used).tolist():
        slots = slice(coding.starts[attribute], coding.missing[attribute] + 1)
        shares = measures.value_probs[slots]
        if attribute in grids:
            found = _of_number(grids[attribute], shares, supported[slots], attribute in monotone)
        else:
            found = _of_categories(np.flatnonzero(supported[slots]), shares)
        for kind, functions in found:
            stack.add(functions, slots.start, (kind, relevance[attribute], attribute))
    return stack.finish(coding.n_slots)


def centred(functions: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Give functions (values, k) a mean of 0 over the rows, so that "unknown" means "average"."""
    return (functions - shares @ functions) * (shares > 0)[:, None]


def standard_line(positions: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Return the bins' positions in standard deviations from their mean; shape (bins, 1)."""
    line = positions[:, None]
    for _ in range(2):  # outliers inflate the first standard deviation
        line = centred(line, shares)
        line = ratio(line, np.sqrt(shares @ line**2)).clip(-FARTHEST, FARTHEST)
    return line


def cosines(shares: np.ndarray, most: int) -> np.ndarray:
    """Return cosines over the ranks. Faster ones are smaller, so a penalty holds them back more."""
    orders = np.arange(1, min(most, len(shares) - 1) + 1)
    ranks = np.cumsum(shares) - shares / 2
    return centred(np.sqrt(2) * np.cos(np.pi * np.outer(ranks, orders)) / orders, shares)


def _of_categories(supported: np.ndarray, shares: np.ndarray) -> Functions:
    if np.count_nonzero(shares) <= MOST_VALUES_CENTRED:
        yield Kind.VALUE, centred(np.arange(len(shares))[:, None] == supported, shares)
    else:
        yield Kind.VALUE, sp.eye_array(len(shares), format="csr")[:, supported]


def _of_number(
    grid: BinGrid, shares: np.ndarray, supported: np.ndarray, monotone: bool
) -> Functions:
    bins = np.arange(len(grid.cuts) + 1)
    # Special codes and the missing value stand outside the order, as categories.
    unordered = len(bins) + np.flatnonzero(supported[len(bins) :])
    if len(unordered):
        yield Kind.VALUE, centred(np.arange(len(shares))[:, None] == unordered, shares)
    if len(bins) < 2:
        return
    shares = ratio(shares[bins], shares[bins].sum())
    line = standard_line(grid.positions, shares)
    yield Kind.LINE, centred(line, shares)
    if monotone:
        # Every function rises, so coefficients of one sign make a monotone table.
        stairs = bins[1 :: 1 + len(bins) // (2 * MOST_JUMPS)]
        yield Kind.STAIR, centred(bins[:, None] >= stairs, shares)
    else:
        if len(bins) > 4:
            yield Kind.PARABOLA, centred(line**2 / 2, shares)
        yield Kind.COSINE, cosines(shares, N_COSINES)
    if 0 < len(grid.jumps) <= MOST_JUMPS:
        yield Kind.JUMP, centred(bins[:, None] >= grid.jumps, shares)
    elif len(grid.jumps) and not monotone:
        stretches = grid.jumps.searchsorted(bins, side="right")
        yield Kind.STRETCH, ones_at(stretches[:, None], len(grid.jumps) + 1)


class _Stack:
    """Collects groups of functions into one sparse matrix."""

    def __init__(self) -> None:
        self._cells: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []
        self._groups: list[tuple[int, Kind, float, int]] = []
        self._width = 0

    def add(
        self, functions: np.ndarray | sp.csr_array, first_slot: int, about: tuple[Kind, float, int]
    ) -> None:
        rows, columns = functions.nonzero()
        self._cells.append((functions[rows, columns], rows + first_slot, columns + self._width))
        self._groups.append((functions.shape[1], *about))
        self._width += functions.shape[1]

    def finish(self, n_slots: int) -> Basis:
        nothing = np.empty(0), np.empty(0, dtype=int), np.empty(0, dtype=int)
        values, rows, columns = map(np.concatenate, zip(nothing, *self._cells, strict=True))
        offset = 1, Kind.OFFSET, 1.0, -1
        sizes, kinds, relevance, owners = map(np.array, zip(*self._groups, offset, strict=True))
        matrix = sp.csr_array((values, (rows, columns)), shape=(n_slots, self._width))
        return Basis(matrix, Groups(sizes, kinds, relevance), np.repeat(owners, sizes)[:-1])
