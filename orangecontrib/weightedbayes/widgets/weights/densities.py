"""Draws each class's density of a number over its training rows."""

import warnings
from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.axes import Axes
from Orange.data.sql.table import SqlTable

from ...fit.dataset import column_of
from ...learners.model import ScorecardModel
from ...learners.training_rows import labels_and_weights
from ...model.gaussian import DensityTerm
from ...report.conditionals import moment_texts
from ...report.effects import known_classes, rows_text
from ...report.plotting.real_axis import RealAxis
from ...report.plotting.theme import Theme, shortened
from ..charts.style import class_colors
from ..charts.table import Column, TableChart

N_POINTS, N_BARS = 400, 40
#: Up to this many rows are dots, and more are histograms.
MOST_DOTS = 60
#: The axis ends this many standard deviations from the classes' means.
REACH = 3.5


class DensityTable(TableChart):
    """A row for each class, with its mean and standard deviation. `draw` makes the plot."""

    def __init__(
        self, title: str, model: ScorecardModel, term: DensityTerm, notes: Sequence[str], end: str
    ) -> None:
        card = model.scorecard
        self._card, self._term, self._feature = card, term, card.feature(term.name)
        self._classes, self._colors = known_classes(card), class_colors(model.domain.class_var)
        legend = [(card.classes[k], self._colors[k]) for k in self._classes]
        super().__init__(f"{title}: the {term.title} in each class", legend, notes, end)
        self.n_rows, self._rows = len(self._classes), _training_numbers(model, term.name)

    def layouts(self) -> Iterator[list[Column]]:
        """Give each class's name, rows with a number, mean and standard deviation."""
        term, texts = self._term, []
        for k in self._classes:
            rows = "" if term.counts is None else rows_text(term.counts[: term.n_bins, k].sum())
            moments = moment_texts(self._feature, term.means[k], term.sds[k])
            texts.append((self._card.classes[k], rows, *moments))
        heads = self._card.target, "Rows", "Mean", "Standard deviation"
        columns = zip(heads, zip(*texts, strict=True), strict=True)
        yield [Column(head, cells.__getitem__, has_names=True) for head, cells in columns]

    def draw(self, axes: Axes, theme: Theme) -> None:
        """Draw each class's curve and mean, over its rows."""
        term = self._term
        low, high = (term.means - REACH * term.sds).min(), (term.means + REACH * term.sds).max()
        if self._feature.span:  # a little beyond the rows is enough
            first, last = self._feature.span
            low, high = max(low, first - (last - first) / 3), min(high, last + (last - first) / 3)
        numbers = np.union1d(np.linspace(low, high, N_POINTS), term.means.clip(low, high))
        densities = np.exp(term.log_densities(numbers))
        for k in self._classes:
            color, mean = self._colors[k].name(), term.means[k]
            axes.plot(numbers, densities[k], color=color)
            axes.vlines(mean, 0, np.interp(mean, numbers, densities[k]), color, "dashed", lw=1)
        peak = densities[self._classes].max()
        if self._rows is not None:
            self._draw_rows(axes, self._rows, np.array([low, high]), peak)
        scale = RealAxis([self._feature.replace(span=(low, high), cuts=())], linear=True)
        places, texts = scale.ticks(8)
        axes.set_xticks(scale.values_at(np.array(places)), texts)
        # One crowded bar, such as that of all zeros, must not flatten the curves.
        axes.set(xlim=(low, high), ylim=(0, min(axes.get_ylim()[1], 1.5 * peak)))
        axes.set(xlabel=shortened(term.name, 60), ylabel="Density")

    def _draw_rows(
        self, axes: Axes, rows: tuple[np.ndarray, ...], span: np.ndarray, peak: float
    ) -> None:
        """Draw few rows as dots, with equal ones stacked, and many as histograms."""
        values, y, weights = rows
        if len(values) <= MOST_DOTS:
            levels = np.tril(values[:, None] == values).sum(axis=1)
            colors = [self._colors[int(k)].name() for k in y]
            axes.scatter(values, (levels - 0.5) * peak / max(14, levels.max(initial=0)), c=colors)
            return
        # Bars of whole steps, or rounded numbers would fill some twice as often as others.
        step = max(np.diff(np.unique(values)).min(), np.ptp(span) * 1e-6)
        width = step * np.ceil(np.ptp(span) / N_BARS / step)
        edges = np.arange(span[0] + (values.min() - step / 2 - span[0]) % width, span[1], width)
        for k in self._classes:
            counts, _ = np.histogram(values[y == k], edges, weights=weights[y == k])
            heights = counts / (weights[y == k].sum() or 1) / width
            axes.stairs(heights, edges, fill=True, color=self._colors[k].name(), alpha=0.25)


def _training_numbers(model: ScorecardModel, name: str) -> tuple[np.ndarray, ...] | None:
    """Return a column's numbers with their classes and weights, if the model has its rows."""
    if (data := model.original_data) is None or isinstance(data, SqlTable):
        return None
    with warnings.catch_warnings(action="ignore"):
        values = column_of(model.match(data), model.scorecard.positions[name])
    y, weights = labels_and_weights(data)
    weights = np.ones(len(y)) if weights is None else weights
    kept = (
        np.isfinite(values + y)
        & (weights > 0)
        & ~np.isin(values, model.scorecard.feature(name).codes)
    )
    return values[kept], y[kept], weights[kept]
