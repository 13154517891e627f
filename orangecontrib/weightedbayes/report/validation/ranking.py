"""Rows ranked by the probability of one class, in bounded memory: AUC, KS, ROC and bands."""

import math

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from ...model.bands import band_starts
from ...model.cutoff import Cutoff
from ..effects import Z
from .intervals import Interval, of_rate

#: The first step, in log odds, to which probabilities are rounded once there are too many.
FINEST_STEP = 2.0**-20
CURVE_POINTS = 400
CUTOFFS = (0.001, 0.002, 0.005, *(percent / 100 for percent in range(1, 100)))
#: Kolmogorov's 95% limit, in standard errors. The largest of many gaps is too large by chance.
Z_OF_LARGEST = 2.72


class Ranking:
    """The weight of the rows that have the class, and of the others, at each distinct probability.

    It is exact up to `most` distinct probabilities. Beyond that, close ones become ties.
    """

    def __init__(self, most: int) -> None:
        self._most, self._step, self._waiting = most, 0.0, 0
        self._parts = [np.empty((5, 0))]

    def add(self, probabilities: np.ndarray, has_class: np.ndarray, weights: np.ndarray) -> None:
        """Take more rows; all three have the shape (rows,)."""
        hits, others = weights * has_class, weights * ~has_class
        self._parts.append(np.array([probabilities, hits, others, hits**2, others**2]))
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
        probabilities, *sums = table
        if self._step:
            probabilities = expit(np.round(logit(probabilities) / self._step) * self._step)
        distinct, places = np.unique(probabilities, return_inverse=True)
        return np.array([distinct, *(np.bincount(places, own) for own in sums)])

    @property
    def _table(self) -> np.ndarray:
        """Probabilities in rising order, the two weights at each, and those of their squares."""
        if self._waiting:
            self._merge()
        return self._parts[0]

    @property
    def has_both(self) -> bool:
        """Whether some rows have the class and some do not, so that there is a curve."""
        return bool(self._table[1:3].any(axis=1).all())

    def sums(self, power: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the probabilities, the two weights at each, and those of the weights' power."""
        return self._table[0], self._table[1:3], self._table[2 * power - 1 : 2 * power + 1]

    def places(self, probabilities: np.ndarray) -> np.ndarray:
        """Return where rows with these probabilities were counted."""
        distinct = self._table[0]
        return (distinct[:-1] / 2 + distinct[1:] / 2).searchsorted(probabilities)

    def _rates(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the false and the true positive rates, as the threshold falls from above 1."""
        _, hits, others = self._table[:3, ::-1]
        false, true = (np.r_[0, np.cumsum(weights)] for weights in (others, hits))
        return false / false[-1], true / true[-1]

    def auc(self) -> float:
        """Return the area under the ROC curve, in which a tie counts half."""
        false, true = self._rates()
        return float((np.diff(false) * (true[1:] + true[:-1])).sum() / 2)

    def influences(self) -> np.ndarray:
        """Return what a unit of weight adds to the AUC, with the class or not; (2, distinct)."""
        false, true = ((rates[1:] + rates[:-1])[::-1] / 2 for rates in self._rates())
        return (np.array([1 - false, true]) - self.auc()) / self._table[1:3].sum(axis=1)[:, None]

    def ks(self, power: int) -> tuple[float, Interval]:
        """Return the Kolmogorov-Smirnov distance between the two groups' probabilities."""
        false, true = self._rates()
        widest = int(np.abs(true - false).argmax())
        start, (_, *sums) = len(true) - 1 - widest, self.sums(power)
        sides = np.array([[own[:, start:].sum(axis=1), own[:, :start].sum(axis=1)] for own in sums])
        smaller, larger = sorted(sides.transpose(2, 0, 1), key=lambda own: of_rate(*own)[0])

        def margin(z: float, end: int) -> float:
            """Newcombe's, for a difference of two rates."""
            (high, upper), (low, lower) = (of_rate(w, v, z) for w, v in (larger, smaller))
            return math.hypot(upper[end] - high, lower[1 - end] - low)

        gap = float(abs(true[widest] - false[widest]))
        return gap, (max(gap - margin(Z_OF_LARGEST, 0), 0.0), min(gap + margin(Z, 1), 1.0))

    def cutoffs(self, own: Cutoff | None, are_points: bool) -> pd.DataFrame:
        """Return what flagging the rows from each probability up would do; `own` is among those.

        The net benefit is Vickers and Elkin's: a cut-off of p takes a false positive to cost
        p / (1 − p) of what a true positive gains.
        """
        cutoffs = np.unique([*CUTOFFS, own.probability] if own else CUTOFFS)
        least = [Cutoff("", p).lenient for p in cutoffs] if are_points else cutoffs  # as `decide`
        shares = np.pad(self._table[1:3, ::-1].cumsum(axis=1)[:, ::-1], [(0, 0), (0, 1)])
        shares /= shares[:, 0].sum()
        true, false = shares[:, self._table[0].searchsorted(least)]
        with np.errstate(divide="ignore", invalid="ignore"):
            columns = {
                "probability": cutoffs,
                "flagged": true + false,
                "precision": true / (true + false),
                "recall": true / shares[0, 0],
                "net_benefit": true - false * cutoffs / (1 - cutoffs),
            }
        return pd.DataFrame(columns)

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

    def bands(self, power: int) -> pd.DataFrame:
        """Return up to ten bands of about equal rows, with the predicted and the observed rate."""
        probabilities, sides, squares = self.sums(power)
        weights = sides.sum(axis=0)
        starts = band_starts(probabilities, weights)
        rows = np.add.reduceat(weights, starts)
        sums = (np.add.reduceat(own, starts, axis=1).T for own in (sides, squares))
        observed, intervals = zip(*map(of_rate, *sums), strict=True)
        columns = {
            "from": probabilities[starts],
            "to": probabilities[np.r_[starts[1:], len(weights)] - 1],
            "rows": rows,
            "predicted": np.add.reduceat(probabilities * weights, starts) / rows,
            "observed": observed,
            "low": [low for low, _ in intervals],
            "high": [high for _, high in intervals],
        }
        return pd.DataFrame(columns, pd.RangeIndex(1, len(starts) + 1, name="band"))
