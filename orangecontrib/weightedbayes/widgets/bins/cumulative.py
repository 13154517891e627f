"""The rows of each class in any bins of a number. After one sort, no row is read again."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...features import Datetime, Feature
from ...fit.binning import SortedColumn
from ...fit.summary import Column


class Labels(NamedTuple):
    """The classes of the rows that teach something, with two weights for each row."""

    y: np.ndarray
    n_classes: int
    #: Shape (2, rows): as the data gives them, and as the learners count them. None if all are 1.
    weights: np.ndarray | None

    def of(self, rows: np.ndarray) -> "Labels":
        """Return those of some rows."""
        weights = None if self.weights is None else self.weights[:, rows]
        return Labels(self.y[rows], self.n_classes, weights)

    def sums(self, entries: np.ndarray | int, size: int) -> np.ndarray:
        """Sum both weights by entry and class; gives (2, size, classes)."""
        cells, length = entries * self.n_classes + self.y, size * self.n_classes
        if self.weights is None:
            sums = [np.bincount(cells, minlength=length)] * 2
        else:
            sums = [np.bincount(cells, weights, length) for weights in self.weights]
        return np.array(sums, dtype=float).reshape(2, size, self.n_classes)


class CumulativeCounts:
    """A numeric column in order, with the running weight of each class."""

    def __init__(self, values: np.ndarray, labels: Labels, feature: Feature) -> None:
        is_time = isinstance(feature, Datetime)
        #: The values of the words among the numbers, which are counted after the special codes.
        self._levels = feature.codes[len(feature.special) :]
        blank = np.isnan(values)
        order = np.argsort(values)[: len(values) - blank.sum()]  # NaN sorts last
        self.values, self._labels, self._is_time = values[order], labels.of(order), is_time
        self._blanks = labels.of(blank).sums(0, 1)
        y, weights = self._labels.y, self._labels.weights
        # Each class keeps only its own rows, so that memory does not grow with the classes.
        ends = np.bincount(y, minlength=labels.n_classes).cumsum()
        self._places = np.split(np.argsort(y, kind="stable"), ends[:-1])
        self._running = [
            None if weights is None else np.c_[np.zeros(2), weights[:, places].cumsum(axis=1)]
            for places in self._places
        ]

    def below(self, limits: np.ndarray) -> np.ndarray:
        """Return the weight of the values under each limit, or of all under NaN.

        The shape is (2, limits, classes).
        """
        ends = self.values.searchsorted(limits)
        sums = np.empty((2, len(ends), self._labels.n_classes))
        for i, (places, running) in enumerate(zip(self._places, self._running, strict=True)):
            n_rows = places.searchsorted(ends)
            sums[..., i] = n_rows if running is None else running[:, n_rows]
        return sums

    def count(self, cuts: Sequence[float], special: Sequence[float]) -> np.ndarray:
        """Count the bins, the codes and the missing values; gives (2, entries, classes)."""
        codes = np.array([*special, *self._levels], dtype=float)
        # Each piece between these lies in one bin, or holds one code and nothing else.
        starts = np.unique(np.r_[-np.inf, cuts, codes, np.nextafter(codes, np.inf)])
        entries = np.searchsorted(cuts, starts, side="right")
        entries[starts.searchsorted(codes)] = len(cuts) + 1 + np.arange(len(codes))
        table = np.zeros((2, len(cuts) + 1 + len(codes), self._labels.n_classes))
        pieces = np.diff(self.below(np.r_[starts, np.nan]), axis=1)
        np.add.at(table.swapaxes(0, 1), entries, pieces.swapaxes(0, 1))
        return np.concatenate([table, self._blanks], axis=1)

    def ordinary(self, special: Sequence[float]) -> SortedColumn:
        """Return the values that are no codes, as the learners' binning takes them."""
        kept, weights = ~np.isin(self.values, [*special, *self._levels]), self._labels.weights
        if weights is not None:
            kept &= weights[1] > 0
        counted = None if weights is None else weights[1, kept]
        return SortedColumn(Column(self.values[kept], self._labels.y[kept], counted, self._is_time))

    def commonest(self, most: int) -> list[tuple[float, int]]:
        """Return the values that repeat most and the two ends, where codes lie, with their rows."""
        finite = self.values[np.isfinite(self.values) & ~np.isin(self.values, self._levels)]
        if not len(finite):
            return []
        starts = np.flatnonzero(np.r_[True, finite[1:] != finite[:-1]])
        rows = np.diff(np.r_[starts, len(finite)])
        top = np.argsort(-rows, kind="stable")[:most]
        chosen = sorted({0, len(rows) - 1, *top[rows[top] > 1].tolist()})
        return [(float(finite[starts[i]]), int(rows[i])) for i in chosen]
