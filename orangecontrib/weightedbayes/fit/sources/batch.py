"""Some rows, column by column, and how they are counted."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from ...common import limits
from ...common.blocks import cut_into_blocks, map_blocks
from ...features import Feature, Ignored
from ...features.cells import as_shown
from ..binning import ROWS_WORTH_THREADS
from ..summary import WeightSums
from .draw import Draw
from .grid import MOST_VALUES, Grid, Survey, cells_of
from .histogram import Histogram, span_of
from .tally import MOST_CATEGORIES, Tally, uncounted

#: Reads a column: numbers with NaN for blanks, or integer indices of categories with -1.
Reader = Callable[[int], tuple[Feature, np.ndarray]]


class Batch:
    """Rows that fit in memory. Those without a class or a weight are left out.

    Parameters
    ----------
    read : callable
    n_columns : int
    labels : integer array of shape (rows,)
        Indices into `classes`; -1 where missing.
    classes : sequence
    weights : array of shape (rows,), or None
    """

    def __init__(
        self,
        read: Reader,
        n_columns: int,
        labels: np.ndarray,
        classes: Sequence[Hashable],
        weights: np.ndarray | None,
    ) -> None:
        self.usable = (labels >= 0) & (True if weights is None else weights > 0)
        self._rows = slice(None) if self.usable.all() else self.usable
        self._read, self._n_columns, self.classes = read, n_columns, tuple(classes)
        self._y = labels[self._rows].astype(np.intp)
        self.weights = None if weights is None else weights[self._rows]

    def survey(self, numeric: Sequence[int]) -> Survey:
        """Draw the rows for the grids of these columns."""
        return Survey.of([self.column(i)[1] for i in numeric])

    def tally(self, grids: Mapping[int, Grid], seed: int | None = None) -> Tally:
        """Count. A column with too many values and no grid makes its own. `seed` is the draw's."""
        n_rows, n_classes = len(self._y), len(self.classes)

        def count(block: slice) -> list[tuple[Feature, np.ndarray, Histogram]]:
            read = {i: self.column(i) for i in range(block.start, block.stop)}
            return [(*read[i], self.count(*read[i], grids.get(i))) for i in read]

        features, columns, histograms, n_values = [], [], [], 0
        overflowed = set()
        blocks = cut_into_blocks(self._n_columns, n_rows)
        for part in map_blocks(count, blocks, threaded=n_rows >= ROWS_WORTH_THREADS):
            for feature, column, histogram in part:
                if feature.size > MOST_CATEGORIES:
                    overflowed.add(feature.name)
                    feature, column = Ignored(feature.name), np.full(n_rows, np.nan)
                columns.append(column)
                features.append(feature)
                histograms.append(histogram)
                n_values += len(histogram.values)
                limits.VALUES_BY_CLASSES.check(n_values, n_classes)
        totals = np.bincount(self._y, self.weights, n_classes).astype(float)
        weights = WeightSums.of(self.weights, n_rows)
        measured = [i for i, grid in grids.items() if grid.crowded]
        draw = Draw.of(features, columns, self._y, self.classes, self.weights, seed, measured)
        tally = Tally(tuple(features), tuple(histograms), self.classes, totals, weights, draw)
        return tally._replace(overflowed=frozenset(overflowed))

    def column(self, i: int) -> tuple[Feature, np.ndarray]:
        """Read a column, in the rows that count."""
        feature, values = self._read(i)
        return feature, values[self._rows]

    def count(self, feature: Feature, values: np.ndarray, grid: Grid | None) -> Histogram:
        """Count one column."""
        if feature.kind == "ignore" or feature.size > MOST_CATEGORIES:
            return uncounted(len(self.classes))
        if feature.categories is not None:
            size = len(feature.categories)
            return Histogram(np.arange(size), self._by_class(values, size))
        if grid is None or not grid.crowded:
            codes, distinct = pd.factorize(values)
            if len(distinct) <= MOST_VALUES:
                counts = self._by_class(codes, len(distinct))
                return Histogram.of_values(as_shown(distinct), counts)
        grid = grid or Grid.of(values, is_time=feature.kind == "time")
        return self._on_grid(values, grid.edges)

    def _by_class(self, codes: np.ndarray, size: int) -> np.ndarray:
        """Count codes below `size`, of which -1 is blank; gives (size, classes)."""
        n_classes = len(self.classes)
        limits.VALUES_BY_CLASSES.check(size, n_classes)
        cells = self._y * (size + 1) + 1
        cells += codes
        counts = np.bincount(cells, self.weights, n_classes * (size + 1))
        return counts.reshape(n_classes, size + 1).T[1:].astype(float)

    def _on_grid(self, values: np.ndarray, edges: np.ndarray) -> Histogram:
        bounds = _as_float32(edges.tobytes()) if values.dtype == np.float32 else edges
        counts = self._by_class(cells_of(values, bounds), len(edges))
        low, high = as_shown(np.array(span_of(values), dtype=values.dtype)).tolist()
        return Histogram(edges, counts, (low, high), True)


@lru_cache(maxsize=256)  # every batch asks for the same grids
def _as_float32(packed: bytes) -> np.ndarray:
    """Return the least float32 that shows each edge or more, so that no value need be widened."""
    edges = np.frombuffer(packed)
    with np.errstate(over="ignore"):
        short = edges.astype(np.float32)
        above = np.nextafter(short, np.float32(np.inf))
    return np.where(as_shown(short) < edges, above, short).astype(float)
