"""Features: how a model reads a column. Each class owns its format, bins, labels and state."""

from collections.abc import Mapping
from typing import Any

from .base import MISSING_LABEL, OTHER, UNKNOWN, Feature, Ignored, Text
from .categorical import Categorical
from .cells import UNSEEN, is_unseen
from .dates import DAY, EPOCH, FIRST_SECOND, LAST_SECOND, ORDERS, DateFormat
from .numbers import MARKS, NumberFormat
from .numeric import Datetime, Numeric, Word, is_level, number_texts

#: What a user may declare a column to be.
TYPES = ("number", "category", "time", "text", "ignore")
#: The class of each kind. A scorecard has only the first four.
KINDS: dict[str, Any] = {c.kind: c for c in (Categorical, Numeric, Datetime, Word, Text, Ignored)}


def feature_from_state(state: Mapping[str, Any]) -> Feature:
    """Make the feature whose `state()` this is."""
    fields = dict(state)
    if (kind := fields.pop("kind")) not in list(KINDS)[:4]:
        raise ValueError(f"'{state['name']}' is of the unknown kind {kind!r}")
    return KINDS[kind].from_state(fields)
