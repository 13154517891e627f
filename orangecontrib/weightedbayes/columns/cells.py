"""Reads a column as one kind of feature, wherever the meaning of its cells is plain."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api import types

from .features import UNSEEN, Feature

#: How Orange, Weka, R and databases write a missing value. A category of that name comes first.
BLANKS = frozenset(["", "?", ".", "~", "na", "n/a", "nan", "nat", "null"])
TRUTHS = {"false": 0.0, "true": 1.0}


class Reading(NamedTuple):
    """A column as numbers, and its cells that are neither blank nor understood."""

    values: np.ndarray
    n_unknown: int = 0
    examples: Sequence[str] = ()


def _plain(cell: Any) -> float | str:
    """Return what stays of a cell whichever way it is spelt: "1.0" is 1, and "Yes " is "yes"."""
    text = str(cell).strip().casefold()
    if text in BLANKS:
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
            codes[i] = loose.get(_plain(cells[i]), np.nan)
    return codes


def has_numbers(categories: Sequence[str]) -> bool:
    """Tell whether a number could stand for one of these categories."""
    return any(not isinstance(_plain(category), str) for category in categories)


def is_number(column: pd.Series) -> bool:
    """Tell whether a column's type is one of real numbers or of truth values."""
    return types.is_numeric_dtype(column.dtype) and not types.is_complex_dtype(column.dtype)


def read(column: pd.Series, feature: Feature) -> Reading:
    """Return a column as indices of the feature's categories, as numbers or as seconds."""
    if feature.categories is None:
        if is_number(column):
            return Reading(column.to_numpy(dtype=float, na_value=np.nan))
        if types.is_timedelta64_dtype(column.dtype):
            return Reading(column.dt.total_seconds().to_numpy())
        if feature.kind == "time" and types.is_datetime64_any_dtype(column.dtype):
            return Reading(_seconds(pd.to_datetime(column, utc=True)))
    # Cells repeat, so each distinct one is read once.
    places, found = pd.factorize(column)
    # Going through objects would lengthen a float32's 0.1.
    cells = list(found.to_numpy() if is_number(column) else found)
    if feature.categories is not None:
        values = codes_of(cells, feature.categories)
    else:
        values = _numbers(pd.Series(cells, dtype=object), feature.kind)
    unknown = [i for i in np.flatnonzero(np.isnan(values)) if _plain(cells[i]) not in BLANKS]
    n_unknown = int(np.isin(places, unknown).sum()) if unknown else 0
    values[unknown] = UNSEEN
    examples = [str(cells[i]) for i in unknown[:3]]
    return Reading(np.append(values, np.nan)[places], n_unknown, examples)


def _numbers(cells: pd.Series, kind: str) -> np.ndarray:
    if kind == "time":
        texts = (
            cells.map(str)
            .astype(object)
            .str.strip()
            .str.replace(r"^(?=\d\d:)", "1970-01-01 ", regex=True)
        )
        return _seconds(pd.to_datetime(texts, format="ISO8601", utc=True, errors="coerce"))
    # Python's float, unlike pandas' parser, is exact to the last digit, which a cut may turn on.
    return np.array(
        [np.nan if isinstance(key := _plain(cell), str) else key for cell in cells], float
    )


def _seconds(times: pd.Series) -> np.ndarray:
    since = times.dt.tz_localize(None).to_numpy() - np.datetime64(0, "s")
    return since / np.timedelta64(1, "s")
