"""Weights that minimise log loss, after WANBIA of Zaidi, Cerquides, Carman and Webb (2013)."""

from collections.abc import Callable
from itertools import count

import numpy as np
from scipy.optimize import Bounds, minimize

from ...common import limits
from ...common.blocks import Progress, cut_into_blocks
from ...common.softmax import log_loss
from ..likelihoods import Likelihoods
from ..sample import Sample

#: Rows are encoded in blocks of this many cells. The first few are kept, and the rest made anew.
BLOCK_CELLS, KEPT_BLOCKS = 1 << 22, 12


def weigh(sample: Sample, likelihoods: Likelihoods, progress: Progress) -> np.ndarray:
    """The weights between 0 and 1 that give the least log loss on the training rows."""
    limits.ROWS_BY_CLASSES.check(sample.n_rows, sample.n_classes)
    limits.DENSE_CELLS.check(sample.n_rows, round(sample.cells_per_row))
    start = likelihoods.counts.informative.astype(float)
    loss_and_gradient, calls = objective(sample, likelihoods), count()

    def reporting(weights: np.ndarray) -> tuple[float, np.ndarray]:
        # The number of steps is not known ahead, so the fraction only nears 1.
        progress(1 - 0.97 ** next(calls))
        return loss_and_gradient(weights)

    bounds, options = Bounds(0, start), {"maxiter": 500, "ftol": 1e-12}
    return minimize(reporting, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x


def objective(
    sample: Sample, likelihoods: Likelihoods
) -> Callable[[np.ndarray], tuple[float, np.ndarray]]:
    """Return the function from weights to the summed log loss and its gradient."""
    coding = likelihoods.counts.coding
    row_cells = sample.cells_per_row + sample.n_classes
    blocks = cut_into_blocks(sample.n_rows, row_cells, BLOCK_CELLS)
    kept = [coding.one_hot(sample.rows(block)) for block in blocks[:KEPT_BLOCKS]]
    numbers = list(likelihoods.densities)
    limits.DENSE_CELLS.check(sample.n_rows, len(numbers), sample.n_classes)
    # Its own kernel would put each row in its class, even by noise. So it is left out.
    margins = likelihoods.density_margins(
        sample.rows(), sample.y, sample.row_weights.clip(0, 1), numbers
    )

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        table = likelihoods.table * weights[coding.owner, None]
        loss, per_slot, gradient = 0.0, np.zeros(coding.n_slots), np.zeros(len(weights))
        for i, block in enumerate(blocks):
            rows = kept[i] if i < len(kept) else coding.one_hot(sample.rows(block))
            scores = rows.add_up(table) + likelihoods.log_prior
            scores += np.einsum("a,acr->rc", weights[numbers], margins[..., block])
            part, errors = log_loss(scores, sample.y[block], sample.row_weights[block])
            gradient[numbers] += np.einsum("acr,rc->a", margins[..., block], errors)
            loss += part
            per_slot += (rows.collect(errors) * likelihoods.table).sum(axis=1)
        return loss, gradient + coding.sum_by_attribute(per_slot)

    return loss_and_gradient
