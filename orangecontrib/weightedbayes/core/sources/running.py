"""Counts that grow batch by batch, where no first pass can look ahead."""

from typing import NamedTuple

import numpy as np

from ...common.messages import listing
from .batch import Batch
from .grid import MOST_VALUES, Grid, reach_of
from .tally import Tally


class Running(NamedTuple):
    """A tally, and the range in which each numeric column is counted finely.

    A column is exact up to `MOST_VALUES` values. The batch that brings more fixes its grid.
    """

    tally: Tally
    reaches: tuple[tuple[float, float], ...]

    @classmethod
    def of(cls, tally: Tally) -> "Running":
        """Start with the first batch."""
        return cls(tally, tuple(reach_of(*histogram.span) for histogram in tally.histograms))

    def plus(self, batch: Batch) -> tuple["Running", list[str]]:
        """Add a batch. Also returns the warnings about values outside the grids."""
        before = self.tally.histograms
        grids = {i: Grid(h.values, crowded=True) for i, h in enumerate(before) if h.on_grid}
        added = batch.tally(grids)
        tally = self.tally.plus(added, {})
        spans, reaches = np.array([h.span for h in added.histograms]), np.array(self.reaches)
        outside = np.flatnonzero((spans[:, 0] < reaches[:, 0]) | (spans[:, 1] > reaches[:, 1]))
        fixed = [tally.features[i].name for i in outside if i in grids]
        widened = [tally.features[i].name for i in outside if i not in grids]
        warnings = []
        if fixed:
            warnings.append(
                f"Values of {listing(fixed)} fall outside the grid that earlier batches fixed, and "
                "are counted in coarse cells. Shuffle the rows, or start with a larger batch."
            )
        if widened:
            warnings.append(
                f"Values of {listing(widened)} fall outside the grid of the earlier batches. It "
                f"was widened, which is possible up to {MOST_VALUES:,} distinct values. If the "
                "rows are sorted, shuffle them."
            )
        now = Running.of(tally).reaches
        kept = tuple(self.reaches[i] if i in grids else reach for i, reach in enumerate(now))
        return Running(tally, kept), warnings
