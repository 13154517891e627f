"""Fitting on rows that are never in memory together: a `Source` counts, and the fit goes on."""

from .batch import Batch
from .fitting import Source, fit_counts, fit_source, needs_only_counts
from .histogram import MOST_VALUES, Grid, Histogram
from .table_counts import ColumnCounts, RowSample, TableCounts
