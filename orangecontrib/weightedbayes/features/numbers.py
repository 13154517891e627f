"""Numbers as people write them: with either decimal mark, thousands, currencies and units."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from decimal import Decimal
from functools import cache
from numbers import Real
from typing import Any

import numpy as np
from pandas.api.types import infer_dtype

from .features import MARKS, UNSEEN, Spelling
from .words import NO_VALUE, tidy

CURRENCY_SIGNS = "$€£¥₩₹₽₺₫₪₴₱฿"
#: Any other word before a number makes a name of it, as in "shop 17" or "c204".
CURRENCY_WORDS = re.compile(
    r"(?i)(rp|rs|rm|kr|fr|ksh|zł|kč|ft|lei|usd|eur|gbp|jpy|cny|rmb|krw|inr|idr|chf|cad|aud|nzd"
    r"|sek|nok|dkk|pln|czk|huf|brl|mxn|zar|sgd|hkd|aed|rub|try|thb|vnd|php|myr|ngn|kes)\.?"
    rf"|[a-z]{{1,2}}[{CURRENCY_SIGNS}]"
)
_WITH_UNIT = re.compile(r"[-+(]?([^\d\s()+-]{0,12}) ?[-+]?\d[\d., ']*?(?: ?([^\d.,)]{1,16}))?\)?")
_SPACES = str.maketrans("\u202f\u2009\u2019\u2212", "  '-")
_DECORATION = str.maketrans("\u2212\u2019", "-'", CURRENCY_SIGNS)
#: The other mark, a space or an apostrophe may group thousands; in India, also lakhs.
_NUMBER = (
    r"([+-]?) ?((?:[1-9]\d{0,2}(?:,\d\d(?=,))*(?:[%s ']\d{3})+|\d+)(?:[%s]\d*)?|[%s]\d+)"
    r"(?:[eE]([+-]?\d{1,4}))? ?(%%?)"
)
_GRAMMARS = {
    name: (re.compile(_NUMBER % (group, mark, mark), re.A), str.maketrans(mark, ".", f"{group} '"))
    for name, mark, group in zip(MARKS, ".,", ",.", strict=True)
}
_INFINITY = re.compile(r"(?i)[+-]?inf(inity)?")


def read_numbers(cells: np.ndarray, spelling: Spelling) -> np.ndarray:
    """Return the cells' numbers: NaN for no value, and `UNSEEN` where a cell cannot be read."""
    if infer_dtype(cells, skipna=False) == "string":
        plain = _plain_numbers(cells, spelling.decimal)
        if plain is not None:
            return plain
    return np.array([read_number(cell, spelling) for cell in cells], dtype=float)


def _plain_numbers(cells: np.ndarray, mark: str | None) -> np.ndarray | None:
    """Read all at once if they are digits, signs and decimal marks alone, as most are."""
    whole = "\n".join(cells)
    if re.search(r"[^\d\n+,-]" if mark == "comma" else r"[^\d\n+.eE-]", whole):
        return None
    texts = np.array(whole.replace(",", ".").split("\n"), object) if mark == "comma" else cells
    with suppress(ValueError):
        values = np.where(texts == "", "nan", texts).astype(float)
        return values if len(values) == len(cells) else None
    return None


def read_number(cell: Any, spelling: Spelling) -> float:
    """Do as `read_numbers` does, for one cell."""
    if not isinstance(cell, str):
        return _typed_number(cell)
    word = bare = tidy(cell)
    if spelling.unit:
        bare = _unit_pattern(spelling.unit).sub("", bare, count=1)
    signed, bare = bare, unicodedata.normalize("NFKC", bare).translate(_DECORATION).strip()
    if bare == "-" and len(signed.strip()) > 1:  # "$ -" is 0 in a spreadsheet's accounting format
        return 0.0
    if bare.endswith((")", "-")):  # as accountants write a minus
        bare = re.sub(r"^\((.+)\)$|^(.+)-$", r"-\1\2", bare)
    grammar, digits = _GRAMMARS[spelling.decimal or "point"]
    if found := grammar.fullmatch(bare):
        sign, number, exponent, percent = found.groups()
        # Dividing by 100 would round a second time, and 28.7% would not be 0.287.
        power = int(exponent or 0) - 2 * (bool(percent) and not spelling.whole_percent)
        with suppress(ValueError):
            return float(f"{sign}{number.translate(digits)}e{power}")
    if _INFINITY.fullmatch(bare):
        return np.nan if spelling.whole_percent else float(bare)  # version 1 left it out
    return np.nan if NO_VALUE.fullmatch(word) else UNSEEN


