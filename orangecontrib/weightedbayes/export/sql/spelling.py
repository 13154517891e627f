"""A feature's format, as the query's readers ask for it."""

from types import SimpleNamespace
from typing import Any

from ...features.numbers import CURRENCY_SIGNS


def spelling_of(feature: Any) -> Any:
    """Return the parts of a format that a query needs."""
    own = feature.format
    if feature.kind == "time":
        by_pattern = {"%d": "day-first", "%m": "month-first"}.get((own.pattern or "")[:2])
        return SimpleNamespace(dates=own.order or by_pattern, last_year=own.last_year)
    unit = next((unit for unit in own.units if unit not in CURRENCY_SIGNS + "%"), None)
    decimal = "comma" if own.decimal == "," else "point"
    return SimpleNamespace(decimal=decimal, unit=unit, whole_percent=own.whole_percent)
