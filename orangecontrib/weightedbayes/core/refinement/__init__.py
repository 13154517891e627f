"""Naive Bayes' form, fitted to predict well: likelihood weights, then a correction per value."""

import numpy as np

from .. import limits
from ..binning import fit_coding
from ..blocks import Progress, stage
from ..counts import Counts, count
from ..likelihoods import Likelihoods
from ..optimise import minimise
from ..sample import Sample
from ..scores import Scores, log_loss
from ..weighting import likelihood, scale


def refine(
    sample: Sample, regularization: float, progress: Progress
) -> tuple[Counts, Scores, np.ndarray]:
    """Return the counts, the fitted scores, and the size of each attribute's contribution."""
    limits.ROWS_BY_CLASSES.check(sample.n_rows, sample.n_classes)
    coding = fit_coding(sample)
    counts = count(sample, coding)
    likelihoods = Likelihoods(counts, 1.0)
    table = np.zeros_like(counts.table)
    if counts.informative.any():
        weights = likelihood.weigh(sample, likelihoods, stage(progress, 0, 0.4))
        start = Scores.weighted(likelihoods, weights / 2).table
        free = ((counts.per_value > 1) & counts.informative[coding.owner])[:, None]
        rows = coding.one_hot(sample.rows())

        def objective(point: np.ndarray) -> tuple[float, np.ndarray]:
            change = point.reshape(start.shape) * free
            scores = rows.add_up(start + change) + likelihoods.log_prior
            loss, errors = log_loss(scores, sample.y, sample.row_weights)
            gradient = rows.collect(errors) * free + 2 * regularization * change
            return loss + regularization * np.sum(change**2), gradient.ravel()

        best = minimise(objective, table.ravel(), stage(progress, 0.4, 1))
        table = start + best.reshape(start.shape) * free
    sizes = np.abs(table - table.mean(axis=1, keepdims=True)).mean(axis=1) * counts.per_value
    weights = scale(coding.sum_by_attribute(sizes), "max")
    return counts, Scores(coding, likelihoods.log_prior, table), weights
