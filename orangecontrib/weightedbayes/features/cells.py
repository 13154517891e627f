"""Reads a column as its feature says. Cells repeat, so each distinct one is looked at once."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api import types

from .dates import read_times, seconds_of
from .features import DAY, UNSEEN, Feature, Spelling, is_unseen
from .numbers import as_shown, read_numbers
from .words import BLANKS, MISSING, caseless, name_of

TRUTHS = {"false": 0.0, "true": 1.0}
_CODED_TEXT = "coded text"


class StrayCellError(ValueError):
    """A column of numbers or dates has a cell that is neither one nor blank."""


class Cells(NamedTuple):
    """A column's distinct cells, as objects, and each row's place among them; -1 for none."""

    places: np.ndarray
    distinct: np.ndarray

    @classmethod
    def of(cls, column: pd.Series) -> "Cells":
        """Find them. A categorical column's are all that it declares."""
        if isinstance(column.dtype, pd.CategoricalDtype):
            places, found = column.cat.codes.to_numpy(), column.cat.categories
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
        return np.bincount(np.add(self.places, 1, dtype=np.intp), minlength=len(self.distinct) + 1)[
            1:
        ]

    def spread(self, per_cell: np.ndarray, blank: float = np.nan) -> np.ndarray:
        """Give each row the value of its cell."""
        return np.append(per_cell, np.array(blank, per_cell.dtype))[self.places]


def coded_text(column: pd.Series) -> pd.Series:
    """Mark a categorical column as text that a reader has coded for speed, and nobody declared."""
    return column.cat.rename_categories(column.cat.categories.rename(_CODED_TEXT))


def is_declared(column: pd.Series) -> bool:
    """Tell whether a column's own type says that it holds categories."""
    categorical = isinstance(column.dtype, pd.CategoricalDtype)
    return categorical and column.cat.categories.name != _CODED_TEXT


def has_numeric_type(column: pd.Series) -> bool:
    """Tell whether a column's type is one of real numbers or of truth values."""
    return column.dtype.kind in "fiub" and not isinstance(column.dtype, pd.CategoricalDtype)


def typed_numbers(column: pd.Series) -> np.ndarray:
    """Return a column of a numeric type as floats."""
    held = getattr(column.dtype, "numpy_dtype", getattr(column.dtype, "subtype", column.dtype))
    return as_shown(column.to_numpy(dtype=held if held.kind == "f" else float, na_value=np.nan))


def typed_values(column: pd.Series, feature: Feature) -> np.ndarray | None:
    """Return numbers or seconds if the column's type holds them, and None if text must be read."""
    if has_numeric_type(column):
        numbers = typed_numbers(column)
        # Eight digits would be the first years of the 1970s in seconds, and are a date: 20240131.
        digits = feature.kind == "time" and not ((numbers < 1e7) | (numbers >= 1e8)).any()
        if digits and not is_unseen(days := _dates_of_digits(numbers)).any():
            return days
        return numbers
    if column.dtype.kind == "m":
        return column.dt.total_seconds().to_numpy(dtype=float, na_value=np.nan)
    if feature.kind == "time" and types.is_datetime64_any_dtype(column.dtype):
        return seconds_of(column)
    return None


def _dates_of_digits(numbers: np.ndarray) -> np.ndarray:
    """Read numbers such as 20240131 as dates."""
    distinct, places = np.unique(numbers, return_inverse=True)
    return read_times(np.array(list(map(name_of, distinct)), dtype=object), Spelling())[places]


def values_of(cells: np.ndarray, kind: str, spelling: Spelling) -> np.ndarray:
    """Read distinct cells as numbers or times: NaN if blank, and `UNSEEN` if unreadable."""
    return (read_times if kind == "time" else read_numbers)(cells, spelling)


def _plain(cell: Any) -> float | str:
    """Return what stays of a cell whichever way it is spelt: "1.0" is 1, and "Yes " is "yes"."""
    text = name_of(cell).casefold()
    if text in BLANKS or "_" in text:
        return text
    try:
        # A float cannot tell long codes apart.
        return int(text) if text.isdecimal() and len(text) < 100 else float(text)
    except ValueError:
        return TRUTHS.get(text, text.removesuffix(" 00:00:00"))


def spellings(categories: Sequence[str]) -> dict[float | str, int]:
    """Return the code of each category by its plain form, unless another one shares that."""
    plain = [_plain(category) for category in categories]
    uses = Counter(plain)
    return {key: code for code, key in enumerate(plain) if uses[key] == 1}


