"""Weights from the depth of tests in decision trees, after Hall (2007).

The trees grow level by level. A level costs one sparse product, and growth stops as soon as every
attribute has been tested. Scikit-learn's sparse trees would take quadratic time.
"""

from collections.abc import Iterator

import numpy as np
import scipy.sparse as sp
from scipy.special import entr

from ...common import limits
from ...common.blocks import Progress, cut_into_blocks, stage
from ...common.coding import Coding
from ..information import measure
from ..likelihoods import Likelihoods
from ..sample import Sample, remainder

#: As in Hall's method.
N_TREES = 10


def weigh(sample: Sample, likelihoods: Likelihoods, progress: Progress) -> np.ndarray:
    """How near the root ten decision trees test the attribute: the mean of 1 / sqrt(depth)."""
    counts = likelihoods.counts
    coding = counts.coding
    # Attributes and rows are put in an order of their own, so that the table's cannot matter.
    attributes = np.argsort(-measure(counts).average.round(12), kind="stable")
    attributes = attributes[counts.informative[attributes]]
    limits.DENSE_CELLS.check(sample.n_rows, len(attributes))
    limits.DENSE_CELLS.check(sample.n_rows, min(round(sample.cells_per_row), len(attributes)), 4)
    rows, row_counts = _distinct_rows(sample, coding, attributes)
    answers, asked = _answers(sample, coding, attributes, rows)
    # On Windows, NumPy 1 takes no wider numbers of trials.
    units = np.ceil(row_counts.round(9)).clip(1, 2**31 - 1).astype(np.int32)
    random = np.random.RandomState(0)
    weights = np.zeros(len(coding.sizes))
    for seed in range(N_TREES):
        part = stage(progress, seed / N_TREES, (seed + 1) / N_TREES)
        half = random.binomial(units, 0.5) * row_counts / units
        if half.any():
            depths = first_depths(answers, asked, sample.y[rows], half, seed, part)
            weights[attributes] += 1 / np.sqrt(depths)
    return weights / N_TREES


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


def _slots(sample: Sample, coding: Coding, attributes: np.ndarray) -> Iterator[np.ndarray]:
    """Yield the slots of a few attributes at a time; shape (attributes, rows)."""
    for block in cut_into_blocks(len(attributes), sample.n_rows, 1 << 22):
        yield coding.slots(sample.columns(attributes[block]), attributes[block, None])


def _distinct_rows(
    sample: Sample, coding: Coding, attributes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return one row of each kind, sorted by values and then class; and each kind's weight."""
    ranks = np.zeros(sample.n_rows, dtype=np.intp)
    for slots in _slots(sample, coding, attributes):
        # As big-endian bytes, rows of numbers sort as the numbers do.
        keys = np.ascontiguousarray(np.vstack([ranks, slots]).T, dtype=">u4")
        ranks = np.unique(keys.view(f"V{4 * keys.shape[1]}").ravel(), return_inverse=True)[1]
        if ranks.max() + 1 == sample.n_rows:
            break
    kinds = ranks * sample.n_classes + sample.y
    _, rows, copies = np.unique(kinds, return_index=True, return_inverse=True)
    return rows, np.bincount(copies, sample.row_weights)


def _answers(
    sample: Sample, coding: Coding, attributes: np.ndarray, rows: np.ndarray
) -> tuple[sp.csr_array, np.ndarray]:
    """Return whether each row has each value, (rows, values); and its attribute's position.

    The trees split in two, so they ask about one value at a time. "Missing" is no value. Of a
    value that most rows have, they ask whether it is absent: that splits the same, and is sparse.
    """
    parts = []
    for slots in _slots(sample, coding, attributes):
        for column in slots[:, rows]:
            attribute = coding.owner[column[0]]
            codes, size = column - coding.starts[attribute], coding.sizes[attribute]
            frequencies = np.bincount(codes, minlength=size)[:size]
            usual = frequencies.argmax() if 2 * frequencies.max() > len(rows) else -1
            others = np.flatnonzero(codes != usual).astype(np.int32)
            yes = others[codes[others] < size]
            no = others if usual >= 0 else others[:0]
            cells = np.r_[yes, no], np.r_[codes[yes], np.full(len(no), usual)].astype(np.int32)
            parts.append(sp.csc_array((np.ones(len(cells[0])), cells), shape=(len(rows), size)))
    asked = np.repeat(np.arange(len(attributes)), coding.sizes[attributes])
    return sp.csr_array(sp.hstack(parts, format="csc")), asked
