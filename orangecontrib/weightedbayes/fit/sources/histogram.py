"""The class counts of a column's numbers: by value, or in a fine grid if the values are many."""

from typing import NamedTuple

import numpy as np

from ...common.blocks import cut_into_blocks
from ..binning import SortedColumn
from ..counts import summed
from ..rounding import edges_between, rounded
from ..sample import Column

#: Up to this many distinct values a column is counted exactly.
MOST_VALUES = 4096
QUANTILES = 2048
#: Even cells on either side, which reach half a span beyond the values that the grid was made of.
MARGIN_CELLS = 128
#: A grid is made of this many rows.
SURVEY_ROWS = 1 << 15
#: Short numbers about a tenth apart, for where the quantiles saw nothing. 1 to 16 are among them.
_DIGITS = (*range(10, 17), 18, 20, 22, 25, 27, 30, 35, 40, 45, 50, 55, 60, 70, 80, 90)
_STEPS = np.array([float(f"{digits}e{power}") for power in range(-3, 9) for digits in _DIGITS])
_FIXED = np.unique(np.r_[-np.inf, -_STEPS, 0, _STEPS])
#: From these leading bits on, a float32 is NaN.
NOT_NUMBERS = 0x7F801
NO_SPAN = (np.nan, np.nan)


class Grid(NamedTuple):
    """Cells that cover all numbers. A value equal to an edge belongs to the cell above it."""

    edges: np.ndarray  # the lower edge of each cell; the first is -inf
    crowded: bool = False  # whether the column is known to have too many values

    @classmethod
    def of(
        cls, values: np.ndarray, weights: np.ndarray | None = None, is_time: bool = False
    ) -> "Grid":
        """Give each cell an equal share of these values. Edges become cuts, so they are short."""
        fixed = np.array([-np.inf, 0]) if is_time else _FIXED
        finite = np.isfinite(values)
        distinct, places = np.unique(values[finite].astype(float), return_inverse=True)
        if not len(distinct):
            return cls(fixed)
        through = np.bincount(places, None if weights is None else weights[finite]).cumsum()
        last = ends_of_shares(through)
        inner = edges_between(distinct[last], distinct[last + 1], is_time)
        low, high = float(distinct[0]), float(distinct[-1])
        step = (high / 2 - low / 2) / MARGIN_CELLS
        distances = [step * (k + 0.5) for k in range(MARGIN_CELLS)]
        below = [rounded(low - far, step / 2, above=low, is_time=is_time) for far in distances]
        above = [rounded(high + far, step / 2, below=high, is_time=is_time) for far in distances]
        edges = np.unique(np.concatenate([fixed, inner, below, above]))
        return cls(edges, len(distinct) > MOST_VALUES)


def ends_of_shares(through: np.ndarray) -> np.ndarray:
    """Return the entries after which to cut into even shares, given the weight through each."""
    last = np.unique(through.searchsorted(np.arange(1, QUANTILES) / QUANTILES * through[-1]))
    # A frequent value is cut off on both sides.
    last = np.union1d(last, last[np.diff(through, prepend=0)[last] > through[-1] / 100] - 1)
    return last[(last >= 0) & (last < len(through) - 1)]