def codes_of(cells: Iterable[Any], categories: Sequence[str]) -> np.ndarray:
    """Return each cell's category, or NaN. Another spelling counts if only one category has it."""
    exact = {category: code for code, category in enumerate(categories)}
    cells = list(cells)
    codes = np.array([exact.get(str(cell), np.nan) for cell in cells], dtype=float)
    if np.isnan(codes).any():
        loose = spellings(categories)
        for i in np.flatnonzero(np.isnan(codes)):
            codes[i] = exact.get(name_of(cells[i]), loose.get(_plain(cells[i]), np.nan))
    return codes


def has_numbers(categories: Sequence[str]) -> bool:
    """Tell whether a number could stand for one of these categories."""
    return any(not isinstance(_plain(category), str) for category in categories)


def read(column: pd.Series, feature: Feature) -> np.ndarray:
    """Return new rows as indices of categories, numbers or seconds; `UNSEEN` where unknown."""
    if feature.categories is None and (typed := typed_values(column, feature)) is not None:
        return typed
    cells = Cells.of(column)
    if feature.categories is None:
        return cells.spread(values_of(cells.distinct, feature.kind, feature.spelling))
    members = feature.members
    found = np.nan_to_num(codes_of(cells.distinct, list(members)), nan=-1).astype(np.intp)
    codes = np.array([*members.values(), np.nan], dtype=float)[found]
    unknown = [
        i for i in np.flatnonzero(np.isnan(codes)) if _plain(cells.distinct[i]) not in BLANKS
    ]
    codes[unknown] = feature.size - 1 if feature.other else UNSEEN
    return cells.spread(codes)


def read_training(column: pd.Series, feature: Feature) -> tuple[Feature, np.ndarray]:
    """Return a feature with what the cells add to it, and the cells: floats, or codes with -1.

    The cells add the categories, and whether dates have times. A stray one is an error.
    """
    if feature.kind in ("ignore", "text"):
        return feature, np.full(len(column), np.nan)
    if feature.categories is not None:
        return _categories(column, feature)
    values = read(column, feature)
    if not has_numeric_type(column) and (strays := is_unseen(values)).any():
        advice = "Correct it, or set the column's type to category or ignore."
        raise StrayCellError(f"{stray(column[strays], feature)} {advice}")
    if feature.form == "date" and (values % DAY > 0).any():
        feature = feature._replace(form="date and time")
    return feature, values


def stray(cells: pd.Series, feature: Feature) -> str:
    """Name the first of these cells, which could not be read. A file's rows count from 1."""
    held = "dates" if feature.kind == "time" else "numbers"
    held += " with decimal commas" * (feature.spelling.decimal == "comma")
    place = cells.index[0]
    if cells.index.names == ["file", "data row"]:
        place = f"{place[1]} of {place[0]}"
    row = f"{'data row' if 'data row' in cells.index.names else 'row'} {place}"
    return f"Column '{feature.name}' holds {held}, but {row} has '{str(cells.iloc[0])[:40]}'."


def _categories(column: pd.Series, feature: Feature) -> tuple[Feature, np.ndarray]:
    cells = Cells.of(column)
    if is_declared(column):
        names = [cell if isinstance(cell, str) else name_of(cell) for cell in cells.distinct]
        found = list(dict.fromkeys(name for name in names if name.strip() not in ("", "?")))
    else:
        names = list(map(name_of, cells.distinct))
        if has_numeric_type(column) and feature.categories:
            # A batch of postcodes may have lost the zeros that an earlier one had.
            known = zip(names, codes_of(names, feature.categories), strict=True)
            names = [name if np.isnan(i) else feature.categories[int(i)] for name, i in known]
        elif feature.categories:
            uses = Counter(map(caseless, feature.categories))
            usual = {key: name for name in feature.categories if uses[key := caseless(name)] == 1}
            names = [name if name in MISSING else usual.get(caseless(name), name) for name in names]
        used = cells.rows > 0
        found = sorted(set(compress(names, used)) - MISSING.difference(feature.categories or ()))
    places = {name: i for i, name in enumerate(found)}
    codes = np.array([places.get(name, -1) for name in names], dtype=np.int32)
    same = np.array_equal(codes, np.arange(len(codes)))
    return feature._replace(categories=tuple(found)), cells.places if same else cells.spread(
        codes, -1
    )
