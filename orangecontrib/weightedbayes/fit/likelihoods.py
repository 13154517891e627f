"""Smoothed probabilities, with all rows counted or with one left out."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..common.matrices import Matrix
from .counts import Counts
from .dataset import column_of
from .densities import MOST_EVIDENCE, Density
from .information import ratio
from .sample import Sample, remainder


class Likelihoods:
    """Naive Bayes' probabilities, as natural logarithms.

    Attributes
    ----------
    log_prior : array of shape (classes,)
    table : array of shape (slots, classes)
        log P(a | c); 0, which is no evidence, for a missing value and for one that no row has.
        Without smoothing a zero count gives -inf.
    densities : mapping
        By the attribute's index. Each bin of such a number has log P(a number | c) in the table,
        which is 0 unless there are special codes, and the log density adds to that.
    """

    def __init__(
        self, counts: Counts, alpha: float, densities: Mapping[int, Density] | None = None
    ) -> None:
        self.counts, self.alpha, self.densities = counts, alpha, densities or {}
        coding, classes = counts.coding, counts.classes
        self._counts, self._known, sizes = counts.table.copy(), counts.known, coding.sizes.copy()
        for i in self.densities:
            bins = self._counts[coding.bin_slots(i)]
            bins[:], sizes[i] = bins.sum(axis=0), sizes[i] - len(bins) + 1
        self._per_value = self._counts.sum(axis=1)
        n_values = np.maximum(sizes + (self._per_value[coding.missing] > 0), 1)
        self._added = alpha * n_values
        self.log_prior = np.log(classes + alpha) - np.log(classes.sum() + alpha * len(classes))
        totals = self._known + self._added[:, None]
        with np.errstate(divide="ignore", invalid="ignore"):
            self.table = np.log(self._counts + alpha) - np.log(totals)[coding.owner]
        if not totals.all():  # with any smoothing at all, such a class has every value equally
            slots, empty = np.nonzero(totals[coding.owner] == 0)
            self.table[slots, empty] = -np.log(n_values[coding.owner[slots]])
        self.table[self._per_value == 0] = 0

    def finite(self, alpha: float) -> "Likelihoods":
        """Return these, or without smoothing those with this `alpha`: a search cannot add -inf."""
        return self if self.alpha else Likelihoods(self.counts, alpha, self.densities)

    def errors(self) -> np.ndarray:
        """Return the standard error of each score less its value's mean over the classes."""
        # The delta method gives var(log p) = (1 - p) / (n p), and the classes are independent.
        with np.errstate(over="ignore"):
            variances = np.minimum(ratio(-np.expm1(self.table), self._counts + self.alpha), 1e100)
        if not self.alpha:
            variances[np.isinf(self.table).any(axis=1)] = 0
        n_classes = variances.shape[1]
        shared = variances.sum(axis=1, keepdims=True) / n_classes**2
        return np.sqrt(np.maximum(variances * (1 - 2 / n_classes) + shared, 0))

    def left_out(
        self, slots: np.ndarray, classes: np.ndarray, removed: np.ndarray | float
    ) -> tuple[np.ndarray, np.ndarray]:
        """Take a weight of `removed` off the counts of these slots and classes (all broadcast).

        Returns log P(a | c) for that class, and whether any row with the value is left.
        """
        owners = self.counts.coding.owner[slots]
        together = np.maximum(self._counts[slots, classes] - removed, 0) + self.alpha
        known = np.maximum(self._known[owners, classes] - removed, 0) + self._added[owners]
        return np.log(together / known), remainder(self._per_value[slots], np.asarray(removed)) > 0

    def density_margins(
        self, X: Matrix, y: np.ndarray, removed: np.ndarray, attributes: Sequence[int]
    ) -> np.ndarray:
        """Return the rows' `Density.margins`, within bounds; shape (attributes, classes, rows)."""
        margins = np.empty((len(attributes), len(self.log_prior), len(y)))
        for own, i in zip(margins, attributes, strict=True):
            own[:] = self.densities[i].margins(column_of(X, i), y, removed)
            own.clip(-MOST_EVIDENCE, MOST_EVIDENCE, out=own)
        return margins


class Margins:
    """By how much each rival class outscores a row's own class, attribute by attribute.

    With `leave_one_out`, a row is first taken off its own counts. Weights act as counts, so a
    row of weight 3 is three rows, of which one is left out; a lighter row than 1 goes whole.
    """

    def __init__(self, sample: Sample, likelihoods: Likelihoods, leave_one_out: bool) -> None:
        self._sample, self._likelihoods = sample, likelihoods
        self.coding = likelihoods.counts.coding
        #: The weight that each row takes off its own counts.
        self.removed = np.minimum(sample.row_weights, 1) * leave_one_out
        #: If all rows take off the same, the `left_out` of every slot and class.
        self._if_alike = None
        if (self.removed == self.removed[0]).all():
            every = np.arange(self.coding.n_slots)[:, None], np.arange(sample.n_classes)
            self._if_alike = likelihoods.left_out(*every, self.removed[0])

    def rivals(self, rows: slice | np.ndarray) -> np.ndarray:
        """Return the classes that each row does not have; shape (classes - 1, rows)."""
        others = np.arange(self._sample.n_classes - 1)[:, None]
        return others + (others >= self._sample.y[rows])

    def of_prior(self, rows: slice) -> np.ndarray:
        """Return shape (classes - 1, rows); infinite where a class loses its only row."""
        counts, alpha = self._sample.class_counts, self._likelihoods.alpha
        own = remainder(counts[self._sample.y[rows]], self.removed[rows])
        margins = np.log(counts + alpha)[self.rivals(rows)] - np.log(own + alpha)
        margins[:, own == 0] = np.inf
        return margins

    def of_attributes(self, attributes: np.ndarray, rows: slice = slice(None)) -> np.ndarray:
        """Return shape (attributes, classes - 1, rows)."""
        values = self._sample.columns(attributes)[:, rows]
        margins = self.of_slots(self.coding.slots(values, attributes[:, None]), rows)
        for own, numbers, i in zip(margins, values, attributes.tolist(), strict=True):
            if density := self._likelihoods.densities.get(i):
                found = density.margins(numbers, self._sample.y[rows], self.removed[rows])
                own += np.take_along_axis(found, self.rivals(rows), axis=0)
        return margins

    def of_slots(self, slots: np.ndarray, rows: slice | np.ndarray) -> np.ndarray:
        """Return the margins if the rows had these slots, (n, rows); (n, classes - 1, rows)."""
        sample, likelihoods = self._sample, self._likelihoods
        lines = slots * sample.n_classes
        if self._if_alike is None:
            own, seen = likelihoods.left_out(slots, sample.y[rows], self.removed[rows])
        else:
            scores, are_seen = self._if_alike
            own, seen = scores.take(lines + sample.y[rows]), are_seen.take(slots)
        margins = likelihoods.table.take(lines[:, None] + self.rivals(rows))
        margins -= own[:, None]
        margins *= seen[:, None]
        return margins
