"""The counts that an estimator of 0.2.0 or 0.3.0 kept between batches, as today's."""

from typing import Any

import numpy as np

from ..common import row_weights
from ..features import Numeric
from ..features.cells import as_shown
from ..fit.sampling import sample_size
from ..fit.sources import ColumnCounts, RowSample, TableCounts

#: The rows of weight 1 were not counted. Weights that are lighter on average had enough of them.
LIGHT = 5


class WeightSums:
    """Unpickles as sums that know their rows of weight 1."""

    def __new__(cls, n_rows: int, total: float, norm: float, whole: bool) -> Any:
        return row_weights.WeightSums(
            n_rows, total, norm, whole, n_rows * int(total < LIGHT * n_rows)
        )


class Draw:
    """Unpickles as a sample, and whether its counts were resumed from a model."""

    def __new__(cls, columns: tuple, y: np.ndarray, *weights_and_flag: Any) -> Any:
        own, weights, priorities, is_resumed = weights_and_flag
        X = np.empty((len(y), len(columns)))
        for i, column in enumerate(columns):
            are_codes = column.dtype.kind == "i"
            X[:, i] = np.where(column < 0, np.nan, column) if are_codes else as_shown(column)
        return RowSample(X, y, own, weights, priorities, sample_size(len(columns))), is_resumed


class Tally:
    """Unpickles as `TableCounts`. The last three fields came with 0.3.0."""

    def __new__(
        cls,
        features: tuple,
        histograms: tuple,
        classes: tuple,
        class_counts: np.ndarray,
        weights: row_weights.WeightSums,
        draw: tuple | None = None,
        dropped: frozenset[str] = frozenset(),
        declared: bool = False,
    ) -> Any:
        rows_per_weight, columns = weights.n_rows / weights.total, []
        for feature, histogram in zip(features, histograms, strict=True):
            own = ColumnCounts.empty(feature, len(classes))
            rows = histogram.counts.sum(axis=1) * rows_per_weight
            if isinstance(feature, Numeric):
                own = own._replace(numbers=histogram, n_numbers=rows.sum())
            elif feature.names:
                own = own._replace(counts=histogram.counts, rows=rows)
            columns.append(own._replace(is_dropped=feature.name in dropped))
        sample, is_resumed = draw or (RowSample.empty(len(columns)), False)
        return TableCounts(
            tuple(columns), classes, class_counts, weights, sample, declared, is_resumed
        )


class Running:
    """Unpickles as the counts that it held."""

    def __new__(cls, counts: TableCounts, *unused: Any) -> Any:
        return counts
