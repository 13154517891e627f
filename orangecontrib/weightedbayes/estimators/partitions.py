"""A source whose rows come as DataFrames, wherever the work on each of them is done."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from operator import add, or_
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from ..columns.features import Feature
from ..common.blocks import Progress, stage
from ..core.recipes import Dataset
from ..core.sources import Grid, Tally
from ..core.sources.grid import Survey
from . import inputs
from .batches import Part, batch_of, read_column, sorted_classes

Result = TypeVar("Result")


class Partitions(ABC):
    """Each pass makes a small result of every part, and combines the results two at a time.

    Attributes
    ----------
    features : tuple of Feature
        The names and kinds of the columns; the passes find the categories.
    classes : array of shape (classes,)
        The sorted labels, after `tally` or `sample`.
    counted : Tally or None
        What `tally` returned.
    """

    classes: np.ndarray
    counted: Tally | None = None

    def __init__(self, features: Sequence[Feature], target: str, name: str = "") -> None:
        self.features, self.target, self.name = tuple(features), target, name
        self.n_columns = len(features)

    @abstractmethod
    def reduce(
        self,
        work: Callable[[int, Part], Result],
        combine: Callable[[Result, Result], Result],
        columns: Sequence[str],
        progress: Progress,
    ) -> Result:
        """Combine `work(number, part)` of all parts in order. It reads only `columns` of X."""

    def grids(self, progress: Progress) -> Mapping[int, Grid]:
        """The first pass: a grid for each numeric attribute, by its index."""
        numeric = {i: f for i, f in enumerate(self.features) if f.categories is None}
        if not numeric:
            return {}
        work, names = partial(_survey, tuple(numeric.values())), [f.name for f in numeric.values()]
        survey = self.reduce(work, Survey.plus, names, progress)
        return dict(zip(numeric, survey.grids(), strict=True))

    def tally(self, grids: Mapping[int, Grid], progress: Progress) -> Tally:
        """The second pass: the counts."""
        work, names = partial(_tally, self.features, grids), [f.name for f in self.features]
        tally = self.reduce(work, partial(Tally.plus, grids=grids), names, progress)
        self.classes = sorted_classes(tally.classes)
        self.counted = tally.with_classes(list(self.classes))
        return self.counted

    def sample(self, size: int, progress: Progress) -> tuple[Dataset, int]:
        """Draw rows by their positions in the whole table, whatever the sizes of the parts."""
        sizes = self.reduce(_size, or_, [], stage(progress, 0, 0.3))
        self.classes = sorted_classes([label for _, labels in sizes.values() for label in labels])
        ends = np.cumsum([sizes[number][0] for number in range(len(sizes))])
        n_rows = int(ends[-1])
        drawn = np.sort(np.random.default_rng(0).choice(n_rows, min(size, n_rows), replace=False))
        work, names = partial(_take, drawn, np.r_[0, ends]), [f.name for f in self.features]
        parts = self.reduce(work, add, names, stage(progress, 0.3, 1))
        if not parts:
            raise ValueError(f"No row has a known class. Fill in '{self.target}'.")
        rows = pd.concat([part.X for part in parts]).rename(columns=str)
        features, X = list(self.features), np.empty((len(rows), self.n_columns), order="F")
        for i, feature in enumerate(self.features):
            features[i], values = read_column(rows[feature.name], feature)
            X[:, i] = values if feature.categories is None else np.where(values < 0, np.nan, values)
        labels = pd.Index(self.classes).get_indexer(pd.concat([part.y for part in parts]))
        weights = None if parts[0].weights is None else np.concatenate([p.weights for p in parts])
        classes = tuple(map(str, self.classes))
        data = Dataset(X, labels.astype(float), weights, tuple(features), classes, self.target)
        return data._replace(name=self.name), n_rows


def _survey(features: Sequence[Feature], _: int, part: Part) -> Survey:
    return batch_of(part, features).survey(range(len(features)))


def _tally(features: Sequence[Feature], grids: Mapping[int, Grid], _: int, part: Part) -> Tally:
    return batch_of(part, features).tally(grids)


def _size(number: int, part: Part) -> dict[int, tuple[int, Any]]:
    return {number: (int(batch_of(part, ()).usable.sum()), inputs.labels_of(part.y)[1])}


def _take(drawn: np.ndarray, starts: np.ndarray, number: int, part: Part) -> list[Part]:
    first, last = drawn.searchsorted(starts[number : number + 2])
    rows = np.flatnonzero(batch_of(part, ()).usable)[drawn[first:last] - starts[number]]
    weights = None if part.weights is None else np.asarray(part.weights, dtype=float)[rows]
    return [Part(part.X.iloc[rows], part.y.iloc[rows], weights)] if len(rows) else []
