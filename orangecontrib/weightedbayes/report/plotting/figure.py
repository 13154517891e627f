"""Whole figures: the right plot for each term, with titles and a legend."""

import math
from collections.abc import Iterator, Sequence
from io import BytesIO
from typing import Any, Literal

from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase
from matplotlib.patches import Patch

from ...model.card import Card
from ...model.mapping import merged
from ...model.terms import Term
from ...model.words import TextColumn, text_columns_of
from ..effects import (
    Effect,
    TermName,
    effect_of,
    has_words,
    ranked,
    ranked_columns,
    shown_classes,
    terms_named,
    text_effects,
    word_effects,
)
from .bars import draw_bars, shown_entries
from .curves import draw_curves
from .maps import draw_classes, draw_pair, draw_tiles, largest
from .panel import Panel
from .theme import Theme, shortened

#: More classes than this are a heat map, not curves or bars over each other.
MOST_SERIES = 5
IN_OVERVIEW, WORDS_IN_OVERVIEW = 9, 25
MOST_PLOTS = 48
WIDTH = 7.2  # inches


class EffectFigure(Figure):
    """A figure that a notebook shows even if pyplot was never imported."""

    def _repr_png_(self) -> bytes:
        self.savefig(image := BytesIO(), format="png")
        return image.getvalue()


def _by_class(effects: Sequence[Effect]) -> bool:
    return effects[0].target != effects[-1].target


def _is_map(effects: Sequence[Effect]) -> bool:
    return len(effects[0].features) == 2 or (_by_class(effects) and len(effects) > MOST_SERIES)


def _caption(effects: Sequence[Effect]) -> str:
    target = "the class" if _by_class(effects) else f"'{shortened(effects[0].target, 24)}'"
    return f"Effect on {target}"


def drawn_effects(card: Card, term: Term | TextColumn, targets: Sequence[int]) -> list[Effect]:
    """Merge a pair's cells. A curve draws equal bins as one step, and shows the rows under it."""
    if isinstance(term, TextColumn):
        return text_effects(card, term, targets, WORDS_IN_OVERVIEW)
    if len(term.features) == 2:
        own, features = merged(card, term)
        return [effect_of(card, own, i)._replace(features=features) for i in targets]
    return [effect_of(card, term, i) for i in targets]


def height_of(effects: Sequence[Effect]) -> float:
    """Return the inches that a term's full plot needs."""
    if len(effects[0].features) == 2:
        return 3.2 if len(effects) == 3 else 4.4 if len(effects) < 10 else 6.4
    if _is_map(effects):
        return 1.6 + 0.17 * min(len(effects), 40)
    if effects[0].features[0].has_axis:
        return 3.0
    return 1.1 + len(shown_entries(effects, False)) * (0.17 + 0.06 * len(effects))


def _draw(axes: Axes, effects: Sequence[Effect], theme: Theme, small: bool) -> Panel:
    theme.dress(axes)
    lead = effects[0]
    if len(lead.features) == 2:
        if _by_class(effects):
            return draw_tiles(axes, effects, theme, small)
        return draw_pair(axes, lead, largest(effects), _caption(effects), theme, small)
    if _is_map(effects):
        return draw_classes(axes, effects, theme, small)
    curve = lead.features[0].has_axis
    panel = (draw_curves if curve else draw_bars)(axes, effects, theme, small)
    (axes.set_ylabel if curve else axes.set_xlabel)("Effect" if small else _caption(effects))
    return panel


