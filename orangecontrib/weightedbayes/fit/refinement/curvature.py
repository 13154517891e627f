"""The Hessian of the objective, class by class and block by block.

With each coefficient measured in its prior's standard deviations, a class's Hessian is I + A'A,
where A is the design with each row times sqrt(weight * p * (1 - p)). Its inverse is the
preconditioner of Newton's method, and the covariance from which come the standard errors and the
effective degrees of freedom.

The single tables form one block, and each pair another. Of what is too wide for a block, only the
diagonal is kept. Blocks compete for the same rows, so each would seem better determined than it is.
A mean-field correction mends that: a row's Hessian weight h counts as h / (1 + h * t), where t is
the variance that the other blocks leave in a row's score.
"""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from ...common.blocks import Progress, cut_into_blocks, stage
from ..information import ratio
from .laplace import ThroughFunctions, ThroughRows, grams, inverse_root
from .optimiser import Design, Point

#: Rows with less curvature than this share of the largest are classified surely. They would take
#: time and add nothing, so they are left out.
FLAT = 1e-3
#: Summing over the rows is the dear part, and a rough preconditioner will do. So the sums are used
#: again until the Hessian weights have changed by this share.
STALE = 0.2
#: The most cells that are written out, and the most in all classes' inverses: 160 MB each.
MOST_CELLS = 20_000_000
#: The most multiplications for one class's sums, which is about a second's work. Past three times
#: as many, the classes share them.
MOST_OPERATIONS = 1.5e10
#: Where rows have to be left out, at least this many stay for each function. With fewer, the
#: correlations that they show are mostly noise.
ROWS_PER_FUNCTION = 8
#: The block takes time with the square of its width. Past both of these, thin functions stay out.
MOST_THIN, CHEAP_OPERATIONS = 400, 1e9


class Block:
    """Some of the single tables' functions, written out at evenly spaced rows.

    `thin` marks those that vary in few rows. They hardly overlap, so a diagonal serves them well.

    Attributes
    ----------
    functions, others : arrays
        The indices of those inside the block, the offset among them, and of those outside.
    """

    def __init__(self, design: Design, thin: np.ndarray, weights: np.ndarray) -> None:
        n_rows, inside = design.n_rows, ~thin
        operations = n_rows * len(thin) * min(n_rows, len(thin))
        if thin.sum() <= MOST_THIN or operations <= CHEAP_OPERATIONS:
            inside[:] = True
        width = int(inside.sum())
        most_rows = min(MOST_CELLS / width, MOST_OPERATIONS / width / min(n_rows, width))
        if most_rows < min(n_rows, ROWS_PER_FUNCTION * width):
            inside[:-1], most_rows = False, MOST_CELLS
        self.functions, self.others = np.flatnonzero(inside), np.flatnonzero(~inside)
        self._rows = np.linspace(0, n_rows - 1, min(n_rows, int(most_rows))).round().astype(np.intp)
        self._design, self._weights = design, weights[self._rows, None]
        self._basis_values = design.single_basis_values(self._rows, self.functions)
        self._hessian_weights = np.empty((0, 0))
        self._sums: list[tuple[bool, np.ndarray]] = []

    def update_offset(self) -> None:
        """Follow a new sharing of the offset, which changes it only in rows with missing values."""
        offset = self._design.rows.add_up(self._design.basis[:, [-1]].toarray())
        self._basis_values[:, -1] = offset[self._rows, 0]

    def invert(
        self, hessian_weights: np.ndarray, deviations: np.ndarray, progress: Progress
    ) -> list[ThroughFunctions | ThroughRows]:
        """Return an inverse for each column of the rows' Hessian weights, or one for all."""
        n_rows, width = self._basis_values.shape
        cells = min(n_rows, width) * width * hessian_weights.shape[1]
        alike = np.allclose(
            ratio(hessian_weights, hessian_weights.sum(axis=0)).T,
            ratio(hessian_weights[:, 0], hessian_weights[:, 0].sum()),
        )
        if alike or cells > MOST_CELLS or cells * n_rows > 3 * MOST_OPERATIONS:
            hessian_weights = hessian_weights.mean(axis=1, keepdims=True)
        if self._hessian_weights.shape != hessian_weights.shape or (
            np.abs(hessian_weights - self._hessian_weights).sum() > STALE * hessian_weights.sum()
        ):
            self._hessian_weights = hessian_weights
            self._sums = self._sum_over_rows(hessian_weights, progress)
        deviations = deviations[self.functions]
        return [
            ThroughFunctions(sums * np.outer(deviations, deviations))
            if is_gram
            else ThroughRows(sums * deviations)
            for is_gram, sums in self._sums
        ]

    def _sum_over_rows(
        self, hessian_weights: np.ndarray, progress: Progress
    ) -> list[tuple[bool, np.ndarray]]:
        """For each column return A'A, or A itself where that is smaller, and say which."""
        n_rows, width = self._basis_values.shape
        left_out = n_rows < len(hessian_weights)
        if left_out:
            squares = self._design.single_squares(hessian_weights)[self.functions]
            squares[-1] = hessian_weights.sum(axis=0)
        hessian_weights = hessian_weights[self._rows]
        unit_weights = hessian_weights / self._weights
        sums = []
        for c, unsure in enumerate((unit_weights > FLAT * unit_weights.max(axis=0)).T):
            progress(c / hessian_weights.shape[1])
            rows = np.flatnonzero(unsure)
            roots = np.sqrt(hessian_weights[rows, c])[:, None]
            if len(rows) < width and not left_out:
                sums.append((False, self._basis_values[rows] * roots))
                continue
            gram = np.zeros((width, width))
            for part in cut_into_blocks(len(rows), 1, max(512, width)):
                a = self._basis_values[rows[part]]
                a *= roots[part]
                gram += a.T @ a
            if left_out:  # the kept rows give the correlations, and all rows the diagonal
                scales = np.sqrt(ratio(squares[:, c], gram.diagonal()))
                gram *= np.outer(scales, scales)
                np.fill_diagonal(gram, squares[:, c])
            sums.append((True, gram))
        return sums


