"""Counts that grow batch by batch, where no first pass can look ahead.

A grid gets new cells where new rows arrive, so that sorted rows are counted as finely as any, and
old cells are merged to keep its size.
"""

import numpy as np

from ...features import Datetime, Numeric
from ...features.cells import as_shown
from ..counts import summed
from .batch import Batch
from .histogram import MOST_VALUES, Grid, Histogram, ends_of_shares
from .table_counts import TableCounts

#: A cell is crowded if it takes this share of a batch. In random order it would take a 2,048th.
CROWDED_SHARE = 1 / 256
#: A cell that has rows is split only by at least this many times their weight. Where in the cell
#: they lay is not known, so those few may then be counted in a neighbouring bin.
FLOOD = 16


def with_batch(table: TableCounts, batch: Batch) -> TableCounts:
    """Add a batch. The one that brings a column more than `MOST_VALUES` values starts its grid."""
    ours = list(table.columns)
    grids = {i: Grid(own.numbers.values, True) for i, own in enumerate(ours) if own.numbers.on_grid}
    added = batch.counts(grids).shown()
    theirs = list(added.columns)
    for i, feature in enumerate(added.features):
        old, new, is_time = ours[i].numbers, theirs[i].numbers, isinstance(feature, Datetime)
        if not (isinstance(feature, Numeric) and new.on_grid and old.counts.any()):
            continue
        if not old.on_grid:  # the batch made a grid of its own values alone
            new = widened(new, old.values, old.counts.sum(axis=1), is_time)
        elif has_drifted(old, new):
            values = feature.without_levels(batch.column(i)[1])
            old = widened(old, as_shown(values), batch.weights, is_time)
            new = batch.histogram(feature, values, Grid(old.values, True))
        ours[i], theirs[i] = ours[i]._replace(numbers=old), theirs[i]._replace(numbers=new)
    table = table._replace(columns=tuple(ours)).plus(added._replace(columns=tuple(theirs)), {})
    columns = (own._replace(numbers=coarsened(own.numbers)) for own in table.columns)
    return table._replace(columns=tuple(columns))


def has_drifted(old: Histogram, new: Histogram) -> bool:
    """Tell whether a batch, counted on the old grid, crowds into cells that can be split."""
    before, added = old.counts.sum(axis=1), new.counts.sum(axis=1)
    lower, upper = old.values, np.r_[old.values[1:], np.inf]
    (low, high), (least, greatest) = old.span, new.span
    beyond = ((upper > high) & (greatest > high)) | ((lower < low) & (least < low))
    crowded = added > CROWDED_SHARE * added.sum()
    return bool((crowded & (beyond | (added > FLOOD * before))).any())


def widened(
    old: Histogram, values: np.ndarray, weights: np.ndarray | None, is_time: bool
) -> Histogram:
    """Return the same counts on a grid that is fine for these new values too."""
    (low, high), known = old.span, ~np.isnan(values)
    cells = old.values.searchsorted(values[known], side="right") - 1
    added = np.bincount(cells, None if weights is None else weights[known], len(old.values))
    before = old.counts.sum(axis=1)
    flooded = (added > CROWDED_SHARE * added.sum()) & (added > FLOOD * before)

    wanted = Grid.of(values, weights, is_time).edges
    inside = old.values.searchsorted(wanted, side="right") - 1
    may_split = (wanted <= low) | (wanted > high) | (flooded | (before == 0))[inside]
    edges = np.union1d(old.values, wanted[may_split])

    # A cell's rows go to the middle of its part of their span. Outside that are only infinities.
    tops = np.nextafter(np.r_[old.values[1:], np.inf], -np.inf)
    lower, upper = np.fmax(old.values, low), np.fmin(tops, high)
    middles = np.where(lower <= upper, (lower / 2 + upper / 2).clip(lower, upper), old.values)
    if not old.values[-1] <= high:
        middles[-1] = np.inf
    places = edges.searchsorted(middles, side="right") - 1
    return old._replace(values=edges, counts=summed(places, old.counts, len(edges)))


def coarsened(histogram: Histogram) -> Histogram:
    """Merge neighbouring cells into even shares of the rows, if there are too many."""
    edges, (low, high) = histogram.values, histogram.span
    if not histogram.on_grid or len(edges) <= MOST_VALUES:
        return histogram
    kept = np.zeros(len(edges), dtype=bool)
    kept[ends_of_shares(histogram.counts.sum(axis=1).cumsum()) + 1] = True
    # A few edges stay on both sides, which keeps infinities and the next rows apart from these.
    for margin in np.flatnonzero(~(edges > low)), np.flatnonzero(edges > high)[::-1]:
        kept[margin[:: max(1, len(margin) // 64)]] = kept[margin[-1:]] = True
    counts = summed(kept.cumsum() - 1, histogram.counts, int(kept.sum()))
    return histogram._replace(values=edges[kept], counts=counts)