def _add_legend(figure: FigureBase, effects: Sequence[Effect], theme: Theme) -> None:
    handles = [Patch(color=color) for color in theme.colors(effects)]
    names = [shortened(effect.label, 28) for effect in effects]
    n_columns = min(len(names), 80 // (max(map(len, names)) + 7))
    legend = figure.legend(handles, ["-"] * len(names), loc="outside lower center", ncols=n_columns)
    # Older matplotlib drops a label that starts with an underscore.
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(name)


def draw_term(
    figure: FigureBase, effects: Sequence[Effect], theme: Theme, titled: bool = True
) -> list[Panel]:
    """Fill a figure with one term: its effects on several classes, or in several models.

    Maps cannot lie over each other, so a pair gets one for each model, on one colour scale.
    """
    lead = effects[0]
    with theme.applied():
        if len(lead.features) == 2 and len(effects) > 1 and not _by_class(effects):
            panels = []
            for i, effect in enumerate(effects):
                axes = figure.add_subplot(math.ceil(len(effects) / 2), 2, i + 1)
                theme.dress(axes)
                axes.set_title(shortened(effect.label, 28))
                panels.append(draw_pair(axes, effect, largest(effects), "", theme, small=True))
            figure.suptitle(f"{shortened(lead.name, 44)}: {_caption(effects).replace('E', 'e', 1)}")
            return panels
        panel = _draw(figure.add_subplot(), effects, theme, small=False)
        if titled:
            panel.axes.set_title(shortened(lead.name, 56))
        if len(effects) > 1 and not _is_map(effects):
            _add_legend(figure, effects, theme)
        return [panel]


def overview_panels(
    figure: FigureBase, terms: Sequence[Sequence[Effect]], theme: Theme
) -> Iterator[Panel]:
    """Draw a small plot for each term's effects, one by one, so that a widget stays responsive."""
    n_columns = min(3, math.ceil(math.sqrt(len(terms))))
    for i, effects in enumerate(terms):
        with theme.applied():
            axes = figure.add_subplot(math.ceil(len(terms) / n_columns), n_columns, i + 1)
            panel = _draw(axes, effects, theme, small=True)
            # On the right, a long title has room over the labels, and none past the figure's edge.
            side: Literal["left", "right"] = "left" if len(effects[0].name) < 14 else "right"
            axes.set_title(shortened(effects[0].name, 24), size=theme.font_size, loc=side)
        yield panel
    with theme.applied():
        figure.suptitle(_caption(terms[0]))
        overlaid = [effects for effects in terms if len(effects) > 1 and not _is_map(effects)]
        if overlaid:
            _add_legend(figure, max(overlaid, key=len), theme)


def _named(card: Card, names: Sequence[TermName], targets: Sequence[int]) -> list[list[Effect]]:
    """Return the effects of each plot. A text column has one, of its strongest words."""
    texts = text_columns_of(card)
    parts: list[Term | TextColumn] = []
    for name in names:
        is_text = isinstance(name, str) and name in texts
        parts += [texts[str(name)]] if is_text else terms_named(card, [name])
    if len(parts) > MOST_PLOTS:
        raise ValueError(f"One figure holds at most {MOST_PLOTS} plots, not {len(parts):,}.")
    return [drawn_effects(card, part, targets) for part in parts]


def _strongest(card: Card, targets: Sequence[int]) -> list[list[Effect]]:
    if has_words(card) and not text_columns_of(card):
        words = [term.name for term, size in ranked(card, targets)[:WORDS_IN_OVERVIEW] if size]
        return [[word_effects(card, words, i) for i in targets]] if words else []
    ranking = ranked_columns(card, targets)[:IN_OVERVIEW]
    return [drawn_effects(card, part, targets) for part, size in ranking if size]


def plot(card: Card, names: Sequence[TermName], target: Any, figure: Figure | None) -> Figure:
    """Do as `Scorecard.plot` says."""
    targets, theme = shown_classes(card, target), Theme()
    overview = not names and not has_words(card)
    drawn = _named(card, names, targets) if names else _strongest(card, targets)
    if figure is None:
        size = WIDTH, sum(map(height_of, drawn)) or 1
        if overview:
            size = 10, 0.6 + 2.3 * max(math.ceil(len(drawn) / 3), 2)
        figure = EffectFigure(size, facecolor=theme.background)
    figure.set_layout_engine("constrained")
    if not drawn:
        figure.text(0.5, 0.5, "No attribute has an effect.", ha="center")
    elif overview:
        list(overview_panels(figure, drawn, theme))
    elif len(drawn) == 1:
        draw_term(figure, drawn[0], theme)
    else:
        heights = [height_of(effects) for effects in drawn]
        parts = figure.subfigures(len(drawn), squeeze=False, height_ratios=heights)
        for part, effects in zip(parts.flat, drawn, strict=True):
            draw_term(part, effects, theme)
    return figure
