"""Cut points of numeric attributes. A value equal to a cut point belongs to the bin above it."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np

from ..common.blocks import Progress, cut_into_blocks, map_blocks, no_progress
from ..common.coding import Coding
from .mdl import mdl_boundaries
from .rounding import cuts_between, rounded
from .sample import NUMERIC, Column, Sample

#: With shorter columns, threads spend their time waiting for Python's interpreter lock.
ROWS_WORTH_THREADS = 20_000
ROWS_WORTH_MERGING = 5000
#: Rounding moves a cut point of equal width by at most this share of a bin.
WIDTH_SLACK = 0.01


class SortedColumn:
    """An attribute's known values in order: one sort serves every way of cutting it."""

    def __init__(self, column: Column) -> None:
        order = column.values.argsort()
        self.values = column.values[order]
        self.classes = column.classes[order]
        self.weights = None if column.weights is None else column.weights[order]
        self.is_time = column.is_time
        #: Whether the next entry has a larger value, so that a cut point may follow this one.
        self.may_cut = self.values[:-1] < self.values[1:]

    @cached_property
    def boundaries(self) -> np.ndarray:
        """The entries that a cut point may follow."""
        return np.flatnonzero(self.may_cut)

    @cached_property
    def weight_through(self) -> np.ndarray:
        """The weight of the entries up to and with each one."""
        if self.weights is None:
            return np.arange(1.0, len(self.values) + 1)
        return np.cumsum(self.weights)

    @property
    def span(self) -> tuple[float, float]:
        """The least and the greatest finite value, or NaN."""
        finite = self.values[np.isfinite(self.values)]
        return (finite[0], finite[-1]) if len(finite) else (np.nan, np.nan)

    def nearest_cuts(self, cuts: np.ndarray, slack: float) -> np.ndarray:
        """Move cuts by up to `slack` to short numbers, past no value; returns them in order."""
        places = self.values.searchsorted(cuts)
        ends = np.r_[-np.inf, self.values, np.inf]
        gaps = zip(cuts.tolist(), ends[places].tolist(), ends[places + 1].tolist(), strict=True)
        return np.unique([rounded(cut, slack, low, high, self.is_time) for cut, low, high in gaps])

    def cut_between_two(self) -> np.ndarray | None:
        """Return the cut point of a column of just two numbers, which no density describes."""
        return self.cuts_after(self.boundaries) if len(self.boundaries) == 1 else None

    def cuts_after(self, entries: np.ndarray) -> np.ndarray:
        """Return short numbers near the midpoints between these entries and the next ones."""
        return cuts_between(self.values[entries], self.values[entries + 1], self.is_time)


def mdl_cuts(column: SortedColumn, n_bins: int = 0) -> np.ndarray:
    """Cut where Fayyad and Irani's test accepts it; the data decide the number of bins."""
    if len(column.values) >= ROWS_WORTH_MERGING:
        ends = np.append(column.boundaries, len(column.values) - 1)
        n_classes = column.classes.max() + 1
        if 4 * len(ends) * n_classes < len(column.values):
            # Few values: one entry for each value and class stands for all its rows.
            cells = (np.arange(len(ends)) * n_classes).repeat(np.diff(ends, prepend=-1))
            counts = np.bincount(cells + column.classes, column.weights).astype(float)
            places, classes = np.divmod(np.flatnonzero(counts), n_classes)
            found = mdl_boundaries(classes, counts[counts > 0], places[:-1] < places[1:])
            return column.cuts_after(ends[places[found]])
    return column.cuts_after(mdl_boundaries(column.classes, column.weights, column.may_cut))


def equal_frequency_cuts(column: SortedColumn, n_bins: int) -> np.ndarray:
    """Give each bin in turn, as nearly as ties allow, an equal share of the rows still left."""
    boundaries = column.boundaries
    if len(boundaries) < n_bins:
        return column.cuts_after(boundaries)
    below, total = column.weight_through[boundaries], column.weight_through[-1]
    chosen: list[int] = []
    first, used, last = 0, 0.0, len(boundaries) - 1
    for bins_left in range(n_bins, 1, -1):
        target = used + (total - used) / bins_left
        nearest = min(int(below.searchsorted(target)), last)
        if nearest > first and below[nearest] + below[nearest - 1] >= 2 * target - 1e-12 * total:
            nearest -= 1
        chosen.append(nearest)
        if nearest == last:
            break
        first, used = nearest + 1, below[nearest]
    return column.cuts_after(boundaries[chosen])


def equal_width_cuts(column: SortedColumn, n_bins: int) -> np.ndarray:
    """Cut the range of the finite values evenly; infinities join the outer bins."""
    low, high = column.span
    if not low < high:
        return column.cuts_after(column.boundaries)
    # Halves keep the range finite even from the least float to the greatest.
    half_width = float(high / 2 - low / 2) / n_bins
    cuts = 2 * (low / 2 + np.arange(1, n_bins) * half_width)
    # A row at 0.3 is on the cut point, and not below it, though the sum gives 0.30000000000000004.
    noise = min(8 * math.ulp(max(-low, high)), half_width / 4)
    cuts = np.clip([rounded(cut, noise) for cut in cuts.tolist()], np.nextafter(low, high), high)
    return column.nearest_cuts(cuts, 2 * WIDTH_SLACK * half_width)


BINNINGS: dict[str, Callable[[SortedColumn, int], np.ndarray]] = {
    "mdl": mdl_cuts,
    "equal-frequency": equal_frequency_cuts,
    "equal-width": equal_width_cuts,
}


def map_numeric(
    sample: Sample, work: Callable[[SortedColumn], object], progress: Progress = no_progress
) -> dict:
    """Return `work(column)` for each numeric attribute, by the attribute's index."""
    numeric = np.flatnonzero(sample.n_values == NUMERIC).tolist()
    length = sample.n_rows * sample.cells_per_row / max(len(sample.n_values), 1)

    def work_on(block: slice) -> dict:
        return {i: work(SortedColumn(sample.known_values(i))) for i in numeric[block]}

    blocks = cut_into_blocks(len(numeric), max(length, 1000))
    results = map_blocks(work_on, blocks, progress, threaded=length >= ROWS_WORTH_THREADS)
    return {i: result for block in results for i, result in block.items()}


def fit_coding(
    sample: Sample,
    binning: Callable[[SortedColumn], np.ndarray] = mdl_cuts,
    progress: Progress = no_progress,
) -> Coding:
    """Bin the sample's numeric attributes."""
    return Coding(sample.n_values, map_numeric(sample, binning, progress), sample.special)
