"""Fitting on rows that are never in memory together: a `Source` counts, and the recipes go on."""

from .batch import Batch
from .fitting import Source, fit_source, fit_tally, needs_only_counts
from .grid import MOST_VALUES, Grid
from .histogram import Histogram
from .tally import Tally

__all__ = [
    "MOST_VALUES",
    "Batch",
    "Grid",
    "Histogram",
    "Source",
    "Tally",
    "fit_source",
    "fit_tally",
    "needs_only_counts",
]
