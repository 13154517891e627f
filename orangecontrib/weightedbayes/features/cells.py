"""A column's cells: the distinct ones, their names, and those that mean "no value"."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

#: Missing even in a column whose type is set to category.
EMPTY = frozenset({"", "?", ".", "~", "nan"})
#: Missing in training, unless the column is declared categorical.
MISSING = EMPTY | {"NA", "N/A", "n/a", "#N/A", "NaN", "NULL", "null", r"\N"}
#: Missing in new rows, in any letter case, unless the model has a category of that name.
MISSING_FORMS = frozenset({"nat", *map(str.casefold, MISSING)})
#: Missing among numbers and dates, where a dash or a spreadsheet's error can be nothing else.
NO_VALUE = re.compile(r"(?i)|[?.~–—]|--?|#?n[/.]?a[.nt]?|null|\\n|#.+[!?]|0000-00-00.*")
#: Words like any other in training. In new rows they are missing, unless they became levels.
NOTHING = frozenset({"none", "missing"})
TRUTHS = {"false": 0.0, "true": 1.0}

_UNSEEN_BITS = np.uint64(0x7FFC_0000_0000_0000)
#: Stands for a filled cell that the model does not know, which is no evidence even where a missing
#: value is. It is a NaN with bits of its own, as R's NA is, so only scoring tells them apart.
UNSEEN = float(_UNSEEN_BITS.view(float))

_WHOLE = re.compile(r"(-?\d+)[.,]00?")
_CODED_TEXT = "coded text"
_POWERS = np.array([float(10**power) for power in range(60)])


def is_unseen(values: np.ndarray | float) -> np.ndarray:
    """Tell `UNSEEN` from a missing value, and from any other."""
    return np.asarray(values, dtype=float).view(np.uint64) == _UNSEEN_BITS


class Cells(NamedTuple):
    """A column's distinct cells, as objects, and each row's place among them; -1 for none.

    Cells repeat, so each distinct one is read once.
    """

    places: np.ndarray
    distinct: np.ndarray

    @classmethod
    def of(cls, column: pd.Series) -> "Cells":
        """Find them. A categorical column's are all that it declares."""
        if isinstance(column.dtype, pd.CategoricalDtype):
            places, found = column.array.codes, column.dtype.categories
        else:
            try:
                places, found = pd.factorize(column)
            except TypeError as error:
                raise TypeError(
                    "Each cell of the argument must be a string, a date or a number. "
                    f"In '{column.name}': {error}."
                ) from None
        if found.dtype.kind == "f":
            return cls(places, typed_numbers(pd.Series(found)).astype(object))
        return cls(places, found.to_numpy(dtype=object))

    @property
    def rows(self) -> np.ndarray:
        """How many rows have each cell."""
        from_zero = np.add(self.places, 1, dtype=np.intp)
        return np.bincount(from_zero, minlength=len(self.distinct) + 1)[1:]

    def spread(self, per_cell: np.ndarray, missing: float = np.nan) -> np.ndarray:
        """Give each row the value of its cell."""
        return np.append(per_cell, np.array(missing, per_cell.dtype))[self.places]


def coded_text(column: pd.Series) -> pd.Series:
    """Mark a categorical column as text that a reader has coded for speed, and nobody declared."""
    return column.cat.rename_categories(column.cat.categories.rename(_CODED_TEXT))


def is_declared(column: pd.Series) -> bool:
    """Tell whether a column's own type says that it holds categories."""
    categorical = isinstance(column.dtype, pd.CategoricalDtype)
    return categorical and column.dtype.categories.name != _CODED_TEXT


def has_numeric_type(column: pd.Series) -> bool:
    """Tell whether a column's type is one of real numbers or of truth values."""
    return column.dtype.kind in "fiub" and not isinstance(column.dtype, pd.CategoricalDtype)


def typed_numbers(column: pd.Series) -> np.ndarray:
    """Return a column of a numeric type as floats."""
    held = getattr(column.dtype, "numpy_dtype", getattr(column.dtype, "subtype", column.dtype))
    return as_shown(column.to_numpy(dtype=held if held.kind == "f" else float, na_value=np.nan))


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


def plain_form(cell: Any) -> float | str:
    """Return what stays of a cell however it is written: "1.0" is 1, and "Yes " is "yes"."""
    text = name_of(cell).casefold()
    if text in MISSING_FORMS or "_" in text:
        return text
    try:
        # A float cannot tell long codes apart.
        return int(text) if text.isdecimal() and len(text) < 100 else float(text)
    except ValueError:
        return TRUTHS.get(text, text.removesuffix(" 00:00:00"))


def by_plain_form(categories: Sequence[str]) -> dict[float | str, int]:
    """Return the index of each category by its plain form, unless another one shares that."""
    plain = list(map(plain_form, categories))
    uses = Counter(plain)
    return {key: code for code, key in enumerate(plain) if uses[key] == 1}


def codes_of(cells: Iterable[Any], categories: Sequence[str]) -> np.ndarray:
    """Return each cell's category, or NaN. Its plain form counts if only one category has it."""
    exact = {category: code for code, category in enumerate(categories)}
    cells = list(cells)
    codes = np.array([exact.get(str(cell), np.nan) for cell in cells], dtype=float)
    if np.isnan(codes).any():
        loose = by_plain_form(categories)
        for i in np.flatnonzero(np.isnan(codes)):
            cell = cells[i]
            tidied = exact.get(tidy(cell)) if isinstance(cell, str) else None
            named = exact.get(name_of(cell), loose.get(plain_form(cell), np.nan))
            codes[i] = named if tidied is None else tidied
    return codes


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
