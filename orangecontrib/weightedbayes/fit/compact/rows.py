"""The training rows as the search sees them: binned, with equal rows merged, and not too many."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...common.coding import Coding
from ..counts import entries_of, summed
from ..sample import Sample
from ..sampling import highest, row_keys, uniform

#: An attribute, and those of its entries for which a condition holds.
Test = tuple[int, tuple[int, ...]]
#: A line without its points: one test, or two.
Rule = tuple[Test, ...]

#: A line holds for at least so many rows; in a small table for a tenth of them, or the fewest.
LINE_ROWS, FEWEST_LINE_ROWS = 20, 5


class Rows(NamedTuple):
    """Distinct rows, in an order that does not depend on the table's.

    Of two classes only the second is scored, by its log odds. With more, each has a score.
    """

    entries: dict[int, np.ndarray]  # by attribute: each row's entry on its axis
    keys: np.ndarray  # (rows,): hashes
    y: np.ndarray  # (rows,)
    weights: np.ndarray  # (rows,)
    targets: np.ndarray  # (rows, scored classes): the probabilities to fit

    @classmethod
    def of(
        cls, sample: Sample, coding: Coding, attributes: Sequence[int], targets: np.ndarray
    ) -> "Rows":
        """Bin some attributes, and merge the rows that then agree in them and in the class."""
        entries = {attribute: entries_of(sample, coding, attribute) for attribute in attributes}
        keys = row_keys(np.column_stack([sample.y.astype(np.int32), *entries.values()]))
        keys, first, groups = np.unique(keys, return_index=True, return_inverse=True)
        weights = np.bincount(groups, sample.row_weights)
        scored = targets[:, 1:] if sample.n_classes == 2 else targets
        means = summed(groups, sample.row_weights[:, None] * scored, len(keys)) / weights[:, None]
        entries = {attribute: own[first] for attribute, own in entries.items()}
        return cls(entries, keys, sample.y[first], weights, means)

    @property
    def labels(self) -> np.ndarray:
        """The true classes in the form of `targets`."""
        n_scored = self.targets.shape[1]
        return (self.y[:, None] == (np.arange(n_scored) if n_scored > 1 else 1)).astype(float)

    @property
    def line_rows(self) -> float:
        """The fewest rows for which a line may hold."""
        return float(np.clip(self.weights.sum() / 10, FEWEST_LINE_ROWS, LINE_ROWS)) - 1e-6

    def holds(self, rules: Sequence[Rule]) -> np.ndarray:
        """Tell where each rule holds; shape (rows, rules)."""
        found = np.ones((len(rules), len(self.y)), dtype=bool)
        for own, rule in zip(found, rules, strict=True):
            for attribute, entries in rule:
                own &= np.isin(self.entries[attribute], entries)
        return found.T

    def reweighted(self, weights: np.ndarray) -> "Rows":
        """Return the rows that have a weight above 0 among these."""
        kept = np.flatnonzero(weights > 0)
        entries = {attribute: own[kept] for attribute, own in self.entries.items()}
        return Rows(entries, self.keys[kept], self.y[kept], weights[kept], self.targets[kept])

    def sampled(self, size: int) -> "Rows":
        """Return about so many rows, with weights that keep the proportions."""
        kept, stands_for = highest(self.weights / uniform(self.keys), self.y, self.weights, size)
        # The sample is worth fewer rows than the whole, and its weights must not claim otherwise.
        worth = stands_for.sum() / (stands_for * (stands_for / self.weights[kept])).sum()
        return self.reweighted(np.bincount(kept, stands_for * worth, len(self.y)))
