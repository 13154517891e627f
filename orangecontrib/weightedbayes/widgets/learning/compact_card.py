"""The compact card as rich text."""

from html import escape

from AnyQt.QtCore import QEvent, Qt
from AnyQt.QtCore import pyqtSignal as Signal
from AnyQt.QtGui import QColor, QTextCursor, QTextOption
from AnyQt.QtWidgets import QTextBrowser, QTextEdit

from ...model.card import Card
from ...report.points import Credit, PointsCard
from ..charts.style import BLUE, RED, blend

#: How far the paper goes towards grey in a band, and towards a colour behind the most points.
BAND, TINT = 0.14, 0.55
FIGURE = "white-space: nowrap; padding-left: 12px;"


def card_html(card: Card, paper: QColor, credit: Credit = None) -> str:
    """Return the lines beside the table of totals. Every other block lies on a band."""
    shown = PointsCard(card, credit)
    points, band = shown.points, blend(paper, QColor("grey"), BAND)
    most = max((abs(n) for line in points.lines for n in line.points), default=0)
    tints = {
        (row, column): blend(
            paper, RED if n * points.worth > 0 else BLUE, TINT * (abs(n) + 3) / (most + 3)
        )
        for row, line in enumerate(points.lines, 1)
        for column, n in enumerate(line.points, 1)
        if n
    }
    leads = shown.blocks
    order = list(dict.fromkeys(leads))
    banded = [False, *(order.index(name) % 2 == 0 for name in leads)]

    def of_lines(row: int, column: int) -> str:
        css = FIGURE if column else "padding-right: 8px;"
        if row < 0 and len(points.classes) > 1:
            # Many classes would take all the room, so their names wrap and the rules keep theirs.
            css = "padding-left: 12px;" if column else "padding-right: 220px;"
        if 0 < column <= len(points.classes):
            css += "font-weight: bold;"
        color = tints.get((row, column), band if row >= 0 and banded[row] else None)
        return f"{css}background-color: {color.name()};" if color else css

    def of_totals(row: int, column: int) -> str:
        return f"{FIGURE}background-color: {band.name()};" if row > 0 and row % 2 else FIGURE

    lines = shown.lines_table().html(style=of_lines)
    totals = shown.probability_table().html(style=of_totals, words=0) if leads else ""
    return (
        f"<p><big><b>{escape(shown.title)}</b></big></p>"
        f'<table><tr><td valign="top">{lines}</td><td width="24"></td>'
        f'<td valign="top">{totals}</td></tr></table><p>{escape(shown.instructions())}</p>'
    )


class CardView(QTextBrowser):
    """Shows a card in the application's palette. A click or the arrow keys choose a line."""

    #: The chosen line has changed.
    chosen = Signal()
    _card: Card | None = None

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.document().setDocumentMargin(10)
        self.setMinimumWidth(370)
        self.setWordWrapMode(QTextOption.WordWrap)  # or rules are squeezed into single letters
        self.setTextInteractionFlags(Qt.TextSelectableByMouse | Qt.TextSelectableByKeyboard)
        #: The index of the chosen line.
        self.line: int | None = None
        self.cursorPositionChanged.connect(self._choose)

    def show_card(self, card: Card | None, otherwise: str = "", credit: Credit = None) -> None:
        """Show a card, or else a note."""
        self._card, self._credit = card, credit
        if card is None:
            self.setPlainText(otherwise)
        else:
            self.setHtml(card_html(card, self.palette().base().color(), credit))
        self._choose()

    def changeEvent(self, event: QEvent) -> None:
        """Follow a switch between light and dark."""
        super().changeEvent(event)
        if event.type() == QEvent.PaletteChange and self._card is not None:
            self.show_card(self._card, credit=self._credit)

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
