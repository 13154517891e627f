"""The penalised log loss of the coefficients, and Newton's method on it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from ...common.blocks import Progress
from ...common.softmax import log_loss, softmax
from ..sample import Sample
from .design import Design

MOST_NEWTON_STEPS = 30

#: A linear function of an array of shape (shapes, classes).
Linear = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True, eq=False)
class Loss:
    """Summed log loss plus `coefficient ** 2 / (2 * variance)`, with a variance per shape."""

    sample: Sample
    design: Design
    log_prior: np.ndarray
    variances: np.ndarray


class Point:
    """The loss and its derivatives at some coefficients of shape (shapes, classes)."""

    def __init__(self, loss: Loss, coefficients: np.ndarray) -> None:
        self.loss, self.coefficients = loss, coefficients
        self._scores = loss.design.scores(coefficients) + loss.log_prior
        self._pull = coefficients / loss.variances[:, None]
        misfit, self._errors = log_loss(self._scores, loss.sample.y, loss.sample.row_weights)
        self.value = misfit + float(np.sum(self._pull * coefficients)) / 2

    @cached_property
    def probs(self) -> np.ndarray:
        """The training rows' probabilities; shape (rows, classes)."""
        return np.ascontiguousarray(softmax(self._scores)[0])

    @cached_property
    def gradient(self) -> np.ndarray:
        """The first derivatives; shape (shapes, classes)."""
        return self.loss.design.collect(self._errors) + self._pull

    def hessian_times(self, direction: np.ndarray) -> np.ndarray:
        """Return how the gradient changes along a direction."""
        change = self.loss.design.scores(direction)
        change -= np.einsum("rc,rc->r", change, self.probs)[:, None]
        change *= self._weighted_probs
        return self.loss.design.collect(change) + direction / self.loss.variances[:, None]

    @cached_property
    def _weighted_probs(self) -> np.ndarray:
        return self.probs * self.loss.sample.row_weights[:, None]


def descend(point: Point, guide: Linear, tolerance: float, progress: Progress) -> Point:
    """Take Newton steps until one promises less than a share `tolerance` of the loss.

    `guide` is near the inverse Hessian. SciPy's minimisers take no such preconditioner, and need
    several times as many passes over the rows without one.
    """
    for done in range(MOST_NEWTON_STEPS):
        step = _newton_step(point, guide, lambda _, done=done: progress(1 - 0.6**done))
        promised = -float(np.sum(point.gradient * step))
        for length in 0.5 ** np.arange(30):
            reached = Point(point.loss, point.coefficients + length * step)
            if reached.value <= point.value - 0.1 * length * promised:
                break
        point = reached
        if promised <= tolerance * point.value:
            break
    return point


def _newton_step(point: Point, guide: Linear, callback: Callable[..., object]) -> np.ndarray:
    """Solve Hessian x step = -gradient roughly, by conjugate gradients."""
    shape, size = point.gradient.shape, point.gradient.size

    def operator(function: Linear) -> LinearOperator:
        return LinearOperator(
            (size, size), lambda x: function(x.reshape(shape)).ravel(), dtype=float
        )

    step, _ = cg(
        operator(point.hessian_times),
        -point.gradient.ravel(),
        rtol=0.1,
        atol=1e-10 * point.value,
        maxiter=10,
        M=operator(guide),
        callback=callback,
    )
    return step.reshape(shape)
