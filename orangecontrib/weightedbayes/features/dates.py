"""Dates and times of day as people write them. Without a zone, a time is in UTC."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from .features import DAY, EPOCH, UNSEEN, Spelling
from .words import NO_VALUE, tidy

_MONTHS = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
]
_PART = r"(\d\d?|\d{4}|[a-z]{3,9})"
#: 1.2.10 is a version.
_DATE = re.compile(
    r"(?i)(?!\d\.\d+\.\d\d$)(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    rf"{_PART}(?:st|nd|rd|th)?[./ 년年-]+{_PART}(?:st|nd|rd|th)?[./, 월月-]+(\d{{4}}|\d\d?)[.일日]?"
    r"(?:[ T,]+(.+))?"
)
_MONTH_OR_DIGITS = re.compile(r"(\d{4})-(\d\d)()|(\d{4})(\d\d)(\d\d)")
_CLOCK = re.compile(
    r"(?i)(\d\d?):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?\s?(?:([ap])\.?m\.?)?"
    r" ?(?:z|utc|gmt)? ?(?:([+-])(\d\d):?(\d\d)?)?"
)
_ISO = re.compile(r"(?:\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d:\d\d)?\n|\n)*+")
#: Years of two digits may run this far into the future, if that many empty ones then follow.
YEARS_AHEAD, EMPTY_YEARS = 15, 20


def read_times(cells: np.ndarray, spelling: Spelling) -> np.ndarray:
    """Return seconds since 1970: NaN for no value, and `UNSEEN` where a cell cannot be read."""
    texts = [cell if isinstance(cell, str) else str(cell) for cell in cells]
    if _ISO.fullmatch("\n".join([*texts, ""])):
        with suppress(ValueError):  # 0000-00-00 only looks like a date
            return seconds_of(np.array(texts, dtype="datetime64[s]"))
    last_year = spelling.last_year or date.today().year
    return np.array([_seconds(tidy(text), spelling.dates, last_year) for text in texts], float)


def seconds_of(times: np.ndarray | pd.Series) -> np.ndarray:
    """Turn typed dates into seconds since 1970."""
    if isinstance(times, pd.Series):
        if not isinstance(times.dtype, np.dtype) and not hasattr(times.dtype, "tz"):
            times = pd.to_datetime(times, utc=True)
        times = (times.dt.tz_convert(None) if times.dt.tz else times).to_numpy()
    return (times - np.datetime64(0, "s")) / np.timedelta64(1, "s")


def is_time_of_day(cell: Any) -> bool:
    """Tell a time that has no date."""
    return _clock(tidy(str(cell))) is not None


def _seconds(text: str, order: str | None, last_year: int) -> float:
    if found := _DATE.fullmatch(text):
        day, clock = _day(*found.group(1, 2, 3), order, last_year), _clock(found[4] or "0:00")
    elif found := _MONTH_OR_DIGITS.fullmatch(text):
        year, month, number = found.groups()[:3] if found[1] else found.groups()[3:]
        day, clock = _day(year, month, number or "1", order, last_year), 0
    else:
        day, clock = 0, _clock(text)
    if day is None or clock is None:
        return np.nan if NO_VALUE.fullmatch(text) or text.startswith("0000-00-00") else UNSEEN
    return day * DAY + clock


@lru_cache(2**16)
def _day(first: str, second: str, third: str, order: str | None, last_year: int) -> int | None:
    """Return the days since 1970. With no order, only a date that needs none is read."""
    if len(first) == 4 and first.isdecimal():
        year, month, day = first, second, third
    elif first.isdecimal() and second.isdecimal() and order is None and int(first) != int(second):
        return None
    elif not first.isdecimal() or (second.isdecimal() and order == "month-first"):
        month, day, year = first, second, third
    else:
        day, month, year = first, second, third
    named = [i for i, name in enumerate(_MONTHS, 1) if name.startswith(month.lower())]
    with suppress(ValueError):
        full = int(year) if len(year) == 4 else last_year - (last_year - int(year)) % 100
        if len(year) > 1:
            return (date(full, named[0] if named else int(month), int(day)) - EPOCH.date()).days
    return None


def _clock(text: str) -> float | None:
    """Return the seconds since midnight in UTC."""
    if not (found := _CLOCK.fullmatch(text)):
        return None
    hours, minutes, seconds, half, sign, zone_hours, zone_minutes = found.groups("0")
    hour = int(hours)
    if hour > (23 if half == "0" else 12):
        return None
    if half != "0":
        hour = hour % 12 + 12 * (half.lower() == "p")
    ahead = (int(zone_hours) * 60 + int(zone_minutes)) * (-1 if sign == "-" else 1)
    return (hour * 60 + int(minutes) - ahead) * 60 + float(seconds.replace(",", "."))


def last_year_of(cells: Iterable[Any]) -> int | None:
    """Choose the century of two-digit years, or return None if there are none.

    They lie in the past, as births do, unless they run on into the near future and then stop, as
    dates of expiry do. Where there is room, the next ten years are left open for later rows.
    """
    dates = (_DATE.fullmatch(tidy(str(cell))) for cell in cells)
    years = {int(d[3]) for d in dates if d and len(d[3]) == 2 and not re.match(r"\d{4}", d[1])}
    if not years:
        return None
    now = date.today().year
    for last in range(now, now + YEARS_AHEAD + 1):
        if not any((last + ahead) % 100 in years for ahead in range(1, EMPTY_YEARS + 1)):
            return last + EMPTY_YEARS // 2
    return now
