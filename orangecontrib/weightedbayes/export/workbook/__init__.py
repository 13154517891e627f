"""A scorecard as an Excel workbook, whose formulas score a case."""

from io import BytesIO

import xlsxwriter

from ...model.card import Card
from ...model.mapping import merged
from ...report.credit import CreditPoints
from ...report.effects import known_classes
from ...report.points import PointsCard
from ..marks import MAKER
from ..parts import parts_that_count
from .calculator import Calculator
from .densities import Densities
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
    pairs = [part for part in parts if part.features[1:]]
    pair_sheet = Sheet(book, "Pairs") if pairs else None
    scale: Scale | PointsCard | None = None
    if card.points is not None:
        write_card(Sheet(book, "Points"), scale := PointsCard(card, points))
    elif points is not None or len(known_classes(card)) == 2:
        scale = write_points(Sheet(book, "Points"), card, points or CreditPoints())
    singles = [merged(card, card.terms[card.positions[feature.name]]) for feature in features]
    tables = write_tables(scores, card, singles, scale)
    if any(part.term.curve for part in singles):
        densities = Densities(Sheet(book, "Densities"), card)
        tables = [table._replace(density=densities.write(table.term)) for table in tables]
    if pair_sheet:
        tables += write_tables(pair_sheet, card, pairs, scale)
    Calculator(first, card, scale).write(tables)
    write_weights(Sheet(book, "Weights"), card)
    write_about(Sheet(book, "About"), card)
    book.close()
    return contents.getvalue()
