"""Credit points: the good class's log odds on the scale that lenders use."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..common.messages import counted
from ..model.card import Card

#: A class with this many rows for each row of the other is clearly the commoner.
CLEAR_IMBALANCE = 2


class CreditPoints(NamedTuple):
    """So many `points` at `odds` to 1 for the class `good`, and more each time the odds double."""

    points: float = 600
    odds: float = 50
    points_to_double: float = 20
    good: Any = None  # by default that of `evident_good_class`


class CreditScale(NamedTuple):
    """Points are `offset + factor *` the log odds of the second class.

    Where nothing says which class is `good`, that is None, and the factor is 0.
    """

    good: int | None
    factor: float
    offset: float


def evident_good_class(card: Card) -> int | None:
    """Return the good one of two classes, or None if the model does not settle which it is.

    The bad class is the clearly rarer one, or the one that a cut-off of at most 0.5 looks out
    for. A cut-off on the clearly commoner class may be for approving or for refusing.
    """
    target, other = card.sides
    rows = np.exp(card.prior - card.prior.max()) if card.class_counts is None else card.class_counts
    if rows[other] >= CLEAR_IMBALANCE * rows[target]:
        return other
    if rows[target] >= CLEAR_IMBALANCE * rows[other]:
        return target if card.cutoff is None else None
    return other if card.cutoff is not None and card.cutoff.probability <= 0.5 else None


def credit_scale(card: Card, asked: CreditPoints) -> CreditScale:
    """Work out the scale for a model of two classes."""
    points, odds, to_double, good = asked
    if card.points is not None:
        raise ValueError(
            "A compact model has its own points, so the options of credit points do not apply to "
            "it. Leave them out."
        )
    if not (math.isfinite(points) and 0 < odds < math.inf and 0 < to_double < math.inf):
        raise ValueError("points must be a number, and odds and points_to_double above 0.")
    if len(two := np.flatnonzero(np.isfinite(card.intercept)).tolist()) != 2:
        has = counted(len(two), "class")
        raise ValueError(f"Credit points need two classes, and the model has {has}.")
    size = to_double / math.log(2)
    offset = points - size * math.log(odds)
    good = evident_good_class(card) if good is None else card.class_index(good)
    if good is None:
        return CreditScale(None, 0.0, offset)
    if good not in two:
        raise ValueError(f"The good class, '{card.classes[good]}', had no training rows.")
    return CreditScale(good, size if good == two[1] else -size, offset)
