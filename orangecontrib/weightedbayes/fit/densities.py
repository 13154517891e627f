"""Normal and kernel densities of a number in each class, with all rows or with one left out."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from ..common import limits
from ..common.blocks import Progress, cut_into_blocks, map_blocks
from ..features import Feature
from ..model.gaussian import DensityTerm, GaussianTerm, normal_logs
from ..model.kernel import KernelTerm, interpolated
from ..model.terms import Term
from .information import ratio
from .moments import Moments, are_measurements
from .sample import NUMERIC, Column, Sample, remainder

#: A class has no variance if its spread is at most these shares of all rows' and of its mean.
NO_SPREAD, ROUNDING = 1e-9, 4e-16
#: In the search for weights, a number's evidence counts as this at most. Else the one row that is
#: a hundred standard deviations out would decide the weights of all.
MOST_EVIDENCE = 15.0
#: A kernel density's grid, in robust standard deviations from the middle. Its steps are 1 / 32
#: there and 3% of the distance further out, so that a long tail takes few of them.
STEP, MIDDLE = 1 / 32, 320
LATTICE = np.sinh(np.arange(-MIDDLE, MIDDLE + 1) * STEP)
#: The interquartile range of a standard normal.
NORMAL_IQR = 1.349
#: If one value has this share of two classes' rows, all classes get the same bandwidth.
COMMON_VALUE = 0.25
#: The grid ends this many bandwidths beyond the rows.
TAIL = 3
#: In the same unit. Far from all rows the classes are level at this density.
LEAST_DENSITY = 1e-9


class Density(ABC):
    """The classes' densities of one number.

    Attributes
    ----------
    fields : dict
        The arrays of its `term`.
    codes : sequence of float
        The special codes, which are no numbers.
    """

    term: ClassVar[type[DensityTerm]]
    codes: Sequence[float] = ()

    def __init__(self, moments: Moments) -> None:
        self._own, self._all = moments, moments.pooled()
        means, sds = self._estimates(moments)
        self.fields = {"means": means, "sds": sds}

    def _estimates(self, moments: Moments) -> tuple[np.ndarray, np.ndarray]:
        """Return the means and the sample standard deviations.

        Without variance a class gets the spread of all rows over its number of rows, so one row
        says little and many equal ones say much. Without numbers it gets all rows' mean, too.
        """
        n, mean, spread = moments
        varies = spread > NO_SPREAD * self._all.spread + ROUNDING * np.abs(mean)
        sds = spread * np.sqrt(ratio(n, np.maximum(n - 1, n / 2)))
        sds = np.where(varies, sds, self._all.spread / np.maximum(n, 1))
        return np.where(n > 0, mean, self._all.mean), np.maximum(sds, np.finfo(float).tiny)

    def term_over(self, table: Term, feature: Feature, classes: np.ndarray) -> DensityTerm:
        """Put the density in the place of a table's bins. `classes` are the fit's in the table."""
        fields: dict[str, Any] = {}
        for name, array in self.fields.items():
            if name != "grid":  # a class without rows is never predicted, so any figure serves
                wide = np.repeat(array[..., :1], table.scores.shape[1], axis=-1)
                wide[..., classes], array = array, wide
            fields[name] = array
        shares = np.exp(ratio(table.scores[0], table.weight)).clip(1e-300)
        term = self.term(**vars(table), **fields, shares=shares, n_bins=feature.n_bins)
        return term._replace(errors=None).sketched(feature)

    def margins(self, values: np.ndarray, y: np.ndarray, removed: np.ndarray) -> np.ndarray:
        """Return each class's log density less that of a row's own; shape (classes, rows).

        A weight of `removed` is first taken off the row's own class.
        """
        margins = np.zeros((len(self._own.n), len(y)))
        rows = np.flatnonzero(are_measurements(values) & ~np.isin(values, self.codes))
        values, y = values[rows], y[rows]
        margins[:, rows] = self._logs(values) - self._left_out(values, y, removed[rows])
        margins[y, rows] = 0
        return margins

    @abstractmethod
    def _logs(self, values: np.ndarray) -> np.ndarray:
        """Return the log densities; shape (classes, rows)."""

    @abstractmethod
    def _left_out(self, values: np.ndarray, y: np.ndarray, removed: np.ndarray) -> np.ndarray:
        """Return the log density of each row's own class without it; shape (rows,)."""


class Normal(Density):
    """A normal density for each class."""

    term = GaussianTerm

    def _logs(self, values: np.ndarray) -> np.ndarray:
        return normal_logs(values, self.fields["means"][:, None], self.fields["sds"][:, None])

    def _left_out(self, values: np.ndarray, y: np.ndarray, removed: np.ndarray) -> np.ndarray:
        (n, mean, spread), unit = (array[y] for array in self._own), self._all.spread
        left = remainder(n, removed)
        step, deviations = ratio(removed, left), values - mean
        squares = remainder(n * (spread / unit) ** 2, n * step * (deviations / unit) ** 2)
        rest = Moments(left, mean - step * deviations, unit * np.sqrt(ratio(squares, left)))
        return normal_logs(values, *self._estimates(rest))