def cells_of(values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Return each value's cell, or -1 for NaN.

    A binary search is slow, so many values look up their leading bits and compare with one edge.
    """
    if len(values) < SURVEY_ROWS:
        return np.where(np.isnan(values), 0, edges.searchsorted(values, side="right")) - 1
    # By their leading bits, the positive numbers come first, and then the negative ones backwards.
    half, unsure, keys = 1 << 19, len(edges) + 1, _leading_bits(edges)
    ranks = np.where(keys < half, half + keys, 2 * half - 1 - keys)
    # The table changes only where an edge's bits start and end. Two edges there need a search.
    starts = np.sort(np.r_[0, half, keys, keys + 1, NOT_NUMBERS, half + NOT_NUMBERS])
    own = np.where(starts < half, half + starts, 2 * half - 1 - starts)
    lower, upper = ranks.searchsorted(own), ranks.searchsorted(own, "right")
    found = np.where(upper - lower > 1, unsure, lower * (starts % half < NOT_NUMBERS))
    below = found.astype(np.min_scalar_type(-unsure - 1)).repeat(np.diff(starts, append=2 * half))
    ends = np.append(edges, np.full(2, np.nan, edges.dtype))
    cells = np.empty(len(values), dtype=np.int32)
    for block in cut_into_blocks(len(values), 1):
        part, found = values[block], cells[block]
        cell = below.take(_leading_bits(part))
        np.subtract(cell, ~(part >= ends.take(cell)), out=found)
        rest = np.flatnonzero(cell == unsure)
        found[rest] = edges.searchsorted(part[rest], side="right") - 1
    return cells


def _leading_bits(values: np.ndarray) -> np.ndarray:
    with np.errstate(over="ignore", invalid="ignore"):
        short = np.add(values, 0, dtype=np.float32)  # in which -0.0 is 0.0
    return np.right_shift(short.view(np.uint32), 12, dtype=np.intp)


def survey_rows(n_columns: int) -> int:
    """Return how many rows to make grids of; fewer in a wide table."""
    return max(QUANTILES, min(SURVEY_ROWS, 5_000_000 // n_columns))


class Histogram(NamedTuple):
    """The weight of the rows with each known value, or in each cell of a grid."""

    values: np.ndarray  # increasing: numbers, or the cells' lower edges
    counts: np.ndarray  # (values, classes)
    span: tuple[float, float] = NO_SPAN  # the least and the greatest finite number
    on_grid: bool = False

    @classmethod
    def of_values(cls, values: np.ndarray, counts: np.ndarray) -> "Histogram":
        """Take exact numbers in any order; those that repeat are added up."""
        distinct, places = np.unique(values.astype(float) + 0.0, return_inverse=True)
        return cls(distinct, summed(places, counts, len(distinct)), span_of(distinct))

    def within(self, grid: Grid | None, is_time: bool = False) -> "Histogram":
        """Move to the grid if there are too many values. Without one, they make their own."""
        if self.on_grid or len(self.values) <= MOST_VALUES:
            return self
        return self._onto((grid or Grid.of(self.values, self.counts.sum(axis=1), is_time)).edges)

    def plus(self, other: "Histogram") -> "Histogram":
        """Add the counts of a numeric attribute. If both are on a grid, it is the same one."""
        if not (self.on_grid or other.on_grid):
            values = np.concatenate([self.values, other.values])
            return self.of_values(values, np.concatenate([self.counts, other.counts]))
        edges = self.values if self.on_grid else other.values
        counts = self._onto(edges).counts + other._onto(edges).counts
        return Histogram(edges, counts, span_of(np.array([*self.span, *other.span])), True)

    def sorted_column(self, is_time: bool) -> SortedColumn:
        """Return an entry for each value and class that have rows, which any binning can cut."""
        places, classes = np.nonzero(self.counts)
        column = Column(self.values[places], classes, self.counts[places, classes], is_time)
        return _Cells(column, self) if self.on_grid else SortedColumn(column)

    def _onto(self, edges: np.ndarray) -> "Histogram":
        if self.on_grid:
            return self
        cells = edges.searchsorted(self.values, side="right") - 1
        return Histogram(edges, summed(cells, self.counts, len(edges)), self.span, True)


class _Cells(SortedColumn):
    """A column on a grid. It is cut at edges only, so that the counts of its bins are exact."""

    def __init__(self, column: Column, histogram: Histogram) -> None:
        super().__init__(column)
        self._edges, self._span = histogram.values, histogram.span

    @property
    def span(self) -> tuple[float, float]:
        return self._span

    def cuts_after(self, entries: np.ndarray) -> np.ndarray:
        # The middle of any empty cells between the two.
        low = self._edges[self._edges.searchsorted(self.values[entries]) + 1]
        return self.nearest_cuts(low / 2 + self.values[entries + 1] / 2)

    def nearest_cuts(self, cuts: np.ndarray, slack: float = 0) -> np.ndarray:
        edges = self._edges[1:]
        if not len(edges):
            return edges
        return np.unique(edges[(edges[:-1] / 2 + edges[1:] / 2).searchsorted(cuts)])


def span_of(values: np.ndarray) -> tuple[float, float]:
    """Return the least and the greatest finite value."""
    if len(values) and np.isfinite(ends := (np.fmin.reduce(values), np.fmax.reduce(values))).all():
        return float(ends[0]), float(ends[1])
    finite = values[np.isfinite(values)]
    return (float(finite.min()), float(finite.max())) if len(finite) else NO_SPAN
