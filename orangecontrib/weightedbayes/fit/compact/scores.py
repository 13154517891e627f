"""The scores of given lines, by logistic regression on the true classes; and their whole points."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, softmax

from ..counts import summed
from .rows import Rows, Rule

#: The penalty on the square of a line's score, in units of deviance.
RIDGE = 2.0
#: A constraint is a penalty that is this much steeper than the loss. It still gives a little, and
#: so a rise is asked to be this much above 0.
STIFFNESS, MARGIN = 300.0, 2e-3
#: With coarser points, rounding would change more decisions from one fit to the next.
MOST_POINTS = 50
#: So many points double the odds. Each divides 20, so the usual credit scale needs no rounding.
DOUBLINGS = (20, 10, 5, 4, 2, 1)


class Constraints(NamedTuple):
    """What the scores must obey, by attribute."""

    #: The blocks whose mean is 0, each with its bins or categories, and with the slack that the
    #: mean has if some of those are in no line.
    centred: Mapping[int, tuple[np.ndarray, float]]
    #: The numbers that only rise or fall, each with +1 or -1 and its number of bins.
    steady: Mapping[int, tuple[int, int]]


def probabilities(scores: np.ndarray) -> np.ndarray:
    """Return the scored classes' probabilities, from scores of shape (rows, scored classes)."""
    return expit(scores) if scores.shape[1] == 1 else softmax(scores, axis=1)


class Regression:
    """The lines' scores that give the least log loss, with a ridge and within the constraints.

    Attributes
    ----------
    base : array of shape (scored classes,)
    scores : array of shape (lines, scored classes)
    """

    def __init__(self, rows: Rows, rules: Sequence[Rule], constraints: Constraints) -> None:
        holds = np.column_stack([np.ones(len(rows.y), bool), rows.holds(rules)])
        # Far fewer rows differ in their lines than in their values.
        packed = np.ascontiguousarray(np.packbits(holds, axis=1))
        patterns = packed.view(f"V{packed.shape[1]}")[:, 0]
        _, first, groups = np.unique(patterns, return_index=True, return_inverse=True)
        self._design, self._groups = holds[first].astype(float), groups
        self._total = rows.weights.sum()
        self._weights = np.bincount(groups, rows.weights)[:, None] / self._total
        self._hits = summed(groups, rows.weights[:, None] * rows.labels, len(first)) / self._total
        shares = self._weights[:, 0] @ self._design
        self._limits, self._bounds = _limits(rules, shares[1:], constraints)

        rates = self._hits.sum(axis=0).clip(1e-9, 1 - 1e-9)
        self._variance = float(np.max(rates * (1 - rates)))
        start = np.zeros((len(shares), len(rates)))
        start[0] = np.log(rates / (1 - rates) if len(rates) == 1 else rates)
        # In these units every line bends the loss about as much, which spares most of the steps.
        units = (np.outer(shares, rates * (1 - rates)) + RIDGE / self._total) ** -0.5

        def objective(flat: np.ndarray) -> tuple[float, np.ndarray]:
            loss, gradient = self._loss(start + units * flat.reshape(start.shape))
            return loss, (units * gradient).ravel()

        options = {"maxcor": 40, "maxiter": 1000, "ftol": 1e-12, "gtol": 1e-6}
        found = minimize(
            objective, np.zeros(start.size), jac=True, method="L-BFGS-B", options=options
        )
        coefficients = start + units * found.x.reshape(start.shape)
        self.base, self.scores = coefficients[0], coefficients[1:]

    def _loss(self, coefficients: np.ndarray) -> tuple[float, np.ndarray]:
        scores, lines = self._design @ coefficients, coefficients[1:]
        if scores.shape[1] == 1:
            logs = np.logaddexp(0, scores)
        else:
            top = scores.max(axis=1, keepdims=True)
            logs = top + np.log(np.exp(scores - top).sum(axis=1, keepdims=True))
        gradient = self._design.T @ (self._weights * np.exp(scores - logs) - self._hits)
        ridge, stiffness = RIDGE / self._total, STIFFNESS * self._variance
        excess = (self._limits @ lines - self._bounds[:, None]).clip(0)
        gradient[1:] += ridge * lines + stiffness * self._limits.T @ excess
        penalty = (ridge * np.sum(lines**2) + stiffness * np.sum(excess**2)) / 2
        return np.vdot(self._weights, logs) - np.vdot(self._hits, scores) + penalty, gradient

    def fitted(self) -> np.ndarray:
        """Return the rows' probabilities; shape (rows, scored classes)."""
        return probabilities(self.base + self._design[:, 1:] @ self.scores)[self._groups]

    def rounded(self) -> tuple[np.ndarray, np.ndarray, float]:
        """Return the base's and the lines' whole points, and the worth of one."""
        scores = self.scores
        if scores.shape[1] > 1:  # only differences between the classes count
            scores = scores - scores.mean(axis=1, keepdims=True)
        largest = np.abs(scores).max(initial=0) / math.log(2)
        doubling = next((n for n in DOUBLINGS if n * largest < MOST_POINTS + 0.5), 1)
        # With so few binary digits all sums are exact, and a tie is one in every export.
        worth = round(math.log(2) / doubling * 2**20) / 2**20
        points = np.round(scores / worth).clip(-MOST_POINTS, MOST_POINTS)
        # The base makes up for what rounding has done to the average row.
        base, lines = self.base.copy(), self._design[:, 1:] @ (worth * points)
        for _ in range(20):
            p = probabilities(base + lines)
            curve = (self._weights * p * (1 - p)).sum(axis=0) * min(len(base), 2) + 1e-12
            base += ((self._hits - self._weights * p).sum(axis=0) / curve).clip(-1, 1)
        return np.round(base / worth), points.astype(int), worth


def _limits(
    rules: Sequence[Rule], shares: np.ndarray, constraints: Constraints
) -> tuple[np.ndarray, np.ndarray]:
    """Write the constraints as `limits @ scores <= bounds`."""
    limits, bounds = [], []
    for attribute in dict.fromkeys(rule[0][0] for rule in rules):
        own = [rule[0][1] if len(rule) == 1 and rule[0][0] == attribute else () for rule in rules]
        if attribute in constraints.centred:
            mean = shares * np.array(list(map(bool, own)))
            entries, slack = constraints.centred[attribute]
            limits += [mean, -mean]
            bounds += [0 if set().union(*own).issuperset(entries.tolist()) else slack] * 2
        if attribute in constraints.steady:
            direction, n_bins = constraints.steady[attribute]
            held = np.array([[entry in line for line in own] for entry in range(n_bins)], float)
            falls = [fall for fall in -direction * np.diff(held, axis=0) if fall.any()]
            limits += falls
            bounds += [-MARGIN] * len(falls)
    return np.reshape(limits, (len(bounds), len(rules))), np.array(bounds)
