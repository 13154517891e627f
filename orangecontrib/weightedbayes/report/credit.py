"""Credit points: the good class's log odds on the scale that lenders use."""

import math
from typing import Any, NamedTuple

from ..common.messages import counted
from ..model.card import Card
from .effects import known_classes


class CreditPoints(NamedTuple):
    """So many `points` at `odds` to 1 for the class `good`, and more each time the odds double."""

    points: float = 600
    odds: float = 50
    points_to_double: float = 20
    good: Any = None  # by default the commoner class


class CreditScale(NamedTuple):
    """Points are `offset + factor *` the log odds of the second class."""

    good: int
    factor: float
    offset: float


def credit_scale(card: Card, asked: CreditPoints) -> CreditScale:
    """Work out the scale for a model of two classes."""
    points, odds, to_double, good = asked
    if not (math.isfinite(points) and 0 < odds < math.inf and 0 < to_double < math.inf):
        raise ValueError("points must be a number, and odds and points_to_double above 0.")
    if len(two := known_classes(card)) != 2:
        has = counted(len(two), "class")
        raise ValueError(f"Credit points need two classes, and the model has {has}.")
    commonness = card.prior if card.class_counts is None else card.class_counts
    good = max(two, key=lambda k: commonness[k]) if good is None else card.class_index(good)
    if good not in two:
        raise ValueError(f"The good class, '{card.classes[good]}', had no training rows.")
    size = to_double / math.log(2)
    return CreditScale(good, size if good == two[1] else -size, points - size * math.log(odds))
