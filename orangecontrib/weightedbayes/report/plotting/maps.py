"""Heat maps: a pair's cells, or one term's effects on many classes."""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.collections import QuadMesh
from matplotlib.colors import Normalize

from ...features import Feature, Numeric
from ..effects import Effect, entry_labels, rows_text
from .panel import MOST_CODES, Panel, Scale, slant
from .theme import Theme, shortened

MOST_CATEGORIES = 40
#: A map of at most so many columns and lines has room for figures in its cells.
WRITTEN = 8, 9


def largest(effects: Sequence[Effect]) -> float:
    """Return the end of a colour scale that is the same to both sides."""
    sizes = np.abs(np.concatenate([effect.values for effect in effects], axis=None))
    return float(sizes[np.isfinite(sizes)].max(initial=0)) or 1.0


def _scale(effects: Sequence[Effect], axis: int, horizontal: bool) -> Scale:
    """Give each bin or category one unit, so that skewed numbers stay readable."""
    feature = effects[0].features[axis]
    most = feature.size if feature.categories is None else MOST_CATEGORIES
    sizes = sum(np.abs(effect.values) for effect in effects)
    entries = effects[0]._replace(values=np.asarray(sizes)).strongest(axis, most)
    if feature.codes:
        entries = np.r_[entries[: feature.n_bins], effects[0].commonest_codes(axis, MOST_CODES)]
    wide = max(1, len(entries) / 10)  # what stands outside the order needs room for its label
    widths = np.where(entries < feature.size - len(feature.codes), 1.0, wide)
    if not len(entries) or any(effect.uses_missing(axis) for effect in effects):
        entries, widths = np.append(entries, feature.size), np.r_[widths, wide]
    ends = np.cumsum(widths)
    return Scale(entries, ends - widths, ends, horizontal)


