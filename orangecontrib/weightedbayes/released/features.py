"""Releases 0.2.0 and 0.3.0 pickled a feature of any kind as one named tuple."""

from typing import Any

from .. import features
from ..model import terms
from ..model.migrations import feature_of_version_2

_FIELDS = ("name", "kind", "categories", "cuts", "span", "source", "form", "spelling")
_FIELDS_SINCE_0_3_0 = ("other", "special", "groups")
_SPELLING = ("decimal", "dates", "unit", "last_year", "whole_percent", "words")


class Spelling:
    """Unpickles as the fields that were set."""

    def __new__(cls, *values: Any) -> Any:
        return {key: value for key, value in zip(_SPELLING, values, strict=True) if value}


class Feature:
    """Unpickles as a feature of today's class."""

    def __new__(cls, *values: Any) -> Any:
        given = zip(_FIELDS + _FIELDS_SINCE_0_3_0, values, strict=False)
        state = {key: value for key, value in given if value is not None}
        if state["kind"] in ("ignore", "text"):
            return (features.Text if state["kind"] == "text" else features.Ignored)(state["name"])
        unbinned = {} if state["kind"] == "category" else {"cuts": None}
        return features.feature_from_state(feature_of_version_2(unbinned | state))


class Term:
    """Unpickles as a term of today's class. It was a named tuple too."""

    def __new__(cls, *values: Any) -> Any:
        return terms.Term(*values)
