"""The selective learner's search: a line of accuracy, with a row for each added attribute."""

from typing import NamedTuple

from AnyQt.QtCore import QEvent, QLineF, QMarginsF, QPointF, QRectF, Qt
from AnyQt.QtGui import QColor, QPainter, QPalette, QPen, QResizeEvent
from AnyQt.QtWidgets import QGraphicsScene, QGraphicsView
from pyqtgraph import AxisItem

from ...learners.results import SearchTrace

ADDED, REJECTED = QColor("#3b9bd9"), QColor("#e8593f")
MARGIN, GAP, RADIUS = 12, 16, 4.5
WHY_FROM_ZERO = (
    "It starts at 0 because the classes are equally large:",
    "leaving a row out makes its own class the smallest.",
)


class _Row(NamedTuple):
    name: str
    percent: float
    rejected: bool = False

    @property
    def label(self) -> str:
        return f"{self.percent:.1f}" + (" rejected" if self.rejected else "")


def _rows(trace: SearchTrace) -> list[_Row]:
    rows = [_Row("no attribute", 100 * trace.baseline)]
    rows += [_Row(f"+ {name}", 100 * accuracy) for name, accuracy in trace.steps]
    if trace.rejected is not None:
        rows.append(_Row(f"+ {trace.rejected.attribute}", 100 * trace.rejected.accuracy, True))
    return rows


class SearchChart(QGraphicsView):
    """Draws a `SearchTrace` from the top down, and scrolls if it is long.

    It is a plain scene, because pyqtgraph's plots cannot be saved as SVG with a recent Qt.
    """

    def __init__(self) -> None:
        self._trace: SearchTrace | None = None
        self.drawing = QGraphicsScene()
        super().__init__(self.drawing)
        self.setAlignment(Qt.AlignLeft | Qt.AlignTop)
        self.setRenderHint(QPainter.Antialiasing)
        self.setMinimumWidth(420)
        self._redraw()

    def set_trace(self, trace: SearchTrace | None) -> None:
        """Draw a search, or say that there is none."""
        self._trace = trace
        self._redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Fill the new width."""
        super().resizeEvent(event)
        self._redraw()

    def changeEvent(self, event: QEvent) -> None:
        """Follow a switch between light and dark."""
        super().changeEvent(event)
        if event.type() in (QEvent.PaletteChange, QEvent.FontChange):
            self._redraw()

    def _redraw(self) -> None:
        self.drawing.clear()
        if self._trace is None:
            self._write("The search is drawn here once data is connected and fitted.", 0, 0)
        else:
            lines = [f"Stopped: {self._trace.stop_reason}"]
            lines += WHY_FROM_ZERO if self._trace.baseline == 0 else ()
            for from_last, line in enumerate(reversed(lines)):
                self._write(line, 0, -1.2 * from_last * self.fontMetrics().height())
            self._draw(_rows(self._trace))
        self.drawing.setSceneRect(self.drawing.itemsBoundingRect() + QMarginsF(*[MARGIN] * 4))

    def _draw(self, rows: list[_Row]) -> None:
        metrics = self.fontMetrics()
        # Always leave room for a scroll bar, so that its coming and going changes nothing.
        width = max(self.width(), self.minimumWidth()) - 2 * MARGIN - 24
        names = [
            metrics.elidedText(" ".join(row.name.split()), Qt.ElideRight, int(0.4 * width))
            for row in rows
        ]
        left = max(map(metrics.horizontalAdvance, names)) + GAP
        right = width - max(metrics.horizontalAdvance(row.label) for row in rows) - GAP
        pitch = 1.6 * metrics.height()
        area = QRectF(left, 2.6 * pitch, right - left, len(rows) * pitch)
        low = max(min(row.percent for row in rows) - 2, 0)
        high = min(max(row.percent for row in rows) + 2, 100)

        def x_of(percent: float) -> float:
            return left + area.width() * (percent - low) / (high - low)

        faint = self.palette().color(QPalette.Text)
        faint.setAlpha(40)
        self._write("Accuracy (%)", area.center().x(), area.top() - 1.2 * pitch, anchor=0.5)
        for tick in AxisItem("top").tickValues(low, high, area.width())[0][1]:
            self.drawing.addLine(x_of(tick), area.top(), x_of(tick), area.bottom(), QPen(faint))
            self._write(f"{tick:g}", x_of(tick), area.top() - 0.45 * pitch, anchor=0.5)

        previous = None
        for i, (name, row) in enumerate(zip(names, rows, strict=True)):
            point = QPointF(x_of(row.percent), area.top() + (i + 0.5) * pitch)
            self._write(name, left - GAP, point.y(), anchor=1)
            self._write(row.label, right + GAP, point.y())
            self._mark(point, previous, row.rejected)
            previous = point

    def _mark(self, point: QPointF, previous: QPointF | None, rejected: bool) -> None:
        color = REJECTED if rejected else ADDED
        if previous is not None:
            pen = QPen(color, 2, Qt.DotLine if rejected else Qt.SolidLine)
            self.drawing.addLine(QLineF(previous, point), pen)
        fill = self.palette().color(QPalette.Base) if rejected else color
        dot = self.drawing.addEllipse(-RADIUS, -RADIUS, 2 * RADIUS, 2 * RADIUS, color, fill)
        dot.setPos(point)
        dot.setZValue(1)

    def _write(self, text: str, x: float, y: float, anchor: float = 0) -> None:
        """Centre plain text on `y`, with the share `anchor` of it to the left of `x`."""
        item = self.drawing.addSimpleText(text, self.font())
        item.setBrush(self.palette().color(QPalette.Text))
        size = item.boundingRect()
        item.setPos(round(x - anchor * size.width()), round(y - size.height() / 2))