def _typed_number(cell: Any) -> float:
    if isinstance(cell, timedelta):
        return cell.total_seconds()
    if isinstance(cell, np.floating):
        return float(str(cell))  # a float32's 0.3 is 0.3
    return float(cell) if isinstance(cell, Real | Decimal | np.bool_) else UNSEEN


@cache
def _unit_pattern(unit: str) -> re.Pattern[str]:
    return re.compile(rf"(?i) ?{re.escape(unit)}s? ?")


def is_number(cell: str) -> bool:
    """Tell whether a cell is a number, with either decimal mark."""
    return any(np.isfinite(read_number(cell, Spelling(mark))) for mark in MARKS)


def unit_of(cells: Sequence[Any]) -> str | None:
    """Return the word or sign that all of these cells have beside their number, if there is one."""
    units = set()
    for cell in cells:
        if isinstance(cell, str) and tidy(cell) == "0":  # people leave the unit off a zero
            continue
        found = isinstance(cell, str) and _WITH_UNIT.fullmatch(tidy(cell).translate(_SPACES))
        if not found:
            return None
        before, after = (part.strip(CURRENCY_SIGNS + " ") for part in found.groups(""))
        if bool(before) == bool(after) or (before and not _is_currency(found[1], cell)):
            return None
        units.add(found[1] if before else after)
    # "1 year" stands beside "2 years".
    singular = {unit.removesuffix("s") if len(unit) > 3 else unit for unit in units}
    if len({unit.casefold() for unit in singular}) != 1:
        return None
    return min(singular) if min(singular) not in ("%", "+", "-") else None


def _is_currency(word: str, cell: str) -> bool:
    """Know a currency by its name, or by the cents or thousands that stand apart from it."""
    return bool(CURRENCY_WORDS.fullmatch(word) or re.search(r" -?\d+[.,]\d\d", cell))


def as_shown(values: np.ndarray) -> np.ndarray:
    """Return floats of 64 bits. A shorter one becomes the number that it shows, as 0.3 for 0.3."""
    if values.dtype.kind != "f" or values.dtype.itemsize >= 8:
        return values.astype(float, copy=False)
    flat, shown = values.ravel(), np.empty(values.size)
    for start in range(0, len(flat), 1 << 14):  # stays in the processor's cache
        shown[start : start + (1 << 14)] = _shortest(flat[start : start + (1 << 14)])
    return shown.reshape(values.shape)


def _shortest(short: np.ndarray) -> np.ndarray:
    """Round to the fewest digits that give the same short float back."""
    shown = short.astype(float)
    left = np.flatnonzero(np.isfinite(shown) & (shown != 0))
    leading = np.floor(np.log10(np.abs(shown[left]))).astype(int)
    for digits in range(np.finfo(short.dtype).precision, 10):
        places = digits - 1 - leading
        # Whole powers of ten are exact, and their inverses are not.
        up, down = _POWERS[np.maximum(places, 0)], _POWERS[np.maximum(-places, 0)]
        rounded = np.rint(shown[left] * up / down) / up * down
        with np.errstate(over="ignore"):
            same = rounded.astype(short.dtype) == short[left]
        shown[left[same]] = rounded[same]
        left, leading = left[~same], leading[~same]
    return shown


_POWERS = np.array([float(10**power) for power in range(60)])
