"""Brings the stored states of earlier format versions up to today's."""

from typing import Any

from ..features import DateFormat, Datetime, NumberFormat, Numeric
from ..features.numbers import CURRENCY_SIGNS

#: Version 1 read a year of two digits as the one nearest to the day of reading, in 2026.
LAST_YEAR_OF_VERSION_1 = 2075


def migrated(state: dict[str, Any]) -> dict[str, Any]:
    """Return a state in the current version, which scores its training rows as it did."""
    if state["version"] == 1:
        state = _from_version_1(state)
    if state["version"] == 2:
        features = list(map(feature_of_version_2, state["features"]))
        state = state | {"version": 3, "features": features}
    return state


def feature_of_version_2(feature: dict[str, Any]) -> dict[str, Any]:
    """Version 2 stored only part of a column's format, and accepted anything for the rest."""
    required = "cuts", "categories"
    feature = {k: v for k, v in feature.items() if k in required or v not in ((), False)}
    spelling = feature.pop("spelling", {})
    if feature["kind"] == "number":
        units = [spelling["unit"]] if spelling.get("unit") else []
        lenient = NumberFormat(units=(*units, *CURRENCY_SIGNS), accounting=True)
        lenient = lenient._replace(whole_percent=spelling.get("whole_percent", False))
        feature["format"] = lenient.with_mark(spelling.get("decimal", "point"))._asdict()
    elif feature["kind"] == "time":
        lenient_dates = DateFormat(None, spelling.get("dates"), spelling.get("last_year"))
        feature["format"] = lenient_dates._asdict()
    elif "words" in spelling:
        feature["rule"] = spelling["words"]
    if isinstance(feature.get("span"), list | tuple):  # it was the exact least and greatest value
        own = Datetime("", form=feature.get("form")) if feature["kind"] == "time" else Numeric("")
        feature["span"] = own.with_span(*map(float, feature["span"])).span or feature["span"]
    return feature


def _from_version_1(state: dict[str, Any]) -> dict[str, Any]:
    """Version 1 kept one decimal mark and one order of dates, among the learner's settings."""
    about = dict(state.get("about", {}))
    about["settings"] = settings = dict(about.get("settings") or {})
    decimal, dates = settings.pop("decimal", None), settings.pop("dates", None)
    spellings = {
        "number": {"decimal": decimal, "whole_percent": True},
        "time": {"dates": dates, "last_year": LAST_YEAR_OF_VERSION_1},
    }
    features = []
    for feature in state["features"]:
        spelling = spellings.get(feature["kind"], {})
        features.append(feature | {"spelling": {k: v for k, v in spelling.items() if v}})
    return state | {"version": 2, "about": about, "features": features}
