"""A feature whose values are numbers."""

import math
import sys
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np
import pandas as pd

from ...common.messages import require
from ..base import MISSING_LABEL, OTHER, UNKNOWN, Feature, check_distinct
from ..cells import (
    NO_VALUE,
    NOTHING,
    Cells,
    codes_of,
    has_numeric_type,
    is_unseen,
    name_of,
    typed_numbers,
)
from ..numbers import NumberFormat
from .levels import MISTYPED, is_level, level_code

#: However close the values lie, no more digits are kept. A card or a phone number has more.
MOST_DIGITS = 6
#: A value is moved by at most this share of the width of the range that it ends.
SHARE = 0.1


@dataclass(frozen=True)
class Numeric(Feature):
    """A column of numbers. Its entries are the bins, then the special codes, then the levels.

    Attributes
    ----------
    cuts : tuple of float, or None before the fit
        Increasing. A value equal to a cut point belongs to the bin above it.
    span : (float, float), or None
        Round numbers between which the finite values of training lay, where known.
    special : tuple of float
        Codes among the numbers, such as -9 for "no record".
    levels : tuple of str
        Cells that are no numbers, such as "<0.5". A level's value is its `level_code`. If the
        last is "(other)", it pools the rare ones, and those that training never saw join it.
    format : NumberFormat
    """

    kind = "number"
    holds = "numbers"
    has_axis = True

    name: str
    _: KW_ONLY
    cuts: tuple[float, ...] | None = None
    span: tuple[float, float] | None = None
    special: tuple[float, ...] = ()
    levels: tuple[str, ...] = ()
    format: Any = NumberFormat()
    source: str | None = None

    @property
    def size(self) -> int:
        """The number of bins, special codes and levels."""
        return self.n_bins + len(self.special) + len(self.levels)

    @property
    def codes(self) -> tuple[float, ...]:
        """The special codes, and then the values of the levels."""
        return (*self.special, *map(level_code, self.levels)) if self.levels else self.special

    @property
    def members(self) -> dict[str, int]:
        """The entry of each level."""
        return {level: i for i, level in enumerate(self.levels, self.size - len(self.levels))}

    @property
    def labels(self) -> tuple[str, ...]:
        """The names of the bins, the special codes and the levels."""
        bins = bin_labels(self.exact_texts(self.cuts or ()))
        if not self.cuts and self.codes:
            bins = ("any other value",)
        codes = (f"= {text}" for text in self.exact_texts(self.special))
        # Orange needs distinct names, and a level such as "< 5" may read like a bin.
        return (*bins, *codes, *(f'"{v}"' if v in bins or v[:1] == "=" else v for v in self.levels))

    @property
    def name_values(self) -> np.ndarray:
        """The value of each level."""
        return np.array(list(map(level_code, self.levels)), dtype=float)

    def name_places(self, values: np.ndarray) -> np.ndarray:
        """Return the index of each value among the levels, or -1."""
        if not self.levels:
            return np.full(len(values), -1)
        return pd.Index(self.name_values).get_indexer(values)

    def with_names(self, names: tuple[str, ...], pooled: bool = False) -> Self:
        """Return the feature with these levels."""
        return self.replace(levels=(*names, OTHER) if pooled else names)

    def without_levels(self, values: np.ndarray) -> np.ndarray:
        """Return the numbers, with NaN for the levels. A float32 is too short to hold one."""
        return np.where(is_level(values), np.nan, values) if values.itemsize == 8 else values

    def exact_texts(self, values: Sequence[float]) -> list[str]:
        """Write cut points or codes so that each is the value that its text shows."""
        return number_texts(values)

    def text(self, value: float) -> str:
        """Write a number, or name a level."""
        if math.isnan(value):
            return UNKNOWN if is_unseen(value) else MISSING_LABEL
        if self.levels and value in (codes := self.codes[len(self.special) :]):
            return self.levels[codes.index(value)]
        return self._text(value)

    def _text(self, value: float) -> str:
        return f"{value:.12g}"

    def read(self, column: pd.Series) -> np.ndarray:
        """Return each cell's number, in the column's format or the plain one, or its level."""
        if (typed := self._typed(column)) is not None:
            return typed
        cells = Cells.of(column)
        values = self.parse(cells.distinct)
        if len(words := np.flatnonzero(is_unseen(values))):
            found = codes_of(cells.distinct[words], self.levels)
            for i, level in zip(words, found, strict=True):
                if not np.isnan(level):
                    values[i] = level_code(self.levels[int(level)])
                elif name_of(cells.distinct[i]).casefold() in NOTHING:
                    values[i] = np.nan
                elif self.is_pooled and not MISTYPED.match(str(cells.distinct[i]).strip()):
                    values[i] = level_code(OTHER)
        return cells.spread(values)

    def learn(self, column: pd.Series) -> tuple[Self, np.ndarray]:
        """Return the feature with a level for each cell that is no number, and the values."""
        if (typed := self._typed(column)) is not None:
            return self, typed
        cells = Cells.of(column)
        values = self.parse(cells.distinct)
        words = np.flatnonzero(is_unseen(values) & (cells.rows > 0))
        names = list(map(name_of, cells.distinct[words]))
        values[words] = list(map(level_code, names))
        return self.replace(levels=tuple(sorted(set(names)))), cells.spread(values)

    def parse(self, cells: np.ndarray) -> np.ndarray:
        """Read distinct cells as numbers: NaN for no value, and `UNSEEN` for any other word."""
        values = self.fitting(cells)
        left = np.flatnonzero(is_unseen(values))
        if len(left):
            plain = type(self.format)()
            values[left] = plain.parse(cells[left])
        for i in np.flatnonzero(is_unseen(values)):
            if NO_VALUE.fullmatch(name_of(cells[i])):
                values[i] = np.nan
        return values

    def fitting(self, cells: np.ndarray) -> np.ndarray:
        """Read distinct cells in the column's own format alone; `UNSEEN` where they do not fit."""
        return self.format.parse(cells)

    def _typed(self, column: pd.Series) -> np.ndarray | None:
        """Return the values if the column's type holds them, and None if text must be read."""
        if column.dtype.kind == "m":
            return column.dt.total_seconds().to_numpy(dtype=float, na_value=np.nan)
        return typed_numbers(column) if has_numeric_type(column) else None

    def is_unreadable(self, values: np.ndarray) -> np.ndarray:
        """Tell the words, unless training had words too: then they are only new levels."""
        return super().is_unreadable(values) if self.levels else is_unseen(values)

    def with_options(self, decimal: str | None, dates: str | None) -> Self:
        """Return the feature with another decimal mark."""
        return self.replace(format=self.format.with_mark(decimal)) if decimal else self

    def rounded(self, value: float, width: float, up: bool = False) -> float:
        """Round an end of a range, so that it is not the value of one row.

        It goes down or up to a power of ten that is small beside the range's `width`.

        Examples
        --------
        >>> Numeric("x").rounded(31_457, 65_000), Numeric("x").rounded(4111111111111129, 18, True)
        (31000.0, 4111120000000000.0)
        """
        size = max(min(width, sys.float_info.max) * SHARE, abs(value) * 10.0 ** (1 - MOST_DIGITS))
        if not size:
            return value
        power, sign = math.floor(math.log10(size)), 1 if up else -1
        try:
            short = round(float(value), -power)
            if sign * short < sign * value:
                short = round(short + sign * 10.0**power, -power)
        except OverflowError:
            short = value
        return short + 0.0 if math.isfinite(short) else value

    def with_span(self, low: float, high: float) -> Self:
        """Return the feature with a span that holds these values, if they are finite."""
        if not -math.inf < low <= high < math.inf:
            return self
        width = high - low
        return self.replace(span=(self.rounded(low, width), self.rounded(high, width, up=True)))

    def unbinned(self) -> Self:
        """Return the feature without cut points, span and special codes."""
        return self.replace(cuts=None, span=None, special=())

    def state(self) -> dict[str, Any]:
        """Return the fields, and of the format those that differ from the plain one's."""
        state, plain = super().state(), self.format._field_defaults
        if "format" in state:
            state["format"] = {k: v for k, v in self.format._asdict().items() if v != plain[k]}
        return state

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        """Make the feature of a `state`. JSON holds infinities as text."""
        fields = {**state, "cuts": state["cuts"]}
        for key in ("cuts", "span", "special"):
            if fields.get(key) is not None:
                require(isinstance(fields[key], list | tuple), f"the {key} have the wrong type")
                fields[key] = tuple(map(float, fields[key]))
        if "format" in state:
            given = {k: tuple(v) if isinstance(v, list) else v for k, v in state["format"].items()}
            fields["format"] = type(cls.format)(**given)
        return super().from_state(fields)

    def check(self) -> None:
        """Check that the cut points increase, and that the codes and the format are possible."""
        super().check()
        name, cuts = self.name, self.cuts
        require(cuts is not None, f"'{name}' has no cut points")
        rising = all(low < high for low, high in pairwise((-math.inf, *(cuts or ()))))
        require(rising, f"the cut points of '{name}' do not increase")
        codes = set(filter(math.isfinite, self.special))
        require(len(codes) == len(self.special), f"the codes of '{name}' are impossible")
        check_distinct(self.levels, f"the levels of '{name}'")
        if self.span is not None:
            low, high = self.span
            require(-math.inf < low <= high < math.inf, f"the span of '{name}' is impossible")
        require(self.format.is_valid, f"'{name}' has an unknown format")


def number_texts(cuts: Sequence[float]) -> list[str]:
    """Write cut points with all their digits, so that each is the number that its label shows."""
    return [repr(float(cut) + 0.0).removesuffix(".0") for cut in cuts]


def bin_labels(cuts: Sequence[str]) -> tuple[str, ...]:
    """Name the bins around cut points that are written out."""
    if not cuts:
        return ("any value",)
    return (f"< {cuts[0]}", *(f"{low} - {high}" for low, high in pairwise(cuts)), f"≥ {cuts[-1]}")