def _label(
    axis: Axis, feature: Feature, scale: Scale, small: bool, tiles: Sequence[float] = (0,)
) -> None:
    """Name categories at their middles, and cut points at their borders, from each tile's start."""
    labels, n = entry_labels(feature), (scale.entries < feature.size - len(feature.codes)).sum()
    names = [shortened(labels[i], 12 if small else 22) for i in scale.entries]
    ticks = list(zip((scale.starts + scale.ends) / 2, names, strict=True))
    ordered, most = ticks[:n], 7 if small else MOST_CATEGORIES
    if isinstance(feature, Numeric) and feature.has_axis and feature.cuts:
        ordered, most = list(enumerate(feature.exact_texts(feature.cuts), 1)), 4 if small else 10
    ticks = _evenly(ordered, most) + ticks[n:]
    if len(tiles) > 1:
        ticks = _evenly(ticks, max(2, 20 // len(tiles)))
    rule = axis.axes.axvline if scale.horizontal else axis.axes.axhline
    for border in np.add.outer(tiles, scale.starts[n:]).flat:
        rule(border, color=axis.axes.get_facecolor(), linewidth=3 / len(tiles))
    ticks = [(start + place, text) for start in tiles for place, text in ticks]
    axis.set_ticks([place for place, _ in ticks], [text for _, text in ticks])
    if scale.horizontal and len(ticks) * max(len(t) for _, t in ticks) > (24 if small else 56):
        slant(axis.get_ticklabels())
    title = shortened(feature.name, 22 if small else 44)
    if (n_known := (scale.entries < feature.size).sum()) < feature.size:
        title += f" ({n_known} of {feature.size:,} values)"
    axis.set_label_text(title)


def _evenly(ticks: list[tuple[float, str]], most: int) -> list[tuple[float, str]]:
    step = math.ceil(len(ticks) / most) or 1
    return ticks[step // 2 :: step]


def _add_key(axes: Axes, end: float, theme: Theme, title: str) -> ScalarMappable:
    """Draw a colour scale that runs to `end` on both sides, and return it."""
    colors = ScalarMappable(Normalize(-end, end), theme.diverging)
    key = axes.figure.colorbar(colors, axes.inset_axes((1.02, 0, 0.03, 1)), label=title)
    key.ax.spines["outline"].set_visible(False)
    theme.dress(key.ax)
    return colors


def _paint(
    axes: Axes, x: np.ndarray, y: np.ndarray, values: np.ndarray, colors: ScalarMappable
) -> QuadMesh:
    """Colour cells whose values are (columns, lines), between the borders `x` and `y`."""
    ends = colors.get_clim()
    cells, norm = values.clip(*ends).T, Normalize(*ends)
    return axes.pcolormesh(x, y, cells, cmap=colors.cmap, norm=norm, rasterized=values.size > 200)


def draw_pair(
    axes: Axes, effect: Effect, end: float, title: str, theme: Theme, small: bool
) -> Panel:
    """Draw a pair's cells, on a colour scale that runs to `end` and is named `title`."""
    x, y = _scale([effect], 0, True), _scale([effect], 1, False)
    cells = np.ix_(x.entries, y.entries)
    values = effect.values[cells]
    colors = _add_key(axes, end, theme, "" if small else title)
    _paint(axes, np.r_[0, x.ends], np.r_[0, y.ends], values, colors)
    _label(axes.xaxis, effect.features[0], x, small)
    _label(axes.yaxis, effect.features[1], y, small)
    across, up = np.meshgrid((x.starts + x.ends) / 2, (y.starts + y.ends) / 2, indexing="ij")
    rows = None if effect.rows is None else effect.rows[cells]
    margins = np.zeros_like(values) if effect.margins is None else effect.margins[cells]
    if not small and all(np.less_equal(values.shape, WRITTEN)):
        for cell in np.ndindex(values.shape):
            text = f"{values[cell]:+.2f}" + (f" ±{margins[cell]:.2f}" if margins[cell] else "")
            text += "" if rows is None else f"\nn = {rows_text(rows[cell])}"
            size = theme.font_size - (2.5 if len(values) > 5 else 1)
            axes.text(across[cell], up[cell], text, ha="center", va="center", size=size)
    elif not small and rows is not None and rows.any():
        filled, sure = rows > 0, np.abs(values) >= margins
        areas = rows / rows.max() * min(14, 260 / max(values.shape)) ** 2
        axes.scatter(
            across[filled],
            up[filled],
            areas[filled],
            facecolors=np.where(sure[filled], theme.ink, "none").tolist(),
            edgecolors=theme.ink,
            linewidths=0.5,
            alpha=0.55,
            rasterized=values.size > 200,
        )
        hollow = "" if effect.margins is None else "; hollow if the 95% interval includes 0"
        note = f"Dots: rows, up to {rows_text(rows.max())}{hollow}"
        axes.set_xlabel(f"{axes.get_xlabel()}\n{note}")
    return Panel(axes, [effect], (x, y), is_map=True)


def draw_classes(axes: Axes, effects: Sequence[Effect], theme: Theme, small: bool) -> Panel:
    """Draw one attribute's effects with a line for each class."""
    x, n = _scale(effects, 0, True), len(effects)
    values = np.column_stack([effect.values[x.entries] for effect in effects])
    colors = _add_key(axes, largest(effects), theme, "" if small else "Effect on the class")
    _paint(axes, np.r_[0, x.ends], np.arange(n + 1), values, colors)
    _label(axes.xaxis, effects[0].features[0], x, small)
    names = [shortened(effect.label, 12 if small else 26) for effect in effects]
    ticks, top = _evenly([(i + 0.5, name) for i, name in enumerate(names)], 9 if small else 40), 0.0
    if small or len(x.entries) >= effects[0].features[0].size:
        axes.set_xlabel("")  # it would repeat the title
    if not small and (rows := effects[0].rows) is not None and rows[x.entries].any():
        top = -n / 8
        heights = 0.9 * top * rows[x.entries] / rows[x.entries].max()
        axes.stairs(heights, np.r_[0, x.ends], fill=True, color=theme.tint(0.22))
        ticks.append((top / 2, "(rows)"))
    axes.set_yticks(*zip(*ticks, strict=True))
    axes.set_ylim(n, top)
    return Panel(axes, effects, (x,), is_map=True)


def draw_tiles(axes: Axes, effects: Sequence[Effect], theme: Theme, small: bool) -> Panel:
    """Draw a pair's map once for each class. One plot holds them all, as each costs time."""
    x, y = _scale(effects, 0, True), _scale(effects, 1, False)
    n_columns = len(effects) if len(effects) < 4 else math.ceil(math.sqrt(len(effects)))
    n_lines, are_named = math.ceil(len(effects) / n_columns), not small or len(effects) < 7
    headroom = min(0.07 * n_lines, 0.4) if are_named else 0.08
    width, height = x.ends[-1] / 0.94, y.ends[-1] / (1 - headroom)
    lefts, bottoms = width * np.arange(n_columns), -height * np.arange(n_lines)
    colors = _add_key(axes, largest(effects), theme, "" if small else "Effect on the class")
    for effect, (bottom, left) in zip(effects, product(bottoms, lefts), strict=False):
        borders = left + np.r_[0, x.ends], bottom + np.r_[0, y.ends]
        values = effect.values[np.ix_(x.entries, y.entries)]
        _paint(axes, *borders, values, colors).set_rasterized(True)
        if are_named:
            name = shortened(effect.label, max(4, (24 if small else 72) // n_columns))
            axes.text(left, bottom + y.ends[-1], name, va="bottom", size=theme.font_size - 1)
    _label(axes.xaxis, effects[0].features[0], x, small, lefts.tolist())
    _label(axes.yaxis, effects[0].features[1], y, small, bottoms.tolist())
    axes.set(ylim=(bottoms[-1], height), frame_on=False)
    if small:
        axes.set(xticks=[], yticks=[])
    return Panel(axes, effects, is_map=True)
