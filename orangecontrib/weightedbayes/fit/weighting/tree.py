"""Weights from the depth of tests in decision trees, after Hall (2007)."""

from collections.abc import Iterator

import numpy as np
import scipy.sparse as sp

from ...common import limits
from ...common.blocks import Progress, cut_into_blocks, stage
from ...common.coding import Coding
from ..information import measure
from ..likelihoods import Likelihoods
from ..sample import Sample
from . import levels

#: As in Hall's method.
N_TREES = 10
#: Up to this many distinct rows and stored answers, scikit-learn grows the trees.
FEW_ROWS, FEW_ANSWERS = 10_000, 1_000_000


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
    # Scikit-learn also warns if most rows are a class of their own.
    if (
        len(rows) > FEW_ROWS
        or answers.nnz > FEW_ANSWERS
        or sample.n_classes > max(len(rows) / 2, 10)
    ):
        grow, answers = levels.first_depths, abs(answers.tocsr()).astype(float)
    else:
        grow = _first_depths
        answers = answers.toarray() if len(rows) * len(asked) <= 5 * FEW_ANSWERS else answers

    units = np.ceil(row_counts.round(9)).clip(1, 2**31).astype(np.int64)
    random = np.random.RandomState(0)
    weights = np.zeros(len(coding.sizes))
    for seed in range(N_TREES):
        part = stage(progress, seed / N_TREES, (seed + 1) / N_TREES)
        half = random.binomial(units, 0.5) * row_counts / units
        if half.any():
            depths = grow(answers, asked, sample.y[rows], half, seed, part)
            weights[attributes] += 1 / np.sqrt(depths)
    return weights / N_TREES


def _first_depths(
    answers: np.ndarray | sp.csc_array,
    asked: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray,
    seed: int,
    progress: Progress,
) -> np.ndarray:
    """Do what `levels.first_depths` does, with scikit-learn's tree."""
    from sklearn.tree import DecisionTreeClassifier  # slow to import, and few fits need it

    progress(0)
    tree = DecisionTreeClassifier(criterion="entropy", random_state=seed)
    nodes = tree.fit(answers, y, sample_weight=weights).tree_
    tests = nodes.feature >= 0
    depths = np.full(asked.max() + 1, np.inf)
    np.minimum.at(depths, asked[nodes.feature[tests]], nodes.compute_node_depths()[tests])
    return depths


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
) -> tuple[sp.csc_array, np.ndarray]:
    """Return whether each row has each value, (rows, values); and its attribute's position.

    The trees split in two, so they ask about one value at a time. "Missing" is no value. For a
    value that most rows have, no and yes are -1 and 0, and not 0 and 1: that splits the same.
    """
    parts = []
    for slots in _slots(sample, coding, attributes):
        for column in slots[:, rows]:
            attribute = coding.owner[column[0]]
            codes, size = column - coding.starts[attribute], coding.sizes[attribute]
            tally = np.bincount(codes, minlength=size)[:size]
            usual = tally.argmax() if 2 * tally.max() > len(rows) else -1
            others = np.flatnonzero(codes != usual).astype(np.int32)
            yes = others[codes[others] < size]
            no = others if usual >= 0 else others[:0]
            values = np.repeat(np.array([1, -1], np.float32), [len(yes), len(no)])
            cells = np.r_[yes, no], np.r_[codes[yes], np.full(len(no), usual)].astype(np.int32)
            parts.append(sp.csc_array((values, cells), shape=(len(rows), size)))
    asked = np.repeat(np.arange(len(attributes)), coding.sizes[attributes])
    return sp.hstack(parts, format="csc"), asked
