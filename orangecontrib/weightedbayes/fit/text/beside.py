"""How a table's scores and its texts' add up, by the log loss of rows that neither was fitted on.

Both may know the same thing, so each is multiplied by a factor. Each class also gets an offset,
and another that every word adds, since a text's length tells much. Those two belong together: a
blank text has an offset of its own, or it would pass for the shortest of texts.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from ...common.softmax import log_loss
from .blending import LONGEST

#: The precision about 0 of the offsets and of the factors' logarithms: with few rows, the two
#: models simply add up.
PRECISION = 4.0


class HeldOut(NamedTuple):
    """What the two models add to rows that they did not see."""

    scores: np.ndarray  # (rows, classes, 2): of the table, and of the words
    lengths: np.ndarray  # (rows,): the words that the model knows, with repeats damped
    blanks: np.ndarray  # (rows, texts): 1 where a text is blank
    y: np.ndarray
    weights: np.ndarray
    boldness: np.ndarray  # (rows,): of the words' scores that the row was given


class Blend(NamedTuple):
    """How the two models add up."""

    table_factor: float
    text_factor: float
    offsets: np.ndarray  # (classes,)
    per_word: np.ndarray  # (classes,)
    per_blank: np.ndarray  # (texts, classes)


def blend_of(held: HeldOut | None, prior: np.ndarray, n_texts: int) -> Blend:
    """Return the factors and offsets that give the rows held out the least log loss."""
    known = np.isfinite(prior)
    offsets = np.zeros((2 + n_texts, len(known)))
    if held is None:
        return Blend(1, 1, offsets[0], offsets[1], offsets[2:])
    scores, y = held.scores[:, known], (known.cumsum() - 1)[held.y]
    usual = np.average(held.lengths**2, weights=held.weights) ** 0.5 or 1
    sizes = np.column_stack([1 - held.blanks.mean(axis=1), held.lengths / usual, held.blanks])
    # Scores grow with a text's length, so a few very long ones would decide the blend.
    weights = held.weights / np.maximum(sizes[:, 1] / LONGEST, 1)

    def loss_and_gradient(point: np.ndarray) -> tuple[float, np.ndarray]:
        factors = np.exp(point[:2])
        totals = scores @ factors + sizes @ point[2:].reshape(len(offsets), -1) + prior[known]
        loss, errors = log_loss(totals, y, weights)
        in_factors = factors * np.einsum("rc,rcm->m", errors, scores)
        gradient = np.r_[in_factors, (sizes.T @ errors).ravel()]
        return loss + PRECISION * point @ point / 2, gradient + PRECISION * point

    start = np.zeros(2 + len(offsets) * known.sum())
    bounds, options = [(-30, 30)] * len(start), {"ftol": 1e-13}
    best = minimize(
        loss_and_gradient, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options
    ).x
    offsets[:, known] = best[2:].reshape(len(offsets), -1)
    per_blank = offsets[2:] - offsets[0] / n_texts
    return Blend(np.exp(best[0]), np.exp(best[1]), offsets[0], offsets[1] / usual, per_blank)
