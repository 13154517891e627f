"""The penalised log loss, minimised by Newton's method with bounds on the coefficients' signs.

Each step takes preconditioned conjugate gradients. SciPy's minimisers take no preconditioner, and
need several times as many passes without one.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import scipy.sparse as sp
from scipy.sparse.linalg import LinearOperator, cg

from ...common.blocks import Progress
from ...common.coding import OneHot, ones_at
from ...common.softmax import softmax
from ..sample import Sample
from .pair_basis import PairBasis

#: A fit usually takes under 5. Nearly separable classes take more, as each step adds about 1.
MOST_NEWTON_STEPS = 30
#: Past this, a fresh gradient helps more than a closer solution with the old one.
MOST_CG_STEPS = 10
#: A linear function of an array of shape (functions, classes).
Linear = Callable[[np.ndarray], np.ndarray]


class Design:
    """The value of each basis function at each training row.

    The single tables' functions come first, then the offset, then each pair's functions.
    """

    def __init__(self, rows: OneHot, basis: sp.csr_array, offset: np.ndarray) -> None:
        self.rows, self._without_offset = rows, basis
        self.n_rows, self.n_single = rows.matrix.shape[0], basis.shape[1] + 1
        self.share_offset(offset)
        self.pairs: list[PairBasis] = []
        self.add_pairs([])

    def share_offset(self, offset: np.ndarray) -> None:
        """Set the offset's value at each slot."""
        column = sp.csr_array(offset[:, None])
        self.basis = sp.csr_array(sp.hstack([self._without_offset, column], format="csr"))
        self._transposed = self.basis.T

    def add_pairs(self, pairs: Sequence[PairBasis]) -> None:
        """Append the functions of more pairs."""
        self.pairs += pairs
        shapes = np.array([(0, self.n_single), *(pair.basis_values.shape for pair in self.pairs)])
        cell_ends, function_ends = np.cumsum(shapes, axis=0).T.tolist()
        self.n_functions = function_ends[-1]
        #: Where each pair's coefficients are.
        self.spans = [slice(*ends) for ends in pairwise(function_ends)]
        self._cell_spans = [slice(*ends) for ends in pairwise(cell_ends)]
        cells = np.empty((self.n_rows, len(self.pairs)), dtype=np.int32)
        for k, pair in enumerate(self.pairs):
            np.add(pair.row_cells, cell_ends[k], out=cells[:, k], dtype=np.int32)
        self._cells = ones_at(cells, cell_ends[-1])

    def scores(self, coefficients: np.ndarray) -> np.ndarray:
        """Multiply by coefficients (functions, classes) whose lines sum to 0."""
        return _by_zero_sum(self._scores, coefficients)

    def collect(self, per_row: np.ndarray) -> np.ndarray:
        """Multiply the transpose by `per_row` (rows, classes), whose lines sum to 0."""
        return _by_zero_sum(self._collect, per_row)

    def sum_by_cell(self, per_row: np.ndarray) -> list[np.ndarray]:
        """For each pair, sum `per_row` (rows, k) over each of its cells."""
        sums = self._cells.T @ per_row
        return [sums[span] for span in self._cell_spans]

    def single_squares(self, per_row: np.ndarray) -> np.ndarray:
        """Collect with the single tables' squared basis values; too low for the offset."""
        return self._transposed.power(2) @ self.rows.collect(per_row).clip(0)

    def single_basis_values(self, rows: np.ndarray, functions: np.ndarray) -> np.ndarray:
        """Write out a part of the matrix, of shape (rows, functions)."""
        basis = self.basis[:, functions]
        basis_values = (self.rows.matrix[rows] @ basis).toarray()
        if len(self.rows.implied):
            basis_values += basis[self.rows.implied].sum(axis=0)
        return basis_values

    def _scores(self, coefficients: np.ndarray) -> np.ndarray:
        scores = self.rows.add_up(self.basis @ coefficients[: self.n_single])
        if self.pairs:
            parts = zip(self.pairs, self.spans, strict=True)
            scores += self._cells @ np.vstack([p.basis_values @ coefficients[s] for p, s in parts])
        return scores

    def _collect(self, per_row: np.ndarray) -> np.ndarray:
        parts = [self._transposed @ self.rows.collect(per_row)]
        if self.pairs:
            sums = zip(self.pairs, self.sum_by_cell(per_row), strict=True)
            parts += [pair.basis_values.T @ by_cell for pair, by_cell in sums]
        return np.vstack(parts)


def _by_zero_sum(linear: Callable[[np.ndarray], np.ndarray], columns: np.ndarray) -> np.ndarray:
    """Apply a linear map. With few classes, it pays to infer the last and take each other alone."""
    if columns.shape[1] > 3:
        return linear(np.ascontiguousarray(columns))
    parts = [linear(columns[:, [c]]) for c in range(columns.shape[1] - 1)]
    return np.hstack([*parts, -sum(parts)])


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


def minimise(
    point: Point, preconditioner: Linear, signs: np.ndarray, tolerance: float, progress: Progress
) -> tuple[Point, bool]:
    """Take Newton steps until one promises less than a share `tolerance` of the objective.

    `signs` (functions,) is +1 or -1 where the last of two classes' coefficients must keep that
    sign, and 0 elsewhere. Returns the last point, and whether it converged.
    """
    for done in range(MOST_NEWTON_STEPS):
        held = held_at_bounds(point, signs)
        step = _newton_step(point, preconditioner, ~held, lambda _, k=done: progress(1 - 0.6**k))
        promised = -float(np.sum(point.gradient * step))
        point = _line_search(point, step, signs)
        if promised <= tolerance * point.value:
            return point, True
    return point, False


def held_at_bounds(point: Point, signs: np.ndarray) -> np.ndarray:
    """Tell which coefficients are at their bound of 0, with the gradient pressing them on it."""
    return (signs * point.gradient[:, -1] > 0) & (point.coefficients[:, -1] == 0)


def _line_search(point: Point, step: np.ndarray, signs: np.ndarray) -> Point:
    """Halve the step until it gives a tenth of the fall that it promises: Armijo's rule."""
    for length in 0.5 ** np.arange(30):
        coefficients = point.coefficients + length * step
        coefficients[signs * coefficients[:, -1] < 0] = 0
        reached = Point(point.objective, coefficients)
        slope = float(np.sum(point.gradient * (coefficients - point.coefficients)))
        if reached.value <= point.value * (1 + 1e-13) + 0.1 * min(slope, 0):
            return reached
    return point


def _newton_step(
    point: Point, preconditioner: Linear, free: np.ndarray, callback: Callable[..., object]
) -> np.ndarray:
    """Solve Hessian x step = -gradient roughly, for the free coefficients."""
    shape, size, mask = point.gradient.shape, point.gradient.size, free[:, None]

    def operator(function: Linear) -> LinearOperator:
        return LinearOperator(
            (size, size), lambda x: (function(x.reshape(shape)) * mask).ravel(), dtype=float
        )

    step, _ = cg(
        operator(point.hessian_times),
        -(point.gradient * mask).ravel(),
        rtol=0.1,
        atol=1e-10 * point.value,
        maxiter=MOST_CG_STEPS,
        M=operator(preconditioner),
        callback=callback,
    )
    return step.reshape(shape)
