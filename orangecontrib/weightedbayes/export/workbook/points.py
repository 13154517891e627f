"""Points: a compact model's own, or the good class's log odds on a scale that can be edited."""

from typing import NamedTuple

import numpy as np

from ...model.card import Card
from ...report.credit import CreditPoints, credit_scale
from ...report.effects import known_classes
from ...report.points import PointsCard
from .sheet import Formula, Sheet, cell


class Scale(NamedTuple):
    """Turns the effects on the second of two classes into credit points."""

    classes: list[int]
    factor: float  # points for each unit of the second class's log odds; 0 with no good class
    offset: float

    def of(self, effects: np.ndarray, row: int, column: int, start: bool = False) -> Formula:
        """Return the points of the effects that stand in a row, from `column` on."""
        second = self.classes[1]
        text = f"PointsFactor*{cell(row, column + second)}"
        value = self.factor * float(effects[second])
        if start:
            text, value = f"PointsOffset+{text}", self.offset + value
        # A class that a zero count rules out has no odds, and so there are no points.
        both = ",".join(cell(row, column + k) for k in self.classes)
        has_points = self.factor and not np.isnan(effects).any()
        return Formula(
            f'IF(OR(PointsFactor=0,COUNT({both})<2),"",{text})', value if has_points else ""
        )


def whole_points(card: PointsCard, scores: np.ndarray) -> list[int]:
    """Return the points that a term's scores for one entry were made from."""
    return [round(scores[k] / card.points.worth) for k in card.points.classes]


def write_card(sheet: Sheet, card: PointsCard) -> None:
    """Write a compact model's lines, and its table from total to probability."""
    (first, *heads, _, _), lines = card.lines_table().head, card.frame().to_numpy()
    sheet.put(0, 0, card.title, "title")
    sheet.put(1, 0, card.instructions(), "paragraph")
    sheet.raw.set_row(1, 80)
    sheet.put(3, 0, first, "head")
    sheet.put_row(3, 1, heads, "head right")
    for row, (rule, *own) in enumerate(lines, 4):
        sheet.put(row, 0, rule, "paragraph")
        sheet.put_row(row, 1, own, "whole points")
    sheet.put_row(5 + len(lines), 0, card.probability_table().head, "head right")
    for row, (total, share) in enumerate(card.probability_frame().to_numpy(), 6 + len(lines)):
        sheet.put(row, 0, total)
        sheet.put(row, 1, share, "percent" if card.is_single else "score")
    sheet.raw.set_portrait()
    sheet.raw.set_column(0, 0, 64)
    sheet.raw.set_column(1, len(heads), 14)


def write_points(sheet: Sheet, card: Card, asked: CreditPoints) -> Scale:
    """Write the scale's settings, and the factor and offset that follow from them."""
    points, odds, to_double, _ = asked
    two, (good, factor, offset) = known_classes(card), credit_scale(card, asked)
    scale = Scale(two, factor, offset)

    sheet.put(0, 0, "Credit points", "title")
    sheet.put(1, 0, "If you change the yellow cells, all points are computed again.", "note")
    sign = "IF(EXACT(B4,C12),1,IF(EXACT(B4,B12),-1,0))"
    chosen = None if good is None else card.classes[good]
    lines = {
        3: ("Good class, for which points count", chosen, "category"),
        4: ("Points", points, "number"),
        5: ("at odds of this many to 1", odds, "number"),
        6: ("More points to double the odds", to_double, "number"),
        8: ("Factor", Formula(f"{sign}*B7/LN(2)", scale.factor), "score"),
        9: ("Offset", Formula("B5-B7/LN(2)*LN(B6)", scale.offset), "score"),
    }
    for row, (label, value, style) in lines.items():
        sheet.put(row, 0, label)
        sheet.put(row, 1, value, style)
    sheet.put_row(11, 0, ["The two classes", *(card.classes[k] for k in two)])
    sheet.put(12, 0, "Points = offset + factor × the effect on the second", "note")
    sheet.raw.data_validation("B4", {"validate": "list", "source": "=$B$12:$C$12"})
    sheet.book.define_name("PointsFactor", f"={sheet.span(8, 1)}")
    sheet.book.define_name("PointsOffset", f"={sheet.span(9, 1)}")
    sheet.fit(0, [], 36)
    sheet.fit(1, card.classes)
    return scale
