"""The compact card as rich text, and a plot of what each further line buys."""

from html import escape
from typing import Any

import pyqtgraph as pg
from AnyQt.QtCore import QEvent, Qt
from AnyQt.QtCore import pyqtSignal as Signal
from AnyQt.QtGui import QColor, QPalette, QTextCursor
from AnyQt.QtWidgets import QTextBrowser, QTextEdit, QToolTip
from Orange.widgets.visualize.utils.plotutils import PlotWidget

from ...common.messages import counted
from ...model.card import Card
from ...model.points import Points, Trial
from ...report.points import Credit, PointsCard
from ...report.text_table import TextTable
from ..charts.chart import tooltip
from ..charts.style import blend
from .search import ADDED, REJECTED

#: How far the paper goes towards the ink in a band, and towards a colour behind the most points.
BAND, TINT = 0.07, 0.55
HEIGHT = 170


def card_html(card: Card, paper: QColor, ink: QColor, credit: Credit = None) -> str:
    """Return the lines beside the table of totals. Every other block lies on a band."""
    shown = PointsCard(card, credit)
    points, band = shown.points, blend(paper, ink, BAND)
    most = max((abs(n) for line in points.lines for n in line.points), default=0)
    tints = {
        (row, column): blend(
            paper, REJECTED if n * points.worth > 0 else ADDED, TINT * (abs(n) + 3) / (most + 3)
        )
        for row, line in enumerate(points.lines, 1)
        for column, n in enumerate(line.points, 1)
        if n
    }
    leads = shown.blocks
    order = list(dict.fromkeys(leads))
    banded = [False, *(order.index(name) % 2 == 0 for name in leads)]
    lines = _table(shown.lines_table(), banded, band, range(1, 1 + len(points.classes)), tints)
    steps = shown.probability_table()
    totals = _table(steps, [i % 2 == 1 for i in range(len(steps.rows))], band) if leads else ""
    return (
        f"<p><big><b>{escape(shown.title)}</b></big></p>"
        f'<table><tr><td valign="top">{lines}</td><td width="24"></td>'
        f'<td valign="top">{totals}</td></tr></table><p>{escape(shown.instructions())}</p>'
    )


def _table(
    table: TextTable,
    banded: list[bool],
    band: QColor,
    bold: range = range(0),
    tints: dict[tuple[int, int], QColor] | None = None,
) -> str:
    def style(row: int, column: int) -> str:
        is_rule = column == 0 and bool(bold)
        css = "padding-right: 8px;" if is_rule else "white-space: nowrap; padding-left: 12px;"
        if column in bold:
            css += "font-weight: bold;"
        color = (tints or {}).get((row, column), band if row >= 0 and banded[row] else None)
        return css if color is None else f"{css}background-color: {color.name()};"

    return table.html(style=style, words=1 if bold else 0)


class CardView(QTextBrowser):
    """Shows a card in the application's palette. A click or the arrow keys choose a line."""

    #: The chosen line has changed.
    chosen = Signal()

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.document().setDocumentMargin(10)
        self.setMinimumWidth(370)  # or the options would squeeze the rules into single letters
        self.setTextInteractionFlags(Qt.TextSelectableByMouse | Qt.TextSelectableByKeyboard)
        self._card: Card | None = None
        self._credit: Credit = None
        #: The index of the chosen line.
        self.line: int | None = None
        self.cursorPositionChanged.connect(self._choose)

    def show_card(self, card: Card | None, otherwise: str = "", credit: Credit = None) -> None:
        """Show a card, or else a note."""
        self._card, self._credit, color = card, credit, self.palette().color
        if card is None:
            self.setPlainText(otherwise)
        else:
            self.setHtml(card_html(card, color(QPalette.Base), color(QPalette.Text), credit))
        self._choose()

    def _choose(self) -> None:
        cursor, marks = self.textCursor(), []
        table, self.line = cursor.currentTable(), None
        # The totals have two columns, and the lines come after the head and the base.
        if table and table.columns() > 3 and (row := table.cellAt(cursor).row()) > 1:
            self.line, cell, mark = row - 2, table.cellAt(row, 0), QTextEdit.ExtraSelection()
            rule = cell.firstCursorPosition()
            rule.setPosition(cell.lastCursorPosition().position(), QTextCursor.KeepAnchor)
            mark.cursor = rule
            mark.format.setBackground(self.palette().highlight())
            mark.format.setForeground(self.palette().highlightedText())
            marks.append(mark)
        self.setExtraSelections(marks)
        self.chosen.emit()

    def changeEvent(self, event: QEvent) -> None:
        """Follow a switch between light and dark."""
        super().changeEvent(event)
        if event.type() == QEvent.PaletteChange and getattr(self, "_card", None) is not None:
            self.show_card(self._card, credit=self._credit)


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
        # A block takes two lines. Fewer give 0.5, which would flatten the part that matters.
        self.trials = points.curve[2:] if points else ()
        if points is None or not self.trials:
            return
        sizes, aucs = [t.lines for t in self.trials], [t.auc for t in self.trials]
        dots = {"symbol": "o", "symbolPen": None}
        plot.plot(
            sizes, aucs, pen=pg.mkPen(ADDED, width=2), symbolBrush=ADDED, symbolSize=6, **dots
        )
        if own := [t for t in self.trials if t.lines == len(points.lines)]:
            plot.plot([own[0].lines], [own[0].auc], symbolBrush=REJECTED, symbolSize=11, **dots)
        step = -(-len(sizes) // 15)
        plot.getAxis("bottom").setTicks([[(n, str(n)) for n in sizes if n % step == 0]])
        # Differences of less than a hundredth are not blown up to fill the plot.
        margin = max(0.1 * (max(aucs) - min(aucs)), 0.01)
        y_range = min(aucs) - margin, max(aucs) + margin
        plot.setRange(xRange=(1.5, sizes[-1] + 0.5), yRange=y_range, padding=0)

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
