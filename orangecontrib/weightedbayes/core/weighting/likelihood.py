"""Weights that minimise log loss, after WANBIA of Zaidi, Cerquides, Carman and Webb (2013)."""

from collections.abc import Callable

import numpy as np

from .. import limits
from ..blocks import Progress
from ..likelihoods import Likelihoods
from ..optimise import minimise
from ..sample import Sample
from ..scores import Scores, log_loss


def weigh(sample: Sample, likelihoods: Likelihoods, progress: Progress) -> np.ndarray:
    """The weights between 0 and 1 that give the least log loss on the training rows."""
    limits.ROWS_BY_CLASSES.check(sample.n_rows, sample.n_classes)
    limits.DENSE_CELLS.check(sample.n_rows, round(sample.cells_per_row))
    start = likelihoods.counts.informative.astype(float)
    return minimise(objective(sample, likelihoods), start, progress, lower=0, upper=start)


def objective(
    sample: Sample, likelihoods: Likelihoods
) -> Callable[[np.ndarray], tuple[float, np.ndarray]]:
    """Return the function from weights to the summed log loss and its gradient."""
    coding = likelihoods.counts.coding
    rows = coding.one_hot(sample.rows())

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = rows.add_up(Scores.weighted(likelihoods, weights).table) + likelihoods.log_prior
        loss, errors = log_loss(scores, sample.y, sample.row_weights)
        per_slot = (rows.collect(errors) * likelihoods.table).sum(axis=1)
        return loss, coding.sum_by_attribute(per_slot)

    return loss_and_gradient
