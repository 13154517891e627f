"""Rows that come in parts, wherever the work on each part is done."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from operator import methodcaller
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp

from ..common.blocks import Progress, stage
from ..features import Datetime, Feature, Numeric
from ..features.labels import check_target, class_name, united_labels
from ..fit.algorithms import Algorithm
from ..fit.dataset import check_weights, column_of
from ..fit.sources import Batch, Grid, RowSample, TableCounts
from . import inputs

#: A part says nothing sure of the whole target, unless it has more classes than this.
SUSPECT_CLASSES = 1000


class Part(NamedTuple):
    """Some rows, as the arguments of `fit`."""

    X: Any
    y: Any
    weights: Any = None


Work = Callable[[Part], Any]
Combine = Callable[[Any, Any], Any]
#: Combines the work on all parts in order. It need read only the columns of X that are named.
Reduce = Callable[[Work, Combine, Sequence[str], Progress], Any]


class Partitions:
    """A source whose passes make a small result of every part, and combine those two at a time.

    Attributes
    ----------
    features : tuple of Feature
        The names and kinds of the columns; the passes find the categories.
    classes : array of shape (classes,)
        The sorted labels, after `counts` or `sample`.
    counted : TableCounts or None
        What `counts` returned.
    """

    name = ""
    classes: np.ndarray
    counted: TableCounts | None = None

    def __init__(self, features: Sequence[Feature], target: str, reduce: Reduce) -> None:
        self.features, self.target, self._reduce = tuple(features), target, reduce
        self.n_columns = len(features)

    def counts(self, algorithm: Algorithm, progress: Progress) -> TableCounts:
        """Make a grid for each numeric column in a first pass, and count in a second."""
        numeric = {i: f for i, f in enumerate(self.features) if isinstance(f, Numeric)}
        grids = {}
        if numeric:
            features, plus = tuple(numeric.values()), partial(RowSample.plus, distinct=True)
            declared = algorithm.declares_classes(self.target)
            work = partial(_on_batch, Batch.survey, (features, self.target, declared))
            survey = self._reduce(work, plus, [f.name for f in features], stage(progress, 0, 0.35))
            for (i, feature), values in zip(numeric.items(), survey.shown().X.T, strict=True):
                is_time = isinstance(feature, Datetime)
                grids[i] = Grid.of(feature.without_levels(values), None, is_time)
        self.counted = self._counted(algorithm, grids, None, stage(progress, 0.35, 1))
        return self.counted

    def sample(self, algorithm: Algorithm, size: int, progress: Progress) -> TableCounts:
        """Sample the rows in one pass."""
        return self._counted(algorithm, None, size, progress)

    def _counted(
        self,
        algorithm: Algorithm,
        grids: Mapping[int, Grid] | None,
        size: int | None,
        progress: Progress,
    ) -> TableCounts:
        declared = algorithm.declares_classes(self.target)
        reading = self.features, self.target, declared, algorithm.needs_moments
        work = partial(_on_batch, methodcaller("counts", grids, size), reading)
        plus = partial(TableCounts.plus, grids=grids or {})
        counts = self._reduce(work, plus, [f.name for f in self.features], progress).shown()
        self.classes = united_labels(counts.classes)
        return counts.with_classes(list(self.classes))


def batch_of(
    part: Part, features: Sequence[Feature], target: str, declared: bool, measures: bool = False
) -> Batch:
    """Read a DataFrame's columns by name, and a matrix's by position.

    A target that is an amount is refused before its counts fill the memory, unless `declared`.
    """
    X, n_rows = part.X, part.X.shape[0]
    labels, weights, idle = inputs.targets_of(part.y, part.weights, n_rows)
    if len(labels.classes) > SUSPECT_CLASSES:
        names = list(map(class_name, labels.classes))
        check_target(target, names, n_rows, declared or labels.declared)
    check_weights(weights)
    if isinstance(X, pd.DataFrame):
        named = {str(name): column for name, column in X.items()}
        columns = [named.get(feature.name) for feature in features]
        if idle.any():
            # The text of a note or a total must add no category or level.
            columns = [c if c is None or c.dtype.kind != "O" else c.mask(idle) for c in columns]
    else:
        columns = sp.csc_array(X) if sp.issparse(X) else X
    return Batch(partial(_read, columns, features), len(features), labels, weights, measures)


def _read(columns: Any, features: Sequence[Feature], i: int) -> tuple[Feature, np.ndarray]:
    """Return a column as numbers or indices, and its feature with the categories that it has."""
    column = columns[i] if isinstance(columns, list) else pd.Series(column_of(columns, i))
    # Floats are counted as they are, since widening a float32 would take longer than counting it.
    if type(features[i]) is Numeric and column.dtype in (np.float32, np.float64):
        return features[i], column.to_numpy()
    return features[i].learn(column)


def _on_batch(work: Callable[[Batch], Any], reading: tuple, part: Part) -> Any:
    """Work on a part, which is read with these further arguments of `batch_of`."""
    return work(batch_of(part, *reading))
