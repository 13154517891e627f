"""The format of a column of numbers: a decimal mark, a thousands separator and a unit."""

import re
import unicodedata
from collections import Counter
from contextlib import suppress
from datetime import timedelta
from decimal import Decimal
from functools import cache
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from pandas.api.types import infer_dtype

from .cells import UNSEEN, tidy

#: The values of `--decimal`.
MARKS = {"point": ".", "comma": ","}
SEPARATORS = ",. '"
CURRENCY_SIGNS = "$€£¥₩₹₽₺₫₪₴₱฿"
#: Any other word before a number makes a name of it, as in "shop 17" or "c204".
_CURRENCY = re.compile(
    r"(?i)(rp|rs|rm|kr|fr|ksh|zł|kč|ft|lei|usd|eur|gbp|jpy|cny|rmb|krw|inr|idr|chf|cad|aud|nzd"
    r"|sek|nok|dkk|pln|czk|huf|brl|mxn|zar|sgd|hkd|aed|rub|try|thb|vnd|php|myr|ngn|kes|원|円|元)\.?"
    rf"|[a-z]{{0,2}}[{CURRENCY_SIGNS}]"
)
_WITH_UNIT = re.compile(
    r"[-+(]?([^\d\s()+.,-][^\d\s()+-]{0,11})? *[-+(]?\d[\d., ']*?"
    r"(?: ?([^\d\s.,)+-][^\d.,)]{0,15}))?\)?"
)
_SIGNS = str.maketrans("\u202f\u2009\u2019\u2212", "  '-")
_INFINITY = re.compile(r"(?i)[+-]?inf(inity)?")


class NumberFormat(NamedTuple):
    """How a column writes its numbers. The default is the plain format, as in -1234.5 or 1e-3.

    In every format 5% is 0.05, since a workbook holds that number in a cell that shows 5%.

    Attributes
    ----------
    decimal : {".", ","}
    thousands : str
        The separator between groups of digits, if there is one.
    units : tuple of str
        The sign or word that may stand beside a number, such as "$", "kg" or "%".
    accounting : bool
        Whether (3) and 3- are negative, and a dash beside the unit is 0.
    whole_percent : bool
        Whether 5% is 5, as in models of format version 1.

    Notes
    -----
    A fitted format has at most one separator and one unit. It has several where it is not known
    which to expect: in models of format versions 1 and 2, and under `--decimal`.
    """

    decimal: str = "."
    thousands: str = ""
    units: tuple[str, ...] = ()
    accounting: bool = False
    whole_percent: bool = False

    def parse(self, cells: np.ndarray) -> np.ndarray:
        """Return the number in each cell, or `UNSEEN` if it is not in this format."""
        if infer_dtype(cells, skipna=False) == "string":
            with suppress(ValueError):
                return self._parse_digits(cells)
        return np.array([self.parse_cell(cell) for cell in cells], dtype=float)

    def _parse_digits(self, cells: np.ndarray) -> np.ndarray:
        """Read all cells at once if they have only digits, signs and decimal marks, as most do."""
        whole = "\n".join(cells)
        texts = np.array(whole.replace(",", ".").split("\n"), dtype=object)
        if re.search(rf"[^0-9\n+{self.decimal}-]", whole) or len(texts) != len(cells):
            raise ValueError("not only digits")
        values = np.where(texts == "", "0", texts).astype(float)
        return np.where(texts == "", UNSEEN, values)

    def parse_cell(self, cell: Any) -> float:
        """Do as `parse` does, for one cell."""
        if not isinstance(cell, str):
            return _typed_number(cell)
        word = tidy(cell)
        bare = _unit_pattern(self.units).sub("", word) if self.units else word
        has_unit, bare = bare != word, unicodedata.normalize("NFKC", bare).translate(_SIGNS).strip()
        if self.accounting and bare == "-" and has_unit:
            return 0.0
        if self.accounting and bare.endswith((")", "-")):
            bare = re.sub(r"^\((.+)\)$|^(.+)-$", r"-\1\2", bare)
        grammar, to_plain = _grammar(self.decimal, self.thousands)
        if found := grammar.fullmatch(bare):
            sign, number, exponent, percent = found.groups()
            # Dividing by 100 would round a second time, and 28.7% would not be 0.287.
            power = int(exponent or 0) - (2 if percent and not self.whole_percent else 0)
            return float(f"{sign}{number.translate(to_plain)}e{power}")
        if _INFINITY.fullmatch(bare):
            return np.nan if self.whole_percent else float(bare)  # version 1 left it out
        return UNSEEN

    def with_mark(self, mark: str) -> "NumberFormat":
        """Return the format with the decimal mark that `--decimal` names, and any separator."""
        return self._replace(decimal=MARKS[mark], thousands=SEPARATORS.replace(MARKS[mark], ""))

    @property
    def is_valid(self) -> bool:
        """Whether the fields, which may come from a file, make sense."""
        separators = set(SEPARATORS) - {self.decimal}
        marks = self.decimal in MARKS.values() and separators.issuperset(self.thousands)
        return marks and all(isinstance(unit, str) and unit for unit in self.units)


