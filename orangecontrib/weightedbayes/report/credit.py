"""Credit points: the good class's log odds on the scale that lenders use."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..common.messages import counted
from ..model.card import Card
from ..model.points import Points, intercept_in_points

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


def asked_scale(
    points: float | bool | None, odds: float | None, points_to_double: float | None, good: Any
) -> CreditPoints | None:
    """Return the scale that some keywords ask for: with `points=True`, or by any part of it."""
    scale = {"odds": odds, "points_to_double": points_to_double, "good": good}
    scale["points"] = None if isinstance(points, bool) else points
    given = {name: value for name, value in scale.items() if value is not None}
    return CreditPoints(**given) if points is True or (given and points is not False) else None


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
    if not (math.isfinite(points) and 0 < odds < math.inf and 0 < to_double < math.inf):
        raise ValueError("points must be a number, and odds and points_to_double must be above 0.")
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


def settled_scale(card: Card, asked: CreditPoints) -> CreditScale:
    """Do as `credit_scale`, but raise a ValueError if nothing says which class is good."""
    scale = credit_scale(card, asked)
    if scale.good is None:
        first, second = (card.classes[k] for k in sorted(card.sides))
        raise ValueError(
            f"Credit points rise for the good class, which may be '{first}' or '{second}'. Name it "
            "with --good, with good= in Python, or under Good class in a widget."
        )
    return scale


def in_credit_points(card: Card, own: Points, asked: CreditPoints) -> Points:
    """Return a compact model's lines in whole credit points, for people to read.

    The `worth` of such a point is negative if the first class is the good one.
    """
    _, factor, offset = settled_scale(card, asked)
    if not own.conventional and len(own.lines) > 1:
        raise ValueError(
            "This card's lines may overlap, so it has no credit scale. Fit it again without keep, "
            "or leave the options of credit points out."
        )
    worth = 1 / factor
    lines = tuple(
        line._replace(points=(round(line.points[0] * own.worth / worth),)) for line in own.lines
    )
    base = round(offset + intercept_in_points(card.intercept, worth)[0])
    return own._replace(base=(base,), lines=lines, worth=worth)
