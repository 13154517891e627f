"""Dates in the patterns of Java's `SimpleDateFormat`, read strictly and in English, as by Weka.

`strptime` cannot stand in: it lacks some of the fields, reads two-digit years and fractions of a
second differently, and takes month names from the locale.
"""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta, timezone

from .problems import shown

DEFAULT_PATTERN = "yyyy-MM-dd'T'HH:mm:ss"

_MONTHS = "january february march april may june july august september october november december"
_DAYS = "monday tuesday wednesday thursday friday saturday sunday"
#: By hours ahead of UTC. Names that are in wide use for several zones, such as IST, are left out.
_ZONES = {
    -10: "HST",
    -9: "AKST",
    -8: "PST,AKDT,Pacific Standard Time",
    -7: "MST,PDT,Mountain Standard Time,Pacific Daylight Time",
    -6: "CST,MDT,Central Standard Time,Mountain Daylight Time",
    -5: "EST,CDT,Eastern Standard Time,Central Daylight Time",
    -4: "AST,EDT,Eastern Daylight Time",
    -3.5: "NST",
    -3: "ADT,ART,BRT",
    -2.5: "NDT",
    0: "Z,UTC,GMT,WET,Coordinated Universal Time,Greenwich Mean Time",
    1: "CET,MET,BST,WEST,WAT,Central European Time,Central European Standard Time",
    2: "CEST,MEST,EET,SAST,Central European Summer Time",
    3: "EEST,MSK,EAT",
    5: "PKT",
    7: "ICT,WIB",
    8: "HKT,SGT,AWST",
    9: "JST,KST",
    9.5: "ACST",
    10: "AEST",
    10.5: "ACDT",
    11: "AEDT",
    12: "NZST",
    13: "NZDT",
}
_ZONE_HOURS = {name.upper(): hours for hours, names in _ZONES.items() for name in names.split(",")}


def _numbered(names: str) -> dict[str, int]:
    """Number some names from 1, in full and by their first three letters."""
    return {form: n for n, name in enumerate(names.split(), 1) for form in (name, name[:3])}


_NAMES = {
    "M": _numbered(_MONTHS),
    "E": _numbered(_DAYS),
    "a": {"am": 0, "pm": 1},
    "G": {"ad": 1, "anno domini": 1},
}
_NUMBERS = "yYMwWDdFuHkKhmsS"
_PIECE = re.compile(r"([A-Za-z])\1*|''|'(?:[^']|'')*+'|[^A-Za-z']+")
_OFFSET = re.compile(r"(?:GMT)?([+-])(\d\d?):?(\d\d)?", re.IGNORECASE)


class DatePattern:
    """A Java date pattern. Raises a ValueError if it is not one."""

    def __init__(self, pattern: str) -> None:
        pieces = [match[0] for match in _PIECE.finditer(pattern)]
        if "".join(pieces) != pattern:
            raise ValueError("a quote in it is not closed")
        pieces = [piece.replace("L", "M") if _is_field(piece) else piece for piece in pieces]
        self._fields = [piece for piece in pieces if _is_field(piece)]
        self._regex = re.compile("".join(map(_expression, pieces, [*pieces[1:], ""])), re.ASCII)
        letters = {field[0] for field in self._fields}
        self.has_date = not letters.isdisjoint("yYMwWDdF")
        self.has_time = not letters.isdisjoint("HkKhamsS")
        self.has_zone_name = "z" in letters

    def parse(self, text: str) -> tuple[datetime, str]:
        """Return the moment that a text starts with, in UTC if it names no zone, and the rest."""
        match = self._regex.match(text)
        if not match or not match.end():
            raise ValueError("not in the pattern")
        found, zone = {}, UTC
        for field, part in zip(self._fields, match.groups(), strict=True):
            if field[0] in "zZX":
                zone = _zone(part)
            else:
                found[field[0]] = _value(field, part)
        try:
            return datetime.combine(_day(found), _time(found), zone), text[match.end() :]
        except OverflowError as error:
            raise ValueError("out of range") from error


