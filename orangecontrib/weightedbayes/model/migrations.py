"""Brings the stored states of earlier format versions up to today's."""

from typing import Any

#: Version 1 read a year of two digits as the one nearest to the day of reading, in 2026.
LAST_YEAR_OF_VERSION_1 = 2075


def migrated(state: dict[str, Any]) -> dict[str, Any]:
    """Return a state in the current version, which scores its training rows as it did."""
    return _from_version_1(state) if state["version"] == 1 else state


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
