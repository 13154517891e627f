"""Fayyad and Irani's entropy binning, with its minimum description length test.

N rows with class counts N_c have an entropy, times N, of f(N) - sum f(N_c), where
f(n) = n log n. One more row changes only the terms of N and of that row's class, so the entropy on
one side of every cut is a cumulative sum, and no rows x classes matrix is needed.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

#: Gains per row that differ by less are equal, and the lower cut point wins whatever the rounding.
TIE = 1e-12


class _Mix(NamedTuple):
    """The classes of some rows."""

    counts: np.ndarray
    n_rows: float
    n_classes: int
    entropy: float

    @classmethod
    def of(cls, counts: np.ndarray) -> "_Mix":
        present = [count for count in counts.tolist() if count > 0]
        n = sum(present)
        return cls(counts, n, len(present), -sum([c * math.log(c / n) for c in present]) / n)


def mdl_boundaries(
    classes: np.ndarray, weights: np.ndarray | None, may_cut: np.ndarray
) -> np.ndarray:
    """Return the entries of a sorted column after which to cut, in order.

    Parameters
    ----------
    classes : array of shape (entries,)
    weights : array of shape (entries,), or None where each entry counts once
    may_cut : boolean array of shape (entries - 1,)
    """
    if not may_cut.any():
        return np.empty(0, dtype=np.intp)
    column = _Entries(classes, weights)
    barred = np.where(may_cut, 0, np.inf)
    found = []
    # A part shares one end with the segment it was cut from, and inherits that side's entropies.
    segments: list[tuple[int, int, _Mix, np.ndarray | None, np.ndarray | None]]
    segments = [(0, len(classes), _Mix.of(column.totals), None, None)]
    below = {0: 0 * column.totals, len(classes): column.totals}
    while segments:
        start, end, whole, lower, upper = segments.pop()
        if whole.n_classes < 2 or whole.n_rows <= 1:
            continue
        entropy, cost = whole.n_rows * whole.entropy, _cost_before_parts(whole)
        if entropy <= cost:  # even a perfect cut would not pay
            continue
        lower = column.entropies_up(start, end - 1, below[start]) if lower is None else lower
        upper = column.entropies_down(start + 1, end, below[end]) if upper is None else upper
        left_over = lower + upper
        left_over += barred[start : end - 1]
        least = left_over.item(left_over.argmin())  # which starts faster than `min`
        if (gain := entropy - least) <= cost:
            continue
        best = int((left_over <= least + TIE * whole.n_rows).argmax())
        middle = start + best + 1
        left = column.mix(start, middle)
        # Subtracting sums of weights would leave rounding where a class has no rows.
        right = _Mix.of(whole.counts - left.counts) if weights is None else column.mix(middle, end)
        if gain > cost + left.n_classes * left.entropy + right.n_classes * right.entropy:
            found.append(middle - 1)
            below[middle] = below[start] + left.counts
            segments.append((start, middle, left, lower[:best], None))
            segments.append((middle, end, right, None, upper[best + 1 :]))
    return np.array(sorted(found), dtype=np.intp)


def _cost_before_parts(whole: _Mix) -> float:
    """Return what describing a cut takes, without the two parts' terms, which only add to it."""
    k = whole.n_classes
    # Python's integers do not overflow on 3 ** k.
    return math.log(whole.n_rows - 1) + math.log(3**k - 2) - k * whole.entropy


class _Entries:
    """A sorted column, with the weight that precedes each entry in its own class."""

    def __init__(self, classes: np.ndarray, weights: np.ndarray | None) -> None:
        self._classes, self._weights = classes, weights
        sizes = np.bincount(classes)
        self.totals = sizes if weights is None else np.bincount(classes, weights)
        # NumPy sorts small integers in linear time.
        by_class = classes.astype(np.min_scalar_type(len(sizes))).argsort(kind="stable")
        if weights is None:
            grouped = np.arange(len(classes))
        else:
            grouped = weights[by_class].cumsum() - weights[by_class]
        self._before = np.empty_like(grouped)
        self._before[by_class] = grouped - (self.totals.cumsum() - self.totals).repeat(sizes)

    def mix(self, start: int, end: int) -> _Mix:
        weights = None if self._weights is None else self._weights[start:end]
        return _Mix.of(np.bincount(self._classes[start:end], weights, len(self.totals)))

    def entropies_up(self, start: int, end: int, below_start: np.ndarray) -> np.ndarray:
        """Return N times the entropy from `start` up to and with each entry."""
        met = self._before[start:end] - below_start[self._classes[start:end]]
        return self._accumulate(met, None if self._weights is None else self._weights[start:end])

    def entropies_down(self, start: int, end: int, below_end: np.ndarray) -> np.ndarray:
        """Return N times the entropy from each entry up to `end`."""
        met = below_end[self._classes[start:end]] - self._before[start:end]
        weights = None if self._weights is None else self._weights[start:end]
        met -= 1 if weights is None else weights
        return self._accumulate(met[::-1], None if weights is None else weights[::-1])[::-1]

    def _accumulate(self, met: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
        """Add entries one by one; each meets a weight of `met` in its own class."""
        if weights is None:
            growth = _growth(len(self._classes).bit_length())
            return (growth[: len(met)] - growth[met]).cumsum()
        return _f(weights.cumsum()) - (_f(met + weights) - _f(met)).cumsum()


def _f(counts: np.ndarray) -> np.ndarray:
    # Rounding can leave an empty side slightly below 0.
    return counts * np.log(np.maximum(counts, 1e-300))


@lru_cache(maxsize=2)
def _growth(bits: int) -> np.ndarray:
    """Return the table of f(n + 1) - f(n) for whole numbers below 2 ** bits."""
    counts = np.arange(2**bits + 1.0)
    return np.diff(xlogy(counts, counts))
