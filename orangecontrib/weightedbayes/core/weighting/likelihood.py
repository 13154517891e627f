"""Weights that minimise log loss, after WANBIA of Zaidi, Cerquides, Carman and Webb (2013)."""

from collections.abc import Callable
from itertools import count

import numpy as np
from scipy.optimize import Bounds, minimize

from ...common import limits
from ...common.blocks import Progress
from ...common.softmax import log_loss
from ..likelihoods import Likelihoods
from ..sample import Sample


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
    rows = coding.one_hot(sample.rows())

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = rows.add_up(likelihoods.table * weights[likelihoods.counts.coding.owner, None])
        scores += likelihoods.log_prior
        loss, errors = log_loss(scores, sample.y, sample.row_weights)
        per_slot = (rows.collect(errors) * likelihoods.table).sum(axis=1)
        return loss, coding.sum_by_attribute(per_slot)

    return loss_and_gradient
