"""The effect of a categorical attribute or a word: a bar for each value, beside its rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ...features import Feature
from ..effects import Effect, entry_labels, rows_text
from .panel import Panel, Scale, mark_vetoes, reach, within
from .real_axis import round_numbers
from .theme import AGAINST, FOR, NEW_ROWS, Theme, shortened

MOST_BARS, MOST_SMALL_BARS = 30, 7
#: The share of the plot's width that the rows take.
STRIP = 0.2


def shown_entries(effects: Sequence[Effect], small: bool) -> np.ndarray:
    """Return the values that get a bar: all or else the strongest, and then missing."""
    lead, feature = effects[0], effects[0].features[0]
    entries = lead.strongest(0, MOST_SMALL_BARS if small else MOST_BARS)
    if len(entries) < feature.size:  # values without effect, as a compact card has, would be filler
        telling = np.any([_aligned(effect, lead, entries).values for effect in effects], axis=0)
        entries = entries[telling] if telling.any() else entries
    is_shown = not small or any(effect.uses_missing() for effect in effects)
    if lead.lists_words or feature.is_count or not is_shown:
        return entries if len(entries) else np.array([feature.size])
    return np.append(entries, feature.size)


def _aligned(effect: Effect, lead: Effect, entries: np.ndarray) -> Effect:
    """Take an effect at the lead's entries. A category that its model lacks counts as missing."""
    own, theirs = effect.features[0], lead.features[0]
    if own.categories is not None and (own.labels, own.groups) != (theirs.labels, theirs.groups):
        return _regrouped(effect, theirs, entries)
    if own.cuts != theirs.cuts:
        starts = np.array([-np.inf, *(theirs.cuts or ())])
        entries = np.r_[np.searchsorted(own.cuts or (), starts, side="right"), -1][entries]
    margins = None if effect.margins is None else effect.margins[entries]
    return effect._replace(values=effect.values[entries], margins=margins)


def _regrouped(effect: Effect, lead: Feature, entries: np.ndarray) -> Effect:
    """Take an effect at another model's categories; over a group of those, its mean by rows."""
    members = effect.features[0].members
    groups = (*(lead.groups or [(label,) for label in lead.labels]), ())
    rows = np.ones(len(effect.values)) if effect.rows is None else effect.rows + 1e-12
    parts = [list({members[v] for v in groups[i] if v in members}) or [-1] for i in entries]

    def means(values: np.ndarray) -> np.ndarray:
        return np.array([values[part] @ (rows[part] / rows[part].sum()) for part in parts])

    margins = None if effect.margins is None else means(effect.margins)
    return effect._replace(values=means(effect.values), margins=margins)


def draw_bars(axes: Axes, effects: Sequence[Effect], theme: Theme, small: bool) -> Panel:
    """Draw effects of one attribute side by side, at the values of the first."""
    lead, entries = effects[0], shown_entries(effects, small)
    places, height = np.arange(len(entries)), 0.72 / len(effects)
    drawn = [_aligned(effect, lead, entries) for effect in effects]
    missing, colors = entries == lead.features[0].size, theme.colors(effects)
    low, high = reach(drawn)
    for i, effect in enumerate(drawn):
        y = places + (i - (len(drawn) - 1) / 2) * height
        color = colors[i] if len(drawn) > 1 else np.where(effect.values > 0, FOR, AGAINST)
        values = within(effect.values, low, high)
        axes.barh(y, values, height, color=color)
        mark_vetoes(axes, effect.values, values, y, theme.ink)
        if effect.margins is not None:
            ends = effect.values - effect.margins, effect.values + effect.margins
            axes.hlines(y, *ends, color=theme.ink, linewidth=1)
        mark = colors[i] if len(drawn) > 1 else theme.ink
        axes.plot(values[missing], y[missing], "D", color=mark, markersize=4)
    if missing.any():
        axes.axhline(places[-1] - 0.5, color=theme.tint(0.4), linewidth=0.8, linestyle=":")

    labels = entry_labels(lead.features[0])
    axes.set_yticks(places, [shortened(labels[i], 16 if small else 32) for i in entries])
    axes.tick_params(axis="y", length=0)
    axes.set_ylim(len(entries) - 0.5, -0.5)
    axes.set_xticks(round_numbers(low, high, 3 if small else 7))
    axes.set_xlim(low, high if lead.rows is None else low + (high - low) / (1 - STRIP))
    axes.grid(axis="x", color=theme.tint(0.1))
    axes.axvline(0, color=theme.tint(0.5), linewidth=0.8)
    if lead.rows is not None and lead.rows[entries].any():
        new_rows = None if lead.new_rows is None else lead.new_rows[entries]
        _draw_rows(axes, lead.rows[entries], new_rows, theme, small)
    n_values, n_shown = lead.features[0].size, (~missing).sum()
    if n_values > n_shown and not lead.lists_words:
        axes.set_ylabel(f"{n_shown} of {n_values:,} values", color=theme.tint(0.7))
    return Panel(axes, effects, (Scale(entries, places - 0.5, places + 0.5, horizontal=False),))


def _draw_rows(
    axes: Axes, rows: np.ndarray, new_rows: np.ndarray | None, theme: Theme, small: bool
) -> None:
    strip: dict[str, Any] = {"transform": axes.get_yaxis_transform()}
    unit = STRIP * 0.85 / max(rows.max(), 0 if new_rows is None else new_rows.max())

    def ends(counts: np.ndarray) -> list[float]:
        return [1 - share * count * unit for count in counts for share in (0, 1, 1, 0)]

    y = [place + side for place in range(len(rows)) for side in (-0.3, -0.3, 0.3, 0.3)]
    axes.fill(ends(rows), y, color=theme.tint(0.18), linewidth=0, **strip)
    if new_rows is not None:
        axes.plot(ends(new_rows), y, color=NEW_ROWS, linewidth=1.2, **strip)
    if small:
        return
    faint: dict[str, Any] = {"color": theme.tint(0.8), "size": theme.font_size - 1, "ha": "right"}
    axes.text(0.995, -0.5, "Rows", va="bottom", **strip | faint)
    if new_rows is not None:
        keyed: dict[str, Any] = faint | {"color": NEW_ROWS}
        axes.text(0.91, -0.5, "Data", va="bottom", **strip | keyed)
    for place, count in enumerate(rows):
        axes.text(0.995, place, rows_text(count), va="center", **strip | faint)
