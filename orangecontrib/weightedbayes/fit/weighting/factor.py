"""The one factor by which `scaling="fitted"` multiplies all weights.

Related attributes count many times over in naive Bayes, which makes it too sure. The factor takes
that back. It minimises the log loss of rows that are each left out of their own counts.
"""

import math

import numpy as np
from scipy.optimize import brentq

from ...common.blocks import cut_into_blocks
from ...common.matrices import cells_per_row
from ...common.softmax import softmax
from ..likelihoods import Likelihoods
from ..sample import remainder
from ..summary import Rows

#: The search ends here; attributes then count for nothing.
LEAST_FACTOR = 1e-6
#: More digits would be noise, and a sum by hand should be able to use the factor as it is shown.
DIGITS = 3
#: The weight that a row takes off its counts is rounded up to this, so that few tables serve all.
STEP = 1 / 16


def fit_factor(rows: Rows, likelihoods: Likelihoods, weights: np.ndarray) -> float:
    """Return the factor s, at most 1, with the least summed log loss + ln(s)² / 2.

    The second term keeps a few rows from moving it far from 1.
    """
    if not len(rows.y) or not weights.any():
        return 1.0
    evidence = left_out_evidence(rows, likelihoods, weights)
    evidence -= evidence[np.arange(len(rows.y)), rows.y][:, None]
    evidence = np.asfortranarray(evidence)  # the layout that softmax works in

    # Without a class's only row the model has no such class, and is wrong whatever the factor.
    others = remainder(likelihoods.counts.classes[rows.y], np.minimum(rows.own_weights, 1))
    judged = rows.weights * (others > 0)

    def slope(log_factor: float) -> float:
        factor = math.exp(log_factor)
        probabilities, _ = softmax(likelihoods.log_prior + factor * evidence)
        return float(judged @ (probabilities * evidence).sum(axis=1)) + log_factor / factor

    # The loss is convex in the factor, so its slope changes sign once. Halving brackets that.
    high, low = 0.0, 0.0
    while slope(low) > 0:
        high, low = low, low - math.log(2)
        if low < math.log(LEAST_FACTOR):
            return LEAST_FACTOR
    best = brentq(slope, low, high, xtol=1e-6) if low < high else 0.0
    return float(f"{math.exp(best):.{DIGITS}g}")


def left_out_evidence(rows: Rows, likelihoods: Likelihoods, weights: np.ndarray) -> np.ndarray:
    """Return each row's sum of w log P(a | c), were it not counted; shape (rows, classes).

    Weights act as counts, so of a row of weight 3 one is left out; a lighter row than 1 goes whole.
    """
    coding, n_classes = likelihoods.counts.coding, len(likelihoods.log_prior)
    slots, per_slot = np.arange(coding.n_slots)[:, None], weights[coding.owner, None]
    removed = np.ceil(np.minimum(rows.own_weights, 1) / STEP - 1e-6) * STEP
    evidence = np.empty((len(rows.y), n_classes))
    for amount in np.unique(removed):
        own, seen = likelihoods.left_out(slots, np.arange(n_classes), amount)
        # A value that only this row has is no evidence.
        tables = np.hstack([likelihoods.table, own]) * (per_slot * seen)
        chosen = np.flatnonzero(removed == amount)
        for block in cut_into_blocks(len(chosen), cells_per_row(rows.X) + n_classes):
            some = chosen[block]
            sums, y = coding.one_hot(rows.X[some]).add_up(tables), rows.y[some]
            evidence[some] = sums[:, :n_classes]
            evidence[some, y] = sums[np.arange(len(y)), n_classes + y]
    return evidence
