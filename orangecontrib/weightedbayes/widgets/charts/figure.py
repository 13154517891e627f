"""Shows a matplotlib figure in a widget, and as vectors in image files and reports."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from io import BytesIO

from AnyQt.QtCore import QByteArray, QEvent, QRectF, QSize, QTimer, Signal
from AnyQt.QtGui import QPainter, QPalette, QResizeEvent
from AnyQt.QtSvg import QSvgRenderer
from AnyQt.QtWidgets import QGraphicsItem, QGraphicsScene, QSizePolicy
from matplotlib.axes import Axes
from matplotlib.backend_bases import MouseEvent
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure

from ...report.plotting import Panel, Theme
from ...report.plotting.theme import using

#: Draws into a figure, and gives any plots of effects one by one.
Filling = Callable[[Figure, Theme], Iterable[Panel]]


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


class FigureView(FigureCanvasQTAgg):
    """A figure that follows the palette.

    Nine plots take too long for one turn of the event loop, so they are made and drawn one by one.
    """

    def __init__(self) -> None:
        self._filling: Filling = lambda figure, theme: ()
        self._panels: list[Panel] = []
        self._steps: Iterator[None] = iter(())
        self._timer = QTimer()
        super().__init__(Figure(dpi=96, layout="constrained"))
        self._timer.setParent(self)
        self._timer.timeout.connect(self._take_step)
        self.setPalette(QPalette())  # matplotlib sets a white one; this inherits the window's
        self.setSizePolicy(QSizePolicy.Expanding, QSizePolicy.Expanding)
        self.setMinimumSize(320, 170)
        self.show_figure(self._filling)

    def sizeHint(self) -> QSize:
        return QSize(540, 230)

    def show_figure(self, filling: Filling) -> None:
        """Fill the figure anew, now and whenever the palette changes."""
        self._filling = filling
        self._panels, self._unmade = [], self._fill(self.figure)
        self.draw_idle()

    def show_plot(self, draw: Callable[..., None], font_size: float = 9) -> None:
        """Show one plot, which `draw(axes, theme=...)` makes."""

        def filling(figure: Figure, theme: Theme) -> Iterable[Panel]:
            with (theme := theme._replace(font_size=font_size)).applied():
                theme.dress(axes := figure.subplots())
                draw(axes, theme=theme)
            return ()

        self.show_figure(filling)

    def show_text(self, text: str) -> None:
        """Show a hint in place of a plot."""

        def draw(axes: Axes, theme: Theme) -> None:
            axes.set_axis_off()
            axes.text(0.5, 0.5, text, ha="center", color=theme.tint(0.62), wrap=True)

        self.show_plot(draw)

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

    def _fill(self, figure: Figure) -> Iterator[Panel]:
        figure.clear()
        figure.set_facecolor(self.theme.background)
        yield from self._filling(figure, self.theme)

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
            self.show_figure(self._filling)

    def item(self, size: QSize) -> QGraphicsItem:
        """Return the drawing as vectors."""
        figure = Figure((size.width() / 96, size.height() / 96), layout="constrained")
        list(self._fill(figure))
        with _quietly(), using({"svg.fonttype": "path", "savefig.bbox": "standard"}):
            figure.savefig(svg := BytesIO(), format="svg", dpi=200)
        return _Drawing(svg.getvalue(), size)

    @property
    def picture(self) -> QGraphicsScene:
        """The drawing in the form that Orange saves, copies and reports."""
        scene = QGraphicsScene()
        scene.setBackgroundBrush(self.palette().color(QPalette.Active, QPalette.Base))
        scene.addItem(self.item(self.size().expandedTo(QSize(640, 300 + 30 * len(self.panels)))))
        return scene


class PickingView(FigureView):
    """A plot on whose x axis some places have a tooltip, and can be picked with a click."""

    picked = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.tips: dict[float, str] = {}
        self.mpl_connect("motion_notify_event", self._point)
        self.mpl_connect("button_press_event", self._point)

    def _point(self, event: MouseEvent) -> None:
        if (x := event.xdata) is None or not self.tips:
            self.setToolTip("")
            return
        nearest = min(self.tips, key=lambda place: abs(place - x))
        self.setToolTip(self.tips[nearest])
        if event.name == "button_press_event":
            self.picked.emit(nearest)
