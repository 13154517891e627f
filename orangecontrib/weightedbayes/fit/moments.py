"""Each class's mean and spread of some numbers. They add up without losing digits."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..common.blocks import cut_into_blocks
from ..model.terms import LARGEST_SCORE
from .information import ratio


def are_measurements(values: np.ndarray) -> np.ndarray:
    """Tell the numbers that a density is fitted to: not missing, infinite or a level."""
    return np.abs(values) <= LARGEST_SCORE


class Moments(NamedTuple):
    """Arrays of shape (classes, ...). A class without numbers has 0 in each."""

    n: np.ndarray  # the weight of the rows
    mean: np.ndarray
    spread: np.ndarray  # the root of the mean squared deviation, as the square may overflow

    @classmethod
    def of(
        cls, X: np.ndarray, y: np.ndarray, weights: np.ndarray | None, n_classes: int
    ) -> "Moments":
        """Measure the columns of X, (rows, columns); gives arrays of shape (classes, columns)."""
        members = (y == np.arange(n_classes)[:, None]) * (1.0 if weights is None else weights)
        n = np.repeat(members.sum(axis=1, keepdims=True), X.shape[1], axis=1)
        with np.errstate(all="ignore"):
            mean = ratio(members @ X, n)
            spread = np.sqrt(ratio(members @ np.square(X), n) - mean**2)
        # That is fast, but fails with a missing value, an extreme unit or a mean far from 0.
        is_sound = (spread > 0.01 * np.abs(mean) + 1e-100) & (spread < 1e100)
        if len(hard := np.flatnonzero(~(is_sound | (n == 0) & (spread == 0)).all(axis=0))):
            n[:, hard], mean[:, hard], spread[:, hard] = cls._stable(X[:, hard], y, members)
        return cls(n, mean, spread)

    @classmethod
    def _stable(cls, X: np.ndarray, y: np.ndarray, members: np.ndarray) -> "Moments":
        """The corrected two-pass method: the deviations' mean is the first pass's rounding."""
        known = are_measurements(X)
        X, n = np.where(known, X, 0), members @ known
        unit = np.ldexp(1.0, np.frexp(np.abs(X).max(axis=0, initial=0))[1])
        mean = ratio(members @ (X := X / unit), n)
        deviations = (X - mean[y]) * known
        error = ratio(members @ deviations, n)
        variance = np.maximum(ratio(members @ deviations**2, n) - error**2, 0)
        return cls(n, (mean + error) * unit, np.sqrt(variance) * unit)

    @classmethod
    def of_column(
        cls, values: np.ndarray, y: np.ndarray, weights: np.ndarray | None, n_classes: int
    ) -> "Moments":
        """Measure one column; gives arrays of shape (classes,)."""
        blocks = cut_into_blocks(max(len(y), 1), n_classes)
        parts = [
            cls.of(
                values[rows, None], y[rows], None if weights is None else weights[rows], n_classes
            )
            for rows in blocks
        ]
        return cls.merged(parts).column(0)

    @classmethod
    def merged(cls, parts: Sequence["Moments"]) -> "Moments":
        """Return the moments of all the parts' rows."""
        return cls(*map(np.array, zip(*parts, strict=True))).pooled()

    def pooled(self) -> "Moments":
        """Merge along the first axis, by the formula of Chan, Golub and LeVeque."""
        n = self.n.sum(axis=0)
        shares = ratio(self.n, n)
        # Counted from one of the means, so that equal means stay exactly as they are.
        start = np.take_along_axis(self.mean, self.n.argmax(axis=0)[None], axis=0)[0]
        mean = start + (shares * (self.mean - start)).sum(axis=0)
        parts = np.sqrt(shares) * np.hypot(self.spread, self.mean - mean)
        return Moments(n, mean, np.hypot.reduce(parts, axis=0))

    def column(self, i: int) -> "Moments":
        """Return the moments of one column."""
        return Moments(*(array[:, i] for array in self))
