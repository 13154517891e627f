"""A view of effects that any widget can hold."""

import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from html import escape
from io import BytesIO

from AnyQt.QtCore import QByteArray, QEvent, QRectF, QSize, QTimer
from AnyQt.QtGui import QPainter, QPalette, QResizeEvent
from AnyQt.QtSvg import QSvgRenderer
from AnyQt.QtWidgets import QGraphicsItem, QGraphicsScene, QSizePolicy
from matplotlib.backend_bases import MouseEvent
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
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
from ...report.plotting.theme import using
from ...scorecard import Scorecard

MOST_IN_TOOLTIP = 8


@contextmanager
def _quietly() -> Iterator[None]:
    """A window that is too small, or a letter that no font has, is plain to see."""
    # The filters are global, like the settings, and another thread may be drawing a page.
    with using({}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "constrained_layout not applied|Glyph")
        yield


class _Drawing(QGraphicsItem):
    def __init__(self, svg: bytes, size: QSize) -> None:
        super().__init__()
        # Qt complains of every path without a shape, such as that of a space, and of each use.
        for name in re.findall(rb'<path id="([^"]+)" (?!d=)', svg):
            svg = re.sub(rb'<\w+ [\w:]+="#?%s"[^>]*/>' % re.escape(name), b"", svg)
        svg = re.sub(rb"<path (?![^>]*\bd=)[^>]*/>", b"", svg)
        self._renderer, self._size = QSvgRenderer(QByteArray(svg)), size

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, self._size.width(), self._size.height())

    def paint(self, painter: QPainter, *_: object) -> None:
        self._renderer.render(painter, self.boundingRect())


class EffectView(FigureCanvasQTAgg):
    """A reusable view of one term's effect, which follows the palette and has tooltips.

    Call `show_term(model.scorecard, name)` or `show_text(...)`. For Orange's image files and
    reports, `picture()` gives the drawing as a scene, and `item()` as a part of another scene.

    Nine plots take too long for one turn of the event loop, so they are made and drawn one by one.
    """

    def __init__(self) -> None:
        self._terms: Sequence[Sequence[Effect]] = ()
        self._overview, self._text = False, ""
        self._panels: list[Panel] = []
        self._steps: Iterator[None] = iter(())
        self._timer = QTimer()
        super().__init__(Figure(dpi=96, layout="constrained"))
        self._timer.setParent(self)
        self._timer.timeout.connect(self._take_step)
        self.setPalette(QPalette())  # matplotlib sets a white one; this inherits the window's
        self.setSizePolicy(QSizePolicy.Expanding, QSizePolicy.Expanding)
        self.mpl_connect("motion_notify_event", self._set_tooltip)
        self._rebuild()

    def sizeHint(self) -> QSize:
        return QSize(640, 320)

    def minimumSizeHint(self) -> QSize:
        return QSize(320, 180)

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
        self._terms, self._overview, self._text = terms, overview, ""
        self._rebuild()

    def show_text(self, text: str) -> None:
        """Show a hint in place of a plot."""
        self._terms, self._text = (), text
        self._rebuild()

    @property
    def theme(self) -> Theme:
        """The palette's colours."""
        roles = QPalette.Base, QPalette.Text
        background, ink = (self.palette().color(QPalette.Active, role).name() for role in roles)
        return Theme(background, ink)

    @property
    def panels(self) -> list[Panel]:
        """The plots. Those that are not yet made are made now."""
        self._panels += self._unmade
        return self._panels

    @property
    def is_drawing(self) -> bool:
        """Whether steps of the drawing are left."""
        return self._timer.isActive()

    def _rebuild(self) -> None:
        self._panels, self._unmade = [], self._fill(self.figure)
        self.draw_idle()

    def _fill(self, figure: Figure) -> Iterator[Panel]:
        theme = self.theme
        figure.clear()
        figure.set_facecolor(theme.background)
        if not self._terms:
            with theme.applied():
                figure.text(0.5, 0.5, self._text, ha="center", color=theme.tint(0.62))
        elif self._overview:
            yield from overview_panels(figure, self._terms, theme._replace(font_size=8))
        else:
            yield from draw_term(figure, self._terms[0], theme)

    def _drawing_steps(self) -> Iterator[None]:
        # A new buffer holds noise, and Qt may show it before the last step.
        self.figure.patch.draw(self.get_renderer())
        for panel in self._unmade:
            self._panels.append(panel)
            yield
        for axes in self.figure.axes:
            axes.get_tightbbox()  # makes the ticks and measures the texts for the layout
            yield
        self.figure.get_layout_engine().execute(self.figure)  # type: ignore[union-attr]
        for part in self.figure.get_children():
            yield
            part.draw(self.get_renderer())
        self.update()
        self._timer.stop()

    def _take_step(self) -> None:
        with _quietly():
            next(self._steps, None)

    def draw(self) -> None:
        """Draw all at once."""
        self._panels += self._unmade
        with _quietly():
            super().draw()

    def draw_idle(self) -> None:
        """Start to draw, but spend no time on a window that is closed."""
        if self.isVisible():
            self._steps = self._drawing_steps()
            self._timer.start()
        else:
            self._timer.stop()

    def resizeEvent(self, event: QResizeEvent) -> None:
        # A splitter gives a hidden view no height, and nothing can be laid out in such a figure.
        if not event.size().isEmpty():
            super().resizeEvent(event)

    def showEvent(self, event: QEvent) -> None:
        super().showEvent(event)
        self.draw_idle()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.PaletteChange:
            self._rebuild()

    def panel_at(self, event: MouseEvent) -> Panel | None:
        """Return the plot under the pointer."""
        return next((panel for panel in self._panels if panel.axes is event.inaxes), None)

    def _set_tooltip(self, event: MouseEvent) -> None:
        panel, x, y = self.panel_at(event), event.xdata or 0, event.ydata or 0
        cells = panel.cells((x, x, y, y)) if panel else []
        self.setToolTip(tooltip(panel.effects, cells[0]) if panel and cells else "")

    def item(self, size: QSize | None = None) -> QGraphicsItem:
        """Return the drawing as vectors, at the view's size unless that is too small."""
        size = size or self.size().expandedTo(QSize(640, 560 if self._overview else 300))
        figure = Figure((size.width() / 96, size.height() / 96), layout="constrained")
        list(self._fill(figure))
        with _quietly(), using({"svg.fonttype": "path", "savefig.bbox": "standard"}):
            figure.savefig(svg := BytesIO(), format="svg", dpi=200)
        return _Drawing(svg.getvalue(), size)

    def picture(self) -> QGraphicsScene:
        """Return the drawing in the form that Orange saves, copies and reports."""
        scene = QGraphicsScene()
        scene.setBackgroundBrush(self.palette().color(QPalette.Active, QPalette.Base))
        scene.addItem(self.item())
        return scene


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