class ScoreVariance(NamedTuple):
    """For each class, the variance that the block and all else leave in a typical row's score."""

    block: np.ndarray | float = 0.0
    rest: np.ndarray | float = 0.0


def row_hessian_weights(point: Point, score_variance: np.ndarray | float) -> np.ndarray:
    """Return the rows' corrected Hessian weights; shape (rows, classes), or (rows, 1) for two."""
    n_classes = point.probs.shape[1]
    probs = point.probs[:, :1] if n_classes == 2 else point.probs
    # Coefficients sum to 0 over the classes, which leaves classes - 1 directions to move in.
    hessian_weights = probs * (1 - probs) * (n_classes / (n_classes - 1))
    hessian_weights /= 1 + hessian_weights * score_variance
    hessian_weights *= point.objective.sample.row_weights[:, None]
    return hessian_weights


class Curvature:
    """The curvature at a point, given the `score_variance` of the one before.

    Attributes
    ----------
    degrees_of_freedom : array of shape (functions,)
        The effective degrees of freedom of each function's coefficients, from 0 to classes - 1.
    score_variance : ScoreVariance
    """

    def __init__(
        self, point: Point, block: Block, score_variance: ScoreVariance, progress: Progress
    ) -> None:
        design, variances = point.objective.design, point.objective.variances
        self._design, self._block, self._deviations = design, block, np.sqrt(variances)
        self._n_classes = point.probs.shape[1]
        hessian_weights = row_hessian_weights(point, score_variance.rest)
        self._inverses = block.invert(hessian_weights, self._deviations, stage(progress, 0, 0.5))

        hessian_weights = row_hessian_weights(point, score_variance.block + score_variance.rest)
        unresolved = np.empty((design.n_functions, hessian_weights.shape[1]))
        unresolved[block.functions] = np.transpose(
            [inverse.diagonal() for inverse in self._inverses]
        )
        if len(block.others):
            squares = design.single_squares(hessian_weights)[block.others]
            unresolved[block.others] = 1 / (1 + squares * variances[block.others, None])
        self._diagonal = unresolved[block.others]
        self._roots = []
        for k, by_cell in enumerate(design.sum_by_cell(hessian_weights)):
            progress(0.5 + k / len(design.pairs) / 2)
            span = design.spans[k]
            stack = grams(design.pairs[k].basis_values * self._deviations[span], by_cell)
            self._roots.append(np.array([inverse_root(gram) for gram in stack]))
            unresolved[span] = np.einsum("crs,crs->sc", self._roots[k], self._roots[k])

        determined = (1 - unresolved).clip(0)
        self.degrees_of_freedom = determined.mean(axis=1) * (self._n_classes - 1)
        in_block, total = determined[block.functions].sum(axis=0), hessian_weights.sum(axis=0)
        in_rest = (determined.sum(axis=0) - in_block).clip(0)
        self.score_variance = ScoreVariance(
            ratio(in_block, total + 1e-3), ratio(in_rest, total + 1e-3)
        )

    def solve(self, gradient: np.ndarray) -> np.ndarray:
        """Multiply an array of shape (functions, classes) by the inverse."""
        step, block = gradient * self._deviations[:, None], self._block
        parts = zip(
            self._inverses, np.hsplit(step[block.functions], len(self._inverses)), strict=True
        )
        step[block.functions] = np.hstack([inverse.times(part) for inverse, part in parts])
        step[block.others] *= self._diagonal
        for span, roots in zip(self._design.spans, self._roots, strict=True):
            step[span] = (roots.transpose(0, 2, 1) @ (roots @ step[span].T[..., None]))[..., 0].T
        return (step - step.mean(axis=1, keepdims=True)) * self._deviations[:, None]

    def single_errors(self) -> np.ndarray:
        """Return the standard errors of the single tables; shape (slots, classes)."""
        design, block = self._design, self._block
        basis_values = sp.csr_array(design.basis * self._deviations[: design.n_single])
        inside = basis_values[:, block.functions]
        variances = basis_values[:, block.others].power(2) @ self._diagonal
        for slots in cut_into_blocks(len(variances), len(block.functions), MOST_CELLS // 4):
            part = inside[slots]
            variances[slots] += np.transpose([each.variances(part) for each in self._inverses])
        return self._errors(variances)

    def pair_errors(self, k: int, basis_values: np.ndarray) -> np.ndarray:
        """Return those of the k-th pair, at basis values (cells, functions), for each class."""
        basis_values = basis_values * self._deviations[self._design.spans[k]]
        parts = (basis_values @ root.T for root in self._roots[k])
        return self._errors(np.transpose([np.einsum("rs,rs->r", part, part) for part in parts]))

    def _errors(self, variances: np.ndarray) -> np.ndarray:
        return np.sqrt(variances * (1 - 1 / self._n_classes)) * np.ones(self._n_classes)
