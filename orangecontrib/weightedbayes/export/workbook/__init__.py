"""A scorecard as an Excel workbook, whose formulas score a case."""

import os
from io import BytesIO

import xlsxwriter

from ...common.writing import replacing
from ...model.card import Card
from ...report.credit import CreditPoints
from ...report.effects import known_classes
from ...report.points import PointsCard
from ..marks import MAKER
from ..parts import parts_that_count
from .calculator import Calculator
from .points import Scale, write_card, write_points
from .sheet import Sheet
from .tables import write_about, write_tables, write_weights


def workbook_bytes(card: Card, points: CreditPoints | None) -> bytes:
    """Return the file of the workbook that `Scorecard.to_excel` describes."""
    features, parts = parts_that_count(card, "a workbook")
    contents = BytesIO()
    book = xlsxwriter.Workbook(contents, {"in_memory": True})
    book.set_properties({"author": MAKER})
    first, scores = Sheet(book, "Calculator"), Sheet(book, "Scores")
    pairs = Sheet(book, "Pairs") if any(part.features[1:] for part in parts) else scores
    scale: Scale | PointsCard | None = None
    if card.points is not None:
        write_card(Sheet(book, "Points"), scale := PointsCard(card, points))
    elif points is not None or len(known_classes(card)) == 2:
        scale = write_points(Sheet(book, "Points"), card, points or CreditPoints())
    tables = write_tables(scores, pairs, card, features, parts, scale)
    Calculator(first, card, scale).write(tables)
    write_weights(Sheet(book, "Weights"), card)
    write_about(Sheet(book, "About"), card)
    book.close()
    return contents.getvalue()
