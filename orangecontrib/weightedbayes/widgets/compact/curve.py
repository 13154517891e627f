"""What each further line buys, as a small plot in which a click chooses a size."""

from typing import Any

import pyqtgraph as pg
from AnyQt.QtCore import QEvent, Qt
from AnyQt.QtCore import pyqtSignal as Signal
from AnyQt.QtWidgets import QToolTip
from Orange.widgets.visualize.utils.plotutils import PlotWidget

from ...common.messages import counted
from ...model.points import Points, Trial
from ..charts.chart import tooltip
from ..learning.search import ADDED, REJECTED

HEIGHT = 170


class CurveView(PlotWidget):
    """The AUC on held-out rows by the number of lines, with the card's own size marked."""

    #: The user has clicked on a number of lines.
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__(enableMenu=False)
        self.trials: tuple[Trial, ...] = ()
        self.setFixedHeight(HEIGHT)
        self.setAntialiasing(True)
        plot = self.getPlotItem()
        plot.setMouseEnabled(False, False)
        plot.hideButtons()
        plot.setLabels(bottom="Lines", left="Held-out AUC")
        plot.getAxis("left").enableAutoSIPrefix(False)
        plot.setContentsMargins(6, 8, 14, 4)
        plot.getAxis("left").setStyle(maxTickLevel=1)
        plot.showGrid(y=True, alpha=0.15)
        self.scene().sigMouseClicked.connect(self._clicked)

    def show_points(self, points: Points | None) -> None:
        """Draw a card's curve, or nothing."""
        plot = self.getPlotItem()
        plot.clear()
        # No lines give 0.5, which would flatten the part that matters.
        self.trials = points.curve[1:] if points else ()
        if points is None or not self.trials:
            return
        sizes, aucs = [t.lines for t in self.trials], [t.auc for t in self.trials]
        dots = {"symbol": "o", "symbolPen": None}
        plot.plot(
            sizes, aucs, pen=pg.mkPen(ADDED, width=2), symbolBrush=ADDED, symbolSize=6, **dots
        )
        if own := [t for t in self.trials if t.lines == len(points.lines)]:
            plot.plot([own[0].lines], [own[0].auc], symbolBrush=REJECTED, symbolSize=11, **dots)
        step = -(-len(sizes) // 20)
        plot.getAxis("bottom").setTicks([[(n, str(n)) for n in sizes if n % step == 0]])
        # Differences of less than a hundredth are not blown up to fill the plot.
        margin = max(0.1 * (max(aucs) - min(aucs)), 0.01)
        y_range = min(aucs) - margin, max(aucs) + margin
        plot.setRange(xRange=(0.5, sizes[-1] + 0.5), yRange=y_range, padding=0)

    def _trial_at(self, scene_position: Any) -> Trial | None:
        box = self.getPlotItem().getViewBox()
        size = round(box.mapSceneToView(scene_position).x())
        return next((trial for trial in self.trials if trial.lines == size), None)

    def _clicked(self, event: Any) -> None:
        if event.button() == Qt.LeftButton and (trial := self._trial_at(event.scenePos())):
            self.chosen.emit(trial.lines)

    def viewportEvent(self, event: QEvent) -> bool:
        """Give a size's measures as a tooltip."""
        if event.type() != QEvent.ToolTip:
            return super().viewportEvent(event)
        if trial := self._trial_at(self.mapToScene(event.pos())):
            QToolTip.showText(event.globalPos(), trial_tooltip(trial), self)
        return True


def trial_tooltip(trial: Trial) -> str:
    """Say how one size did."""
    measures = {"AUC": trial.auc, "Accuracy": trial.accuracy, "Log loss": trial.log_loss}
    texts = [(name, f"{value:.3f}") for name, value in measures.items()]
    return tooltip(f"{counted(trial.lines, 'line')}, on held-out rows", texts)
