"""The single tables' part of the Hessian, worked out in full as far as that is affordable."""

import numpy as np

from ...common.blocks import Progress, cut_into_blocks
from ..information import ratio
from .design import Design
from .inverses import Inverse, ThroughFunctions, ThroughRows

#: Rows with less curvature than this share of the largest are classified surely, and left out.
FLAT = 1e-3
#: The sums over the rows are used again until the curvatures have changed by this share.
STALE = 0.2
#: The most cells that are written out, and the most in all classes' inverses.
MOST_CELLS = 20_000_000
#: The most multiplications for one class's sums. Past three times as many, the classes share them.
MOST_OPERATIONS = 1.5e10
#: Where rows have to be left out, at least this many stay for each function.
ROWS_PER_FUNCTION = 8
#: Past both of these, the thin functions stay out of the block.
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
        self._heights = design.single_heights(self._rows, self.functions)
        self._bends = np.empty((0, 0))
        self._sums: list[tuple[bool, np.ndarray]] = []

    def update_offset(self) -> None:
        """Follow a new sharing of the offset, which changes its height only in rows with blanks."""
        offset = self._design.rows.add_up(self._design.basis[:, [-1]].toarray())
        self._heights[:, -1] = offset[self._rows, 0]

    def invert(
        self, bends: np.ndarray, deviations: np.ndarray, progress: Progress
    ) -> list[Inverse]:
        """Return an inverse for each column of the rows' curvatures, or one for all."""
        n_rows, width = self._heights.shape
        cells = min(n_rows, width) * width * bends.shape[1]
        alike = np.allclose(
            ratio(bends, bends.sum(axis=0)).T, ratio(bends[:, 0], bends[:, 0].sum())
        )
        if alike or cells > MOST_CELLS or cells * n_rows > 3 * MOST_OPERATIONS:
            bends = bends.mean(axis=1, keepdims=True)
        if self._bends.shape != bends.shape or (
            np.abs(bends - self._bends).sum() > STALE * bends.sum()
        ):
            self._bends, self._sums = bends, self._sum_over_rows(bends, progress)
        deviations = deviations[self.functions]
        return [
            ThroughFunctions(sums * np.outer(deviations, deviations))
            if is_gram
            else ThroughRows(sums * deviations)
            for is_gram, sums in self._sums
        ]

    def _sum_over_rows(
        self, bends: np.ndarray, progress: Progress
    ) -> list[tuple[bool, np.ndarray]]:
        """For each column return A'A, or A itself where that is smaller, and say which."""
        n_rows, width = self._heights.shape
        left_out = n_rows < len(bends)
        if left_out:
            squares = self._design.single_squares(bends)[self.functions]
            squares[-1] = bends.sum(axis=0)
        bends = bends[self._rows]
        doubts = bends / self._weights
        sums = []
        for c, unsure in enumerate((doubts > FLAT * doubts.max(axis=0)).T):
            progress(c / bends.shape[1])
            rows = np.flatnonzero(unsure)
            roots = np.sqrt(bends[rows, c])[:, None]
            if len(rows) < width and not left_out:
                sums.append((False, self._heights[rows] * roots))
                continue
            gram = np.zeros((width, width))
            for part in cut_into_blocks(len(rows), 1, max(512, width)):
                a = self._heights[rows[part]]
                a *= roots[part]
                gram += a.T @ a
            if left_out:  # the kept rows give the correlations, and all rows the diagonal
                scales = np.sqrt(ratio(squares[:, c], gram.diagonal()))
                gram *= np.outer(scales, scales)
                np.fill_diagonal(gram, squares[:, c])
            sums.append((True, gram))
        return sums
