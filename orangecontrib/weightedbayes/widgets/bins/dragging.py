"""The plot in which cut points are dragged and bins are selected."""

from collections.abc import Collection

import numpy as np
from AnyQt.QtCore import QEvent, Qt, pyqtSignal
from AnyQt.QtGui import QMouseEvent, QPainter
from AnyQt.QtWidgets import QGraphicsScene, QSizePolicy, QToolTip, QWidget

from ...report.effects import entry_labels, rows_text
from ..charts.chart import Chart, tooltip
from ..charts.pen import Pen
from ..charts.style import Style
from ..charts.view import picture
from .drawing import Drawing

#: In pixels: how near a cut point can be taken, and how far it may jump to a round number.
REACH, SNAP = 7, 2


class BinsView(QWidget):
    """Tells what the user does. Values come with the slack that a pointer's position has."""

    #: A cut point's index, the value that it is dragged to, and the slack.
    dragged = pyqtSignal(int, float, float)
    dropped = pyqtSignal()
    #: A double click in a bin: the value and the slack.
    cut_added = pyqtSignal(float, float)
    #: A double click on a cut point.
    cut_removed = pyqtSignal(int)
    #: An entry, or -1 for none, and whether it adds to the selection.
    picked = pyqtSignal(int, bool)

    def __init__(self) -> None:
        super().__init__(mouseTracking=True, focusPolicy=Qt.ClickFocus)
        self.setSizePolicy(QSizePolicy.Expanding, QSizePolicy.Expanding)
        self.setMinimumSize(480, 220)
        self.show_chart(Chart())
        self._selection: Collection[int] = ()
        self._active: int | None = None
        #: While a cut point is held: where the pointer took it.
        self._taken_at: float | None = None
        self._has_moved = False

    def show_chart(self, chart: Chart) -> None:
        """Draw bins, or else a hint."""
        self._chart, self.drawing = chart, chart if isinstance(chart, Drawing) else None
        if self.drawing:
            self.drawing.height = self.height()
        chart.arrange(Style(self.palette(), {}), self.width())
        self.update()

    def mark(self, entries: Collection[int]) -> None:
        """Highlight these entries."""
        self._selection = entries
        self.update()

    @property
    def picture(self) -> QGraphicsScene:
        """The drawing in the form that Orange saves, copies and reports."""
        return picture([self._chart])

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Resize, QEvent.PaletteChange) and hasattr(self, "_chart"):
            self.show_chart(self._chart)
        elif event.type() == QEvent.ToolTip:
            QToolTip.showText(event.globalPos(), self.tooltip_at(event.pos().x()), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QEvent) -> None:
        if self.drawing:
            self.drawing.selection, self.drawing.active_cut = self._selection, self._active
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self._chart.style.background)
            self._chart.paint_head(Pen(painter, self._chart.style, 0, self.height()))

    def tooltip_at(self, x: float) -> str:
        """Name what lies at a position."""
        if self._cut_at(x) is not None:
            return "Drag to move this cut point. Double-click to remove it."
        if not self.drawing or (entry := self.drawing.entry_at(x)) is None:
            return ""
        binned, classes = self.drawing.binned, self.drawing.reading.classes
        rows = binned.rows[entry]
        lines = [(classes[i], rows_text(rows[i])) for i in np.argsort(-rows)[:8] if rows[i]]
        return tooltip(entry_labels(binned.feature)[entry], lines)

    def _cut_at(self, x: float) -> int | None:
        if not self.drawing or not len(self.drawing.cuts):
            return None
        nearest = int(np.abs(self.drawing.cuts - x).argmin())
        return nearest if abs(self.drawing.cuts[nearest] - x) <= REACH else None

    def _value_and_slack(self, x: float) -> tuple[float, float]:
        assert self.drawing is not None
        low, value, high = map(self.drawing.value_at, (x - SNAP, x, x + SNAP))
        return value, min(value - low, high - value) or (high - low)

    def _hover(self, cut: int | None) -> None:
        if cut != self._active:
            self._active = cut
            self.setCursor(Qt.ArrowCursor if cut is None else Qt.SplitHCursor)
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.LeftButton or not self.drawing:
            return
        self._hover(self._cut_at(x := event.pos().x()))
        if self._active is not None:
            self._taken_at, self._has_moved = x, False
            return
        entry = self.drawing.entry_at(x)
        adds = bool(event.modifiers() & (Qt.ControlModifier | Qt.ShiftModifier))
        self.picked.emit(-1 if entry is None else entry, adds)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x = event.pos().x()
        n_cuts = len(self.drawing.cuts) if self.drawing else 0  # Undo may take the held one
        if self._taken_at is None or self._active not in range(n_cuts):
            self._hover(self._cut_at(x))
        elif self._has_moved or abs(x - self._taken_at) > SNAP:  # a click alone moves nothing
            self._has_moved = True
            self.dragged.emit(self._active, *self._value_and_slack(x))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.LeftButton and self._taken_at is not None:
            self._taken_at = None
            self.dropped.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        x, drawing = event.pos().x(), self.drawing
        if event.button() != Qt.LeftButton or not drawing or not drawing.guide:
            return
        if (cut := self._cut_at(x)) is not None:
            self.cut_removed.emit(cut)
        elif drawing.left < x < drawing.axis_end:
            self.cut_added.emit(*self._value_and_slack(x))
        self._hover(self._cut_at(x))

    def leaveEvent(self, event: QEvent) -> None:
        if self._taken_at is None:
            self._hover(None)
