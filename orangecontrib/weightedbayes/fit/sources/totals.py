"""A tally in the place of the training rows."""

import numpy as np

from ...common.blocks import Progress
from ...common.coding import Coding
from ..binning import BINNINGS
from ..counts import Counts
from ..recipes import Dataset
from ..sample import NUMERIC, remainder
from ..summary import Rows, Summary, WeightSums
from .histogram import summed
from .tally import Tally

#: `partial_fit` chooses the factor after every batch. More rows than this would only slow it.
FACTOR_ROWS = 4000


class Totals(Summary):
    """A tally over the classes that have rows, in which a weight of 1 is `unit` rows."""

    def __init__(self, tally: Tally, data: Dataset, unit: float, learns_blanks: bool) -> None:
        weights = tally.weights
        self._weights = weights._replace(total=weights.total * unit, norm=weights.norm * unit)
        self.n_values, self.learns_blanks = data.n_values, learns_blanks
        self.n_rows, self.classes = weights.n_rows, np.flatnonzero(tally.class_counts)
        self.class_counts = tally.class_counts[self.classes] * unit
        self._histograms = [
            h._replace(counts=h.counts[:, self.classes] * unit) for h in tally.histograms
        ]
        self._numeric = np.flatnonzero(self.n_values == NUMERIC).tolist()
        self._features, self._draw, self._unit = tally.features, tally.draw, unit

    def counts(self, method: str, n_bins: int, progress: Progress) -> Counts:
        """Bin the numeric attributes by one of `BINNINGS`, and add up the counts in the bins."""
        cuts = {}
        for done, i in enumerate(self._numeric):
            progress(done / len(self._numeric))
            column = self._histograms[i].sorted_column(self._features[i].kind == "time")
            cuts[i] = BINNINGS[method](column, n_bins)
        coding = Coding(self.n_values, cuts)
        table = np.zeros((coding.n_slots, len(self.classes)))
        for i, (values, counts, *_) in enumerate(self._histograms):
            if i in cuts:
                counts = summed(cuts[i].searchsorted(values, "right"), counts, coding.sizes[i])
            table[coding.value_slots(i)] = counts
        if self.learns_blanks:
            table[coding.missing] = remainder(self.class_counts, coding.sum_by_attribute(table))
        return Counts(coding, table, self.class_counts)

    def weight_sums(self) -> WeightSums:
        """Sum the row weights, as they are counted."""
        return self._weights

    def drawn(self, hashes: np.ndarray | None) -> Rows:
        """Return the rows that the tally kept."""
        draw = self._draw
        if draw is None:
            return Rows(np.empty((0, len(self.n_values))), np.empty(0, int), *np.empty((2, 0)))
        if len(draw.y) > FACTOR_ROWS:
            draw = draw.thinned(FACTOR_ROWS)
        y = self.classes.searchsorted(draw.y)
        return Rows(draw.matrix(), y, draw.own_weights * self._unit, draw.weights * self._unit)

    def spans(self) -> np.ndarray:
        """Return the least and the greatest finite values, or NaN; shape (2, attributes)."""
        return np.array([histogram.span for histogram in self._histograms]).T

    def share_above_zero(self) -> float:
        """Return what share of the numeric cells is not 0; NaN if a value is negative."""
        histograms = [self._histograms[i] for i in self._numeric]
        if any(histogram.span[0] < 0 for histogram in histograms):
            return np.nan
        zeros = sum(h.counts[h.values == 0].sum() for h in histograms)
        return 1 - zeros / (len(histograms) * self.class_counts.sum())
