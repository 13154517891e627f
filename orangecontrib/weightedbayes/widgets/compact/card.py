"""The card as rich text: rules wrap and are never cut short, and a user can copy them."""

from html import escape

from AnyQt.QtCore import QEvent
from AnyQt.QtGui import QColor, QPalette
from AnyQt.QtWidgets import QTextBrowser

from ...model.card import Card
from ...report.points import (
    instructions,
    lines_table,
    points_of,
    probability_table,
    title,
)
from ...report.text_table import TextTable
from ..charts.style import blend
from ..learning.search import ADDED, REJECTED

#: How far the paper goes towards the ink in a band, and towards a colour behind the most points.
BAND, TINT = 0.07, 0.55


def card_html(card: Card, paper: QColor, ink: QColor) -> str:
    """Return the lines beside the table of totals. Every other attribute's lie on a band."""
    points, band = points_of(card), blend(paper, ink, BAND)
    most = max((abs(n) for line in points.lines for n in line.points), default=0)
    tints = {
        (row, column): blend(paper, REJECTED if n > 0 else ADDED, TINT * (abs(n) + 3) / (most + 3))
        for row, line in enumerate(points.lines, 1)
        for column, n in enumerate(line.points, 1)
        if n
    }
    leads = [line.features[0] for line in points.lines]
    order = list(dict.fromkeys(leads))
    banded = [False, *(order.index(name) % 2 == 0 for name in leads)]
    lines = _table(lines_table(card), banded, band, range(1, 1 + len(points.classes)), tints)
    steps = probability_table(card)
    totals = _table(steps, [i % 2 == 1 for i in range(len(steps.rows))], band) if leads else ""
    return (
        f"<p><big><b>{escape(title(card))}</b></big></p>"
        f'<table><tr><td valign="top">{lines}</td><td width="24"></td>'
        f'<td valign="top">{totals}</td></tr></table><p>{escape(instructions(card))}</p>'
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
    """Shows a card in the application's palette."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.document().setDocumentMargin(10)
        self._card: Card | None = None

    def show_card(self, card: Card | None, otherwise: str = "") -> None:
        """Show a card, or else a note."""
        self._card = card
        if card is None:
            self.setPlainText(otherwise)
            return
        color = self.palette().color
        self.setHtml(card_html(card, color(QPalette.Base), color(QPalette.Text)))

    def changeEvent(self, event: QEvent) -> None:
        """Follow a switch between light and dark."""
        super().changeEvent(event)
        if event.type() == QEvent.PaletteChange and getattr(self, "_card", None) is not None:
            self.show_card(self._card)
