"""Finer bins for the attributes whose coarse ones lose something that the model needs.

That happens where steep effects cancel, as in the difference of two correlated columns.
"""

import numpy as np

from ...common.blocks import Progress
from ..binning import SortedColumn
from ..sample import Sample
from .additive import AdditiveFit
from .fine_bins import N_BINS, N_FINE_BINS, BinGrid, fit_grid

#: The log loss that finer bins must save: in each row on average, to be worth a second fit and
#: longer tables, and in all rows together, to be more than chance.
LEAST_MEAN_GAIN, LEAST_GAIN = 0.004, 4.0


def finer_grids(fit: AdditiveFit, progress: Progress) -> dict[int, BinGrid]:
    """Return fine grids for the steep tables, if one of them fits better when interpolated."""
    sample = fit.sample
    least = max(LEAST_GAIN, LEAST_MEAN_GAIN * sample.class_counts.sum())
    residuals, hessian_weights = fit.derivatives()
    k, tables, steep, pays = hessian_weights.shape[1], fit.smooth_tables(), [], False
    for done, (attribute, grid) in enumerate(fit.grids.items()):
        if len(grid.cuts) < N_BINS - 1:
            continue
        progress(done / len(fit.grids))
        rows, bins, places = _places_in_bins(sample, attribute, grid)
        change = np.gradient(tables[attribute][:, :k], axis=0)[bins] * places[:, None]
        gradient = np.sum(residuals[rows] * change)
        hessian = np.sum(hessian_weights[rows] * change**2)
        # One column of derivatives stands for two classes.
        share = 1.0 if k == 1 else 0.5
        if share * hessian > least / 2:
            steep.append(attribute)
            pays |= gradient < 0 and share * gradient**2 / hessian > least
    columns = ((a, SortedColumn(sample.known_values(a))) for a in steep if pays)
    return {attribute: fit_grid(column, N_FINE_BINS) for attribute, column in columns}


def _places_in_bins(sample: Sample, attribute: int, grid: BinGrid) -> tuple[np.ndarray, ...]:
    """Return the rows with a finite number, their bins, and their distances from the bins' means.

    The unit is the distance from one bin's mean to the next.
    """
    column = sample.columns(np.array([attribute]))[0]
    rows = np.flatnonzero(np.isfinite(column) & ~np.isin(column, sample.special.get(attribute, ())))
    values, weights = column[rows].astype(float), sample.row_weights[rows]
    bins, n_bins = grid.cuts.searchsorted(values, side="right"), len(grid.cuts) + 1
    values /= np.abs(values).max()
    with np.errstate(all="ignore"):  # a bin of infinities has no mean
        means = np.bincount(bins, values * weights, n_bins) / np.bincount(bins, weights, n_bins)
        places = (values - means[bins]) / np.gradient(means)[bins]
    return rows, bins, np.nan_to_num(places).clip(-1, 1)
