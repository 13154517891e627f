"""A view of effects that any widget can hold."""

from collections.abc import Iterable, Sequence
from html import escape

from matplotlib.backend_bases import MouseEvent
from matplotlib.figure import Figure

from ...report.effects import (
    Cell,
    Effect,
    TermName,
    effect_of,
    entry_labels,
    rows_text,
    shown_classes,
    terms_named,
)
from ...report.plotting import Panel, Theme, draw_term
from ...report.plotting.figure import overview_panels
from ...scorecard import Scorecard
from ..charts.figure import FigureView

MOST_IN_TOOLTIP = 8


class EffectView(FigureView):
    """Draws one term's effect, or several terms', with tooltips."""

    def __init__(self) -> None:
        super().__init__()
        self._overview = False
        self.mpl_connect("motion_notify_event", self._set_tooltip)

    def show_term(self, card: Scorecard, name: TermName, target: str | None = None) -> None:
        """Draw a term's effect on the class `target`; by default on the last of two, or on all.

        An attribute that a preprocessor split gets a small plot for each of its first columns.
        A name that the scorecard lacks raises a ValueError.
        """
        terms, targets = terms_named(card, [name])[:9], shown_classes(card, target)
        effects = [[effect_of(card, term, i) for i in targets] for term in terms]
        self.show_effects(effects, overview=len(terms) > 1)

    def show_effects(self, terms: Sequence[Sequence[Effect]], overview: bool) -> None:
        """Draw the first term in full, or all as small plots. A term is a list of its effects."""

        def filling(figure: Figure, theme: Theme) -> Iterable[Panel]:
            if overview:
                return overview_panels(figure, terms, theme._replace(font_size=8))
            return draw_term(figure, terms[0], theme)

        self._overview = overview
        self.show_figure(filling)

    def panel_at(self, event: MouseEvent) -> Panel | None:
        """Return the plot under the pointer."""
        return next((panel for panel in self._panels if panel.axes is event.inaxes), None)

    def _set_tooltip(self, event: MouseEvent) -> None:
        panel, x, y = self.panel_at(event), event.xdata or 0, event.ydata or 0
        cells = panel.cells((x, x, y, y)) if panel else []
        self.setToolTip(tooltip(panel.effects, cells[0]) if panel and cells else "")


def cell_name(effect: Effect, cell: Cell) -> str:
    """Name a cell by its attributes' values."""
    pairs = zip(effect.features, cell, strict=True)
    return ", ".join(f"{feature.name}: {entry_labels(feature)[i]}" for feature, i in pairs)


def tooltip(effects: Sequence[Effect], cell: Cell) -> str:
    """Give a cell's figures in the effects that share the first one's bins, the largest first."""
    alike = [effect for effect in effects if effect.features == effects[0].features]
    alike.sort(key=lambda effect: -abs(effect.values[cell]))
    lines = [escape(f"{effect.label}: {effect.estimate(cell)}") for effect in alike]
    if (rows := effects[0].rows) is not None:
        lines.insert(0, f"Training rows: {rows_text(rows[cell])}")
        if (new := effects[0].new_rows) is not None and rows[cell]:
            lines.insert(1, f"Share in Data: {new[cell] / rows[cell]:.2f} times that in training")
    head = f"<b>{escape(cell_name(effects[0], cell))}</b>"
    return f"<p style='white-space:pre'>{'<br>'.join([head, *lines[:MOST_IN_TOOLTIP]])}</p>"
