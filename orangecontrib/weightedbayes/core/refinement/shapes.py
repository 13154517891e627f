"""The shapes of which the tables are made: `table = shapes @ coefficients`.

Every shape is 0 at a missing or unseen value, which therefore gives no evidence.
"""

from collections.abc import Iterator, Mapping
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from ...common.coding import ones_at
from ..counts import Counts
from ..information import measure, ratio
from .grid import Grid

N_WAVES = 6
#: The line flattens this many standard deviations from the mean, so that outliers cannot pull it.
FARTHEST = 3.0
#: Centring takes values x values cells, and changes little where there are many.
MOST_VALUES_CENTRED = 30
#: Steps take cuts x bins cells. Past this many, each stretch between two cuts is lifted instead.
MOST_JUMPS = 50


class Kind(IntEnum):
    """What a shape does."""

    VALUE = 0  # lifts one category
    LINE = 1  # rises with a number
    PARABOLA = 2  # with the line, all that Gaussian naive Bayes can draw
    WAVE = 3  # bends smoothly with a number's rank
    JUMP = 4  # steps up at an MDL cut, or lifts the stretch between two
    OFFSET = 5  # moves the classes' scores wherever anything is known


class Shapes(NamedTuple):
    """All attributes' shapes. The shapes of one kind in one attribute form a group."""

    matrix: sp.csr_array  # (slots, shapes)
    groups: np.ndarray  # (shapes,)
    kinds: np.ndarray  # (groups,)
    relevance: np.ndarray  # (groups,): the attribute's gain ratio over the attributes' mean


def teaching_slots(counts: Counts) -> np.ndarray:
    """Tell which values say something about new rows. A category that one row has does not."""
    coding = counts.coding
    least = np.where(coding.is_numeric, 0, 1)[coding.owner]
    return (counts.per_value > least) & counts.informative[coding.owner]


def make_shapes(counts: Counts, grids: Mapping[int, Grid]) -> Shapes:
    """Return the shapes of the attributes that have a teaching value; there must be one."""
    coding, measures, teaching = counts.coding, measure(counts), teaching_slots(counts)
    used = coding.sum_by_attribute(teaching) > 0
    information = coding.sum_by_attribute(measures.value_probs * measures.kl * teaching)
    gain_ratio = ratio(information, measures.split)
    relevance = ratio(gain_ratio, gain_ratio[used].mean())

    stack = _Stack()
    for attribute in np.flatnonzero(used).tolist():
        slots = coding.value_slots(attribute)
        shares = measures.value_probs[slots]
        if attribute in grids:
            found = _of_number(grids[attribute], shares)
        else:
            found = _of_categories(np.flatnonzero(teaching[slots]), shares)
        for kind, shapes in found:
            stack.add(shapes, slots.start, kind, relevance[attribute])
    # A free intercept would turn the prior into something else than the classes' frequencies. The
    # attributes share it instead, so that a row in which nothing is known gets the prior.
    offset = ratio(gain_ratio, gain_ratio.sum())[coding.owner] * (counts.per_value > 0)
    stack.add(offset[:, None], 0, Kind.OFFSET, 1.0)
    return stack.finish(coding.n_slots)


def _of_categories(
    teaching: np.ndarray, shares: np.ndarray
) -> Iterator[tuple[Kind, np.ndarray | sp.csr_array]]:
    seen = np.count_nonzero(shares)
    if seen <= MOST_VALUES_CENTRED:
        yield Kind.VALUE, _centred(np.arange(len(shares))[:, None] == teaching, shares)
    else:
        yield Kind.VALUE, sp.eye_array(len(shares), format="csr")[:, teaching]


def _of_number(grid: Grid, shares: np.ndarray) -> Iterator[tuple[Kind, np.ndarray | sp.csr_array]]:
    line = grid.positions[:, None]
    for _ in range(2):  # outliers inflate the first standard deviation
        line = _centred(line, shares)
        line = ratio(line, np.sqrt(shares @ line**2)).clip(-FARTHEST, FARTHEST)
    yield Kind.LINE, _centred(line, shares)
    if len(shares) > 4:
        yield Kind.PARABOLA, _centred(line**2 / 2, shares)
    orders = np.arange(1, min(N_WAVES, len(shares) - 1) + 1)
    ranks = np.cumsum(shares) - shares / 2
    # Faster waves are smaller, so that the same penalty holds them back more.
    yield Kind.WAVE, _centred(np.sqrt(2) * np.cos(np.pi * np.outer(ranks, orders)) / orders, shares)
    bins = np.arange(len(shares))
    if len(grid.jumps) > MOST_JUMPS:
        stretches = grid.jumps.searchsorted(bins, side="right")
        yield Kind.JUMP, ones_at(stretches[:, None], len(grid.jumps) + 1)
    elif len(grid.jumps):
        yield Kind.JUMP, _centred(bins[:, None] >= grid.jumps, shares)


def _centred(shapes: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Give shapes (values, k) a mean of 0 over the rows, so that "missing" means "average"."""
    return (shapes - shares @ shapes) * (shares > 0)[:, None]


class _Stack:
    """Collects groups of shapes into one sparse matrix."""

    def __init__(self) -> None:
        self._cells: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []
        self._groups: list[tuple[int, Kind, float]] = []
        self._width = 0

    def add(
        self, shapes: np.ndarray | sp.csr_array, first_slot: int, kind: Kind, relevance: float
    ) -> None:
        rows, columns = shapes.nonzero()
        self._cells.append((shapes[rows, columns], rows + first_slot, columns + self._width))
        self._groups.append((shapes.shape[1], kind, relevance))
        self._width += shapes.shape[1]

    def finish(self, n_slots: int) -> Shapes:
        values, rows, columns = map(np.concatenate, zip(*self._cells, strict=True))
        widths, kinds, relevance = map(np.array, zip(*self._groups, strict=True))
        matrix = sp.csr_array((values, (rows, columns)), shape=(n_slots, self._width))
        return Shapes(matrix, np.repeat(np.arange(len(widths)), widths), kinds, relevance)
