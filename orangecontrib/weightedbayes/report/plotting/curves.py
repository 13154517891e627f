"""The effect of a number or a time: steps or a curve over its real axis, above the rows."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ...features import MISSING_LABEL
from ..effects import Effect, rows_text
from .panel import MOST_CODES, Panel, Scale, mark_vetoes, reach, within
from .real_axis import RealAxis
from .theme import NEW_ROWS, Theme, shortened

#: The share of the plot's height that the rows take.
STRIP = 0.17
#: With more bins than this, the rows are drawn as a histogram of even steps.
FEW_BINS = 10
HISTOGRAM_STEPS, CURVE_POINTS = 40, 400
#: Codes and missing values together take at most this share of the real axis's length.
WIDEST_ASIDE = 0.6
MOST_SMALL_CODES = 5
STRETCHED = "Not to scale: the axis is stretched where the rows lie"


class _Aside(NamedTuple):
    """A place beside the curve for a special code, a level or the missing values."""

    value: float
    label: str
    start: float
    end: float


def _asides(effects: Sequence[Effect], axis: RealAxis, small: bool) -> list[_Aside]:
    named = {}
    for effect in effects:
        feature, labels = effect.features[0], effect.features[0].labels
        for i in effect.commonest_codes(0, MOST_SMALL_CODES if small else MOST_CODES):
            named[feature.codes[i - feature.n_bins]] = shortened(labels[i], 8 if small else 14)
    if not small or any(effect.uses_missing() for effect in effects):
        named[np.nan] = MISSING_LABEL
    gap, width = (0.08, 0.2) if small else (0.06, 0.1)
    width = min(width, WIDEST_ASIDE / max(len(named), 1))
    borders = axis.at(1 + gap + width * np.arange(len(named) + 1))
    return [_Aside(*item, *borders[i : i + 2]) for i, item in enumerate(named.items())]


def _line(effect: Effect, axis: RealAxis) -> tuple[np.ndarray, np.ndarray]:
    """Return the places and the heights of an effect's curve, or of the corners of its steps."""
    if effect.curve is not None:
        places = axis.at(np.linspace(0, 1, CURVE_POINTS))
        return places, effect.curve(axis.values_at(places))
    edges = axis.edges(effect.features[0])
    return np.repeat(edges, 2)[1:-1], np.repeat(effect.values[: len(edges) - 1], 2)


