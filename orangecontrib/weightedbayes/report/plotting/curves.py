"""The effect of a number or a time: steps or a curve over its real axis, above the rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ...features import MISSING_LABEL
from ..effects import Effect, rows_text
from .panel import MOST_CODES, Panel, Scale, mark_vetoes, reach, slant, within
from .real_axis import RealAxis, round_numbers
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


def _asides(effects: Sequence[Effect], small: bool) -> dict[float, str]:
    """Label the special codes, the levels and the missing value, which stand beside the curve."""
    named = {}
    for effect in effects:
        feature, labels = effect.features[0], effect.features[0].labels
        for i in effect.commonest_codes(0, MOST_SMALL_CODES if small else MOST_CODES):
            named[feature.codes[i - feature.n_bins]] = shortened(labels[i], 8 if small else 14)
    if not small or any(effect.uses_missing() for effect in effects):
        named[np.nan] = MISSING_LABEL
    return named


def _line(effect: Effect, axis: RealAxis) -> tuple[np.ndarray, np.ndarray]:
    """Return the places and the heights of an effect's curve, or of the corners of its steps."""
    if effect.curve is not None:
        places = axis.at(np.linspace(0, 1, CURVE_POINTS))
        return places, effect.curve(axis.values_at(places))
    edges = axis.edges(effect.features[0])
    return np.repeat(edges, 2)[1:-1], np.repeat(effect.values[: len(edges) - 1], 2)


def draw_curves(axes: Axes, effects: Sequence[Effect], theme: Theme, small: bool) -> Panel:
    """Draw effects of one attribute over each other. Each keeps its own cut points."""
    lead, features = effects[0], [effect.features[0] for effect in effects]
    n_bins, asides = features[0].n_bins, _asides(effects, small)
    # A stretched axis would put kinks in a smooth curve.
    is_smooth = any(effect.curve for effect in effects)
    axis = RealAxis(features, None if lead.rows is None else lead.rows[:n_bins], linear=is_smooth)
    gap, width = (0.08, 0.2) if small else (0.06, 0.1)
    width = min(width, WIDEST_ASIDE / max(len(asides), 1))
    borders = axis.at(1 + gap + width * np.arange(len(asides) + 1))
    notes = ["Value"] if small else []
    if axis.is_stretched:
        notes.append("not to scale" if small else STRETCHED)
    if not small and (n_codes := len(features[0].codes)) > MOST_CODES:
        notes.append(f"The {MOST_CODES} commonest of {n_codes:,} codes and levels are shown")
    caption = (", " if small else ". ").join(notes)
    axes.set_xlabel(caption, color=theme.tint(0.7), size=theme.font_size - 1, labelpad=2)

    lines = [_line(effect, axis) for effect in effects]
    low, high = reach(effects, [values for _, values in lines])
    for i, (effect, color) in enumerate(zip(effects, theme.colors(effects), strict=True)):
        feature, (steps, values) = effect.features[0], lines[i]
        heights, layer = within(effect.values, low, high), 3 + 1 / (i + 1)
        axes.plot(steps, within(values, low, high), color=color, linewidth=1.7, zorder=layer)
        if effect.margins is not None and effect.curve is None:
            margins = np.repeat(effect.margins[: feature.n_bins], 2)
            band = values - margins, values + margins
            axes.fill_between(steps, *band, color=color, alpha=0.2, linewidth=0)
        entries = list(map(feature.entry, asides))
        places = borders[:-1] + np.diff(borders) * (i + 1) / (len(effects) + 1)
        for x, entry in zip(places, entries, strict=True):
            margin = None if effect.margins is None else effect.margins[entry]
            shape = "D" if entry == feature.size else "o"
            axes.errorbar(x, heights[entry], margin, fmt=shape, color=color, markersize=5)
        edges = axis.share(axis.edges(feature))
        mark_vetoes(axes, effect.values[entries], places, heights[entries], color)
        middles = axis.at((edges[:-1] + edges[1:]) / 2)
        mark_vetoes(axes, effect.values[: feature.n_bins], middles, heights, color)

    _mark_values(axes, axis, list(asides.values()), borders, theme, small)
    axes.set_yticks(round_numbers(low, high, 4 if small else 7))
    axes.set_ylim(low if lead.rows is None else high - (high - low) / (1 - STRIP), high)
    axes.grid(axis="y", color=theme.tint(0.1))
    axes.axhline(0, color=theme.tint(0.5), linewidth=0.8)

    edges, apart = axis.edges(features[0]), np.array(list(map(features[0].entry, asides)), int)
    own = apart >= n_bins  # another model's code may be a plain number to the first
    starts, ends = np.r_[edges[:-1], borders[:-1][own]], np.r_[edges[1:], borders[1:][own]]
    scale = Scale(np.r_[:n_bins, apart[own]], starts, ends, horizontal=True)
    if lead.rows is not None and lead.rows.any():
        rows = np.array([lead.rows] if lead.new_rows is None else [lead.rows, lead.new_rows])
        _draw_rows(axes, axis, scale, rows[:, scale.entries], n_bins, theme, small)
    return Panel(axes, effects, (scale,))


