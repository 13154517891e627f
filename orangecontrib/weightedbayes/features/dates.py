"""The format of a column of dates, and times of day. Without a zone, a time is in UTC."""

import re
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from .cells import UNSEEN, tidy

DAY = 24 * 60 * 60
EPOCH = datetime(1970, 1, 1)
#: The seconds from 1970 that the years 1 to 9998 span.
FIRST_SECOND, LAST_SECOND = -62_135_596_800, 253_370_764_800
#: The values of `--dates`.
ORDERS = ("day-first", "month-first")
ISO, DIGITS = "%Y-%m-%d", "%Y%m%d"
#: The middle of a column's two-digit years lies at most this far in the future.
YEARS_AHEAD = 15

MONTHS = "january february march april may june july august september october november december"
#: `strptime` knows the names of the user's locale only, so names reach it as these marks.
_MARKS = {
    month[:length]: f"<{number}>"
    for number, month in enumerate(MONTHS.split(), 1)
    for length in (3, 4, 9)
}
_NAME = re.compile(
    r"(?i)(?P<A>\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*)|(?P<o>(?<=\d)(?:st|nd|rd|th)\b)|[a-z]{3,}"
)
#: A date as its parts and what stands between them. 1.2.10 is a version.
_SHAPE = re.compile(
    r"(?!\d\.\d+\.\d\d$)((?:<A>,? )?)(\d+|<\d+>)((?:<o>)?[./ 년年-]*)(\d+|<\d+>)"
    r"(?:((?:<o>)?[./, 월月-]*)(\d+))?([.일日월月]?)"
)
_WITH_CLOCK = re.compile(r"(?s)(?:(.*?)[ T,:]+)??(\d\d?:\d\d.*)")
_CLOCK = re.compile(
    r"(?i)(\d\d?):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?\s?(?:([ap])\.?m\.?)?"
    r" ?(?:z|utc|gmt)? ?(?:([+-])(\d\d):?(\d\d)?)?"
)
_ALL_ISO = re.compile(r"(?:\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d:\d\d)?\n)*+")


class DateFormat(NamedTuple):
    """How a column writes its dates. The default is the plain format, as in 2024-01-31.

    Any date may be followed by a time such as 9:05, 2:30 PM or 14:30:00+01:00.

    Attributes
    ----------
    pattern : str or None
        As for `strptime`, but %Y may have two digits, %b is an English month in full or short, %A
        is a weekday, and %o is the "st" of "1st". The empty pattern is for times without dates.
        None accepts any, as models of format versions 1 and 2 do, and as `--dates` does.
    order : {"day-first", "month-first"} or None
        Chooses among the patterns, where any is accepted.
    last_year : int or None
        The latest year that two digits stand for. With None, that is the current one.
    """

    pattern: str | None = ISO
    order: str | None = None
    last_year: int | None = None

    def parse(self, cells: np.ndarray) -> np.ndarray:
        """Return each cell as seconds since 1970, or `UNSEEN` if it is not in this format."""
        texts = [cell if isinstance(cell, str) else str(cell) for cell in cells]
        if self.pattern == ISO and _ALL_ISO.fullmatch("\n".join([*texts, ""])):
            with suppress(ValueError):  # 0000-00-00 only looks like a date
                return seconds_of(np.array(texts, dtype="datetime64[s]"))
        return np.array([self._seconds(tidy(text)) for text in texts], dtype=float)

    def _seconds(self, text: str) -> float:
        day, clock = _split(text)
        last_year = self.last_year or date.today().year
        patterns = patterns_of(day, self.order) if self.pattern is None else [self.pattern]
        days = {_days(day, pattern, last_year) for pattern in patterns}
        seconds = _clock(clock) if clock or not day else 0
        if len(days) != 1 or seconds is None or (found := days.pop()) is None:
            return UNSEEN
        return found * DAY + seconds

    @property
    def is_valid(self) -> bool:
        """Whether the fields, which may come from a file, make sense."""
        typed = isinstance(self.pattern, str | None) and isinstance(self.last_year, int | None)
        return typed and self.order in (None, *ORDERS)


def seconds_of(times: np.ndarray | pd.Series) -> np.ndarray:
    """Turn typed dates into seconds since 1970."""
    if isinstance(times, pd.Series):
        if not isinstance(times.dtype, np.dtype) and not hasattr(times.dtype, "tz"):
            times = pd.to_datetime(times, utc=True)
        times = (times.dt.tz_convert(None) if times.dt.tz else times).to_numpy()
    return (times - np.datetime64(0, "s")) / np.timedelta64(1, "s")


