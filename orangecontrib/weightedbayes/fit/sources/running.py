"""Counts that grow batch by batch, where no first pass can look ahead."""

from typing import NamedTuple

from ...features.cells import as_shown
from .batch import Batch
from .grid import Grid
from .tally import Tally
from .widening import coarsened, has_drifted, widened


class Running(NamedTuple):
    """A tally whose grids follow the rows, so that sorted rows are counted as finely as any.

    A column is exact up to `MOST_VALUES` values. The batch that brings more starts its grid.
    """

    tally: Tally
    #: Unused. Estimators that 0.2.0 pickled have it.
    reaches: tuple = ()

    def plus(self, batch: Batch) -> "Running":
        """Add a batch."""
        ours = list(self.tally.histograms)
        grids = {i: Grid(h.values, True) for i, h in enumerate(ours) if h.on_grid}
        added = batch.tally(grids, seed=self.tally.weights.n_rows)
        theirs = list(added.histograms)
        for i, feature in enumerate(added.features):
            old, new, is_time = ours[i], theirs[i], feature.kind == "time"
            if not new.on_grid or not old.counts.any():
                continue
            if not old.on_grid:  # the batch made a grid of its own values alone
                theirs[i] = widened(new, old.values, old.counts.sum(axis=1), is_time)
            elif has_drifted(old, new):
                values = batch.column(i)[1]
                ours[i] = widened(old, as_shown(values), batch.weights, is_time)
                theirs[i] = batch.count(feature, values, Grid(ours[i].values, True))
        earlier = self.tally._replace(histograms=tuple(ours))
        tally = earlier.plus(added._replace(histograms=tuple(theirs)), {})
        return Running(tally._replace(histograms=tuple(map(coarsened, tally.histograms))))
