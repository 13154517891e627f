"""Which columns and categories a model must not hold. The rules need only counts of rows.

An identifier says nothing about new rows, and a model that kept one would give back each person's
class. A rare category of a long list is nearly as revealing.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..common.messages import listing
from .base import BLANK, OTHER, Feature
from .categorical import Categorical
from .cells import name_of

#: Fewer distinct values than this are too few to call a column an identifier...
FEWEST_IDENTIFIERS = 10
#: ...which it is if there are this many for each row that has one.
IDENTIFIER_SHARE = 0.9
#: A measurement of this many rows would repeat by chance if it lay as close as a counter does.
FEWEST_COUNTED = 100
#: In a shorter table only its name tells a counter from a measurement.
COUNTER_NAME = re.compile(r"(?i:(\b|_)(id|no|nr|row|index|number|serial)\.?$)|[a-z](Id|ID)$")
#: A counter spans at most this many numbers for each row; a split or a filter leaves gaps.
COUNTER_SPREAD = 3
#: In a column of more categories than this, those with fewer than `FEWEST_ROWS` are pooled...
MANY_CATEGORIES, FEWEST_ROWS = 100, 5
#: ...and if the others hold less than this share of the rows, it is an identifier.
LEAST_KEPT_SHARE = 0.1


def is_identifier(n_categories: int, n_filled: float) -> bool:
    """Tell categories that hardly repeat, from how many occur and how many rows have one."""
    return n_categories >= max(FEWEST_IDENTIFIERS, IDENTIFIER_SHARE * n_filled)


def could_be_counter(name: str, n_filled: float, low: float, high: float) -> bool:
    """Tell whether whole numbers of this range are a counter, given that they all differ."""
    fewest = FEWEST_IDENTIFIERS if COUNTER_NAME.search(name) else FEWEST_COUNTED
    return n_filled >= fewest and n_filled - 1 <= high - low < COUNTER_SPREAD * n_filled


class Pooled(NamedTuple):
    """A feature with its rare categories as one, and the new code of each old category."""

    feature: Feature
    codes: np.ndarray


def pooled(feature: Feature, rows: np.ndarray, declared: bool = False) -> Pooled | None:
    """Pool by the rows of each category. None means that next to nothing would be left.

    A column whose type the user `declared` is then kept whole.
    """
    whole = Pooled(feature, np.arange(feature.size))
    if np.count_nonzero(rows) <= MANY_CATEGORIES:
        return whole
    common = (rows >= FEWEST_ROWS * (1 - 1e-9)) & (np.array(feature.labels, object) != OTHER)
    if rows[common].sum() < LEAST_KEPT_SHARE * rows.sum():
        return whole if declared else None
    if common.all():
        return whole
    names = [name for name, kept in zip(feature.labels, common, strict=True) if kept]
    # With no rare row there is nothing for an unseen category to join.
    other = bool(rows[~common].any())
    codes = np.where(common, np.cumsum(common) - 1, len(names) if other else -1)
    return Pooled(feature.replace(categories=(*names, *[OTHER] * other), other=other), codes)


def ticked(feature: Feature, value: float) -> Feature:
    """Return the feature of a column with one value and blanks, which are then its other value.

    `value` is the number, or the category's index. The fit sees two categories, and the scorecard
    moves the second to its entry for blanks.
    """
    name = name_of(value) if feature.categories is None else feature.categories[int(value)]
    return Categorical(feature.name, (name, BLANK), source=feature.source)


def left_out_note(names: Sequence[str]) -> list[str]:
    """Say which identifiers were left out, and how to keep one."""
    text = (
        f"Left out, since nearly every row has its own value: {listing(names, 20)}. To keep such "
        "a column, set its type (types=, or --type NAME=KIND) to category or number; or to text, "
        "whose words the text, refined and pairwise learners use."
    )
    return [text] if names else []
