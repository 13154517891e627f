"""The fine bins of a numeric attribute."""

from typing import NamedTuple

import numpy as np

from ..binning import SortedColumn, equal_frequency_cuts, mdl_cuts

#: A smooth effect loses little in 32 steps, and a person can still read them. See `resolution`
#: for the effects that need the finer ones.
N_BINS, N_FINE_BINS = 32, 256


class BinGrid(NamedTuple):
    """Equal-frequency bins, cut again wherever MDL finds that the classes change."""

    cuts: np.ndarray
    #: The first bin above each MDL cut point.
    jumps: np.ndarray
    #: Each bin's mean value, shifted and scaled to a range that cannot overflow.
    positions: np.ndarray


def fit_grid(column: SortedColumn, n_bins: int = N_BINS) -> BinGrid:
    """Bin a column."""
    supervised = mdl_cuts(column)
    cuts = np.union1d(supervised, equal_frequency_cuts(column, n_bins))
    return BinGrid(cuts, cuts.searchsorted(supervised) + 1, _positions(column, cuts))


def _positions(column: SortedColumn, cuts: np.ndarray) -> np.ndarray:
    finite = column.values[np.isfinite(column.values)]
    if not len(finite) or finite[0] == finite[-1]:
        return np.linspace(-1, 1, len(cuts) + 1)
    # Dividing first keeps the range finite, and subtracting keeps the last digits.
    size = max(-finite[0], finite[-1])
    values = column.values.clip(finite[0], finite[-1]) / size - finite[0] / size
    weights = np.ones(len(values)) if column.weights is None else column.weights
    starts = np.append(0, column.values.searchsorted(cuts))
    return np.add.reduceat(values * weights, starts) / np.add.reduceat(weights, starts)
