"""How sharply the penalised loss bends, class by class.

With each coefficient measured in its prior's standard deviations, a class's Hessian is I + A'A,
where A is the design with each row times sqrt(weight * p * (1 - p)). Its inverse speeds up Newton's
method, and 1 minus the inverse's diagonal is how far the data decide each coefficient.
"""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.linalg import cholesky, lapack, solve_triangular

from ...common.blocks import Progress
from .design import Design

#: Rows with a smaller p * (1 - p) are classified surely, and left out of A.
FLAT = 1e-3
#: Past either of these, the classes share one Hessian.
MOST_CELLS = 40_000_000
MOST_OPERATIONS = 5e10
#: Past this or the cells even so, only diagonals are kept: correlated attributes then seem better
#: decided than they are, and are shrunk too much.
MOST_SHARED_OPERATIONS = 2e11

#: Multiplies by an inverse Hessian; and the share of each coefficient that the data decide.
Inverse = tuple[Callable[[np.ndarray], np.ndarray], np.ndarray]


class Curvature:
    """The curvature where the training rows have `probs` (rows, classes).

    Attributes
    ----------
    decided : array of shape (shapes,)
        The effective number of parameters in each shape's coefficients, from 0 to classes - 1.
    """

    def __init__(
        self,
        design: Design,
        probs: np.ndarray,
        weights: np.ndarray,
        variances: np.ndarray,
        progress: Progress,
    ) -> None:
        n_classes, rank = probs.shape[1], min(design.n_rows, design.n_shapes)
        cells = rank * design.n_shapes
        self._deviations = np.sqrt(variances)
        # Coefficients sum to 0 over the classes, which leaves classes - 1 directions to bend in.
        bends = probs * (1 - probs) * (n_classes / (n_classes - 1))
        if cells > MOST_CELLS or cells * design.n_rows > MOST_SHARED_OPERATIONS:
            squares = design.collect_squares(bends * weights[:, None]) * variances[:, None]
            inverses = [_of_diagonal(diagonal) for diagonal in squares.T]
        else:
            operations = n_classes * cells * design.n_rows
            alike = n_classes == 2 or (probs == probs[0]).all()
            if alike or n_classes * cells > MOST_CELLS or operations > MOST_OPERATIONS:
                bends = bends.mean(axis=1, keepdims=True)
            inverses = [self._invert(design, bend, weights, progress) for bend in bends.T]
        self._solvers = [solve for solve, _ in inverses]
        self.decided = np.mean([decided for _, decided in inverses], axis=0) * (n_classes - 1)

    def solve(self, gradient: np.ndarray) -> np.ndarray:
        """Multiply an array of shape (shapes, classes) by the inverse."""
        parts = np.split(gradient * self._deviations[:, None], len(self._solvers), axis=1)
        step = np.hstack([solve(part) for solve, part in zip(self._solvers, parts, strict=True)])
        return (step - step.mean(axis=1, keepdims=True)) * self._deviations[:, None]

    def _invert(
        self, design: Design, bends: np.ndarray, weights: np.ndarray, progress: Progress
    ) -> Inverse:
        unsure = bends > FLAT * bends.max()
        factors = np.sqrt(bends * weights)

        def blocks_of_a() -> Iterator[np.ndarray]:
            for block, heights in design.dense_blocks():
                progress(block.start / design.n_rows)
                part = heights[unsure[block]]
                part *= factors[block][unsure[block], None]
                yield part

        if np.count_nonzero(unsure) < design.n_shapes:
            return _through_rows(np.vstack(list(blocks_of_a())) * self._deviations)
        gram = sum(part.T @ part for part in blocks_of_a())
        return _through_shapes(gram * np.outer(self._deviations, self._deviations))


def _through_shapes(gram: np.ndarray) -> Inverse:
    """Invert I + A'A = LL', given A'A."""
    root = lapack.dtrtri(_cholesky_with_identity(gram), lower=True, overwrite_c=True)[0]
    return lambda x: root.T @ (root @ x), 1 - np.einsum("rs,rs->s", root, root)


def _through_rows(a: np.ndarray) -> Inverse:
    """With fewer rows than shapes, use Woodbury's identity: (I + A'A)^-1 = I - A'(I + AA')^-1 A."""
    if len(a):
        a = solve_triangular(_cholesky_with_identity(a @ a.T), a, lower=True, check_finite=False)
    return lambda x: x - a.T @ (a @ x), np.einsum("rs,rs->s", a, a)


def _of_diagonal(diagonal: np.ndarray) -> Inverse:
    return lambda x: x / (1 + diagonal[:, None]), diagonal / (1 + diagonal)


def _cholesky_with_identity(gram: np.ndarray) -> np.ndarray:
    # With huge row weights, rounding would swallow the 1 that keeps the matrix definite.
    np.fill_diagonal(gram, gram.diagonal() * (1 + 1e-10) + 1)
    return cholesky(gram, lower=True, overwrite_a=True, check_finite=False)