def draw_curves(axes: Axes, effects: Sequence[Effect], theme: Theme, small: bool) -> Panel:
    """Draw effects of one attribute over each other. Each keeps its own cut points."""
    lead = effects[0]
    features = [effect.features[0] for effect in effects]
    n_bins = features[0].n_bins
    # A stretched axis would put kinks in a smooth curve.
    is_smooth = any(effect.curve for effect in effects)
    axis = RealAxis(features, None if lead.rows is None else lead.rows[:n_bins], linear=is_smooth)
    if axis.stretch:
        axes.set_xscale("function", functions=(axis.stretch.forward, axis.stretch.inverse))
        note = "not to scale" if small else STRETCHED
        axes.set_xlabel(note, color=theme.tint(0.7), size=theme.font_size - 1, labelpad=2)
    asides = _asides(effects, axis, small)
    if not small and (n_codes := len(features[0].codes)) > MOST_CODES:
        note = f"The {MOST_CODES} commonest of {n_codes:,} codes and levels are shown"
        axes.set_xlabel(". ".join(filter(None, [axes.get_xlabel(), note])), color=theme.tint(0.7))
    lines = [_line(effect, axis) for effect in effects]
    low, high = reach(effects, [values for _, values in lines])
    for i, (effect, color) in enumerate(zip(effects, theme.colors(effects), strict=True)):
        feature, (steps, values) = effect.features[0], lines[i]
        heights = within(effect.values, low, high)
        axes.plot(
            steps, within(values, low, high), color=color, linewidth=1.7, zorder=3 + 1 / (i + 1)
        )
        edges = axis.share(axis.edges(feature))
        middles = axis.at((edges[:-1] + edges[1:]) / 2)
        mark_vetoes(axes, effect.values[: feature.n_bins], middles, heights, color)
        if effect.margins is not None and effect.curve is None:
            margins = np.repeat(effect.margins[: feature.n_bins], 2)
            axes.fill_between(
                steps, values - margins, values + margins, color=color, alpha=0.2, linewidth=0
            )
        for aside in asides:
            entry = feature.entry(aside.value)
            x = aside.start + (aside.end - aside.start) * (i + 1) / (len(effects) + 1)
            margin = None if effect.margins is None else effect.margins[entry]
            shape = "D" if entry == feature.size else "o"
            axes.errorbar(x, heights[entry], margin, fmt=shape, color=color, markersize=5)
            mark_vetoes(axes, effect.values[[entry]], np.array([x]), heights[[entry]], color)

    places, labels = axis.ticks((4 if small else 7) - min(len(asides) // 2, 2))
    may_collide = small and asides and len(places) > 1
    if may_collide and axis.share(np.array(places[-1])) > 1 - 0.03 * len(labels[-1]):
        places, labels = places[:-1], labels[:-1]  # it would run into the label beside the axis
    for aside in asides:
        axes.axvline(aside.start, color=theme.tint(0.4), linewidth=0.8, linestyle=":")
    centres = [(aside.start + aside.end) / 2 for aside in asides]
    axes.set_xticks([*places, *centres], [*labels, *(aside.label for aside in asides)])
    if len(asides) > 1 and (small or len(asides) > 4 or max(len(a.label) for a in asides) > 7):
        for text in axes.get_xticklabels()[len(places) :]:
            text.set(rotation=45, horizontalalignment="right", rotation_mode="anchor")
    axes.set_xlim(axis.low, asides[-1].end if asides else axis.high)

    ticks = MaxNLocator(4 if small else 7, steps=[1, 2, 5, 10]).tick_values(low, high)
    axes.set_yticks([tick for tick in ticks if low <= tick <= high])
    axes.set_ylim(low if lead.rows is None else high - (high - low) / (1 - STRIP), high)
    axes.grid(axis="y", color=theme.tint(0.1))
    axes.axhline(0, color=theme.tint(0.5), linewidth=0.8)

    edges = axis.edges(features[0])
    own = {entry: aside for aside in asides if (entry := features[0].entry(aside.value)) >= n_bins}
    scale = Scale(
        np.array([*range(n_bins), *own]),
        np.r_[edges[:-1], [aside.start for aside in own.values()]],
        np.r_[edges[1:], [aside.end for aside in own.values()]],
        horizontal=True,
    )
    if lead.rows is not None and lead.rows.any():
        _draw_rows(axes, axis, edges, lead, own, theme, small)
    return Panel(axes, effects, (scale,))


def _bars(
    axis: RealAxis, edges: np.ndarray, rows: np.ndarray, asides: Mapping[int, _Aside]
) -> list[tuple[float, float, float, str]]:
    """Return the left and right end, the height and the label of each bar of rows."""
    heights, exact = rows[: len(edges) - 1], len(edges) - 1 <= FEW_BINS
    if not exact:
        # Bins of about equal rows would all be equally high, wherever the rows lie.
        even = np.linspace(0, 1, HISTOGRAM_STEPS + 1)
        so_far = np.interp(even, axis.share(edges), np.r_[0, np.cumsum(heights)])
        edges, heights = axis.at(even), np.diff(np.r_[0, so_far[1:]])
    texts = [rows_text(height) if exact else "" for height in heights]
    bars = list(zip(edges[:-1], edges[1:], heights, texts, strict=True))
    for entry, aside in asides.items():
        # In a histogram it is the area that counts, and these bars are wider.
        width = np.ptp(axis.share(np.array([aside.start, aside.end])))
        narrowing = 1 if exact else 1 / (HISTOGRAM_STEPS * width)
        bars.append((aside.start, aside.end, rows[entry] * narrowing, rows_text(rows[entry])))
    return bars


def _draw_rows(
    axes: Axes,
    axis: RealAxis,
    edges: np.ndarray,
    effect: Effect,
    asides: Mapping[int, _Aside],
    theme: Theme,
    small: bool,
) -> None:
    bars, new = (
        [] if rows is None else _bars(axis, edges, rows, asides)
        for rows in (effect.rows, effect.new_rows)
    )
    unit = STRIP * (0.9 if small else 0.7) / max(height for _, _, height, _ in bars + new)
    strip: dict[str, Any] = {"transform": axes.get_xaxis_transform()}
    x = [end for left, right, _, _ in bars for end in (left, left, right, right)]
    y = [share * height * unit for _, _, height, _ in bars for share in (0, 1, 1, 0)]
    axes.fill(x, y, color=theme.tint(0.22), edgecolor=theme.background, linewidth=0.5, **strip)
    if new:
        # One line of steps over the bins, and a level over each bar beside them.
        x, y, n_steps = [], [], len(new) - len(asides)
        for i, (left, right, height, _) in enumerate(new):
            gap = [np.nan] if i >= n_steps else []
            x, y = [*x, *gap, left, right], [*y, *gap, height * unit, height * unit]
        axes.plot(x, y, color=NEW_ROWS, linewidth=1.2, **strip)
        tops = (max(ours[2], theirs[2]) for ours, theirs in zip(bars, new, strict=True))
        bars = [
            (left, right, top, text) for (left, right, _, text), top in zip(bars, tops, strict=True)
        ]
    if small:
        return
    faint: dict[str, Any] = {"color": theme.tint(0.7), "size": theme.font_size - 1}
    axes.text(-0.012, STRIP / 3, "Rows", transform=axes.transAxes, ha="right", **faint)
    if new:
        keyed: dict[str, Any] = faint | {"color": NEW_ROWS, "va": "top"}
        axes.text(-0.012, STRIP / 4, "Data", transform=axes.transAxes, ha="right", **keyed)
    for left, right, height, text in bars:
        ends = axis.share(np.array([left, right]))
        if text and np.ptp(ends) > 0.014 * min(len(text), 7):
            middle = float(axis.at(ends.mean()))
            axes.text(
                middle, height * unit + 0.003, text, ha="center", va="bottom", **strip | faint
            )
