"""Naive Bayes' form, one table of scores per attribute, fitted to predict well.

Each table is a sum of simple shapes. Their coefficients minimise log loss under a penalty, and the
penalty of each attribute is learnt from the same rows, so that there is nothing to tune.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ...common import limits
from ...common.blocks import Progress, no_progress, stage
from ...common.coding import Coding
from ..binning import map_numeric
from ..blas import single_threaded_blas
from ..counts import count
from ..fitted import Fitted
from ..likelihoods import Likelihoods
from ..sample import Sample
from ..weighting import scale
from .curvature import Curvature
from .design import Design
from .grid import fit_grid
from .loss import Loss, Point, descend
from .shapes import Shapes, make_shapes, teaching_slots
from .variances import first_variances, next_variances

N_ROUNDS = 6
#: The most probable coefficients lie nearer to 0 than the mean ones; wider priors make up for it.
WIDENING = 1.5
#: Shares of the loss at which Newton's method stops. Only the last round's result is kept.
ROUGH, EXACT = 0.1, 1e-4


def refine(
    sample: Sample,
    regularization: float = 1.0,
    max_pairs: int | None = 0,
    monotone: Mapping[int, int] | None = None,
    progress: Progress = no_progress,
) -> Fitted:
    """Fit the tables; an attribute's weight is the size of its contribution."""
    limits.ROWS_BY_CLASSES.check(sample.n_rows, sample.n_classes)
    limits.DENSE_CELLS.check(sample.n_rows, round(sample.cells_per_row))
    grids = map_numeric(sample, fit_grid, stage(progress, 0, 0.05))
    coding = Coding(sample.n_values, {attribute: grid.cuts for attribute, grid in grids.items()})
    counts = count(sample, coding, stage(progress, 0.05, 0.1))
    log_prior = Likelihoods(counts, alpha=1.0).log_prior
    table = np.zeros_like(counts.table)
    if teaching_slots(counts).any():
        shapes = make_shapes(counts, grids)
        design = Design(coding.one_hot(sample.rows()), shapes.matrix)
        loss = Loss(sample, design, log_prior, first_variances(shapes))
        table = shapes.matrix @ _fit(loss, shapes, regularization, stage(progress, 0.1, 1))
    sizes = np.abs(table - table.mean(axis=1, keepdims=True)).mean(axis=1) * counts.per_value
    return Fitted(counts, log_prior, table, scale(coding.sum_by_attribute(sizes), "max"))


@single_threaded_blas()
def _fit(loss: Loss, shapes: Shapes, regularization: float, progress: Progress) -> np.ndarray:
    """Fit the coefficients and their variances in turn, and return the coefficients."""
    point = Point(loss, np.zeros((loss.design.n_shapes, loss.sample.n_classes)))
    for done in range(N_ROUNDS + 1):
        part = stage(progress, done / (N_ROUNDS + 1), (done + 1) / (N_ROUNDS + 1))
        curvature = Curvature(
            loss.design, point.probs, loss.sample.row_weights, loss.variances, stage(part, 0, 0.5)
        )
        if done:
            variances = next_variances(shapes, point.coefficients, curvature.decided)
            widening = WIDENING / regularization if done == N_ROUNDS else 1
            loss = replace(loss, variances=variances * widening)
        start, tolerance = Point(loss, point.coefficients), EXACT if done == N_ROUNDS else ROUGH
        point = descend(start, curvature.solve, tolerance, stage(part, 0.5, 1))
    return point.coefficients
