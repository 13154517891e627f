"""The edges of a tree-augmented model: which attributes they join, and their tables."""

from collections.abc import Sequence

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import breadth_first_order, connected_components, minimum_spanning_tree
from scipy.special import rel_entr

from ...common.blocks import BLOCK_CELLS, Progress, cut_into_blocks
from ..counts import Counts, crosstab
from ..fitted import Pair
from ..information import measure, ratio
from ..likelihoods import Likelihoods
from ..sample import Rows, Sample, remainder
from ..weighting.scaling import Block, best_scaling

#: Informations that agree in this many decimals are tied, so that rounding chooses no edge.
DECIMALS = 12


def dependences(
    entries: np.ndarray, sample: Sample, counts: Counts, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Return G = N I(A; B | C) in nats, and its degrees of freedom, above the diagonal.

    Each pair is measured on the N rows in which both attributes are known.
    """
    coding, n = counts.coding, len(entries)
    is_counted = counts.per_value > 0
    statistics, freedoms = np.zeros((2, n, n))
    for i in np.flatnonzero(counts.informative[:-1]):
        progress(1 - (1 - i / n) ** 2)
        own = slice(coding.starts[i], coding.starts[i + 1])
        later = slice(coding.starts[i + 1], None)
        starts, owner = coding.starts[i + 1 :] - later.start, coding.owner[later] - (i + 1)
        joint = _count_with_later(entries[i:], sample, coding.sizes[i:] + 1)
        joint = joint[:, is_counted[own]] * is_counted[later]
        by_own = np.add.reduceat(joint, starts, axis=2)  # (classes, values, later attributes)
        by_later = joint.sum(axis=1, keepdims=True)  # (classes, 1, later slots)
        shares = ratio(by_own, by_own.sum(axis=1, keepdims=True))
        terms = rel_entr(joint, shares[..., owner] * by_later).sum(axis=(0, 1))
        statistics[i, i + 1 :] = np.add.reduceat(terms, starts)
        n_own = np.count_nonzero(by_own, axis=1)
        n_later = np.add.reduceat(by_later[:, 0] > 0, starts, axis=1, dtype=np.intp)
        freedoms[i, i + 1 :] = (np.maximum(n_own - 1, 0) * (n_later - 1)).sum(axis=0)
    return statistics, freedoms


def _count_with_later(entries: np.ndarray, sample: Sample, sizes: np.ndarray) -> np.ndarray:
    """Count the first attribute with all the others; shape (classes, its entries, their slots)."""
    others, n_slots = entries[1:], sizes[1:].sum()
    starts = np.cumsum(sizes[1:]) - sizes[1:]
    joint = np.zeros(sample.n_classes * sizes[0] * n_slots)
    for rows in cut_into_blocks(sample.n_rows, len(others), max(BLOCK_CELLS, joint.size)):
        cells = others[:, rows] + starts[:, None]
        cells += (sample.y[rows] * sizes[0] + entries[0, rows]) * n_slots
        weights = None if sample.weights is None else np.tile(sample.weights[rows], len(others))
        joint += np.bincount(cells.ravel(), weights, joint.size)
    return joint.reshape(sample.n_classes, sizes[0], n_slots)


def spanning_forest(gains: np.ndarray, counts: Counts, whole_tree: bool) -> list[tuple[int, int]]:
    """Return the (parent, child) edges with the greatest sum of `gains`, by child.

    Only a `whole_tree` takes edges that gain nothing. Each tree's root is its attribute with the
    largest gain ratio. Ties go to the attributes that come first.
    """
    gains = np.round(gains / counts.classes.sum(), DECIMALS)
    allowed = np.triu(np.outer(counts.informative, counts.informative), 1)
    first, second = np.nonzero(allowed if whole_tree else allowed & (gains > 0))
    # SciPy minimises, reads 0 as no edge, and breaks ties as it likes. Ranks settle all three.
    order = np.argsort(-gains[first, second], kind="stable")
    ranks = np.arange(1.0, len(order) + 1)
    ends = first[order].astype(np.int32), second[order].astype(np.int32)
    forest = minimum_spanning_tree(sp.csr_array((ranks, ends), shape=gains.shape))
    trees = connected_components(forest, directed=False)[1]
    gain_ratios = measure(counts).gain_ratio.round(DECIMALS)
    parents = np.full(len(gains), -1)
    for tree in np.flatnonzero(np.bincount(trees) > 1):
        root = np.where(trees == tree, gain_ratios, -1).argmax()
        reached, predecessors = breadth_first_order(forest, root, directed=False)
        parents[reached] = predecessors[reached]
    return [(parent, child) for child, parent in enumerate(parents.tolist()) if parent >= 0]


class Edge:
    """The counts of a parent and its child, and the child's smoothed probabilities."""

    def __init__(
        self,
        attributes: tuple[int, int],
        entries: np.ndarray,
        sample: Sample,
        likelihoods: Likelihoods,
        backoff: float,
    ) -> None:
        self.parent, self.child = attributes
        self._backoff, self._alpha = backoff, likelihoods.alpha
        coding, is_seen = likelihoods.counts.coding, likelihoods.counts.per_value > 0
        of_parent, of_child = (coding.owner == i for i in attributes)
        shape = *(coding.sizes[[*attributes]] + 1), sample.n_classes
        self._all_rows = crosstab([*entries[[*attributes]], sample.y], shape, sample.weights)
        # A missing value counts as seen only where it is learnt.
        self._is_seen, self._plain = is_seen[of_child], likelihoods.table[of_child]
        self._n_values = coding.sizes[self.child] + self._is_seen[-1]
        is_known = np.outer(is_seen[of_parent], self._is_seen)
        self.joint = np.where(is_known[..., None], self._all_rows, 0.0)  # (parent, child, classes)
        self.totals = self.joint.sum(axis=1)

    def log_probabilities(
        self, joint: np.ndarray, totals: np.ndarray, plain: np.ndarray, alpha: float
    ) -> np.ndarray:
        """Return ln P(a | parent, c) from N(a, parent, c), N(parent, c) and ln P(a | c).

        Classes are on the last axis. Where the parent's value has no rows, P(a | c) is left.
        """
        if self._backoff:
            joint, smoothed = joint + self._backoff * np.exp(plain), totals + self._backoff
        else:
            joint, smoothed = joint + alpha, totals + alpha * self._n_values
        has_rows = totals.any(axis=-1, keepdims=True) & (smoothed > 0)
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.where(has_rows, np.log(joint) - np.log(smoothed), plain)

    def pair(self, factor: float) -> Pair:
        """Return the table of ln (P(a | parent, c) / P(a | c)), times the factor."""
        logs = self.log_probabilities(self.joint, self.totals[:, None], self._plain, self._alpha)
        # Where the child's own table vetoes a class, nothing is left to add.
        adds = self._is_seen[:, None] & np.isfinite(self._plain)
        scores = np.subtract(logs, self._plain, out=np.zeros_like(logs), where=adds)
        return Pair((self.parent, self.child), factor * scores, factor, self._all_rows)


def best_factor(
    rows: Rows, entries: np.ndarray, likelihoods: Likelihoods, edges: Sequence[Edge]
) -> float:
    """Return the factor with the best log loss on rows that are each left out of their counts."""
    counts, own = likelihoods.counts, (np.arange(len(rows.y)), rows.y)
    amounts = np.minimum(rows.own_weights, 1)
    sums, removed = np.zeros((2, len(rows.y), len(counts.classes)))
    removed[own] = amounts
    edge_to = {edge.child: edge for edge in edges}
    for child in np.flatnonzero(counts.informative):
        slots = entries[child] + counts.coding.starts[child]
        logs = likelihoods.table[slots]
        logs[own], is_seen = likelihoods.left_out(slots, rows.y, amounts)
        if edge := edge_to.get(child):
            parents = entries[edge.parent]
            joint = remainder(edge.joint[parents, entries[child]], removed)
            totals = remainder(edge.totals[parents], removed)
            logs = edge.log_probabilities(joint, totals, logs, likelihoods.alpha)
        sums += np.where(is_seen[:, None], logs, 0)
    # Without a class's only row the model has no such class, and is wrong whatever the factor.
    judged = remainder(counts.classes[rows.y], amounts) > 0
    block = Block((sums.T - sums[own])[:, None], rows.weights * judged)
    return best_scaling([block], likelihoods.log_prior, np.ones(1), with_power=False)[0]
