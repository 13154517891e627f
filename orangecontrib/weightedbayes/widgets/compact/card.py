"""The card as rich text: rules wrap and are never cut short, and a user can copy them."""

from html import escape

from AnyQt.QtCore import QEvent
from AnyQt.QtGui import QColor, QPalette
from AnyQt.QtWidgets import QTextBrowser

from ...model.card import Card
from ...views.points import (
    TextTable,
    instructions,
    lines_table,
    points_of,
    probability_table,
    title,
)
from ..charts.style import blend


def card_html(card: Card, band: QColor) -> str:
    """Return the lines beside the table of totals. Every other attribute's lie on a `band`."""
    points = points_of(card)
    leads = [line.features[0] for line in points.lines]
    order = list(dict.fromkeys(leads))
    banded = [False, *(order.index(name) % 2 == 0 for name in leads)]
    lines = _table(lines_table(card), banded, band, bold=range(1, 1 + len(points.classes)))
    steps = probability_table(card)
    totals = _table(steps, [i % 2 == 1 for i in range(len(steps.rows))], band) if leads else ""
    return (
        f"<p><b>{escape(title(card))}</b></p>"
        f'<table><tr><td valign="top">{lines}</td><td width="24"></td>'
        f'<td valign="top">{totals}</td></tr></table><p>{escape(instructions(card))}</p>'
    )


def _table(table: TextTable, banded: list[bool], band: QColor, bold: range = range(0)) -> str:
    def cell(text: str, column: int, tag: str) -> str:
        words = column == 0 and bool(bold)
        style = "" if words else "white-space: nowrap; padding-left: 12px;"
        style += "font-weight: bold;" * (column in bold)
        side = "left" if words else "right"
        return f'<{tag} align="{side}" style="{style}">{escape(text)}</{tag}>'

    def row(texts: tuple[str, ...], tag: str, shaded: bool) -> str:
        cells = "".join(cell(text, column, tag) for column, text in enumerate(texts))
        return f'<tr bgcolor="{band.name()}">{cells}</tr>' if shaded else f"<tr>{cells}</tr>"

    body = "".join(row(texts, "td", on) for texts, on in zip(table.rows, banded, strict=True))
    return f'<table cellspacing="0" cellpadding="2">{row(table.head, "th", False)}{body}</table>'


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
        colors = (self.palette().color(role) for role in (QPalette.Base, QPalette.Text))
        self.setHtml(card_html(card, blend(next(colors), next(colors), 0.07)))

    def changeEvent(self, event: QEvent) -> None:
        """Follow a switch between light and dark."""
        super().changeEvent(event)
        if event.type() == QEvent.PaletteChange and getattr(self, "_card", None) is not None:
            self.show_card(self._card)