def date_formats(cells: np.ndarray, order: str | None) -> list[DateFormat]:
    """List the formats that these cells might have, the plainest first. `order` is `--dates`."""
    days = {_split(tidy(str(cell)))[0] for cell in cells}
    patterns = {pattern for day in days for pattern in patterns_of(day, order)}
    last_year = _last_year({int(day[-2:]) for day in days if _has_short_year(day)})
    ordered = sorted(patterns, key=lambda pattern: (pattern != ISO, pattern))
    return [DateFormat(pattern, None, last_year) for pattern in ordered]


def patterns_of(day: str, order: str | None) -> list[str]:
    """Return the patterns that have the shape of a date; two if it does not show its order."""
    if not day:
        return [""]
    if re.fullmatch(r"\d{8}", day):
        return [DIGITS]
    if not (found := _SHAPE.fullmatch(_marked(day))):
        return []
    before, first, gap, second, other_gap, third, after = found.groups("")
    shape = "".join(_part(part) for part in (first, second, third) if part)
    fields = {"Ynn": ["Ymd"], "Ybn": ["Ybd"], "Yn": ["Ym"], "Yb": ["Yb"], "bY": ["bY"]}
    fields |= {"nbY": ["dbY"], "nbn": ["dbY"], "bnY": ["bdY"], "bnn": ["bdY"], "nY": ["mY"]}
    numeric = {"day-first": ["dmY"], "month-first": ["mdY"], None: ["dmY", "mdY"]}[order]
    if len(third) == 1 and not shape.startswith("Y"):  # no year has one digit
        return []
    patterns = []
    for own in numeric if shape in ("nnY", "nnn") else fields.get(shape, []):
        parts = [f"%{field}" for field in own] + [""]
        pattern = f"{before}{parts[0]}{gap}{parts[1]}{other_gap}{parts[2]}{after}"
        patterns.append(pattern.replace("<A>", "%A").replace("<o>", "%o"))
    # Digits with nothing between them are one number.
    return [pattern for pattern in patterns if not re.search("%[Ymd]%[Ymd]", pattern)]


def _part(part: str) -> str:
    return "b" if part.startswith("<") else {1: "n", 2: "n", 4: "Y"}.get(len(part), "?")


def _split(text: str) -> tuple[str, str]:
    """Return a cell's date and its time of day. Either may be empty."""
    found = _WITH_CLOCK.fullmatch(text) if ":" in text else None
    return (found[1] or "", found[2]) if found else (text, "")


def _marked(day: str) -> str:
    def mark(name: re.Match[str]) -> str:
        return f"<{name.lastgroup}>" if name.lastgroup else _MARKS.get(name[0].lower(), "?")

    return _NAME.sub(mark, day.replace("<", "?"))


@lru_cache(2**16)
def _days(day: str, pattern: str, last_year: int) -> int | None:
    """Return the days since 1970."""
    if not day or not pattern or (pattern == DIGITS and len(day) != 8):
        return 0 if day == pattern else None
    pattern = pattern.replace("%b", "<%m>").replace("%A", "<A>").replace("%o", "<o>")
    is_short = _has_short_year(day) and not pattern.startswith("%Y") and "%d" in pattern
    with suppress(ValueError, re.error):
        found = datetime.strptime(
            _marked(day), pattern.replace("%Y", "%y") if is_short else pattern
        )
        if is_short:
            found = found.replace(year=last_year - (last_year - found.year) % 100)
        return (found - EPOCH).days
    return None


def _has_short_year(day: str) -> bool:
    return bool(re.search(r"\D\d\d$", day)) and not re.search(r"\d{4}", day)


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


def _last_year(years: set[int]) -> int | None:
    """Place two-digit years as one run, as late as `YEARS_AHEAD` allows.

    The run ends at the widest gap between them. Half of that gap is left open for later rows.
    """
    if not years:
        return None
    now = date.today().year
    gaps = {year: min((later - year - 1) % 100 for later in years) for year in years}
    last = max(years, key=lambda year: (gaps[year], -((now - year) % 100)))
    latest = now + YEARS_AHEAD + (99 - gaps[last]) // 2
    if gaps[last] < 2:  # the years fill a century, so only the present can end them
        return now
    return latest - (latest - last) % 100 + gaps[last] // 2
