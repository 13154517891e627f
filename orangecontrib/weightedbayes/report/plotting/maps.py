"""Heat maps: a pair's cells, or one term's effects on many classes."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize

from ...features import Feature
from ..effects import Effect, entry_labels, rows_text
from .panel import MOST_CODES, Panel, Scale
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


def _label(axis: Axis, effect: Effect, index: int, scale: Scale, theme: Theme, small: bool) -> None:
    """Name categories at their middles, and cut points at their borders."""
    feature, axes = effect.features[index], axis.axes
    labels, known = entry_labels(feature), scale.entries < feature.size
    ordered = scale.entries < feature.size - len(feature.codes)
    middles = (scale.starts + scale.ends) / 2
    if feature.has_axis and feature.cuts:
        between = labels[1 : feature.n_bins - 1]
        cuts = [labels[0][2:], *(label.rpartition(" - ")[2] for label in between)]
        step = math.ceil(len(cuts) / (4 if small else 10))
        ticks = list(enumerate(cuts, 1))[step // 2 :: step]
    else:
        step = math.ceil(known.sum() / 7) if small and known.any() else 1
        names = [shortened(labels[i], 12 if small else 22) for i in scale.entries[ordered]]
        ticks = list(zip(middles[ordered], names, strict=True))[::step]
    for i in np.flatnonzero(~ordered):
        ticks.append((middles[i], shortened(labels[scale.entries[i]], 12 if small else 22)))
        rule = axes.axvline if scale.horizontal else axes.axhline
        rule(scale.starts[i], color=theme.background, linewidth=3)
    axis.set_ticks([place for place, _ in ticks], [text for _, text in ticks])
    if scale.horizontal and len(ticks) * max(len(t) for _, t in ticks) > (24 if small else 56):
        _slant(axis)
    title = shortened(feature.name, 22 if small else 44)
    if known.sum() < feature.size:
        title += f" ({known.sum()} of {feature.size:,} values)"
    axis.set_label_text(title)


def _paint(axes: Axes, x: Scale, y: Scale, values: np.ndarray, end: float, theme: Theme) -> None:
    """Colour cells whose values are (columns, lines)."""
    axes.pcolormesh(
        np.r_[0, x.ends],
        np.r_[0, y.ends],
        values.clip(-end, end).T,
        cmap=theme.diverging,
        norm=Normalize(-end, end),
        rasterized=values.size > 200,
    )


def _add_key(axes: Axes, end: float, theme: Theme, title: str) -> None:
    colors = ScalarMappable(Normalize(-end, end), theme.diverging)
    key = axes.figure.colorbar(colors, axes.inset_axes((1.02, 0, 0.03, 1)), label=title)
    key.ax.spines["outline"].set_visible(False)
    theme.dress(key.ax)


def draw_pair(
    axes: Axes, effect: Effect, end: float, title: str, theme: Theme, small: bool
) -> Panel:
    """Draw a pair's cells, on a colour scale that runs to `end` and is named `title`."""
    x, y = _scale([effect], 0, True), _scale([effect], 1, False)
    cells = np.ix_(x.entries, y.entries)
    values = effect.values[cells]
    _paint(axes, x, y, values, end, theme)
    _label(axes.xaxis, effect, 0, x, theme, small)
    _label(axes.yaxis, effect, 1, y, theme, small)
    _add_key(axes, end, theme, "" if small else title)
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
    axes.set(xlim=(0, x.ends[-1]), ylim=(0, y.ends[-1]))
    return Panel(axes, [effect], (x, y), is_map=True)


def draw_classes(axes: Axes, effects: Sequence[Effect], theme: Theme, small: bool) -> Panel:
    """Draw one attribute's effects with a line for each class."""
    x, lines = _scale(effects, 0, True), np.arange(len(effects))
    values, end = np.column_stack([e.values[x.entries] for e in effects]), largest(effects)
    _paint(axes, x, Scale(lines, lines, lines + 1, False), values, end, theme)
    _label(axes.xaxis, effects[0], 0, x, theme, small)
    _add_key(axes, end, theme, "" if small else "Effect on the class")
    step = math.ceil(len(effects) / (9 if small else 40))
    names = [shortened(effect.label, 12 if small else 26) for effect in effects[::step]]
    axes.set_yticks(lines[::step] + 0.5, names)
    axes.set(xlim=(0, x.ends[-1]), ylim=(len(effects), 0))
    if small or len(x.entries) >= effects[0].features[0].size:
        axes.set_xlabel("")  # it would repeat the title
    if not small and (rows := effects[0].rows) is not None and rows[x.entries].any():
        tall = len(effects) / 8
        heights = -0.9 * tall * rows[x.entries] / rows[x.entries].max()
        axes.stairs(heights, np.r_[0, x.ends], fill=True, color=theme.tint(0.22))
        axes.set_yticks([-tall / 2, *lines[::step] + 0.5], ["(rows)", *names])
        axes.set_ylim(len(effects), -tall)
    return Panel(axes, effects, (x,), is_map=True)


def draw_tiles(axes: Axes, effects: Sequence[Effect], theme: Theme, small: bool) -> Panel:
    """Draw a pair's map once for each class. One plot holds them all, as each costs time."""
    x, y, end = _scale(effects, 0, True), _scale(effects, 1, False), largest(effects)
    n_columns = len(effects) if len(effects) < 4 else math.ceil(math.sqrt(len(effects)))
    n_lines = math.ceil(len(effects) / n_columns)
    headroom = min(0.07 * n_lines, 0.4) if not small or len(effects) < 7 else 0.08
    for i, effect in enumerate(effects):
        line, column = divmod(i, n_columns)
        axes.imshow(
            effect.values[np.ix_(x.entries, y.entries)].clip(-end, end).T,
            cmap=theme.diverging,
            norm=Normalize(-end, end),
            extent=(column, column + 0.94, line + 1, line + headroom),
            origin="lower",
            aspect="auto",
            interpolation="none",
        )
        if not small or len(effects) < 7:
            name = shortened(effect.label, max(4, (24 if small else 72) // n_columns))
            axes.text(column, line + headroom, name, va="bottom", size=theme.font_size - 1)
    axes.set(xlim=(0, n_columns), ylim=(n_lines, 0), xticks=[], yticks=[])
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    across, up = effects[0].features
    columns = [(column, column + 0.94) for column in range(n_columns)]
    lines = [(line + 1, line + headroom) for line in range(n_lines)]
    _label_tiles(axes.xaxis, across, x, [] if small else columns)
    _label_tiles(axes.yaxis, up, y, [] if small else lines)
    _add_key(axes, end, theme, "" if small else "Effect on the class")
    return Panel(axes, effects, is_map=True)


def _label_tiles(
    axis: Axis, feature: Feature, scale: Scale, tiles: Sequence[tuple[float, float]]
) -> None:
    """Name as many entries as there is room for, along tiles that are given by their two ends."""
    axis.set_label_text(shortened(feature.name, 44 if tiles else 22))
    if not tiles:
        return
    labels, count = entry_labels(feature), len(scale.entries)
    step = math.ceil(count / max(2, 20 // len(tiles)))  # an even one, or neighbours would collide
    named = np.arange(step // 2, count, step)
    places = [start + (end - start) * (i + 0.5) / count for start, end in tiles for i in named]
    axis.set_ticks(places, [shortened(labels[i], 18) for i in scale.entries[named]] * len(tiles))
    if scale.horizontal:
        _slant(axis)


def _slant(axis: Axis) -> None:
    for text in axis.get_ticklabels():
        text.set(rotation=45, horizontalalignment="right", rotation_mode="anchor")
