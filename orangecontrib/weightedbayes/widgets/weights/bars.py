"""Horizontal bars of attribute weights; with several models, a group of bars per attribute."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
from AnyQt.QtGui import QColor

from ...report import vocabulary
from ..charts.chart import GAP, MARGIN, Axis, Chart, tooltip, widest
from ..charts.pen import RIGHT, Pen
from ..charts.style import series_colors

REFERENCE = "plain naive Bayes"
UNUSED, ABSENT = "not used", "not in this model"
#: The axis goes on to 1 if the bars get this far.
NEAR_ONE = 0.4
#: A model's bars are stretched if they would fill less than this share of the axis.
LEAST_SHARE = 0.25


class Series(NamedTuple):
    """One model's bars. A weight is NaN for an attribute that the model does not have."""

    name: str
    weights: np.ndarray  # (attributes,)
    error_bars: np.ndarray | None = None  # (attributes, 2): the low and the high end
    remarks: Mapping[str, str] = MappingProxyType({})  # by name, to follow the bar
    plain_at_one: bool = False  # whether a weight of 1 is plain naive Bayes's
    chance: np.ndarray | None = None  # (attributes,): the weights of shuffled columns
    mean_effects: np.ndarray | None = None  # (attributes,)
    measure: str = ""  # the paper's measure, if the weights are scaled from it
    values: np.ndarray | None = None  # (attributes,): that measure

    @property
    def ends(self) -> np.ndarray:
        """The largest number that is drawn for each attribute."""
        drawn = [part for part in (self.weights, self.error_bars, self.chance) if part is not None]
        return np.nan_to_num(np.column_stack(drawn)).max(axis=1)


def stretch(reach: float, longest: float) -> float:
    """Return a round factor that lets a model's short bars be read beside another's."""
    if not 0 < reach < LEAST_SHARE * longest or longest / reach > 1e100:
        return 1
    unit = 10.0 ** math.floor(math.log10(longest / reach))
    return max(n * unit for n in (1, 2, 5) if n == 1 or n * unit * reach <= longest)


def _number(weight: float) -> str:
    return "" if np.isnan(weight) else vocabulary.weight_text(weight) if weight else "0"