def _is_field(piece: str) -> bool:
    return piece[:1].isascii() and piece[:1].isalpha()


def _is_number(piece: str) -> bool:
    return _is_field(piece) and piece[0] in _NUMBERS and not piece.startswith("MMM")


def _expression(piece: str, following: str) -> str:
    """Translate one field, or the literal text between two, to a regular expression."""
    if not _is_field(piece):
        if piece[0] == "'":
            piece = piece[1:-1].replace("''", "'") or "'"
        return re.escape(piece)
    if _is_number(piece):
        # The letters' count limits the digits only where another number follows at once.
        digits = rf"\d{{1,{len(piece)}}}+" if _is_number(following) else r"\d++"
        return rf"[ \t]*+({digits})"
    if piece[0] in _NAMES:
        return rf"[ \t]*+((?i:{_longest_first(_NAMES[piece[0]])}))"
    if piece[0] in "zZX":
        offset = r"GMT[+-]\d\d?:\d\d|[+-]\d\d(?::?\d\d)?"
        return rf"[ \t]*+((?i:{offset}|{_longest_first(_ZONE_HOURS)}))"
    raise ValueError(f"{shown(piece[0])} is not a pattern letter")


def _longest_first(names: Iterable[str]) -> str:
    return "|".join(sorted(names, key=len, reverse=True))


def _value(field: str, text: str) -> int:
    if not _is_number(field):
        return _NAMES[field[0]][text.lower()]
    if field[0] in "yY" and len(field) <= 2 and len(text) == 2:
        earliest = date.today().year - 80
        return earliest + (int(text) - earliest) % 100
    return int(text)


def _zone(text: str) -> timezone:
    if not (offset := _OFFSET.fullmatch(text)):
        return timezone(timedelta(hours=_ZONE_HOURS[text.upper()]))
    ahead = timedelta(hours=int(offset[2]), minutes=_within(int(offset[3] or 0), 0, 59))
    return timezone(ahead if offset[1] == "+" else -ahead)


def _day(found: dict[str, int]) -> date:
    """Find the day from the most exact fields. Weeks start on Sunday, as in Java's English."""
    year, month = found.get("y", found.get("Y", 1970)), found.get("M", 1)
    weekday = _within(found.get("E", found.get("u", 7)), 1, 7)
    first = date(year, 1 if "w" in found else month, 1)
    if "d" in found:
        day = date(year, month, found["d"])
    elif "D" in found:
        day = date(year, 1, 1) + timedelta(_within(found["D"], 1, _nth(date(year, 12, 31))) - 1)
    elif "w" in found or "W" in found:
        week = _within(found.get("w", found.get("W", 1)), 1, 53)
        day = first + timedelta(7 * (week - 1) + weekday % 7 - first.isoweekday() % 7)
    elif found.keys() & {"F", "E", "u"}:
        day = first + timedelta(7 * (found.get("F", 1) - 1) + (weekday - first.isoweekday()) % 7)
    else:
        day = first
    actual = {"M": day.month, "D": _nth(day), "E": day.isoweekday(), "u": day.isoweekday()}
    if any(found.get(letter, value) != value for letter, value in actual.items()):
        raise ValueError("its parts contradict each other")
    return day


def _time(found: dict[str, int]) -> time:
    if "H" in found or "k" in found:
        hour = found["H"] if "H" in found else _within(found["k"], 1, 24) % 24
        if found.get("a", hour // 12) != hour // 12:
            raise ValueError("its parts contradict each other")
    else:
        hour = _within(found["h"], 1, 12) if "h" in found else _within(found.get("K", 0), 0, 11)
        hour = hour % 12 + 12 * found.get("a", 0)
    return time(hour, found.get("m", 0), found.get("s", 0), 1000 * found.get("S", 0))


def _nth(day: date) -> int:
    return day.timetuple().tm_yday


def _within(value: int, least: int, most: int) -> int:
    if not least <= value <= most:
        raise ValueError("out of range")
    return value
