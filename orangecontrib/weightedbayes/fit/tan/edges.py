"""P(a | parent, c), as a table that is added to naive Bayes' own ln P(a | c)."""

from collections.abc import Sequence

import numpy as np

from ..fitted import Pair
from ..likelihoods import Likelihoods
from ..sample import Sample, remainder
from ..summary import Rows
from ..weighting.scaling import Block, best_scaling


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
        cells = np.ravel_multi_index((*entries[[*attributes]], sample.y), shape)
        self._all_rows = np.bincount(cells, sample.weights, np.prod(shape)).reshape(shape)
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
    evidence = sums.T - sums[own]
    block = Block(lambda weights: weights[:, :1, None] * evidence, rows.weights * judged)
    return best_scaling([block], likelihoods.log_prior, np.ones(1), with_power=False)[0]
