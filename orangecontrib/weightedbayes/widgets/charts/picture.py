"""Whole charts, one under another, in the form that Orange saves, copies and reports."""

from collections.abc import Sequence
from copy import copy

from AnyQt.QtCore import QRectF
from AnyQt.QtGui import QPainter
from AnyQt.QtWidgets import QGraphicsItem, QGraphicsScene

from .chart import MARGIN, Chart
from .pen import Pen

#: For each chart's rows. Qt paints no image over 32,767 pixels high, even on a dense screen.
TALLEST = 6000
#: In heights of a line of text, so that a small window or a large font squeezes no image.
NARROWEST = 46


class _ChartItem(QGraphicsItem):
    def __init__(self, chart: Chart, tallest: int) -> None:
        super().__init__()
        self._chart = chart
        self._n_rows = min(chart.n_rows, max(1, tallest // chart.row_height))
        self._left_out = chart.n_rows - self._n_rows
        rows = self._n_rows + bool(self._left_out)
        self._height = chart.head_height + rows * chart.row_height + chart.foot_height

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, self._chart.width, self._height)

    def paint(self, painter: QPainter, *_: object) -> None:
        chart = self._chart
        page = Pen(painter, chart.style, 0, self._height)

        def line(row: int) -> Pen:
            return page.strip(chart.head_height + row * chart.row_height, chart.row_height)

        chart.paint_head(page.strip(0, chart.head_height))
        for row in range(self._n_rows):
            chart.paint_row(line(row), row)
        if self._left_out:
            line(self._n_rows).text(f"… and {self._left_out:,} more", MARGIN, chart.right)
        chart.paint_foot(page.strip(self._height - chart.foot_height, chart.foot_height))


def picture(charts: Sequence[Chart], tallest: int = TALLEST) -> QGraphicsScene:
    """Return a scene of arranged charts. Rows past the height `tallest` are counted, not drawn."""
    scene, top = QGraphicsScene(), 0.0
    scene.setBackgroundBrush(charts[0].style.background)
    width = max(NARROWEST * charts[0].style.label_font.height, *(chart.width for chart in charts))
    for chart in map(copy, charts):  # the originals stay arranged for the screen
        chart.arrange(chart.style, width)
        item = _ChartItem(chart, tallest)
        item.setY(top)
        scene.addItem(item)
        top += item.boundingRect().height()
    return scene