def _mark_values(
    axes: Axes, axis: RealAxis, asides: list[str], borders: np.ndarray, theme: Theme, small: bool
) -> None:
    """Lay out the real axis, and after it the places between the `borders`."""
    if axis.is_stretched:
        axes.set_xscale("function", functions=(axis.share, axis.at))
    places, labels = axis.ticks((4 if small else 7) - min(len(asides) // 2, 2))
    if asides and len(places) > 1:
        # A full plot has room for a short label at the very end, but not for a date.
        reserved = 0.03 * len(labels[-1]) if small else 0.01 * (len(labels[-1]) - 6)
        if axis.share(np.array(places[-1])) > 1 - reserved:
            places, labels = places[:-1], labels[:-1]  # it would run into the label beside the axis
    for border in borders[:-1]:
        axes.axvline(border, color=theme.tint(0.4), linewidth=0.8, linestyle=":")
    axes.set_xticks([*places, *(borders[:-1] + borders[1:]) / 2], labels + asides)
    if len(asides) > 1 and (small or len(asides) > 4 or max(map(len, asides)) > 7):
        slant(axes.get_xticklabels()[len(places) :])
    axes.set_xlim(axis.low, borders[-1] if asides else axis.high)


def _draw_rows(
    axes: Axes, axis: RealAxis, scale: Scale, rows: np.ndarray, n: int, theme: Theme, small: bool
) -> None:
    """Draw a line of training `rows`, and any of new ones. The first `n` entries are bins."""
    sides, texts = axis.share(np.c_[scale.starts, scale.ends]), list(map(rows_text, rows[0]))
    if n > FEW_BINS:
        # Bins of about equal rows would all be equally high, wherever the rows lie.
        even, edges = np.linspace(0, 1, HISTOGRAM_STEPS + 1), np.r_[0, sides[:n, 1]]
        so_far = [np.interp(even[1:], edges, np.r_[0, own[:n].cumsum()]) for own in rows]
        # In a histogram it is the area that counts, and the bars beside it are wider.
        beside = rows[:, n:] / (HISTOGRAM_STEPS * np.ptp(sides[n:], axis=1))
        rows = np.c_[np.diff(so_far, prepend=0), beside]
        sides = np.r_[np.c_[even[:-1], even[1:]], sides[n:]]
        texts, n = [""] * HISTOGRAM_STEPS + texts[n:], HISTOGRAM_STEPS
    x, heights = axis.at(sides).ravel(), rows / rows.max() * STRIP * (0.9 if small else 0.7)
    strip: dict[str, Any] = {"transform": axes.get_xaxis_transform()}
    corners = x.repeat(2), np.outer(heights[0], [0, 1, 1, 0]).ravel()
    axes.fill(*corners, color=theme.tint(0.22), edgecolor=theme.background, linewidth=0.5, **strip)
    for new in heights[1:]:
        # One line of steps over the bins, and a level over each bar beside them.
        steps = np.insert([x, new.repeat(2)], np.arange(2 * n, len(x), 2), np.nan, axis=1)
        axes.plot(*steps, color=NEW_ROWS, linewidth=1.2, **strip)
    if small:
        return
    faint: dict[str, Any] = {"color": theme.tint(0.7), "size": theme.font_size - 1}
    axes.text(-0.012, STRIP / 3, "Rows", transform=axes.transAxes, ha="right", **faint)
    if len(rows) > 1:
        keyed: dict[str, Any] = faint | {"color": NEW_ROWS, "va": "top"}
        axes.text(-0.012, STRIP / 4, "Data", transform=axes.transAxes, ha="right", **keyed)
    for ends, top, text in zip(sides, heights.max(axis=0) + 0.003, texts, strict=True):
        if text and np.ptp(ends) > 0.014 * min(len(text), 7):
            middle = float(axis.at(ends.mean()))
            axes.text(middle, top, text, ha="center", va="bottom", **strip | faint)
