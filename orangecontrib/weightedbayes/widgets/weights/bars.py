"""Horizontal bars of attribute weights; with several models, a group of bars per attribute."""

import math
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
from AnyQt.QtGui import QColor

from ...report import vocabulary
from ..charts.axis import Axis
from ..charts.chart import GAP, MARGIN, Chart, tooltip, widest
from ..charts.pen import RIGHT, Pen
from ..charts.style import series_colors

REFERENCE = "plain naive Bayes"
UNUSED, ABSENT = "not used", "not in this model"
BELOW_CHANCE = "below chance"
#: The axis goes on to 1 if the bars get this far.
NEAR_ONE = 0.4
#: A model's bars are stretched if they would fill less than this share of the axis.
LEAST_SHARE = 0.25


class Series(NamedTuple):
    """One model's bars. A weight is NaN for an attribute that the model does not have."""

    name: str
    weights: np.ndarray  # (attributes,)
    whiskers: np.ndarray | None = None  # (attributes, 2): the low and the high end
    remarks: Mapping[str, str] = MappingProxyType({})  # by name, to follow the number
    plain_at_one: bool = False  # whether a weight of 1 is plain naive Bayes's
    chance: np.ndarray | None = None  # (attributes,): the weights of shuffled columns
    mean_effects: np.ndarray | None = None  # (attributes,)

    @property
    def reach(self) -> float:
        """The largest number that is drawn."""
        drawn = (a for a in (self.weights, self.whiskers, self.chance) if a is not None)
        return max(float(np.nanmax(numbers, initial=0)) for numbers in drawn)


def stretch(reach: float, longest: float) -> float:
    """Return a round factor that lets a model's short bars be read beside another's."""
    if not 0 < reach < LEAST_SHARE * longest or longest / reach > 1e100:
        return 1
    unit = 10.0 ** math.floor(math.log10(longest / reach))
    return max(n * unit for n in (1, 2, 5) if n == 1 or n * unit * reach <= longest)


def weight_text(weight: float, remark: str = "") -> str:
    """Write a weight so that only 0 looks like 0."""
    if np.isnan(weight):
        return ABSENT
    if weight == 0:
        return f"0, {remark or UNUSED}"
    number = vocabulary.weight_text(weight)
    return f"{number}, {remark}" if remark else number


