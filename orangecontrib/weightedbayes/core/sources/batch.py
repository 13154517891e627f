"""Some rows, column by column, and how they are counted."""

from collections.abc import Callable, Hashable, Mapping, Sequence

import numpy as np
import pandas as pd

from ...columns.features import Feature
from ...common.blocks import cut_into_blocks, map_blocks
from ..binning import ROWS_WORTH_THREADS
from ..summary import WeightSums
from .draw import Draw
from .grid import MOST_VALUES, Grid, Survey, cells_of
from .histogram import Histogram, span_of
from .tally import Tally, check_size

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
        self._read, self._n_columns, self._classes = read, n_columns, tuple(classes)
        self._y = labels[self._rows].astype(np.intp)
        self.weights = None if weights is None else weights[self._rows]

    def survey(self, numeric: Sequence[int]) -> Survey:
        """Draw the rows for the grids of these columns."""
        return Survey.of([self.column(i)[1] for i in numeric])

    def tally(self, grids: Mapping[int, Grid]) -> Tally:
        """Count. A column with too many values and no grid makes its own."""
        n_rows, n_classes = len(self._y), len(self._classes)

        def count(block: slice) -> list[tuple[Feature, np.ndarray, Histogram]]:
            read = {i: self.column(i) for i in range(block.start, block.stop)}
            return [(*read[i], self.count(*read[i], grids.get(i))) for i in read]

        features, columns, histograms, n_values = [], [], [], 0
        blocks = cut_into_blocks(self._n_columns, n_rows)
        for part in map_blocks(count, blocks, threaded=n_rows >= ROWS_WORTH_THREADS):
            for feature, column, histogram in part:
                columns.append(column)
                features.append(feature)
                histograms.append(histogram)
                n_values += len(histogram.values)
                check_size([feature._replace(categories=None)], [n_values], n_classes)
        totals = np.bincount(self._y, self.weights, n_classes).astype(float)
        weights = WeightSums.of(self.weights, n_rows)
        draw = Draw.of(features, columns, self._y, self._classes, self.weights)
        return Tally(tuple(features), tuple(histograms), self._classes, totals, weights, draw)

    def column(self, i: int) -> tuple[Feature, np.ndarray]:
        """Read a column, in the rows that count."""
        feature, values = self._read(i)
        return feature, values[self._rows]

    def count(self, feature: Feature, values: np.ndarray, grid: Grid | None) -> Histogram:
        """Count one column."""
        if feature.categories is not None:
            size = len(feature.categories)
            return Histogram(np.arange(size), self._by_class(feature, values, size))
        if grid is None or not grid.crowded:
            codes, distinct = pd.factorize(values)
            if len(distinct) <= MOST_VALUES:
                counts = self._by_class(feature, codes, len(distinct))
                return Histogram.of_values(distinct, counts)
        grid = grid or Grid.of(values, is_time=feature.kind == "time")
        return self._on_grid(feature, values, grid.edges)

    def _by_class(self, feature: Feature, codes: np.ndarray, size: int) -> np.ndarray:
        """Count codes below `size`, of which -1 is blank; gives (size, classes)."""
        n_classes = len(self._classes)
        check_size([feature], [size], n_classes)
        cells = self._y * (size + 1) + 1
        cells += codes
        counts = np.bincount(cells, self.weights, n_classes * (size + 1))
        return counts.reshape(n_classes, size + 1).T[1:].astype(float)

    def _on_grid(self, feature: Feature, values: np.ndarray, edges: np.ndarray) -> Histogram:
        counts = self._by_class(feature, cells_of(values, edges), len(edges))
        return Histogram(edges, counts, span_of(values), True)
