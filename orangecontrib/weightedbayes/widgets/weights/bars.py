"""Horizontal bars of attribute weights; with several models, a group of bars per attribute."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from ...report import vocabulary
from ..charts.chart import GAP, tooltip
from ..charts.pen import RIGHT, Pen
from ..charts.style import series_colors
from ..charts.table import BARS, Column, TableChart, widest

REFERENCE = "plain naive Bayes"
UNUSED, ABSENT = "not used", "not in this model"
#: The axis goes on to 1 if the bars get this far.
NEAR_ONE = 0.4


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


def _number(weight: float) -> str:
    return "" if np.isnan(weight) else vocabulary.weight_text(weight) if weight else "0"


class WeightsChart(TableChart):
    """Draws the attributes in the order given. The numbers stand in columns before the bars.

    After a bar, a number would read as that of the chance mark or the error bar.
    """

    axis_title, narrowest = "", 30

    def __init__(
        self, names: Sequence[str], series: Sequence[Series], notes: Sequence[str], measure: str
    ) -> None:
        self._measure = measure
        self.names, self.series, self.n_rows = names, series, len(names)
        self._colors = series_colors(len(series))
        self._largest = max(float(s.ends.max()) for s in series)
        legend = [(s.name, color) for s, color in zip(series, self._colors, strict=True)]
        super().__init__(legend=legend if len(series) > 1 else (), notes=notes)

    def remark(self, series: Series, row: int) -> str:
        """Return the words after a bar."""
        weight, remark = series.weights[row], series.remarks.get(self.names[row], "")
        return ABSENT if np.isnan(weight) else remark or ("" if weight else UNUSED)

    def layouts(self) -> list[list[Column]]:
        """Give the names, the paper's measure if any model has one, the weights and the bars."""

        def measures(row: int) -> list[str]:
            return ["" if s.values is None else _number(s.values[row]) for s in self.series]

        columns = [Column("", self.names.__getitem__, has_names=True)]
        if heads := {series.measure for series in self.series} - {""}:
            columns.append(Column(" / ".join(sorted(heads)).capitalize(), measures))
        weights = Column(self._measure, lambda row: [_number(s.weights[row]) for s in self.series])
        return [[*columns, weights, BARS]]

    def arrange_columns(self) -> None:
        """Choose the axis, and leave room after it for the remarks."""
        font = self.style.label_font
        self._reference = self.style.reference_line and any(s.plain_at_one for s in self.series)
        # Small weights fill the width, and 1 is then off the scale.
        high = max(self._largest, float(self._reference and not 0 < self._largest < NEAR_ONE))
        self.span, self._one_is_drawn = (0, high or 1), high >= 1
        # A remark needs room of its own only if it starts in the right half.
        late = [(s, row) for s in self.series for row in np.flatnonzero(s.ends > high / 2)]
        wanted = GAP + widest((self.remark(*bar) for bar in late), font)
        self.after_axis = min(wanted, self.width // 4)  # or it would take the names' room
        self.row_height += (len(self.series) - 1) * font.height
        super().arrange_columns()

    def paint_columns(self, pen: Pen) -> None:
        """Also name the reference line."""
        super().paint_columns(pen)
        if self._reference:
            style, font = self.style, self.style.axis_font
            label = f"{REFERENCE} has 1" if self._one_is_drawn else f"{REFERENCE} has 1 →"
            start = min(self.x(0) + font.width(style.axis_title) + GAP, self.right)
            end = min(max(self.x(1), start + font.width(label) + 1), self.right)
            pen.strip(0, font.height).text(label, start, end, RIGHT, font, style.faint_ink)

    def is_faint(self, row: int) -> bool:
        """Tell whether no model uses the attribute."""
        return not any(series.weights[row] > 0 for series in self.series)

    def paint_bars(self, pen: Pen, row: int) -> None:
        """Paint each model's bar, its remark, and its piece of the reference line."""
        style, share = self.style, pen.height / len(self.series)
        pen.upright(self.x(0), style.rule)
        for i, bar in enumerate(self.line_pens(pen, len(self.series))):
            series = self.series[i]
            end = self.x(0) if np.isnan(series.weights[row]) else self._paint_bar(bar, i, row)
            bar.text(self.remark(series, row), end + 5, self.width, color=style.faint_ink)
            if self._reference and self._one_is_drawn and series.plain_at_one:
                pen.strip(i * share, share).upright(self.x(1), style.faint_ink, dashed=True)

    def _paint_bar(self, pen: Pen, i: int, row: int) -> float:
        """Paint one model's bar with its marks, and return where they end."""
        style, series, bar = self.style, self.series[i], pen.middle(pen.height - 2)
        weight, color = series.weights[row], self._colors[i]
        # A stub marks a weight of 0 in its model's colour.
        bar_end = end = max(self.x(weight), self.x(0) + 2)
        bar.box(self.x(0), end, color)
        if series.chance is not None and series.chance[row] > 0:
            mark = self.x(series.chance[row])
            bar.box(self.x(0), min(mark, end), style.rule)
            pen.box(mark - 1, mark + 1, style.ink)
            end = max(end, mark)
        if series.error_bars is not None and (series.error_bars[row] != weight).any():
            low, high = self.x(series.error_bars[row])
            border = min(max(low, bar_end), high)
            for x in low, high:
                ink = style.ink_on(color) if x < bar_end - 1 else style.ink
                pen.level(x, border, ink)
                pen.middle(pen.height // 2).upright(x, ink)
            end = max(end, high)
        return end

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