class WeightsChart(Chart):
    """Draws the attributes in the order given."""

    def __init__(
        self, names: Sequence[str], series: Sequence[Series], notes: Sequence[str], measure: str
    ) -> None:
        self._measure = measure
        self.names, self.series, self.n_rows = names, series, len(names)
        self._colors = series_colors(len(series))
        self._largest = max(s.reach for s in series)
        self._stretches = [stretch(s.reach, self._largest) for s in series]
        legend = [
            (s.name + f" (bars drawn × {factor:g})" * (factor != 1), color)
            for s, factor, color in zip(series, self._stretches, self._colors, strict=True)
        ]
        super().__init__(legend=legend if len(series) > 1 else (), notes=notes)

    def arrange_columns(self) -> None:
        """Give names what the bars can spare, and leave room for a value after each bar."""
        style, font = self.style, self.style.label_font
        self._reference = style.reference_line and any(s.plain_at_one for s in self.series)
        # Small weights fill the width, and 1 is then off the scale.
        to_one = self._reference and not 0 < self._largest < NEAR_ONE
        high = max(self._largest, float(to_one))
        room = GAP + max(
            font.width(weight_text(s.reach or 1, self._longest_remark(s))) for s in self.series
        )
        for_names = max(self.width // 2, self.right - MARGIN - room - self.width // 4)
        self._names_end = MARGIN + min(widest(self.names, font), for_names)
        self._axis = Axis(0, high, self._names_end + GAP, self.right - room, style)
        self._one_is_drawn = high >= 1
        self._bar_pitch = font.height + (2 if len(self.series) == 1 else 0)
        self.row_height = len(self.series) * self._bar_pitch + (6 if len(self.series) == 1 else 10)
        self.columns_height = 2 * style.axis_font.height + 8

    def _longest_remark(self, series: Series) -> str:
        # A remark needs room of its own only if it starts in the right half.
        ends = series.weights if series.chance is None else np.fmax(series.weights, series.chance)
        late = (series.weights > 0) & (ends > series.reach / 2)
        rows = np.flatnonzero(late) if series.remarks else ()
        return max((series.remarks.get(self.names[row], "") for row in rows), key=len, default="")

    def paint_columns(self, pen: Pen) -> None:
        """Paint the axis, with its title and that of the reference line."""
        style, axis, font = self.style, self._axis, self.style.axis_font
        titles, title = pen.strip(0, font.height), style.axis_title or self._measure
        end: float = self.right
        if self._reference and not self._one_is_drawn:
            label = f"{REFERENCE} has 1 →"
            start = min(axis.left + font.width(title) + GAP, self.right)
            titles.text(label, start, self.right, RIGHT, font, style.faint_ink)
        elif self._reference:
            # Centred on its line, as far as the axis' title and the edge allow.
            width = font.width(REFERENCE)
            after_title = axis.left + font.width(title) + GAP
            start = min(max(axis.x(1) - width / 2, after_title), self.right - width)
            label = REFERENCE if start <= axis.x(1) + 4 else f"1 = {REFERENCE}"
            titles.text(label, start, self.right, font=font, color=style.faint_ink)
            end = start
        titles.text(title, axis.left, end, font=font)
        axis.paint_ticks(pen.strip(font.height, pen.height - font.height))

    def paint_row(self, pen: Pen, row: int) -> None:
        """Paint an attribute's name and its bars."""
        style, axis = self.style, self._axis
        used = any(series.weights[row] > 0 for series in self.series)
        color = style.ink if used else style.faint_ink
        pen.text(self.names[row], MARGIN, self._names_end, RIGHT, color=color)
        axis.paint_grid(pen)
        pen.upright(axis.left, style.rule)
        group = pen.middle(len(self.series) * self._bar_pitch)
        share = pen.height / len(self.series)
        for i in range(len(self.series)):
            start, end = self._paint_bar(group.strip(i * self._bar_pitch, self._bar_pitch), i, row)
            # The line breaks off rather than cross out a number.
            wanted = self._reference and self._one_is_drawn and self.series[i].plain_at_one
            if wanted and self._stretches[i] == 1 and not start - 2 < axis.x(1) < end:
                pen.strip(i * share, share).upright(axis.x(1), style.faint_ink, dashed=True)

    def _paint_bar(self, pen: Pen, i: int, row: int) -> tuple[float, float]:
        """Paint one model's bar, and return where its label starts and ends."""
        style, axis, series = self.style, self._axis, self.series[i]
        weight, end, color = series.weights[row], axis.left, self._colors[i]

        def x(number: float) -> float:
            return axis.x(number * self._stretches[i])

        if not np.isnan(weight):
            # A stub marks a weight of 0 in its model's colour.
            bar_end = end = max(x(weight), axis.left + 2)
            pen.middle(pen.height - 2).box(axis.left, end, color)
            if series.chance is not None and series.chance[row] > 0:
                mark = x(series.chance[row])
                pen.middle(pen.height - 2).box(axis.left, min(mark, end), style.rule)
                pen.box(mark - 1, mark + 1, style.ink)
                end = max(end, mark)
            if series.whiskers is not None and (series.whiskers[row] != weight).any():
                low, high = map(x, series.whiskers[row])
                self._paint_whisker(pen, low, high, bar_end, style.ink_on(color))
                end = max(end, high)
        text, start = weight_text(weight, series.remarks.get(self.names[row], "")), end + 5
        if weight == 0 and start + style.label_font.width(text) > self.width:
            text = "0"  # after a long whisker
        pen.text(text, start, self.width, color=style.ink if weight > 0 else style.faint_ink)
        return start, start + style.label_font.width(text)

    def _paint_whisker(
        self, pen: Pen, low: float, high: float, bar_end: float, on_bar: QColor
    ) -> None:
        border = min(max(low, bar_end), high)
        pen.level(low, border, on_bar)
        pen.level(border, high, self.style.ink)
        for x in (low, high):
            color = on_bar if x < bar_end - 1 else self.style.ink
            pen.middle(2 * (pen.height // 4) + 1).upright(x, color)

    def tooltip(self, row: int) -> str:
        """Give the whole name, and each model's weight and whiskers."""
        lines = []
        for series in self.series:
            weight = series.weights[row]
            remark = series.remarks.get(self.names[row], "")
            text = f"{weight:.6g}" if weight > 0 and not remark else weight_text(weight, remark)
            if series.whiskers is not None and not np.isnan(weight):
                text += " (resampled: {:.3g} to {:.3g})".format(*series.whiskers[row])
            lines.append((series.name if len(self.series) > 1 else self._measure, text))
            indent = "    " * (len(self.series) > 1)
            others = ("By chance", series.chance), (vocabulary.MEAN_EFFECT, series.mean_effects)
            for label, numbers in others:
                if numbers is not None and not np.isnan(numbers[row]):
                    lines.append((indent + label, vocabulary.weight_text(numbers[row])))
        return tooltip(self.names[row], lines)
