"""Draws each class's density of a number over its training rows."""

import warnings
from collections.abc import Sequence

import numpy as np
from Orange.data.sql.table import SqlTable

from ...fit.dataset import column_of
from ...learners.model import ScorecardModel
from ...learners.training_rows import labels_and_weights
from ...model.gaussian import DensityTerm
from ...report.conditionals import moment_texts
from ...report.effects import known_classes
from ...report.plotting.real_axis import RealAxis
from ..charts.chart import GAP, MARGIN, Axis, fitted, tooltip, widest
from ..charts.pen import CENTRE, Pen
from ..charts.style import class_colors
from .tables import TableChart, count_text

PLOT_HEIGHT, N_POINTS, N_BARS = 150, 400, 40
#: Up to this many rows are dots, and more are histograms.
MOST_DOTS = 60
#: The axis ends this many standard deviations from the classes' means.
REACH = 3.5


class DensityChart(TableChart):
    """The curves stand above a row for each class, with its mean and standard deviation."""

    def __init__(
        self, title: str, model: ScorecardModel, term: DensityTerm, notes: Sequence[str], end: str
    ) -> None:
        card = model.scorecard
        super().__init__(f"{title}: the {term.title} in each class", (), notes, end)
        self.heads = (card.target, "Rows", "Mean", "Standard deviation")
        self._term = term
        self._feature = card.feature(term.name)
        self._classes = known_classes(card)
        self._names, self._colors = card.classes, class_colors(model.domain.class_var)
        self.n_rows, self._rows = len(self._classes), _training_numbers(model, term.name)
        low, high = (term.means - REACH * term.sds).min(), (term.means + REACH * term.sds).max()
        if self._feature.span:  # a little beyond the rows is enough
            first, last = self._feature.span
            low, high = max(low, first - (last - first) / 3), min(high, last + (last - first) / 3)
        self._scale = RealAxis([self._feature.replace(span=(low, high), cuts=())], linear=True)
        self._numbers = np.union1d(np.linspace(low, high, N_POINTS), term.means.clip(low, high))
        self._densities = np.exp(term.log_densities(self._numbers))

    def cells(self, row: int) -> tuple[str, ...]:
        """Return a class's name, rows with a number, mean and standard deviation."""
        k, term = self._classes[row], self._term
        rows = "" if term.counts is None else count_text(term.counts[: term.n_bins, k].sum())
        return self._names[k], rows, *moment_texts(self._feature, term.means[k], term.sds[k])

    def arrange_columns(self) -> None:
        """Leave room for the plot and its axis above the column heads."""
        columns = zip(self.heads, *map(self.cells, range(self.n_rows)), strict=True)
        widths = [widest(texts, self.style.label_font) + 2 * GAP for texts in columns]
        self.place(fitted(widths, self.right - MARGIN - 3 * GAP))
        self._heads_height = self.columns_height
        self.columns_height += PLOT_HEIGHT + self.style.axis_font.height + 6
        self._axis = Axis(self._numbers[0], self._numbers[-1], MARGIN, self.right, self.style)

    def paint_columns(self, pen: Pen) -> None:
        """Paint the rows, the curves over them, the axis and the column heads."""
        style, x, plot = self.style, self._axis.x, pen.strip(0, PLOT_HEIGHT)
        edges, histograms = self.histograms()
        peak = self._densities[self._classes].max()
        # One crowded bar, such as that of all zeros, must not flatten the curves.
        unit = (PLOT_HEIGHT - 4) / np.clip(histograms.max(initial=0), peak, 1.5 * peak)
        for k, bars in zip(self._classes, histograms, strict=False):
            depths = PLOT_HEIGHT - np.minimum(bars * unit, PLOT_HEIGHT)
            outline = zip(
                x(edges).repeat(2), np.r_[PLOT_HEIGHT, depths.repeat(2), PLOT_HEIGHT], strict=True
            )
            plot.area(list(outline), self._colors[k])
        for k in self._classes:
            depths = PLOT_HEIGHT - self._densities[k] * unit
            plot.curve(list(zip(x(self._numbers), depths, strict=True)), self._colors[k])
            top = np.interp(self._term.means[k], self._numbers, depths)
            plot.strip(top, PLOT_HEIGHT - top).upright(
                x(self._term.means[k]), self._colors[k], True
            )
        if not len(histograms):
            self._paint_dots(plot)
        pen.strip(PLOT_HEIGHT, 1).level(MARGIN, self.right, style.rule)
        places, texts = self._scale.ticks(max(2, self.width // 110))
        for tick, text in zip(x(self._scale.values_at(np.array(places))), texts, strict=True):
            pen.strip(PLOT_HEIGHT, 4).upright(tick, style.rule)
            labels = pen.strip(PLOT_HEIGHT + 4, style.axis_font.height)
            half = style.axis_font.width(text) / 2
            if half <= tick <= self.width - half:
                labels.text(text, tick - half, tick + half, CENTRE, style.axis_font)
        super().paint_columns(pen.strip(pen.height - self._heads_height, self._heads_height))

    def histograms(self) -> tuple[np.ndarray, np.ndarray]:
        """Return edges, and the classes' densities between them; none if dots are drawn."""
        if self._rows is None or len(self._rows[0]) <= MOST_DOTS:
            return np.empty(0), np.empty((0, 0))
        (values, y, weights), low, high = self._rows, self._numbers[0], self._numbers[-1]
        # Bars of whole steps, or rounded numbers would fill some twice as often as others.
        step = max(np.diff(np.unique(values)).min(), (high - low) * 1e-6)
        width = step * np.ceil((high - low) / N_BARS / step)
        start = values.min() - step / 2
        edges = np.arange(low + (start - low) % width, high, width)
        own = [(values[y == k], weights[y == k]) for k in self._classes]
        shares = [np.histogram(v, edges, weights=w)[0] / (w.sum() or 1) for v, w in own]
        return edges, np.array(shares) / width

    def _paint_dots(self, plot: Pen) -> None:
        """Stand a dot for each row on the axis, and stack those that would cover each other."""
        stacks: list[float] = []  # the position of the last dot at each height
        for value, k, _ in sorted(zip(*self._rows or (), strict=True)):
            x = self._axis.x(value)
            level = next((i for i, last in enumerate(stacks) if x - last > 9), len(stacks))
            stacks[level : level + 1] = [x]
            plot.strip(PLOT_HEIGHT - 11 - 10 * min(level, 13), 10).dot(x, self._colors[int(k)])

    def paint_row(self, pen: Pen, row: int) -> None:
        """Paint a class's colour and figures."""
        pen.middle(10).box(MARGIN, MARGIN + 10, self._colors[self._classes[row]])
        self.paint_texts(pen, self.cells(row))

    def tooltip(self, row: int) -> str:
        """Give the class's whole name."""
        name, *figures = self.cells(row)
        return tooltip(name, zip(self.heads[1:], figures, strict=True))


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
