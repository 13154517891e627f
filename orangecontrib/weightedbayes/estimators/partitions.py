"""A source whose rows come as DataFrames, wherever the work on each of them is done."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from operator import add, or_
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from ..common.blocks import Progress, stage
from ..features import Feature
from ..features.cells import as_shown
from ..features.labels import class_name, places_of_labels, united_labels
from ..fit.drawing import stratified
from ..fit.recipes import Dataset, Recipe
from ..fit.sources import Batch, Grid, Tally
from ..fit.sources.draw import Draw
from ..fit.sources.grid import Survey
from . import inputs
from .batches import Part, batch_of, read_column

Result = TypeVar("Result")
#: Checks a part's classes. A part says nothing sure of the whole, unless it has very many.
Check = Callable[[Part, Batch], None]
SUSPECT_CLASSES = 1000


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
        self._check: Check = partial(check_classes, Recipe(), target)

    def prepare(self, recipe: Recipe) -> None:
        """Have each part refuse a target that is an amount, before its counts fill the memory."""
        self._check = partial(check_classes, Recipe(types=recipe.types), self.target)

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
        numeric = {i: f for i, f in enumerate(self.features) if f.kind in ("number", "time")}
        if not numeric:
            return {}
        work, names = (
            partial(_survey, self._check, tuple(numeric.values())),
            [f.name for f in numeric.values()],
        )
        survey = self.reduce(work, Survey.plus, names, progress)
        return dict(
            zip(numeric, survey.grids([f.kind == "time" for f in numeric.values()]), strict=True)
        )

    def tally(self, grids: Mapping[int, Grid], progress: Progress) -> Tally:
        """The second pass: the counts."""
        work, names = (
            partial(_tally, self._check, self.features, grids),
            [f.name for f in self.features],
        )
        tally = self.reduce(work, partial(Tally.plus, grids=grids), names, progress)
        self.classes = united_labels(tally.classes)
        self.counted = tally.with_classes(list(self.classes))
        return self.counted

    def draw(self, tally: Tally, progress: Progress) -> Draw | None:
        """Return the rows for the factor of the weights, which were drawn while counting."""
        return tally.draw

    def sample(self, size: int, progress: Progress) -> tuple[Dataset, int]:
        """Draw rows by their positions in their class, whatever the sizes of the parts."""
        found = self.reduce(partial(_sizes, self._check), or_, [], stage(progress, 0, 0.3))
        self.classes = united_labels(*found.values())
        sizes = np.zeros((len(found) + 1, len(self.classes)), dtype=np.int64)
        for number, own in found.items():
            np.add.at(sizes[number + 1], places_of_labels(own, self.classes), list(own.values()))
        starts = sizes.cumsum(axis=0)  # (parts + 1, classes)
        if not (n_rows := int(starts[-1].sum())):
            raise ValueError(f"No row has a known class. Fill in '{self.target}'.")
        taken, class_weights = stratified(starts[-1], size)
        random = np.random.default_rng(0)
        drawn = [
            np.sort(random.choice(n, k, replace=False))
            for n, k in zip(starts[-1], taken, strict=True)
        ]
        work, names = partial(_take, self.classes, drawn, starts), [f.name for f in self.features]
        parts = self.reduce(work, add, names, stage(progress, 0.3, 1))
        rows = pd.concat([part.X for part in parts]).rename(columns=str)
        features, X = list(self.features), np.empty((len(rows), self.n_columns), order="F")
        for i, feature in enumerate(self.features):
            features[i], values = read_column(rows[feature.name], feature)
            are_codes = feature.categories is not None
            X[:, i] = np.where(values < 0, np.nan, values) if are_codes else as_shown(values)
        labels = np.concatenate([np.asarray(part.y, dtype=np.intp) for part in parts])
        weights = None if parts[0].weights is None else np.concatenate([p.weights for p in parts])
        if class_weights is not None:
            weights = class_weights[labels] * (1 if weights is None else weights)
        classes = tuple(map(class_name, self.classes))
        data = Dataset(X, labels.astype(float), weights, tuple(features), classes, self.target)
        declared = any(inputs.is_declared(part.y) for part in parts)
        return data._replace(name=self.name, declared_classes=declared), n_rows


def check_classes(recipe: Recipe, target: str, part: Part, batch: Batch) -> None:
    """Refuse a target of which one part alone shows that it is an amount or an identifier."""
    if len(batch.classes) > SUSPECT_CLASSES:
        classes = tuple(map(class_name, batch.classes))
        data = Dataset(np.empty((0, 0)), np.empty(0), None, (), classes, target)
        declared = inputs.is_declared(part.y)
        recipe.check_target(data._replace(declared_classes=declared), len(batch.usable))


def _survey(check: Check, features: Sequence[Feature], _: int, part: Part) -> Survey:
    check(part, batch := batch_of(part, features))
    return batch.survey(range(len(features)))


def _tally(
    check: Check, features: Sequence[Feature], grids: Mapping[int, Grid], _: int, part: Part
) -> Tally:
    check(part, batch := batch_of(part, features))
    return batch.tally(grids)._replace(declared_classes=inputs.is_declared(part.y))


def _labels(part: Part) -> tuple[np.ndarray, np.ndarray]:
    """Return each row's index among the part's classes, or -1 if it teaches nothing; and those."""
    codes, classes, _ = inputs.labels_of(part.y)
    return np.where(batch_of(part, ()).usable, codes, -1).astype(np.intp), classes


def _sizes(check: Check, number: int, part: Part) -> dict[int, dict[Any, int]]:
    check(part, batch_of(part, ()))
    codes, classes = _labels(part)
    sizes = np.bincount(codes[codes >= 0], minlength=len(classes))
    return {number: dict(zip(classes, sizes.tolist(), strict=True))}


def _take(
    classes: np.ndarray, drawn: Sequence[np.ndarray], starts: np.ndarray, number: int, part: Part
) -> list[Part]:
    """Return the part's drawn rows, with indices of `classes` as their labels."""
    codes, own = _labels(part)
    y = np.append(places_of_labels(own, classes), -1)[codes]
    chosen = np.zeros(len(y), dtype=bool)
    for i in np.unique(y[y >= 0]):
        first, last = drawn[i].searchsorted(starts[number : number + 2, i])
        chosen[np.flatnonzero(y == i)[drawn[i][first:last] - starts[number, i]]] = True
    rows = np.flatnonzero(chosen)
    weights = None if part.weights is None else np.asarray(part.weights, dtype=float)[rows]
    labels = pd.Series(y[rows], dtype="category" if inputs.is_declared(part.y) else None)
    return [Part(part.X.iloc[rows], labels, weights)] if len(rows) else []
