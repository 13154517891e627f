"""Numbers with either decimal mark, and dates with the day or the month first."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from dateutil import parser

from ..common.messages import warn

MARKS, ORDERS = ("point", "comma"), ("day-first", "month-first")
#: What stands for a missing value among declared categories, and among other words.
BLANK = frozenset({"", "?", ".", "~", "nan"})
MISSING = BLANK | {"NA", "N/A", "n/a", "#N/A", "NaN", "NULL", "null"}
_NO_VALUE = re.compile(r"(?i)|[?.~–—]|--?|#?n[/.]?a[.nt]?|null|none|missing|#.+[!?]|-?inf(inity)?")
_DECORATION = str.maketrans("\u2212\u2019", "-'", "$€£¥₩%")
#: The other mark, a space or an apostrophe may group thousands.
_NUMBER = r"[+-]?(([1-9]\d{0,2}([%s ']\d{3})+|\d+)([%s]\d*)?|[%s]\d+)([eE][+-]?\d+)?"
_NUMBERS = {
    name: (re.compile(_NUMBER % (group, mark, mark)), str.maketrans(mark, ".", f"{group} '"))
    for name, mark, group in zip(MARKS, ".,", ",.", strict=True)
}
_PART = r"(\d\d?|\d{4}|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*)"
#: 1.2.10 is a version.
_DATE = re.compile(rf"(?!\d\.\d+\.\d\d$){_PART}[./ -]+{_PART}[./, -]+\d{{1,4}}([ T,].*)?", re.I)
_ISO = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d:\d\d(\.\d{1,6})?(Z|[+-]\d\d:\d\d)?)?")
_TIMED = re.compile(r"([\d./-]+) ((?:[01]\d|2[0-3]):[0-5]\d)(:[0-5]\d)?")
_DOUBTS = {
    "point": "decimals or thousands. Give --decimal point or --decimal comma",
    "day-first": "the day or the month first. Give --dates day-first or --dates month-first",
}


def tidy(cell: str) -> str:
    """Drop the padding, and join the accents that a Mac writes as characters of their own."""
    return unicodedata.normalize("NFC", cell).replace("\xa0", " ").strip()


@lru_cache(2**14)
def plain(spelling: str, cell: str) -> str | None:
    """Return a number with a point or an ISO date; "" for no value, and None for a stray cell."""
    if (
        spelling in ORDERS
        and (timed := _TIMED.fullmatch(cell))
        and (day := plain(spelling, timed[1]))
    ):
        return f"{day} {timed[2]}{timed[3] or ':00'}"  # The parser is slow, and days repeat.
    bare = unicodedata.normalize("NFKC", cell).translate(_DECORATION).strip()
    bare = re.sub(r"^\((.+)\)$|^(.+)-$", r"-\1\2", bare)  # as accountants write a minus
    if spelling in MARKS and _NUMBERS[spelling][0].fullmatch(bare):
        return bare.translate(_NUMBERS[spelling][1])
    if spelling in ORDERS and (date := _DATE.fullmatch(bare)):
        in_doubt = len(date[1]) < 3 and date[2].isdigit()
        with suppress(ValueError, OverflowError):
            moment = parser.parse(bare, dayfirst=in_doubt and spelling == "day-first")
            # The parser would rather swap the day and the month than fail.
            if not in_doubt or int(date[1 if spelling == "day-first" else 2]) == moment.day:
                return moment.isoformat(" ").removesuffix(" 00:00:00")
    return "" if _NO_VALUE.fullmatch(cell.strip()) else None


def is_number(cell: str) -> bool:
    """Tell whether a cell is a number, with either decimal mark."""
    return any(plain(mark, cell) for mark in MARKS)


def respelt(spelling: str, cells: pd.Series) -> pd.Series:
    """Apply `plain` to a column. That is quick where only decimal commas change, or nothing."""
    filled = cells.to_numpy()[cells.to_numpy() != ""]
    with suppress(ValueError):
        if spelling == "point" and np.isfinite(filled.astype(float)).all():
            return cells
        if (
            spelling == "comma"
            and "." not in "".join(filled)
            and np.isfinite(
                (pointed := cells.str.replace(",", "."))[cells != ""].astype(float)
            ).all()
        ):
            return pointed
        if spelling in ORDERS and all(map(_ISO.fullmatch, filled)):
            list(map(datetime.fromisoformat, filled))  # 0000-00-00 only looks like a date.
            return cells
    return cells.map({cell: plain(spelling, cell) for cell in cells.unique()})


def stray(spelling: str, cells: pd.Series) -> str:
    """Name the first of these cells, which `plain` could not read."""
    kind = {"point": "numbers", "comma": "numbers with decimal commas"}.get(spelling, "dates")
    row, cell = cells.index[0], cells.iloc[0][:40]
    return f"Column '{cells.name}' holds {kind}, but data row {row} has '{cell}'."


class Settled(NamedTuple):
    """Each column's spelling, a message for those in doubt, and the spellings that mattered."""

    spellings: dict[str, str]
    doubts: dict[str, str]
    used: set[str]


def settle(
    chunks: Iterable[pd.DataFrame],
    candidates: Mapping[str, Sequence[str]],
    given: Collection[object],
    usual: Collection[object] = (),
    semicolons: bool = False,
) -> Settled:
    """Choose between each column's two spellings, reading no more chunks than that takes.

    A column's own cells decide first, then what is `given`, the other columns, and what is `usual`.
    """
    fitting, examples = {name: list(pair) for name, pair in candidates.items()}, {}
    for cells in chunks:
        for name in (name for name in fitting if len(fitting[name]) > 1):
            one, other = (respelt(spelling, cells[name]) for spelling in fitting[name])
            if more_strays := one.isna().sum() - other.isna().sum():
                del fitting[name][0 if more_strays > 0 else 1]
            elif len(differing := cells[name][(one != other) & one.notna()]):
                examples[name] = differing.iloc[0]
        if all(len(fitting[name]) == 1 for name in examples):
            break
    evident, doubts = {pair[0] for pair in fitting.values() if len(pair) == 1}, {}
    for name, pair in fitting.items():
        for preferred in (given, evident, usual):
            pair[:] = [spelling for spelling in pair if spelling in preferred] or pair
        if len(pair) > 1 and (cell := examples.get(name)):
            doubt = f"In column '{name}', '{cell}' may have {_DOUBTS[pair[0]]}."
            if pair[0] in ORDERS or "," in cell:
                doubts[name] = doubt
            elif semicolons:
                warn(f"{doubt} Took the point.")
    used = evident | {fitting[name][0] for name in examples if name not in doubts}
    return Settled({name: pair[0] for name, pair in fitting.items()}, doubts, used)
