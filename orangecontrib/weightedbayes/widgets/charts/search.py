"""The selective learner's search: a line of accuracy, with a row for each added attribute."""

import pyqtgraph as pg
from AnyQt.QtCore import QEvent, Qt
from AnyQt.QtGui import QColor, QPalette
from AnyQt.QtWidgets import QScrollArea
from Orange.widgets.visualize.utils.plotutils import PlotWidget

from ...learners.results import SearchTrace

ADDED, REJECTED = QColor("#3b9bd9"), QColor("#e8593f")
NAME_WIDTH = 200


class SearchChart(QScrollArea):
    """Draws a `SearchTrace` from the top down, and scrolls if it is long."""

    def __init__(self) -> None:
        self._trace: SearchTrace | None = None
        super().__init__(widgetResizable=True)
        self.plot = PlotWidget(enableMenu=False)
        self.setWidget(self.plot)
        item = self.plot.plotItem
        item.setMouseEnabled(False, False)
        item.hideButtons()
        item.invertY()
        item.setContentsMargins(8, 6, 12, 8)
        item.getAxis("left").setStyle(tickLength=0, tickTextOffset=8, hideOverlappingLabels=False)
        item.getAxis("bottom").setLabel("Accuracy (%)")
        item.getAxis("bottom").setStyle(maxTickLevel=0)
        self.plot.setMinimumWidth(420)
        self.set_trace(None)

    def set_trace(self, trace: SearchTrace | None) -> None:
        """Draw a search, or say that there is none."""
        self._trace = trace
        item = self.plot.plotItem
        item.clear()
        for side in ("left", "bottom"):
            item.showAxis(side, trace is not None)
        title = f"Stopped: {trace.stop_reason}" if trace else "Connect data to see the search."
        item.setTitle(title, color=self._text_color(), size=f"{self.font().pointSize()}pt")
        self.plot.setMinimumHeight(0)
        if trace is not None:
            self._draw(trace)

    def changeEvent(self, event: QEvent) -> None:
        """Follow a switch between light and dark."""
        super().changeEvent(event)
        if event.type() == QEvent.PaletteChange and self.widget() is not None:
            self.set_trace(self._trace)

    def _text_color(self) -> QColor:
        return self.palette().color(QPalette.Text)

    def _draw(self, trace: SearchTrace) -> None:
        names = ["no attribute", *(f"+ {step.attribute}" for step in trace.steps)]
        percents = [100 * trace.baseline, *(100 * step.accuracy for step in trace.steps)]
        labels = [f"{percent:.1f}" for percent in percents]
        last = len(trace.steps)
        if trace.rejected is not None:
            names.append(f"+ {trace.rejected.attribute}")
            percents.append(100 * trace.rejected.accuracy)
            labels.append(f"{percents[-1]:.1f}, rejected")
            self._draw_line(percents[last:], last, REJECTED, Qt.DashLine, "x")
        self._draw_line(percents[: last + 1], 0, ADDED, Qt.SolidLine, "o")
        for row, (label, percent) in enumerate(zip(labels, percents, strict=True)):
            # Above and to the right of its point, a label is clear of the line.
            text = pg.TextItem(f"  {label}", self._text_color(), anchor=(0, 0.7))
            text.setPos(percent, row)
            self.plot.addItem(text)

        metrics = self.fontMetrics()
        names = [metrics.elidedText(" ".join(n.split()), Qt.ElideRight, NAME_WIDTH) for n in names]
        axis = self.plot.getAxis("left")
        axis.setTicks([list(enumerate(names))])
        axis.setWidth(max(map(metrics.horizontalAdvance, names)) + 16)
        low, span = min(percents), max(max(percents) - min(percents), 1)
        # The room on the right is for the labels.
        x_range = low - 0.08 * span, low + 1.5 * span
        self.plot.setRange(xRange=x_range, yRange=(-0.7, len(names) - 0.4), padding=0)
        bottom = self.plot.getAxis("bottom")
        ticks = bottom.tickValues(max(x_range[0], 0), min(x_range[1], 100), 300)[0][1]
        bottom.setTicks([[(tick, f"{tick:g}") for tick in ticks]])
        self.plot.setMinimumHeight(int(1.4 * metrics.height() * (len(names) + 4)))

    def _draw_line(
        self, percents: list[float], first_row: int, color: QColor, style: Qt.PenStyle, symbol: str
    ) -> None:
        self.plot.plot(
            percents,
            list(range(first_row, first_row + len(percents))),
            pen=pg.mkPen(color, width=2, style=style),
            symbol=symbol,
            symbolSize=10,
            symbolPen=None,
            symbolBrush=color,
            antialias=True,
        )