class WeightsChart(Chart):
    """Draws the attributes in the order given. The numbers stand in columns before the bars.

    After a bar, a number would read as that of the chance mark or the error bar.
    """

    def __init__(
        self, names: Sequence[str], series: Sequence[Series], notes: Sequence[str], measure: str
    ) -> None:
        self._measure = measure
        self.names, self.series, self.n_rows = names, series, len(names)
        self._colors = series_colors(len(series))
        self._largest = max(float(s.ends.max()) for s in series)
        self._stretches = [stretch(s.ends.max(), self._largest) for s in series]
        legend = [
            (s.name if factor == 1 else f"{s.name} (bars drawn × {factor:g})", color)
            for s, factor, color in zip(series, self._stretches, self._colors, strict=True)
        ]
        super().__init__(legend=legend if len(series) > 1 else (), notes=notes)

    def remark(self, series: Series, row: int) -> str:
        """Return the words after a bar."""
        weight, remark = series.weights[row], series.remarks.get(self.names[row], "")
        return ABSENT if np.isnan(weight) else remark or ("" if weight else UNUSED)

    def arrange_columns(self) -> None:
        """Give names what the numbers and bars can spare, and leave room for remarks."""
        style, font = self.style, self.style.label_font
        self._reference = style.reference_line and any(s.plain_at_one for s in self.series)
        # Small weights fill the width, and 1 is then off the scale.
        high = max(self._largest, float(self._reference and not 0 < self._largest < NEAR_ONE))
        self._one_is_drawn = high >= 1
        measures = {series.measure for series in self.series} - {""}
        self._heads = [" / ".join(sorted(measures)).capitalize()] if measures else []
        self._heads.append(self._measure)
        digits = _number(self._largest), "0.0e-00"
        widths = [min(widest([head, *digits], font), self.width // 5) + GAP for head in self._heads]
        # A remark needs room of its own only if it starts in the right half.
        late = [(s, row) for s in self.series for row in np.flatnonzero(s.ends > high / 2)]
        end = self.right - GAP - widest((self.remark(*bar) for bar in late), font)
        for_names = max(self.width // 4, end - MARGIN - sum(widths) - self.width // 4)
        self._ends = np.cumsum([MARGIN + min(widest(self.names, font), for_names), *widths])
        self._axis = Axis(0, high, self._ends[-1] + GAP, end, style)
        self._bar_pitch = font.height + (2 if len(self.series) == 1 else 0)
        self.row_height = len(self.series) * self._bar_pitch + (6 if len(self.series) == 1 else 10)
        self.columns_height = 2 * style.axis_font.height + 8

    def paint_columns(self, pen: Pen) -> None:
        """Paint the heads of the numbers, and the axis with the title of the reference line."""
        style, axis, font = self.style, self._axis, self.style.axis_font
        titles, ticks = pen.strip(0, font.height), pen.strip(font.height, pen.height - font.height)
        titles.text(style.axis_title, axis.left, self.right, font=font)
        if self._reference:
            label = f"{REFERENCE} has 1" if self._one_is_drawn else f"{REFERENCE} has 1 →"
            start = min(axis.left + font.width(style.axis_title) + GAP, self.right)
            end = min(max(axis.x(1), start + font.width(label) + 1), self.right)
            titles.text(label, start, end, RIGHT, font, style.faint_ink)
        for head, (start, end) in zip(self._heads, pairwise(self._ends), strict=True):
            ticks.strip(0, ticks.height - 5).text(head, start, end, RIGHT)
        axis.paint_ticks(ticks)

    def paint_row(self, pen: Pen, row: int) -> None:
        """Paint an attribute's name and its bars."""
        style, axis = self.style, self._axis
        used = any(series.weights[row] > 0 for series in self.series)
        color = style.ink if used else style.faint_ink
        pen.text(self.names[row], MARGIN, self._ends[0], RIGHT, color=color)
        axis.paint_grid(pen)
        pen.upright(axis.left, style.rule)
        group = pen.middle(len(self.series) * self._bar_pitch)
        share = pen.height / len(self.series)
        for i, series in enumerate(self.series):
            bar = group.strip(i * self._bar_pitch, self._bar_pitch)
            if series.values is not None:
                bar.text(_number(series.values[row]), 0, self._ends[1], RIGHT, color=color)
            bar.text(_number(series.weights[row]), 0, self._ends[-1], RIGHT, color=color)
            end = axis.left if np.isnan(series.weights[row]) else self._paint_bar(bar, i, row)
            if remark := self.remark(series, row):
                bar.text(remark, end + 5, self.width, color=style.faint_ink)
            wanted = self._reference and self._one_is_drawn and series.plain_at_one
            if wanted and self._stretches[i] == 1:
                pen.strip(i * share, share).upright(axis.x(1), style.faint_ink, dashed=True)

    def _paint_bar(self, pen: Pen, i: int, row: int) -> float:
        """Paint one model's bar with its marks, and return where they end."""
        style, axis, series = self.style, self._axis, self.series[i]
        weight, color, stretched = series.weights[row], self._colors[i], self._stretches[i]
        # A stub marks a weight of 0 in its model's colour.
        bar_end = end = max(axis.x(weight * stretched), axis.left + 2)
        pen.middle(pen.height - 2).box(axis.left, end, color)
        if series.chance is not None and series.chance[row] > 0:
            mark = axis.x(series.chance[row] * stretched)
            pen.middle(pen.height - 2).box(axis.left, min(mark, end), style.rule)
            pen.box(mark - 1, mark + 1, style.ink)
            end = max(end, mark)
        if series.error_bars is not None and (series.error_bars[row] != weight).any():
            low, high = map(axis.x, series.error_bars[row] * stretched)
            self._paint_error_bar(pen, low, high, bar_end, style.ink_on(color))
            end = max(end, high)
        return end

    def _paint_error_bar(
        self, pen: Pen, low: float, high: float, bar_end: float, on_bar: QColor
    ) -> None:
        border = min(max(low, bar_end), high)
        pen.level(low, border, on_bar)
        pen.level(border, high, self.style.ink)
        for x in (low, high):
            color = on_bar if x < bar_end - 1 else self.style.ink
            pen.middle(2 * (pen.height // 4) + 1).upright(x, color)

    def tooltip(self, row: int) -> str:
        """Give the whole name, and each model's weight and the figures beside it."""
        lines = []
        for series in self.series:
            weight = series.weights[row]
            number = "" if np.isnan(weight) else f"{weight:.6g}"
            text = ", ".join(filter(None, [number, self.remark(series, row)]))
            if series.error_bars is not None and not np.isnan(weight):
                text += " (resampled: {:.3g} to {:.3g})".format(*series.error_bars[row])
            lines.append((series.name if len(self.series) > 1 else self._measure, text))
            indent = "    " if len(self.series) > 1 else ""
            for label, numbers in (
                (series.measure.capitalize(), series.values),
                ("Weight by chance", series.chance),
                (vocabulary.MEAN_EFFECT, series.mean_effects),
            ):
                if numbers is not None and not np.isnan(numbers[row]):
                    lines.append((indent + label, vocabulary.weight_text(numbers[row])))
        return tooltip(self.names[row], lines)
