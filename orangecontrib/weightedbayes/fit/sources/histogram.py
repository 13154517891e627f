"""The class counts of a column's numbers, which add up."""

from typing import NamedTuple

import numpy as np

from ..binning import SortedColumn
from ..counts import summed
from ..summary import Column
from .grid import MOST_VALUES, Grid

NO_SPAN = (np.nan, np.nan)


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