@cache
def _grammar(decimal: str, thousands: str) -> tuple[re.Pattern[str], dict[int, Any]]:
    # In India the groups before the last have two digits.
    grouped = rf"[1-9]\d{{0,2}}(?:,\d\d(?=,))*(?:[{thousands}]\d{{3}})+|" if thousands else ""
    if "," not in thousands:
        grouped = grouped.replace(r"(?:,\d\d(?=,))*", "")
    number = rf"(?:{grouped}\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+"
    pattern = rf"([+-]?) ?({number})(?:[eE]([+-]?\d{{1,4}}))? ?(%?)"
    return re.compile(pattern, re.ASCII), str.maketrans(decimal, ".", thousands)


@cache
def _unit_pattern(units: tuple[str, ...]) -> re.Pattern[str]:
    """Match a unit or its plural, unless it stands between digits. % is part of the number."""
    words = [re.escape(unit) for unit in sorted(units, key=len, reverse=True) if unit != "%"]
    unit = f" *(?:{'|'.join(words) or '(?!)'})s? *"
    return re.compile(rf"(?i)(?<![\d ]){unit}|{unit}(?![\d ])")


def _typed_number(cell: Any) -> float:
    if isinstance(cell, timedelta):
        return cell.total_seconds()
    if isinstance(cell, np.floating):
        return float(str(cell))  # a float32's 0.3 is 0.3
    return float(cell) if isinstance(cell, Real | Decimal | np.bool_) else UNSEEN


def is_number(cell: str) -> bool:
    """Tell whether a cell is a number or an amount of money, with either decimal mark."""
    money = NumberFormat(units=tuple(CURRENCY_SIGNS), accounting=True)
    return any(np.isfinite(money.with_mark(mark).parse_cell(cell)) for mark in MARKS)


def is_currency(unit: str) -> bool:
    """Know the sign or the usual name of a currency."""
    return bool(_CURRENCY.fullmatch(unit))


def number_formats(cells: np.ndarray, rows: np.ndarray, mark: str | None) -> list[NumberFormat]:
    """List the formats that these cells might have, the plainest first. `mark` is `--decimal`."""
    texts = {
        tidy(c).translate(_SIGNS): n for c, n in zip(cells, rows, strict=True) if type(c) is str
    }
    written, units = "".join(texts), Counter[str]()
    if re.search(r"[^\d.,+-]", written):
        for text, n_rows in sorted(texts.items()):
            units[_unit_of(text)] += n_rows
    unit = tuple(unit for unit, _ in units.most_common(2) if unit)[:1]
    accounting = any(re.search(r"\d.*\)$|(\d|[^\w\s-] *)-$", text) for text in texts)
    return [
        NumberFormat(decimal, thousands, unit, accounting)
        for thousands in ("", *(separator for separator in SEPARATORS if separator in written))
        for decimal in ([MARKS[mark]] if mark else MARKS.values())
        if decimal != thousands and (decimal in written or decimal == "." or thousands or mark)
    ]


def _unit_of(text: str) -> str:
    """Return the sign or word beside a number, in the singular."""
    before, after = found.groups("") if (found := _WITH_UNIT.fullmatch(text)) else ("", "")
    if before:
        # A currency that is not listed is known by the cents that stand apart from it.
        is_money = is_currency(before) or re.search(r" -?\d+[.,]\d\d", text)
        return before if is_money and not after else ""
    return after.lower().removesuffix("s") if len(after) > 3 else after
