"""The rows of each class in any bins of a number, which is sorted once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...features import Datetime, Feature
from ...fit.binning import SortedColumn
from ...fit.summary import Column


class Labels(NamedTuple):
    """The classes of the rows that teach something, and their weights as learners count them."""

    y: np.ndarray
    n_classes: int
    weights: np.ndarray | None
    #: The data's own weight of a row that counts as 1.
    unit: float

    def of(self, rows: np.ndarray) -> "Labels":
        """Return those of some rows."""
        weights = None if self.weights is None else self.weights[rows]
        return self._replace(y=self.y[rows], weights=weights)

    def sums(self, entries: np.ndarray | int, size: int) -> np.ndarray:
        """Sum the weights by entry and class; gives (size, classes)."""
        sums = np.bincount(entries * self.n_classes + self.y, self.weights, size * self.n_classes)
        return sums.astype(float).reshape(size, self.n_classes)


class SortedRows:
    """A numeric column in order, with its missing values last."""

    def __init__(self, values: np.ndarray, labels: Labels, feature: Feature) -> None:
        order = np.argsort(values)
        self.values, self.labels = values[order], labels.of(order)
        self._is_time = isinstance(feature, Datetime)
        #: The values of the words among the numbers, which are counted after the special codes.
        self._levels = feature.codes[len(feature.special) :]

    def count(self, cuts: Sequence[float], special: Sequence[float]) -> np.ndarray:
        """Count the bins, the codes and the missing values; gives (entries, classes)."""
        values, codes = self.values, [*special, *self._levels]
        missing = len(cuts) + len(codes) + 1
        ends = [0, *values.searchsorted([*cuts, np.nan]), len(values)]
        entries = np.repeat([*range(len(cuts) + 1), missing], np.diff(ends))
        for entry, code in enumerate(codes, len(cuts) + 1):
            entries[values.searchsorted(code) : values.searchsorted(code, "right")] = entry
        return self.labels.sums(entries, missing + 1)

    def ordinary(self, special: Sequence[float]) -> SortedColumn:
        """Return the values that are no codes, as the learners' binning takes them."""
        kept = ~np.isnan(self.values) & ~np.isin(self.values, [*special, *self._levels])
        labels = self.labels.of(kept)
        return SortedColumn(Column(self.values[kept], labels.y, labels.weights, self._is_time))

    def commonest(self, most: int) -> list[tuple[float, int]]:
        """Return the values that repeat most and the two ends, where codes lie, with their rows."""
        numbers = self.values[np.isfinite(self.values) & ~np.isin(self.values, self._levels)]
        values, rows = np.unique(numbers, return_counts=True)
        top = np.argsort(-rows, kind="stable")[:most]
        chosen = sorted({0, len(rows) - 1, *top[rows[top] > 1].tolist()}) if len(rows) else []
        return [(float(values[i]), int(rows[i])) for i in chosen]
