"""Finer bins for the attributes whose coarse ones lose something that the model needs.

That happens where steep effects cancel, as in the difference of two correlated columns.
"""

import numpy as np

from ...common.blocks import Progress
from ..binning import SortedColumn
from .fit import Fit
from .grid import N_BINS, N_FINE_BINS, Grid, fit_grid

#: The log loss that finer bins must save: in each row on average, and in all rows together.
LEAST_MEAN_GAIN, LEAST_GAIN = 0.004, 4.0


def finer_grids(fit: Fit, progress: Progress) -> dict[int, Grid]:
    """Return a fine grid for each attribute whose table fits better when it is interpolated."""
    sample, found = fit.sample, {}
    least = max(LEAST_GAIN, LEAST_MEAN_GAIN * sample.class_counts.sum())
    residuals, bends = fit.derivatives()
    tables = fit.smooth_tables()
    for done, (attribute, grid) in enumerate(fit.grids.items()):
        if len(grid.cuts) < N_BINS - 1:
            continue
        progress(done / len(fit.grids))
        column = sample.columns(np.array([attribute]))[0]
        known = np.flatnonzero(np.isfinite(column))
        values = column[known].astype(float)
        bins = grid.cuts.searchsorted(values, side="right")
        values /= np.abs(values).max()
        weights, n_bins = sample.row_weights[known], len(grid.cuts) + 1
        with np.errstate(all="ignore"):  # bins too narrow or empty to have a slope have none
            means = np.bincount(bins, values * weights, n_bins) / np.bincount(bins, weights, n_bins)
            slopes = np.gradient(tables[attribute][:, : bends.shape[1]], axis=0)
            places = np.nan_to_num((values - means[bins]) / np.gradient(means)[bins]).clip(-1, 1)
        change = slopes[bins] * places[:, None]
        slope, bend = np.sum(residuals[known] * change), np.sum(bends[known] * change**2)
        share = 1.0 if bends.shape[1] == 1 else 0.5
        if slope < 0 and slope**2 * 2 * share > 2 * least * bend:
            found[attribute] = fit_grid(SortedColumn(sample.known_values(attribute)), N_FINE_BINS)
    return found
