"""The penalised log loss of the coefficients, and its derivatives."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...common.softmax import softmax
from ..sample import Sample
from .design import Design


@dataclass(frozen=True, eq=False)
class Objective:
    """Summed log loss plus `coefficient ** 2 / (2 * variance)`, with a variance per function."""

    sample: Sample
    design: Design
    log_prior: np.ndarray
    variances: np.ndarray


class Point:
    """The objective at coefficients (functions, classes) that sum to 0 over the classes.

    `scores` spares a pass over the rows where the caller knows what the coefficients give.
    """

    def __init__(
        self, objective: Objective, coefficients: np.ndarray, scores: np.ndarray | None = None
    ) -> None:
        self.objective, self.coefficients = objective, coefficients
        if scores is None:
            scores = objective.design.scores(coefficients) + objective.log_prior
        self.scores = scores
        sample = objective.sample
        self._truth = np.arange(sample.n_rows), sample.y
        probs, log_divisors = softmax(scores)
        #: The training rows' probabilities; shape (rows, classes).
        self.probs = np.ascontiguousarray(probs)
        self._penalty_gradient = coefficients / objective.variances[:, None]
        misfit = sample.row_weights @ (log_divisors - scores[self._truth])
        self.value = float(misfit + np.sum(self._penalty_gradient * coefficients) / 2)

    def residuals(self) -> np.ndarray:
        """Return the derivatives in the rows' scores; shape (rows, classes)."""
        residuals = self.probs.copy()
        residuals[self._truth] -= 1
        residuals *= self.objective.sample.row_weights[:, None]
        return residuals

    @cached_property
    def gradient(self) -> np.ndarray:
        """The first derivatives; shape (functions, classes)."""
        return self.objective.design.collect(self.residuals()) + self._penalty_gradient

    def hessian_times(self, direction: np.ndarray) -> np.ndarray:
        """Return how the gradient changes along a direction."""
        design, variances = self.objective.design, self.objective.variances
        change = design.scores(direction)
        change -= np.einsum("rc,rc->r", change, self.probs)[:, None]
        change *= self._weighted_probs
        return design.collect(change) + direction / variances[:, None]

    @cached_property
    def _weighted_probs(self) -> np.ndarray:
        return self.probs * self.objective.sample.row_weights[:, None]