class Kernel(Density):
    """The mean of a normal kernel at each row, with Silverman's bandwidth for each class.

    The rows are first moved to the nearest point of a grid, so that the table shows none of them.
    """

    term = KernelTerm

    def __init__(self, moments: Moments, column: Column) -> None:
        super().__init__(moments)
        kept, n_classes = are_measurements(column.values), len(moments.n)
        values = column.values[kept]
        weights = np.ones(len(values)) if column.weights is None else column.weights[kept]
        order = np.argsort(values)
        low, high = _quartiles(values[order], weights[order])
        self._middle, self._unit = low / 2 + high / 2, (high - low) / NORMAL_IQR or self._all.spread
        cells = column.classes[kept] * len(LATTICE) + self._nearest(values)
        counts = np.bincount(cells, weights, n_classes * len(LATTICE)).reshape(n_classes, -1)
        counts[moments.n == 0] = counts.sum(axis=0)

        used = np.flatnonzero(counts.any(axis=0))
        # A kernel that is narrower than the grid's steps would fall between its points.
        widths = np.maximum(self._bandwidths(counts)[:, None], np.gradient(LATTICE))
        reach = TAIL * widths[:, used].max(axis=0)
        first, last = LATTICE.searchsorted([min(LATTICE[used] - reach), max(LATTICE[used] + reach)])
        shown = slice(max(first - 1, 0), last + 1)
        # What the kernels at the other points add at each point, and the height of one's own.
        self._counts = counts
        self._others = np.zeros(counts.shape)
        self._peaks = 1 / (np.sqrt(2 * np.pi) * widths)
        for k, own in enumerate(counts):
            at = np.flatnonzero(own)
            distances = (LATTICE[shown, None] - LATTICE[at]) / widths[k, at]
            kernels = np.exp(-np.minimum(distances**2 / 2, 100)) * (distances != 0)
            self._others[k, shown] = kernels @ (own[at] * self._peaks[k, at])
        logs = self._log_of(self._others + counts * self._peaks, counts.sum(axis=1)[:, None])
        # Numbers that differ only in their last digits have fewer points between them.
        grid, distinct = np.unique(self._points(shown), return_index=True)
        self.fields |= {"grid": grid, "logs": logs[:, shown].T[distinct]}

    def _points(self, places: slice | np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):
            return (self._middle + self._unit * LATTICE[places]).clip(-1e300, 1e300)

    def _nearest(self, values: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):
            steps = np.arcsinh((values - self._middle) / self._unit) / STEP
        return np.rint(steps + MIDDLE).clip(0, 2 * MIDDLE).astype(np.intp)

    def _bandwidths(self, counts: np.ndarray) -> np.ndarray:
        """Silverman's rule of thumb, 0.9 min(sd, IQR / 1.349) n^(-1/5), in the grid's unit."""
        ranges = np.array([np.ptp(_quartiles(LATTICE, own)) / NORMAL_IQR for own in counts])
        with np.errstate(over="ignore"):
            sds = np.minimum(self.fields["sds"] / self._unit, LATTICE[-1])
        spreads = np.where(ranges > 0, np.minimum(sds, ranges), sds)
        n = counts.sum(axis=1)
        widths = 0.9 * spreads * np.maximum(n, 1) ** -0.2
        # At a value that many rows share, such as 0, the narrower kernel would always win.
        if ((counts > COMMON_VALUE * n[:, None]).sum(axis=0) > 1).any():
            widths[:] = np.average(widths, weights=n)
        return widths

    def _log_of(self, sums: np.ndarray, n: np.ndarray) -> np.ndarray:
        return np.log(ratio(sums, n) + LEAST_DENSITY) - np.log(self._unit)

    def _logs(self, values: np.ndarray) -> np.ndarray:
        return interpolated(values, self.fields["grid"], self.fields["logs"])

    def _left_out(self, values: np.ndarray, y: np.ndarray, removed: np.ndarray) -> np.ndarray:
        cells, n = (y, self._nearest(values)), self._counts.sum(axis=1)[y]
        others, counts, peaks = self._others[cells], self._counts[cells], self._peaks[cells]
        rest = self._log_of(others + remainder(counts, removed) * peaks, remainder(n, removed))
        change = rest - self._log_of(others + counts * peaks, n)
        return self._logs(values)[y, np.arange(len(y))] + change


def _quartiles(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return the first and the third quartile of sorted values."""
    through = weights.cumsum()
    return values[through.searchsorted(through[-1] * np.array([0.25 - 1e-12, 0.75 + 1e-12]))]


def fit_densities(sample: Sample, kind: str, progress: Progress) -> dict[int, Density]:
    """Fit the "gaussian" or "kernel" densities of the numbers that vary, by their indices."""
    numeric, n_classes = np.flatnonzero(sample.n_values == NUMERIC).tolist(), sample.n_classes
    if kind == "kernel":
        limits.VALUES_BY_CLASSES.check(len(numeric) * len(LATTICE), n_classes)

    def measure(block: slice) -> Moments:
        weights = None if sample.weights is None else sample.weights[block]
        X = sample.rows(block)[:, numeric if len(numeric) < len(sample.n_values) else slice(None)]
        return Moments.of(X, sample.y[block], weights, n_classes)

    together, densities = None, dict[int, Density]()
    if numeric and not sample.is_sparse:
        blocks = cut_into_blocks(sample.n_rows, len(numeric) + n_classes)
        together = Moments.merged(list(map_blocks(measure, blocks)))
    for place, i in enumerate(numeric):
        progress(place / len(numeric))
        if together is None or i in sample.special:
            moments = Moments.of_column(*sample.known_values(i)[:3], n_classes)
        else:
            moments = together.column(place)
        if moments.pooled().spread > 0:
            is_normal = kind == "gaussian"
            densities[i] = Normal(moments) if is_normal else Kernel(moments, sample.known_values(i))
            densities[i].codes = sample.special.get(i, ())
    return densities
