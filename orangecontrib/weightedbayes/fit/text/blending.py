"""How much each table of scores counts, by the log loss of documents that it was not fitted on."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from ...common.softmax import log_loss

#: A document counts as if it had at most this many times the average length. Its scores grow with
#: its length, so a few very long ones would otherwise decide the blend.
LONGEST = 1.5


class HeldOut(NamedTuple):
    """What the tables say of documents that were held out."""

    scores: np.ndarray  # (documents, classes, tables)
    lengths: np.ndarray  # (documents,): how many offsets each gets
    y: np.ndarray
    weights: np.ndarray


def blend(held: HeldOut, log_prior: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return a factor for each table, and an offset for each class that every word adds.

    Scores and lengths should be of a size near 1. Each factor has a gamma prior, so it stays above
    0, and where the documents say little the tables count alike. The offsets have a normal prior.
    """
    _, n_classes, n_tables = held.scores.shape
    by_cell = held.scores.reshape(-1, n_tables)
    weights = held.weights / np.maximum(held.lengths / LONGEST, 1)

    def loss_and_gradient(point: np.ndarray) -> tuple[float, np.ndarray]:
        factors, offsets = np.exp(point[:n_tables]), point[n_tables:]
        scores = (by_cell @ factors).reshape(-1, n_classes) + np.outer(held.lengths, offsets)
        loss, errors = log_loss(scores + log_prior, held.y, weights)
        loss += (factors - point[:n_tables]).sum() + offsets @ offsets / 2
        in_factors = factors * (errors.ravel() @ by_cell + 1) - 1
        return loss, np.concatenate([in_factors, held.lengths @ errors + offsets])

    # The bounds only keep a trial step from overflowing.
    bounds = [(-30, 30)] * n_tables + [(None, None)] * n_classes
    start, options = np.zeros(n_tables + n_classes), {"ftol": 1e-9, "maxcor": 30}
    best = minimize(
        loss_and_gradient, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options
    ).x
    return np.exp(best[:n_tables]), best[n_tables:]
