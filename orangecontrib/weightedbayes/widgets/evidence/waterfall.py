"""A waterfall from the prior, through each contribution, to the predicted probability."""

from collections.abc import Iterator, Sequence

import numpy as np
from Orange.data import DiscreteVariable
from scipy.special import expit, logit

from ...model.terms import TIMES
from ...report.parts import signed
from ..charts.chart import tooltip
from ..charts.pen import LEFT, Pen
from ..charts.style import class_colors, told_apart
from ..charts.table import BARS, Column, TableChart
from .contributions import Contribution

OTHER_CLASSES, CALIBRATION, PREDICTION = "Other classes", "Calibration", "Prediction"
#: Log odds at which a probability of 0 or 1 is drawn, unless other bars reach further.
CERTAIN = 7.0


def probability_text(probability: float, is_certain: bool = False) -> str:
    """Write a probability without rounding it to certainty, unless it is exactly 0 or 1."""
    if is_certain:
        return f"{probability:.0f}"
    if probability < 0.001:
        return "< 0.001"
    return "> 0.999" if probability > 0.999 else f"{probability:.3f}"


def equation(left: str, probability: str) -> str:
    """Join the two with "=", unless the probability's text has its own sign."""
    return f"{left} {probability}" if probability[0] in "<>" else f"{left} = {probability}"


def running_totals(parts: Sequence[Contribution], log_odds: float) -> np.ndarray:
    """Add the parts up. The last total is given, as a calibration may come back from infinity."""
    return np.r_[np.cumsum([part.size for part in parts[:-1]]), log_odds]


def _is_step(part: Contribution, *names: str) -> bool:
    return not part.is_attribute and part.name in names


class EvidenceChart(TableChart):
    """Draws contributions end to end. `sides` are the class explained and its rival.

    `threshold` is the probability of the first at which the model's decision changes.
    """

    narrowest = 30

    def __init__(
        self,
        title: str,
        parts: Sequence[Contribution],
        log_odds: float,
        target: DiscreteVariable,
        sides: tuple[str, str],
        notes: Sequence[str],
        conclusion: str,
        threshold: float | None = None,
    ) -> None:
        self._explained, colors = sides[0], class_colors(target)
        self._colors = told_apart(*(colors[target.values.index(side)] for side in sides))
        keys = zip((f"for {side}" for side in sides), self._colors, strict=True)
        if threshold is not None:
            notes = [*notes, f"The upright mark in the row '{PREDICTION}' is the threshold."]
        super().__init__(title, [(f"{target.name}:", None), *keys], notes, conclusion)
        self._two_classes = not any(_is_step(part, OTHER_CLASSES) for part in parts)
        ends = running_totals(parts, log_odds)
        self.parts = [*parts, Contribution(PREDICTION, "", ends[-1], "the sum of all above", False)]
        self.ends = np.r_[ends, ends[-1]]
        marks = np.r_[self.ends, 0 if threshold is None else logit(np.clip(threshold, 0, 1))]
        reach = max(CERTAIN, 1.2 * np.abs(marks[np.isfinite(marks)]).max())
        self._marks = np.clip(marks, -reach, reach)
        self._starts = np.r_[0, self._marks[:-3], 0]
        self._threshold = None if threshold is None else self._marks[-1]
        low, high = min(self._marks.min(), 0), max(self._marks.max(), 0)
        pad = max(0.04 * (high - low), 0.5 - (high - low) / 2)
        self.span, self.axis_title = (low - pad, high + pad), f"Log odds of {self._explained}"
        self.n_rows, self.bold = len(self.parts), [len(parts)]
        self.banded = [row for row, part in enumerate(self.parts) if not part.is_attribute]

    def layouts(self) -> Iterator[list[Column]]:
        """Put names and values on the left of the bars, and the numbers on their right."""
        parts = self.parts
        names = [
            Column("", lambda row: self._cell(parts[row].name), True),
            Column("Value", lambda row: self._cell(parts[row].value), True, LEFT),
        ]
        if any(part.bin for part in parts):
            names.append(Column("Bin", lambda row: self._cell(parts[row].bin), True, LEFT, True))
        sizes = Column("Contribution", lambda row: signed(parts[row].size))
        columns = [*names, BARS, sizes, Column(f"P({self._explained})", self._so_far)]
        self._splits_pairs = False
        yield columns
        # Shortening the middle of "a × b" would hide that it is a pair, so it gets two lines.
        if any(TIMES in part.name for part in parts):
            self._splits_pairs, self.row_height = True, 2 * self.style.label_font.height + 3
            yield columns

    def _cell(self, text: str) -> list[str]:
        first, times, second = text.partition(TIMES)
        return [first, times.lstrip() + second] if times and self._splits_pairs else [text]

    def _so_far(self, row: int) -> str:
        return probability_text(expit(self.ends[row]), np.isinf(self.ends[row]))

    def is_faint(self, row: int) -> bool:
        """Tell whether a term adds nothing."""
        return self.parts[row].is_attribute and not self.parts[row].size

    def paint_bars(self, pen: Pen, row: int) -> None:
        """Paint a contribution from where the last one ended, or say why there is none."""
        style, part, last = self.style, self.parts[row], row == self.n_rows - 1
        if style.reference_line:
            pen.upright(self.x(0), style.faint_ink, dashed=True)
        start, end, half = self.x(self._starts[row]), self.x(self._marks[row]), pen.height // 2
        if row:
            pen.strip(0, half).upright(end if last else start, style.rule)
        if not last:
            pen.strip(half, pen.height - half).upright(end, style.rule)
        bar = pen.middle(style.label_font.height)
        if part.size:
            color = self._colors[int(part.size < 0)]
            shared = last or _is_step(part, OTHER_CLASSES, CALIBRATION)
            if shared and part.size < 0 and not self._two_classes:
                color = style.faint_ink  # it is not for the rival alone
            bar.arrow(start, end, color)
        if part.is_attribute and part.remark:
            # It covers the lines, which would cross it out, and may run on up to the figure 0.
            left, right = self.bars[0], self.places[-2][1] - 2 * style.label_font.height
            bar.box(left, min(left + style.label_font.width(part.remark), right), style.background)
            bar.text(part.remark, left, right, color=style.faint_ink)
        if last and self._threshold is not None:
            x = self.x(self._threshold)
            pen.box(x - 1, x + 1, style.ink)

    def tooltip(self, row: int) -> str:
        """Give the whole name and value, and the contribution as a factor of the odds."""
        part = self.parts[row]
        remark = f" ({part.remark})" if part.remark else ""
        lines = [("Value", part.value), ("Bin", part.bin)]
        lines.append(("Contribution", f"{part.size:+.4f}{remark}"))
        if 0 < abs(part.size) < 700:
            lines.append((f"Odds of {self._explained}", f"× {np.exp(part.size):.4g}"))
        lines.append(("Probability so far", f"{expit(self.ends[row]):.6g}"))
        return tooltip(part.name, lines)
