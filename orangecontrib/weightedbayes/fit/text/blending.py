"""How much each table of scores counts, by the log loss of rows that it was not fitted on."""

from collections.abc import Callable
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

    best = _minimum(loss_and_gradient, n_tables + n_classes, weights, ftol=1e-9, maxcor=30)
    return np.exp(best[:n_tables]), best[n_tables:]


def _minimum(loss: Callable, size: int, weights: np.ndarray, **options: float) -> np.ndarray:
    """Minimise a loss that is a sum over weighted rows, and that also returns its gradient."""
    # The scale and the bounds only keep a trial step from overflowing.
    scale, bounds = max(weights.mean(), 1), [(-30, 30)] * size

    def scaled(point: np.ndarray) -> tuple[np.ndarray, ...]:
        return tuple(part / scale for part in loss(point))

    start = np.zeros(size)
    return minimize(scaled, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x


#: The precision about 0 of the offsets and of the factors' logarithms: with few rows, the two
#: models simply add up.
PRECISION = 4.0


class HeldOutRows(NamedTuple):
    """What the two models add to rows that they did not see."""

    scores: np.ndarray  # (rows, classes, 2): of the table, and of the words
    lengths: np.ndarray  # (rows,): the words that the model knows, with repeats damped
    missing: np.ndarray  # (rows, texts): 1 where a text is missing
    y: np.ndarray
    weights: np.ndarray
    boldness: np.ndarray  # (rows,): of the words' scores that the row was given


class Blend(NamedTuple):
    """How the two models add up."""

    table_factor: float
    text_factor: float
    offsets: np.ndarray  # (classes,)
    per_word: np.ndarray  # (classes,)
    per_missing: np.ndarray  # (texts, classes)


def blend_with_table(held: HeldOutRows | None, prior: np.ndarray, n_texts: int) -> Blend:
    """Return how a table's scores and its texts' add up to the least log loss.

    Both may know the same thing, so each is multiplied by a factor. Each class also gets an offset,
    and another that every word adds, since a text's length tells much. A missing text has an offset
    of its own, or it would pass for the shortest of texts.
    """
    known = np.isfinite(prior)
    offsets = np.zeros((2 + n_texts, len(known)))
    if held is None:
        return Blend(1, 1, offsets[0], offsets[1], offsets[2:])
    scores, y = held.scores[:, known], (known.cumsum() - 1)[held.y]
    usual = np.average(held.lengths**2, weights=held.weights) ** 0.5 or 1
    sizes = np.column_stack([1 - held.missing.mean(axis=1), held.lengths / usual, held.missing])
    # Scores grow with a text's length, so a few very long ones would decide the blend.
    weights = held.weights / np.maximum(sizes[:, 1] / LONGEST, 1)

    def loss_and_gradient(point: np.ndarray) -> tuple[float, np.ndarray]:
        factors = np.exp(point[:2])
        totals = scores @ factors + sizes @ point[2:].reshape(len(offsets), -1) + prior[known]
        loss, errors = log_loss(totals, y, weights)
        in_factors = factors * np.einsum("rc,rcm->m", errors, scores)
        gradient = np.r_[in_factors, (sizes.T @ errors).ravel()]
        return loss + PRECISION * point @ point / 2, gradient + PRECISION * point

    best = _minimum(loss_and_gradient, 2 + len(offsets) * known.sum(), weights, ftol=1e-13)
    offsets[:, known] = best[2:].reshape(len(offsets), -1)
    per_missing = offsets[2:] - offsets[0] / n_texts
    return Blend(np.exp(best[0]), np.exp(best[1]), offsets[0], offsets[1] / usual, per_missing)
