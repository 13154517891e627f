"""A decision tree grown level by level, for tables too large for scikit-learn's.

Its sparse splitter reads whole columns at every node, which takes quadratic time. Here a level
costs one sparse product, and growth stops as soon as every attribute has been tested.
"""

import numpy as np
import scipy.sparse as sp
from scipy.special import entr

from ...common.blocks import Progress
from ..sample import remainder


def first_depths(
    answers: sp.csr_array,
    asked: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray,
    seed: int,
    progress: Progress,
) -> np.ndarray:
    """Return the depth of each attribute's highest test, or infinity.

    `answers` is (rows, questions), of zeros and ones, and `asked` is each question's attribute.
    """
    random, n_classes = np.random.RandomState(seed), y.max() + 1
    depths = np.full(asked.max() + 1, np.inf)
    rows = np.flatnonzero(weights)
    nodes, depth = np.zeros(len(rows), dtype=np.intp), 1
    while len(rows) and np.isinf(depths).any():
        progress(np.isfinite(depths).mean())
        # A part is a node's rows of one class.
        parts, part_of = np.unique(nodes * n_classes + y[rows], return_inverse=True)
        _, node_of = np.unique(parts // n_classes, return_inverse=True)
        members = _gather(part_of, rows, weights[rows], len(y))
        questions = _best_questions(members @ answers, members.sum(axis=1), node_of, random)
        questions[np.bincount(node_of) == 1] = -1
        np.minimum.at(depths, asked[questions[questions >= 0]], depth)

        nodes = node_of[part_of]
        going_on = questions[nodes] >= 0
        rows, nodes = rows[going_on], nodes[going_on]
        if len(rows):
            nodes = 2 * nodes + (answers[rows, questions[nodes]] > 0).ravel()
        depth += 1
    return depths


def _best_questions(
    yes: sp.csr_array, totals: np.ndarray, node_of: np.ndarray, random: np.random.RandomState
) -> np.ndarray:
    """Return each node's question of most information gain, or -1 where none parts its rows."""
    # One product sums two things over a node's classes: entropies, and weights as imaginary parts.
    yes.data = 1j * yes.data - _split(yes.data, np.repeat(totals, np.diff(yes.indptr)))
    sums = _gather(node_of, np.arange(len(totals)), np.ones(len(totals)), len(totals)) @ yes
    sizes = np.diff(sums.indptr)
    wholes = np.repeat(np.bincount(node_of, totals), sizes)
    gains = (sums.data.real + _split(sums.data.imag, wholes)) / wholes
    gains += 1e-10 * random.random_sample(yes.shape[1])[sums.indices]  # ties are drawn by lot
    gains[remainder(wholes, sums.data.imag) == 0] = -np.inf

    best, questions = np.full(len(sizes), -np.inf), np.full(len(sizes), -1)
    best[sizes > 0] = np.maximum.reduceat(gains, sums.indptr[:-1][sizes > 0])
    winners = np.flatnonzero((gains == np.repeat(best, sizes)) & np.isfinite(gains))
    questions[np.searchsorted(sums.indptr, winners, side="right") - 1] = sums.indices[winners]
    return questions


def _split(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """Return the entropy of cutting a part from a whole, times the whole."""
    return entr(part) + entr(remainder(whole, part)) - entr(whole)


def _gather(targets: np.ndarray, sources: np.ndarray, weights: np.ndarray, n: int) -> sp.csr_array:
    # With wider indices than the other factor's, a product would copy that one each time.
    cells = targets.astype(np.int32), sources.astype(np.int32)
    return sp.csr_array((weights, cells), shape=(targets.max() + 1, n))
