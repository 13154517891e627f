"""The single tables' part of the Hessian, worked out in full as far as that is affordable."""

import numpy as np

from ...common.blocks import Progress, cut_into_blocks
from ..information import ratio
from .design import Design
from .laplace import ThroughFunctions, ThroughRows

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
        """Follow a new sharing of the offset, which changes its value only in rows with blanks."""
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
