"""The one factor by which `scaling="fitted"` multiplies all weights.

Related attributes count many times over in naive Bayes, which makes it too sure. The factor takes
that back. It minimises the log loss of rows that are each left out of their own counts.
"""

import math

import numpy as np
import scipy.sparse as sp
from scipy.optimize import brentq

from ...common.blocks import cut_into_blocks
from ...common.coding import ones_at
from ...common.softmax import softmax
from ..likelihoods import Likelihoods
from ..summary import Rows

#: The search ends here; attributes then count for nothing.
LEAST_FACTOR = 1e-6
#: More digits would be noise, and a sum by hand should be able to use the factor as it is shown.
DIGITS = 3


def fit_factor(rows: Rows, likelihoods: Likelihoods, weights: np.ndarray) -> float:
    """Return the factor s, at most 1, with the least summed log loss + ln(s)² / 2.

    The second term keeps a few rows from moving it far from 1.
    """
    if not len(rows.y) or not weights.any():
        return 1.0
    evidence = left_out_evidence(rows, likelihoods, weights)
    evidence -= evidence[np.arange(len(rows.y)), rows.y][:, None]
    evidence = np.asfortranarray(evidence)  # the layout that softmax works in

    def slope(log_factor: float) -> float:
        factor = math.exp(log_factor)
        probabilities, _ = softmax(likelihoods.log_prior + factor * evidence)
        return float(rows.weights @ (probabilities * evidence).sum(axis=1)) + log_factor / factor

    # The loss is convex in the factor, so its slope changes sign once. Halving brackets that.
    high, low = 0.0, 0.0
    while slope(low) > 0:
        high, low = low, low - math.log(2)
        if low < math.log(LEAST_FACTOR):
            return LEAST_FACTOR
    best = brentq(slope, low, high, xtol=1e-9) if low < high else 0.0
    return float(f"{math.exp(best):.{DIGITS}g}")


def left_out_evidence(rows: Rows, likelihoods: Likelihoods, weights: np.ndarray) -> np.ndarray:
    """Return each row's sum of w log P(a | c), were it not counted; shape (rows, classes).

    Weights act as counts, so of a row of weight 3 one is left out; a lighter row than 1 goes whole.
    """
    coding = likelihoods.counts.coding
    per_slot = weights[coding.owner]
    table, removed = likelihoods.table * per_slot[:, None], np.minimum(rows.own_weights, 1)

    def add_up(matrix: sp.csr_array, y: np.ndarray, removed: np.ndarray) -> np.ndarray:
        slots, row = matrix.indices, np.repeat(np.arange(len(y)), np.diff(matrix.indptr))
        own, seen = likelihoods.left_out(slots, y[row], removed[row])
        signs = matrix.data * seen  # a value that only this row has is no evidence
        sums = sp.csr_array((signs, slots, matrix.indptr), shape=matrix.shape) @ table
        sums[np.arange(len(y)), y] = np.bincount(row, signs * own * per_slot[slots], len(y))
        return sums

    evidence = np.empty((len(rows.y), table.shape[1]))
    for block in cut_into_blocks(len(rows.y), rows.X.size / len(rows.y)):
        one_hot = coding.one_hot(rows.X[block])
        evidence[block] = add_up(one_hot.matrix, rows.y[block], removed[block])
    if len(zeros := one_hot.implied):
        # The zeros of sparse rows add the same to all rows of one class and weight.
        kinds, kind = np.unique(rows.y + 1j * removed, return_inverse=True)
        shared = []
        for block in cut_into_blocks(len(kinds), len(zeros)):
            some = kinds[block]
            matrix = ones_at(np.tile(zeros, (len(some), 1)), coding.n_slots)
            shared.append(add_up(matrix, some.real.astype(np.intp), some.imag))
        evidence += np.concatenate(shared)[kind]
    return evidence
