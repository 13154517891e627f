"""Some rows, column by column, and how they are counted and sampled."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from ...common import limits
from ...common.blocks import cut_into_blocks, map_blocks
from ...common.coding import weight_by_slot
from ...common.row_weights import WeightSums
from ...features import Datetime, Feature, Numeric
from ...features.cells import as_shown
from ...features.labels import Labels, class_name
from ..binning import ROWS_WORTH_THREADS
from ..moments import Moments
from ..sample import usable_rows
from ..sampling import as_fractions, hashes_of, highest, mix, sample_size
from .histogram import MOST_VALUES, Grid, Histogram, cells_of, span_of, survey_rows
from .table_counts import MOST_CATEGORIES, ColumnCounts, RowSample, TableCounts, check_size

#: A feature with its column: numbers with NaN, or integer indices of categories with -1.
Read = tuple[Feature, np.ndarray]
#: Rows that agree in this many measurements are rare, so the other columns need no hashing.
TELLING_COLUMNS = 4


class Batch:
    """Rows that fit in memory. Those without a class or a weight are left out.

    `read` gives each of the `n_columns` by its index. With `measures`, numbers also get `Moments`.
    """

    def __init__(
        self,
        read: Callable[[int], Read],
        n_columns: int,
        labels: Labels,
        weights: np.ndarray | None,
        measures: bool = False,
    ) -> None:
        usable = usable_rows(labels.codes, weights)
        self._rows = slice(None) if usable.all() else usable
        self._read, self._n_columns, self.labels = read, n_columns, labels
        self._y, self._n_classes = labels.codes[self._rows].astype(np.int32), len(labels.classes)
        self.weights = None if weights is None else weights[self._rows]
        self._row_weights = np.ones(len(self._y)) if self.weights is None else self.weights
        self._first_cells, self._measures = self._y + np.int32(self._n_classes), measures

    def survey(self) -> RowSample:
        """Sample the distinct rows, of which grids are made, whatever their class and weight."""
        columns, size = list(map(self.column, range(self._n_columns))), survey_rows(self._n_columns)
        keys = self._keys(columns, range(len(columns)))
        # Finding equal rows is slow, and those with low keys are enough unless many are equal.
        for share in 2 * size / max(len(keys), 1), 1:
            first = np.flatnonzero(keys <= np.uint64(min(int(share * 2**64), 2**64 - 1)))
            first = first[~pd.Index(keys[first]).duplicated()]
            if len(first) > size:
                break
        priorities = 1 / as_fractions(keys[first])
        y, ones = np.zeros(len(first), np.intp), np.ones(len(first))
        rows, weights = highest(priorities, y, ones, size)
        X, short = _matrix(columns, first[rows])
        return RowSample(X, y[rows], ones[rows], weights, priorities[rows], size, short)

    def counts(self, grids: Mapping[int, Grid] | None, size: int | None = None) -> TableCounts:
        """Count, and keep a sample of `size` rows, which is yet to be `shown`.

        A column with too many values and no grid makes its own. With None numbers are not counted.
        """
        n_rows = len(self._y)

        def count(block: slice) -> list[tuple[Read, ColumnCounts]]:
            read = {i: self.column(i) for i in range(block.start, block.stop)}
            return [(own, self._count(i, *own, grids)) for i, own in read.items()]

        columns, counted = [], []
        blocks = cut_into_blocks(self._n_columns, n_rows)
        for part in map_blocks(count, blocks, threaded=n_rows >= ROWS_WORTH_THREADS):
            columns += [read for read, _ in part]
            counted += [own for _, own in part]
            check_size(counted, self._n_classes)
        measured = [i for i, grid in (grids or {}).items() if grid.crowded]
        sample = self._sample(columns, measured, size or sample_size(len(columns)))
        sample.X[:, [own.is_dropped for own in counted]] = np.nan
        totals = np.bincount(self._y, self.weights, self._n_classes).astype(float)
        weights, classes = WeightSums.of(self.weights, n_rows), tuple(self.labels.classes)
        return TableCounts(tuple(counted), classes, totals, weights, sample, self.labels.declared)

    def column(self, i: int) -> Read:
        """Read a column, in the rows that count."""
        feature, values = self._read(i)
        return feature, values[self._rows]

    def histogram(self, feature: Feature, numbers: np.ndarray, grid: Grid | None) -> Histogram:
        """Count numbers exactly, or on a grid if they have too many values."""
        if grid is None or not grid.crowded:
            codes, distinct = pd.factorize(numbers)
            if len(distinct) <= MOST_VALUES:
                return Histogram.of_values(as_shown(distinct), self._by_class(codes, len(distinct)))
        edges = (grid or Grid.of(numbers, is_time=isinstance(feature, Datetime))).edges
        bounds = _as_float32(edges.tobytes()) if numbers.dtype == np.float32 else edges
        counts = self._by_class(cells_of(numbers, bounds), len(edges))
        low, high = as_shown(np.array(span_of(numbers), dtype=numbers.dtype)).tolist()
        return Histogram(edges, counts, (low, high), True)

    def _count(
        self, i: int, feature: Feature, values: np.ndarray, grids: Mapping[int, Grid] | None
    ) -> ColumnCounts:
        size, counted = len(feature.names), ColumnCounts.empty(feature, self._n_classes)
        if size > MOST_CATEGORIES:
            return counted.dropped()
        if size:
            places = feature.name_places(values) if feature.levels else values
            counts = self._by_class(places, size)
            rows = counts.sum(axis=1)
            if self.weights is not None:
                rows = np.bincount(places[places >= 0], minlength=size).astype(float)
            counted = counted._replace(rows=rows, counts=counts)
        if isinstance(feature, Numeric):
            numbers = feature.without_levels(values)
            counted = counted._replace(n_numbers=int(np.count_nonzero(~np.isnan(numbers))))
            if grids is not None:
                counted = counted._replace(numbers=self.histogram(feature, numbers, grids.get(i)))
            if self._measures:
                found = Moments.of_column(as_shown(numbers), self._y, self.weights, self._n_classes)
                counted = counted._replace(moments=found)
        return counted

    def _by_class(self, codes: np.ndarray, size: int) -> np.ndarray:
        """Count codes below `size`, of which -1 is missing; gives (size, classes)."""
        limits.VALUES_BY_CLASSES.check(size, self._n_classes)
        cells = np.multiply(codes, self._n_classes, dtype=np.int32, casting="unsafe")
        cells += self._first_cells
        counts = weight_by_slot(cells, self._row_weights, (size + 1) * self._n_classes)
        return counts.reshape(size + 1, self._n_classes)[1:]

    def _sample(self, columns: Sequence[Read], measured: Sequence[int], size: int) -> RowSample:
        """Sample the rows. The `measured` columns have thousands of values."""
        enough = len(measured) >= TELLING_COLUMNS
        chosen = measured[:TELLING_COLUMNS] if enough else range(len(columns))
        keys = self._keys(columns, chosen, hashes_of(map(class_name, self.labels.classes)))
        # Equal rows would be kept or dropped together, however many they are.
        ordered = np.sort(keys)
        if len(repeated := ordered[1:][ordered[1:] == ordered[:-1]]):
            equal = np.flatnonzero(pd.Series(keys).isin(pd.unique(repeated)))
            equal = equal[keys[equal].argsort()]  # so that their order does not matter
            random = np.random.default_rng(keys.sum())
            keys[equal] = random.integers(2**64, size=len(equal), dtype=np.uint64)
        own, priorities = self._row_weights, self._row_weights / as_fractions(keys)
        rows, weights = highest(priorities, self._y, own, size)
        X, short = _matrix(columns, rows)
        y = self._y[rows].astype(np.intp)
        return RowSample(X, y, own[rows], weights, priorities[rows], size, short)

    def _keys(
        self, columns: Sequence[Read], chosen: Collection[int], of_classes: np.ndarray | None = None
    ) -> np.ndarray:
        """Hash the rows. A category goes by its name, as the batches number them differently."""
        salts = hashes_of(range(len(columns)))
        names = {
            i: np.append(hashes_of(f"{i} {name}" for name in categories), np.uint64(0))
            for i in chosen
            if (categories := columns[i][0].categories) is not None
        }
        keys = np.zeros(len(self._y), np.uint64) if of_classes is None else of_classes.take(self._y)
        for rows in cut_into_blocks(len(keys), 2):  # stays in the processor's cache
            for i in chosen:
                values = columns[i][1][rows]
                keys[rows] += names[i].take(values) if i in names else _salted(values, salts[i])
            mix(keys[rows])
        return keys


def _salted(numbers: np.ndarray, salt: np.uint64) -> np.ndarray:
    """Multiply the numbers' bits. The low bits of a round number are 0, so they get the high."""
    bits = numbers.view(f"u{numbers.itemsize}")
    return np.multiply(bits ^ (bits >> 32) if bits.itemsize == 8 else bits, salt, dtype=np.uint64)


def _matrix(columns: Sequence[Read], rows: np.ndarray) -> tuple[np.ndarray, tuple[int, ...]]:
    """Return these rows, and the columns that are float32."""
    X = np.empty((len(rows), len(columns)), order="F")
    for i, (feature, values) in enumerate(columns):
        own = values[rows]
        X[:, i] = own if feature.categories is None else np.where(own < 0, np.nan, own)
    return X, tuple(i for i, (_, values) in enumerate(columns) if values.dtype == np.float32)


@lru_cache(maxsize=256)  # every batch asks for the same grids
def _as_float32(packed: bytes) -> np.ndarray:
    """Return the least float32 that shows each edge or more, so that no value need be widened."""
    edges = np.frombuffer(packed)
    with np.errstate(over="ignore"):
        short = edges.astype(np.float32)
        above = np.nextafter(short, np.float32(np.inf))
    return np.where(as_shown(short) < edges, above, short)
