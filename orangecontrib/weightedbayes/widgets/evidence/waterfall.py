"""A waterfall from the prior, through each contribution, to the predicted probability."""

from collections.abc import Sequence

import numpy as np
from Orange.data import DiscreteVariable
from scipy.special import expit, logit

from ...model.terms import TIMES
from ...report.parts import signed
from ..charts.chart import GAP, MARGIN, Axis, Chart, fitted, tooltip, widest
from ..charts.pen import LEFT, RIGHT, Pen
from ..charts.style import class_colors, told_apart
from .contributions import Contribution

OTHER_CLASSES, CALIBRATION, PREDICTION = "Other classes", "Calibration", "Prediction"
#: The bars keep at least this share of the width; the texts may have the rest.
LEAST_FOR_BARS = 0.16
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


def _lines(text: str, two_lines: bool) -> list[str]:
    first, times, second = text.partition(TIMES)
    return [first, times.lstrip() + second] if two_lines and times else [text]


class EvidenceChart(Chart):
    """Draws contributions end to end. `sides` are the class explained and its rival.

    `threshold` is the probability of the first at which the model's decision changes.
    """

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
        self.n_rows = len(self.parts)

    def arrange_columns(self) -> None:
        """Put names and values on the left of the bars, and the numbers on their right."""
        style, font, strong = self.style, self.style.label_font, self.style.strong_font
        self._head = f"P({self._explained})"
        if style.axis_font.width(self._head) > self.width // 8:
            self._head = "Probability"  # the axis' title names the class
        last = max(strong.width("> 0.999"), style.axis_font.width(self._head))
        self._probabilities = self.right - last, self.right
        sizes = widest(["Contribution", *(signed(part.size) for part in self.parts)], strong)
        self._sizes = self.right - last - GAP - sizes, self.right - last - GAP
        room = self._sizes[0] - MARGIN - 4 * GAP - LEAST_FOR_BARS * self.width
        # Shortening the middle of "a × b" would hide that it is a pair, so it gets two lines.
        self._two_lines = sum(self._widths(False)) > room and any(
            TIMES in part.name for part in self.parts
        )
        self.row_height = 2 * font.height + 3 if self._two_lines else self.row_height
        names, values, labels = fitted(self._widths(self._two_lines), room)
        self._names = MARGIN, MARGIN + names
        self._values = self._names[1] + GAP, self._names[1] + GAP + values
        start = self._values[1] + GAP * bool(labels)
        self._bins = start, start + labels
        low, high = min(self._marks.min(), 0), max(self._marks.max(), 0)
        pad = max(0.04 * (high - low), 0.5 - (high - low) / 2)
        left, right = self._bins[1] + GAP, self._sizes[0] - GAP
        self._axis = Axis(low - pad, high + pad, left, right, style)
        self.columns_height = 2 * style.axis_font.height + 8

    def _widths(self, two_lines: bool) -> tuple[int, int, int]:
        """Return the widths that names, values and bins need."""
        font = self.style.label_font
        texts = zip(*((part.name, part.value, part.bin) for part in self.parts), strict=True)
        names, values, bins = (
            widest((line for text in column for line in _lines(text, two_lines)), font)
            for column in texts
        )
        return (
            max(names, self.style.strong_font.width(PREDICTION)),
            max(values, font.width("Value")),
            max(bins, font.width("Bin")) if any(part.bin for part in self.parts) else 0,
        )

    def paint_columns(self, pen: Pen) -> None:
        """Paint the axis between the column heads."""
        style, font = self.style, self.style.axis_font
        title = style.axis_title or f"Log odds of {self._explained}"
        pen.strip(0, font.height).text(title, self._axis.left, self.right, font=font)
        ticks = pen.strip(font.height, pen.height - font.height)
        self._axis.paint_ticks(ticks)
        heads = ticks.strip(0, ticks.height - 5)
        heads.text("Value", *self._values, font=font, color=style.faint_ink)
        heads.text("Bin", *self._bins, font=font, color=style.faint_ink)
        heads.text("Contribution", *self._sizes, RIGHT, font, style.faint_ink)
        heads.text(self._head, *self._probabilities, RIGHT, font, style.faint_ink)

    def paint_row(self, pen: Pen, row: int) -> None:
        """Paint a contribution from where the last one ended, and the probability so far."""
        style, axis, part = self.style, self._axis, self.parts[row]
        last = row == self.n_rows - 1
        font = style.strong_font if last else style.label_font
        ink = style.ink if part.size or not part.is_attribute else style.faint_ink
        if not part.is_attribute:
            pen.box(MARGIN - 4, self.right + 4, style.band)
        for text, column, align, color in (
            (part.name, self._names, RIGHT, ink),
            (part.value, self._values, LEFT, ink),
            (part.bin, self._bins, LEFT, style.faint_ink),
        ):
            lines = _lines(text, self._two_lines)
            cell = pen.middle(len(lines) * font.height)
            for i, line in enumerate(lines):
                cell.strip(i * font.height, font.height).text(line, *column, align, font, color)
        pen.text(signed(part.size), *self._sizes, RIGHT, font, ink)
        so_far = probability_text(expit(self.ends[row]), np.isinf(self.ends[row]))
        pen.text(so_far, *self._probabilities, RIGHT, font, ink)
        axis.paint_grid(pen)
        remarked = part.is_attribute and part.remark
        if style.reference_line and not remarked:  # it would cross the remark out
            pen.upright(axis.x(0), style.faint_ink, dashed=True)
        start, end, half = axis.x(self._starts[row]), axis.x(self._marks[row]), pen.height // 2
        if part.size:
            color = self._colors[int(part.size < 0)]
            shared = last or _is_step(part, OTHER_CLASSES, CALIBRATION)
            if shared and part.size < 0 and not self._two_classes:
                color = style.faint_ink  # it is not for the rival alone
            pen.middle(font.height).arrow(start, end, color)
        if row:
            pen.strip(0, half).upright(end if last else start, style.rule)
        if not last:
            pen.strip(half, pen.height - half).upright(end, style.rule)
        if remarked:
            self._write_beside(pen, part.remark, start)
        if last and self._threshold is not None:
            x = axis.x(self._threshold)
            pen.box(x - 1, x + 1, style.ink)

    def _write_beside(self, pen: Pen, text: str, x: float) -> None:
        """Write on the side of `x` that has more room."""
        axis, faint = self._axis, self.style.faint_ink
        width = self.style.label_font.width(text)
        if width > max(x - axis.left, axis.right - x) - 6:
            # It is better to cover the line at `x` than to lose words.
            pen.middle(self.style.label_font.height).box(x - 1, x + 2, self.style.background)
            if width > self._sizes[0] - axis.left:
                text = text.rpartition(": ")[2]  # the reason says more than "weight 0"
            pen.text(text, axis.left, self._sizes[0], color=faint)
        elif x > (axis.left + axis.right) / 2:
            pen.text(text, axis.left, x - 6, RIGHT, color=faint)
        else:
            pen.text(text, x + 6, axis.right, color=faint)

    def tooltip(self, row: int) -> str:
        """Give the whole name and value, and the contribution as a factor of the odds."""
        part, name = self.parts[row], self._explained
        lines = [("Value", part.value)] if part.value else []
        lines += [("Bin", part.bin)] if part.bin else []
        lines.append(
            ("Contribution", f"{part.size:+.4f}" + (f" ({part.remark})" if part.remark else ""))
        )
        if 0 < abs(part.size) < 700:
            lines.append((f"Odds of {name}", f"× {np.exp(part.size):.4g}"))
        lines.append(("Probability so far", f"{expit(self.ends[row]):.6g}"))
        return tooltip(part.name, lines)
