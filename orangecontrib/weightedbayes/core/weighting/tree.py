"""Weights from the depth of tests in decision trees, after Hall (2007)."""

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from ...common import limits
from ...common.blocks import Progress
from ...common.coding import ones_at
from ..information import measure
from ..likelihoods import Likelihoods
from ..sample import Sample

N_TREES = 10


def weigh(sample: Sample, likelihoods: Likelihoods, progress: Progress) -> np.ndarray:
    """How near the root ten decision trees test the attribute: the mean of 1 / sqrt(depth)."""
    counts = likelihoods.counts
    coding = counts.coding
    # Attributes and rows are put in an order of their own, so that the table's cannot matter.
    attributes = np.argsort(-measure(counts).average.round(12), kind="stable")
    attributes = attributes[counts.informative[attributes]]
    limits.DENSE_CELLS.check(sample.n_rows, len(attributes))
    slots = coding.slots(sample.columns(attributes), attributes[:, None]).T
    rows, copies = np.unique(np.column_stack([slots, sample.y]), axis=0, return_inverse=True)
    row_counts = np.bincount(copies.ravel(), sample.row_weights)

    # The trees split in two, so they ask about one value at a time. "Missing" is no value.
    questions = np.concatenate([np.r_[coding.value_slots(i)] for i in attributes])
    answers = ones_at(rows[:, :-1].astype(np.int32), coding.n_slots)[:, questions].tocsc()
    units = np.ceil(row_counts.round(9)).clip(1, 2**31).astype(np.int64)
    random = np.random.RandomState(0)
    weights = np.zeros(len(coding.sizes))
    for seed in range(N_TREES):
        progress(seed / N_TREES)
        half = random.binomial(units, 0.5) * row_counts / units
        if half.any():
            tree = DecisionTreeClassifier(criterion="entropy", random_state=seed)
            nodes = tree.fit(answers, rows[:, -1], sample_weight=half).tree_
            tests = nodes.feature >= 0
            depths = np.full(len(weights), np.inf)
            tested = coding.owner[questions[nodes.feature[tests]]]
            np.minimum.at(depths, tested, nodes.compute_node_depths()[tests])
            weights += 1 / np.sqrt(depths)
    return weights / N_TREES
