"""Shows a chart on the screen, where its rows scroll, or whole in image files and reports."""

from collections.abc import Iterable, Sequence
from copy import copy
from itertools import groupby
from typing import Any

from AnyQt.QtCore import (
    QAbstractListModel,
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QRectF,
    QSize,
    Qt,
)
from AnyQt.QtCore import pyqtSignal as Signal
from AnyQt.QtGui import QKeyEvent, QMouseEvent, QPainter, QPalette
from AnyQt.QtWidgets import (
    QFrame,
    QGraphicsItem,
    QGraphicsScene,
    QListView,
    QScrollArea,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from .chart import MARGIN, Chart
from .pen import Pen
from .style import Key, Style

#: For each chart's rows. Qt paints no image over 32,767 pixels high, even on a dense screen.
TALLEST = 6000
#: In heights of a line of text, so that a small window or a large font squeezes no image.
NARROWEST = 46
#: Notes leave room for so many rows. If the view lacks that room, it scrolls as a whole.
FEWEST_ROWS = 4


class _Rows(QAbstractListModel):
    """Holds the chart for the list, which takes its length and tooltips from here."""

    chart = Chart()

    def rowCount(self, parent: QModelIndex | None = None) -> int:
        return 0 if parent is not None and parent.isValid() else self.chart.n_rows

    def data(self, index: QModelIndex, role: int = Qt.DisplayRole) -> Any:
        return self.chart.tooltip(index.row()) if role == Qt.ToolTipRole else None


class _RowPainter(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex) -> QSize:
        return QSize(1, index.model().chart.row_height)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex) -> None:
        chart = index.model().chart
        pen = Pen(painter, chart.style, option.rect.top(), chart.row_height)
        painter.save()
        if option.state & QStyle.State_Selected:
            pen.box(0, option.rect.width(), chart.style.selection)
            pen.box(0, 3, chart.style.highlight)
        chart.paint_row(pen, index.row())
        painter.restore()


class _List(QListView):
    """Tells of a selection only when the user has finished it, not at each step of a drag."""

    picked = Signal(bool)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self.picked.emit(bool(event.modifiers() & Qt.ControlModifier))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.selectedIndexes()
        super().keyPressEvent(event)
        if self.selectedIndexes() != before:
            self.picked.emit(False)


