"""Fayyad and Irani's entropy binning, with its minimum description length test.

N rows with class counts N_c have an entropy, times N, of f(N) - sum f(N_c), where
f(n) = n log n. Moving a cut past one row changes only the terms of that row's class, so the
entropy at every cut is a cumulative sum, and no rows x classes matrix is needed.
"""

import math
from functools import lru_cache

import numpy as np
from scipy.special import xlogy

#: Gains per row that differ by less are equal, and the lower cut wins whatever the rounding.
TIE = 1e-12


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
    column = _Entries(classes, weights, may_cut)
    totals = column.class_counts(0, len(classes))
    found = []
    segments = [(0, len(classes), np.zeros_like(totals), totals)]
    while segments:
        start, end, earlier, totals = segments.pop()
        if (
            np.count_nonzero(totals) < 2
            or (best := column.best_cut(start, end, earlier, totals)) < 0
        ):
            continue
        left, right = column.class_counts(start, best + 1), column.class_counts(best + 1, end)
        if _pays_for_itself(totals, left, right):
            found.append(best)
            segments += [(start, best + 1, earlier, left), (best + 1, end, earlier + left, right)]
    return np.array(sorted(found), dtype=np.intp)


class _Entries:
    """A sorted column, with the weight that precedes each entry, in all and in its own class."""

    def __init__(
        self, classes: np.ndarray, weights: np.ndarray | None, may_cut: np.ndarray
    ) -> None:
        self.classes, self.weights, self.may_cut = classes, weights, may_cut
        sizes = np.bincount(classes)
        self.n_classes = len(sizes)
        # NumPy sorts small integers in linear time.
        by_class = np.argsort(classes.astype(np.min_scalar_type(len(sizes))), kind="stable")
        if weights is None:
            self.before = grouped = np.arange(len(classes))
        else:
            self.before = np.cumsum(weights) - weights
            grouped = np.cumsum(weights[by_class]) - weights[by_class]
        first_of_class = np.repeat(np.cumsum(sizes) - sizes, sizes)
        self.before_in_class = np.empty_like(grouped)
        self.before_in_class[by_class] = grouped - grouped[first_of_class]

    def class_counts(self, start: int, end: int) -> np.ndarray:
        weights = None if self.weights is None else self.weights[start:end]
        return np.bincount(self.classes[start:end], weights, self.n_classes)

    def best_cut(self, start: int, end: int, earlier: np.ndarray, totals: np.ndarray) -> int:
        """Return the entry after which a cut gains most, or -1 if the values are all equal."""
        moved = slice(start, end - 1)
        classes, total = self.classes[moved], totals.sum()
        change = self._transfer(
            self.before_in_class[moved] - earlier[classes], totals[classes], moved
        )
        change -= self._transfer(self.before[moved] - self.before[start], total, moved)
        gains = np.where(self.may_cut[moved], np.cumsum(change, out=change), -np.inf)
        most = gains.max()
        return start + int((gains >= most - TIE * total).argmax()) if most > -np.inf else -1

    def _transfer(self, left: np.ndarray, total: np.ndarray, moved: slice) -> np.ndarray:
        """Return how f(left) + f(total - left) changes as each entry moves to the left side."""
        if self.weights is None:
            growth = _growth(len(self.classes).bit_length())
            return growth.take(left) - growth.take(total - 1 - left)
        weights, right = self.weights[moved], total - left
        return _f(left + weights) - _f(left) + _f(right - weights) - _f(right)


def _f(counts: np.ndarray) -> np.ndarray:
    # Rounding can leave an empty side slightly below 0.
    return counts * np.log(np.maximum(counts, 1e-300))


@lru_cache(maxsize=2)
def _growth(bits: int) -> np.ndarray:
    """Return the table of f(n + 1) - f(n) for whole numbers below 2 ** bits."""
    counts = np.arange(2**bits + 1.0)
    return np.diff(xlogy(counts, counts))


def _pays_for_itself(whole: np.ndarray, left: np.ndarray, right: np.ndarray) -> bool:
    """Tell whether a cut gains more information than it takes to describe."""
    (n, k, entropy), (n1, k1, entropy1), (n2, k2, entropy2) = map(_describe, (whole, left, right))
    if n <= 1:
        return False
    # Python's integers do not overflow on 3 ** k.
    cost = math.log(n - 1) + math.log(3**k - 2) - (k * entropy - k1 * entropy1 - k2 * entropy2)
    return n * entropy - n1 * entropy1 - n2 * entropy2 > cost


def _describe(class_counts: np.ndarray) -> tuple[float, int, float]:
    """Return the number of rows, the number of classes and the entropy."""
    counts = [count for count in class_counts.tolist() if count > 0]
    n = sum(counts)
    return n, len(counts), -sum(count * math.log(count / n) for count in counts) / n
