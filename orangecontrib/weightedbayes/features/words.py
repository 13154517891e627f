"""A cell as a word: without its padding, under its usual name, or as one that means "no value"."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

#: Blank even in a column that is declared categorical.
EMPTY = frozenset({"", "?", ".", "~", "nan"})
#: Blank in training. Only a declaration, or the company of other codes, makes them categories.
MISSING = EMPTY | {"NA", "N/A", "n/a", "#N/A", "NaN", "NULL", "null", r"\N"}
#: Blank in new rows, in any letter case, unless the model has a category of that name.
BLANKS = frozenset({"nat", *map(str.casefold, MISSING)})
#: Blank among numbers and dates, where a dash or a spreadsheet's error can be nothing else.
NO_VALUE = re.compile(r"(?i)|[?.~–—]|--?|#?n[/.]?a[.nt]?|null|none|missing|\\n|#.+[!?]")

TRUTH_DIGITS = {"false": "0", "true": "1"}

_WHOLE = re.compile(r"(-?\d+)[.,]00?")


def tidy(cell: str) -> str:
    """Drop the padding, and join the accents that a Mac writes as characters of their own."""
    return unicodedata.normalize("NFC", cell).replace("\xa0", " ").replace("\0", "").strip()


def name_of(cell: Any) -> str:
    """Name a category or a class, so that 1, 1.0 and "1.0 " are one."""
    if isinstance(cell, float | np.floating) and cell.is_integer() and abs(float(cell)) < 1e18:
        return str(int(cell))
    if not isinstance(cell, str):
        return tidy(str(cell)).removesuffix(" 00:00:00")
    word = tidy(cell)
    return whole[1] if word.endswith("0") and (whole := _WHOLE.fullmatch(word)) else word


def caseless(name: str) -> str:
    """Return what a word shares with itself in other letter cases, and True with 1.

    In a code or a very short word the case may matter, as in the genotypes AA and Aa.
    """
    if (key := name.casefold()) in TRUTH_DIGITS:
        return TRUTH_DIGITS[key]
    return key if key == "no" or (len(key) > 2 and not any(map(str.isdigit, key))) else name


def usual_cases(names: Iterable[str], rows: Iterable[float]) -> dict[str, str]:
    """Return the commonest spelling of each word that has several. For a truth, the digit."""
    found: dict[str, Counter[str]] = {}
    for name, count in zip(names, rows, strict=True):
        if name not in MISSING:
            found.setdefault(caseless(name), Counter())[name] += count  # type: ignore[assignment]
    return {
        key: key if key.isdecimal() and key in uses else max(sorted(uses), key=uses.__getitem__)
        for key, uses in found.items()
        if len(uses) > 1
    }
