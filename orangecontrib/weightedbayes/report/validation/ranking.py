"""Rows ranked by the probability of one class, in bounded memory: AUC, KS, ROC and bands."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from ...model.bands import band_starts

#: The first step, in log odds, to which probabilities are rounded once there are too many.
FINEST_STEP = 2.0**-20
CURVE_POINTS = 400


class Ranking:
    """The weight of the rows that have the class, and of the others, at each distinct probability.

    It is exact up to `most` distinct probabilities. Beyond that, close ones become ties.
    """

    def __init__(self, most: int) -> None:
        self._most, self._step, self._waiting = most, 0.0, 0
        self._parts = [np.empty((3, 0))]

    def add(self, probabilities: np.ndarray, has_class: np.ndarray, weights: np.ndarray) -> None:
        """Take more rows; all three have the shape (rows,)."""
        self._parts.append(np.array([probabilities, weights * has_class, weights * ~has_class]))
        self._waiting += len(weights)
        if self._waiting > self._most:
            self._merge()

    def _merge(self) -> None:
        table = self._merged(np.hstack(self._parts))
        while table.shape[1] > self._most:
            self._step = 4 * self._step or FINEST_STEP
            table = self._merged(table)
        self._parts, self._waiting = [table], 0

    def _merged(self, table: np.ndarray) -> np.ndarray:
        probabilities, hits, others = table
        if self._step:
            probabilities = expit(np.round(logit(probabilities) / self._step) * self._step)
        distinct, places = np.unique(probabilities, return_inverse=True)
        return np.array([distinct, np.bincount(places, hits), np.bincount(places, others)])

    @property
    def _table(self) -> np.ndarray:
        """Probabilities in rising order, and the two weights at each; shape (3, distinct)."""
        if self._waiting:
            self._merge()
        return self._parts[0]

    @property
    def has_both(self) -> bool:
        """Whether some rows have the class and some do not, so that there is a curve."""
        return bool(self._table[1:].any(axis=1).all())

    def _rates(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the false and the true positive rates, as the threshold falls from above 1."""
        _, hits, others = self._table[:, ::-1]
        false, true = (np.r_[0, np.cumsum(weights)] for weights in (others, hits))
        return false / false[-1], true / true[-1]

    def auc(self) -> float:
        """Return the area under the ROC curve, in which a tie counts half."""
        false, true = self._rates()
        return float((np.diff(false) * (true[1:] + true[:-1])).sum() / 2)

    def ks(self) -> float:
        """Return the Kolmogorov-Smirnov distance between the two groups' probabilities."""
        false, true = self._rates()
        return float(np.abs(true - false).max())

    def roc(self) -> pd.DataFrame:
        """Return enough points of the ROC curve to draw it."""
        false, true = self._rates()
        # Both ends of each step along the curve, so that a long straight stretch keeps its corner.
        ends = (false + true).searchsorted(np.linspace(0, 2, CURVE_POINTS // 2))
        kept = np.unique(np.clip(np.r_[ends - 1, ends], 0, len(false) - 1))
        thresholds = np.r_[np.inf, self._table[0, ::-1]]
        columns = {
            "threshold": thresholds,
            "false positive rate": false,
            "true positive rate": true,
        }
        return pd.DataFrame({name: column[kept] for name, column in columns.items()})

    def bands(self) -> pd.DataFrame:
        """Return up to ten bands of about equal rows, with the predicted and the observed rate."""
        probabilities, hits, others = self._table
        weights = hits + others
        starts = band_starts(probabilities, weights)
        rows = np.add.reduceat(weights, starts)
        columns = {
            "from": probabilities[starts],
            "to": probabilities[np.r_[starts[1:], len(weights)] - 1],
            "rows": rows,
            "predicted": np.add.reduceat(probabilities * weights, starts) / rows,
            "observed": np.add.reduceat(hits, starts) / rows,
        }
        return pd.DataFrame(columns, pd.RangeIndex(1, len(starts) + 1, name="band"))
