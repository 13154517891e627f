"""The effect of a number or a time: steps over its real axis, above the rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ...columns.features import BLANK
from ..effects import Effect, rows_text
from .panel import Panel, Scale, reach
from .theme import Theme
from .ticks import RealAxis

#: The share of the plot's height that the rows take.
STRIP = 0.17
#: With more bins than this, the rows are drawn as a histogram of even steps.
FEW_BINS = 10
HISTOGRAM_STEPS = 40
STRETCHED = "Not to scale: the axis is stretched where the rows lie"


def draw_curves(axes: Axes, effects: Sequence[Effect], theme: Theme, small: bool) -> Panel:
    """Draw effects of one attribute over each other. Each keeps its own cuts."""
    lead = effects[0]
    features = [effect.features[0] for effect in effects]
    axis = RealAxis(features, None if lead.rows is None else lead.rows[:-1])
    if axis.stretch:
        axes.set_xscale("function", functions=(axis.stretch.forward, axis.stretch.inverse))
        note = "not to scale" if small else STRETCHED
        axes.set_xlabel(note, color=theme.tint(0.7), size=theme.font_size - 1, labelpad=2)
    has_blank = not small or any(effect.uses_blank() for effect in effects)
    blank = axis.at(np.array([1.08, 1.28] if small else [1.06, 1.16]))
    marks = np.linspace(blank[0], blank[1], len(effects) + 2)[1:-1]
    for i, (effect, color) in enumerate(zip(effects, theme.colors(effects), strict=True)):
        steps = np.repeat(axis.edges(effect.features[0]), 2)[1:-1]
        values = np.repeat(effect.values[:-1], 2)
        axes.plot(steps, values, color=color, linewidth=1.7, zorder=3 + 1 / (i + 1))
        if effect.margins is not None:
            margins = np.repeat(effect.margins[:-1], 2)
            axes.fill_between(
                steps, values - margins, values + margins, color=color, alpha=0.2, linewidth=0
            )
        if has_blank:
            margin = None if effect.margins is None else effect.margins[-1]
            axes.errorbar(marks[i], effect.values[-1], margin, fmt="D", color=color, markersize=5)

    places, labels = axis.ticks(4 if small else 7)
    if has_blank:
        axes.axvline(blank[0], color=theme.tint(0.4), linewidth=0.8, linestyle=":")
        places, labels = [*places, blank.mean()], [*labels, BLANK]
    axes.set_xticks(places, labels)
    axes.set_xlim(axis.low, blank[1] if has_blank else axis.high)

    low, high = reach(effects)
    ticks = MaxNLocator(4 if small else 7, steps=[1, 2, 5, 10]).tick_values(low, high)
    axes.set_yticks([tick for tick in ticks if low <= tick <= high])
    axes.set_ylim(low if lead.rows is None else high - (high - low) / (1 - STRIP), high)
    axes.grid(axis="y", color=theme.tint(0.1))
    axes.axhline(0, color=theme.tint(0.5), linewidth=0.8)

    edges, n_shown = axis.edges(lead.features[0]), len(lead.values) - (not has_blank)
    starts, ends = np.r_[edges[:-1], blank[0]][:n_shown], np.r_[edges[1:], blank[1]][:n_shown]
    scale = Scale(np.arange(n_shown), starts, ends, horizontal=True)
    if lead.rows is not None and lead.rows.any():
        _draw_rows(axes, axis, edges, lead.rows, blank if has_blank else None, theme, small)
    return Panel(axes, effects, (scale,))


def _draw_rows(
    axes: Axes,
    axis: RealAxis,
    edges: np.ndarray,
    rows: np.ndarray,
    blank: np.ndarray | None,
    theme: Theme,
    small: bool,
) -> None:
    heights, exact = rows[:-1], len(rows) - 1 <= FEW_BINS
    if not exact:
        # Bins of about equal rows would all be equally high, wherever the rows lie.
        even = np.linspace(0, 1, HISTOGRAM_STEPS + 1)
        so_far = np.interp(even, axis.share(edges), np.r_[0, np.cumsum(heights)])
        edges, heights = axis.at(even), np.diff(np.r_[0, so_far[1:]])
    texts = [rows_text(height) if exact else "" for height in heights]
    bars = list(zip(edges[:-1], edges[1:], heights, texts, strict=True))
    if blank is not None:
        # In a histogram it is the area that counts, and the blanks' bar is wider.
        narrowing = 1 if exact else 1 / (HISTOGRAM_STEPS * np.ptp(axis.share(blank)))
        bars.append((blank[0], blank[1], rows[-1] * narrowing, rows_text(rows[-1])))
    unit = STRIP * (0.9 if small else 0.7) / max(height for _, _, height, _ in bars)
    strip: dict[str, Any] = {"transform": axes.get_xaxis_transform()}
    x = [end for left, right, _, _ in bars for end in (left, left, right, right)]
    y = [share * height * unit for _, _, height, _ in bars for share in (0, 1, 1, 0)]
    axes.fill(x, y, color=theme.tint(0.22), edgecolor=theme.background, linewidth=0.5, **strip)
    if small:
        return
    faint: dict[str, Any] = {"color": theme.tint(0.7), "size": theme.font_size - 1}
    axes.text(-0.012, STRIP / 3, "Rows", transform=axes.transAxes, ha="right", **faint)
    for left, right, height, text in bars:
        ends = axis.share(np.array([left, right]))
        if text and np.ptp(ends) > 0.014 * min(len(text), 7):
            middle = float(axis.at(ends.mean()))
            axes.text(
                middle, height * unit + 0.003, text, ha="center", va="bottom", **strip | faint
            )