class ChartView(QScrollArea):
    """A scrolling view of a `Chart`, in the application's palette."""

    #: The user has selected rows, with the mouse or the keyboard; True if by amending a selection.
    picked = Signal(bool)

    def __init__(self, selectable: bool = False) -> None:
        super().__init__(widgetResizable=True, focusPolicy=Qt.NoFocus)
        self.setBackgroundRole(QPalette.Base)
        self.setMinimumSize(400, 140)
        self._settings: dict[Key, Any] = {}
        self._model = _Rows(self)
        self._sheet = QWidget()
        self.rows = _List(
            self._sheet,
            frameShape=QFrame.NoFrame,
            uniformItemSizes=True,
            horizontalScrollBarPolicy=Qt.ScrollBarAlwaysOff,
            verticalScrollMode=QListView.ScrollPerPixel,
            selectionMode=QListView.ExtendedSelection if selectable else QListView.NoSelection,
        )
        self.rows.setModel(self._model)
        self.rows.setItemDelegate(_RowPainter(self.rows))
        self.rows.picked.connect(self.picked)
        self.set_chart(Chart())
        self._sheet.installEventFilter(self)
        self.setWidget(self._sheet)

    @property
    def chart(self) -> Chart:
        """The chart on show."""
        return self._model.chart

    @property
    def picture(self) -> QGraphicsScene:
        """The whole chart, in the form that Orange saves, copies and reports."""
        return picture([self.chart])

    def set_chart(self, chart: Chart, keep_place: bool = False) -> None:
        """Show another chart, with nothing selected, from the top or from where the last was."""
        place = self.rows.verticalScrollBar().value() if keep_place else 0
        self._model.chart = chart
        self._arrange()
        self.rows.reset()
        self.rows.verticalScrollBar().setValue(place)

    def set_visual_settings(self, settings: dict[Key, Any]) -> None:
        """Apply the choices made in the visual settings dialog."""
        self._settings = dict(settings)
        self._arrange()

    def selected_rows(self) -> list[int]:
        """Return the selected rows, from the top down."""
        return sorted(index.row() for index in self.rows.selectedIndexes())

    def current_row(self) -> int:
        """Return the row that was last clicked or moved to, or -1."""
        return self.rows.currentIndex().row()

    def select_rows(self, rows: Iterable[int]) -> None:
        """Select rows, without emitting `picked`."""
        selection = QItemSelection()
        # Qt is slow with thousands of ranges, so neighbours go in as one.
        for _, pairs in groupby(enumerate(sorted(rows)), lambda pair: pair[1] - pair[0]):
            run = [row for _, row in pairs]
            selection.select(self._model.index(run[0]), self._model.index(run[-1]))
        self.rows.selectionModel().select(selection, QItemSelectionModel.ClearAndSelect)

    def full_height(self) -> int:
        """Return the height at which nothing scrolls."""
        return self.chart.height_with(self.chart.n_rows) + 2 * self.frameWidth()

    def eventFilter(self, watched: QWidget, event: QEvent) -> bool:
        """Paint the sheet, and follow its size, its font, and a switch between light and dark."""
        if event.type() == QEvent.Paint and watched is self._sheet:
            self._paint_sheet()
        elif event.type() in (QEvent.Resize, QEvent.PaletteChange, QEvent.FontChange):
            self._arrange()
        return super().eventFilter(watched, event)

    def _paint_sheet(self) -> None:
        chart, rows = self.chart, self.rows.geometry()
        with QPainter(self._sheet) as painter:
            chart.paint_head(head := Pen(painter, chart.style, 0, chart.head_height))
            chart.paint_foot(head.strip(head.height + rows.height(), chart.foot_height))

    def _arrange(self) -> None:
        chart, sheet, bar = self.chart, self._sheet, self.rows.verticalScrollBar()
        # The bar always has its room, or its coming would change the height that brought it.
        style, gutter = Style(self.palette(), self._settings), bar.sizeHint().width()
        narrowest = chart.narrowest * style.label_font.height + gutter
        chart.arrange(style, max(sheet.width(), narrowest) - gutter)
        sheet.setMinimumSize(narrowest, chart.height_with(min(chart.n_rows, FEWEST_ROWS)))
        # The foot follows the last row, rather than the bottom of the window.
        height = min(sheet.height(), chart.height_with(chart.n_rows)) - chart.height_with(0)
        self.rows.setGeometry(0, chart.head_height, sheet.width(), height)
        self._model.layoutChanged.emit()  # the rows' height may be new, or even their number
        self.rows.doItemsLayout()
        bar.setSingleStep(chart.row_height)
        sheet.update()


class _ChartItem(QGraphicsItem):
    def __init__(self, chart: Chart, tallest: int) -> None:
        super().__init__()
        self._chart = chart
        self._n_rows = min(chart.n_rows, max(1, tallest // chart.row_height))
        self._left_out = chart.n_rows - self._n_rows
        self._height = chart.height_with(self._n_rows + bool(self._left_out))

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, self._chart.width, self._height)

    def paint(self, painter: QPainter, *_: object) -> None:
        chart = self._chart
        pen = Pen(painter, chart.style, 0, chart.head_height)
        chart.paint_head(pen)
        for row in range(self._n_rows):
            pen = pen.strip(pen.height, chart.row_height)
            chart.paint_row(pen, row)
        if self._left_out:
            pen = pen.strip(pen.height, chart.row_height)
            pen.text(f"… and {self._left_out:,} more", MARGIN, chart.right)
        chart.paint_foot(pen.strip(pen.height, chart.foot_height))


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
