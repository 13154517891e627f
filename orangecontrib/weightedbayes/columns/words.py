"""A cell as a word: without its padding, under its usual name, or as one that means "no value"."""

import re
import unicodedata
from typing import Any

import numpy as np

#: Blank even in a column that is declared categorical.
EMPTY = frozenset({"", "?", ".", "~", "nan"})
#: Blank in training. Only a declaration, or the company of other codes, makes them categories.
MISSING = EMPTY | {"NA", "N/A", "n/a", "#N/A", "NaN", "NULL", "null"}
#: Blank in new rows, in any letter case, unless the model has a category of that name.
BLANKS = frozenset({"nat", *map(str.casefold, MISSING)})
#: Blank among numbers and dates, where a dash or a spreadsheet's error can be nothing else.
NO_VALUE = re.compile(r"(?i)|[?.~–—]|--?|#?n[/.]?a[.nt]?|null|none|missing|#.+[!?]")

_WHOLE = re.compile(r"(-?\d+)[.,]00?")


def tidy(cell: str) -> str:
    """Drop the padding, and join the accents that a Mac writes as characters of their own."""
    return unicodedata.normalize("NFC", cell).replace("\xa0", " ").replace("\0", "").strip()


def name_of(cell: Any) -> str:
    """Name a category or a class, so that 1, 1.0 and "1.0 " are one."""
    if isinstance(cell, float | np.floating) and cell.is_integer() and abs(cell) < 1e18:
        return str(int(cell))
    if not isinstance(cell, str):
        return tidy(str(cell)).removesuffix(" 00:00:00")
    word = tidy(cell)
    return whole[1] if word.endswith("0") and (whole := _WHOLE.fullmatch(word)) else word
