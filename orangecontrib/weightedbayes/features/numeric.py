"""Features whose values are numbers, which are cut into bins: amounts, dates and word counts."""

import math
import sys
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from datetime import timedelta
from functools import lru_cache
from hashlib import blake2b
from itertools import pairwise
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype

from ..common.messages import require
from .base import MISSING_LABEL, OTHER, UNKNOWN, Feature, check_distinct
from .cells import (
    NO_VALUE,
    NOTHING,
    Cells,
    codes_of,
    has_numeric_type,
    is_unseen,
    name_of,
    typed_numbers,
)
from .dates import DAY, DIGITS, EPOCH, FIRST_SECOND, LAST_SECOND, DateFormat, seconds_of
from .numbers import NumberFormat
from .tokens import RULES

FORMS = ("date", "date and time", "time of day")
#: Levels have values between this and its double, where no measurement lies.
_LEVELS = -(2.0**1000)
#: However close the values lie, no more digits are kept. A card or a phone number has more.
MOST_DIGITS = 6
#: A value is moved by at most this share of the width of the range that it ends.
SHARE = 0.1
_CALENDAR = (("Y", 365 * DAY), ("M", 30 * DAY), ("D", DAY), ("h", 3600), ("m", 60))


@lru_cache(2**14)
def level_code(level: str) -> float:
    """Return the value of a word among numbers. It is the same in every table and batch."""
    digest = blake2b(level.encode(errors="surrogatepass"), digest_size=6).digest()
    return _LEVELS * (1 + int.from_bytes(digest) / 2**48)


def is_level(values: np.ndarray) -> np.ndarray:
    """Tell the values that stand for words from real numbers."""
    return (values <= _LEVELS) & (values > 2 * _LEVELS)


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
    def names(self) -> tuple[str, ...]:
        """The levels."""
        return self.levels

    @property
    def name_values(self) -> np.ndarray:
        """The value of each level."""
        return np.array(list(map(level_code, self.levels)), dtype=float)

    @property
    def is_pooled(self) -> bool:
        """Whether a level stands for the rare ones."""
        return OTHER in self.levels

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
        if value <= _LEVELS and value in (codes := self.codes[len(self.special) :]):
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
                elif OTHER in self.levels[-1:]:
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
        """Round an end of a range that is so wide, so that it is not the value of one row."""
        return round_number(value, width, up)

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


@dataclass(frozen=True, kw_only=True)
class Datetime(Numeric):
    """A column of dates or times. A value is in seconds since 1970, in UTC.

    Attributes
    ----------
    form : {"date", "date and time", "time of day"} or None
        How a value is shown.
    format : DateFormat
    """

    kind = "time"
    holds = "dates"

    form: str | None = None
    format: Any = DateFormat()

    def exact_texts(self, values: Sequence[float]) -> list[str]:
        """Write cut points or codes as dates."""
        if all(FIRST_SECOND <= value < LAST_SECOND for value in values):
            # A whole day or second is below a cut point exactly if it is below that rounded up.
            unit = DAY if self.form == "date" else 1
            for shown in [math.ceil(value / unit) * unit for value in values], values:
                texts = [self.text(value) for value in shown]
                if len(set(texts)) == len(texts):
                    return texts
        return super().exact_texts(values)

    def _text(self, value: float) -> str:
        if not FIRST_SECOND <= value < LAST_SECOND:
            return super()._text(value)
        moment = EPOCH + timedelta(seconds=value)
        if self.form == "date" and value % DAY == 0:
            return str(moment.date())
        # Orange keeps a time of day as one on the first day of 1970.
        return str(moment.time() if self.form == "time of day" and 0 <= value < DAY else moment)

    def learn(self, column: pd.Series) -> tuple[Self, np.ndarray]:
        """Also find whether the dates have times."""
        feature, values = super().learn(column)
        if self.form == "date" and (values[~is_level(values)] % DAY > 0).any():
            feature = feature.replace(form="date and time")
        return feature, values

    def fitting(self, cells: np.ndarray) -> np.ndarray:
        """Read distinct cells in the column's own pattern, or as times of day."""
        if self.format.pattern == DIGITS:  # a reader of files has taken some for numbers
            cells = np.array(list(map(name_of, cells)), dtype=object)
        return (DateFormat("") if self.form == "time of day" else self.format).parse(cells)

    def _typed(self, column: pd.Series) -> np.ndarray | None:
        if is_datetime64_any_dtype(column.dtype):
            return seconds_of(column)
        numbers = super()._typed(column)
        if numbers is None or self.format.pattern not in (DIGITS, None):
            return numbers
        # A reader of files has taken 20240131 for a number. Any other number is in seconds.
        distinct, places = np.unique(numbers, return_inverse=True)
        days = DateFormat(DIGITS).parse(np.array(list(map(name_of, distinct)), dtype=object))
        is_date = ~is_unseen(days) | (self.format.pattern == DIGITS) & ~np.isnan(distinct)
        return np.where(is_date, days, distinct)[places]

    def rounded(self, value: float, width: float, up: bool = False) -> float:
        """Round to a unit of the calendar or the clock."""
        return round_time(value, width, up, self.form == "date")

    def with_options(self, decimal: str | None, dates: str | None) -> Self:
        """Return the feature that reads any pattern with that order of days and months."""
        any_pattern = self.format._replace(pattern=None, order=dates)
        return self.replace(format=any_pattern) if dates else self

    def check(self) -> None:
        """Also check the form."""
        super().check()
        require(self.form in (None, *FORMS), f"'{self.name}' has the unknown form {self.form!r}")


@dataclass(frozen=True, kw_only=True)
class Word(Numeric):
    """The count of a word: a column of a bag of words, or counted in the text column `source`.

    Attributes
    ----------
    rule : str or None
        For a word of a text column: which of `tokens.RULES` splits the text. The feature's name is
        then "column: word".
    """

    kind = "word"
    is_required = False
    has_axis = False
    is_count = True

    rule: str | None = None

    @property
    def word(self) -> str | None:
        """The word itself, if it is counted in a text column."""
        word = self.name[len(self.source or "") + 2 :] if self.rule else None
        return MISSING_LABEL if word == "(blank)" else word  # as 0.3.0 named a missing text

    @property
    def labels(self) -> tuple[str, ...]:
        """The names of the bins. The first cut point lies just above 0, and is not shown."""
        if not self.cuts:
            return super().labels
        first, *others = bin_labels(number_texts(self.cuts[1:]))
        return ("absent", f"present, {first}" if others else "present", *others)

    def check(self) -> None:
        """Also check the rule."""
        super().check()
        require(self.rule in (None, *RULES), f"'{self.name}' has an unknown rule for words")


def number_texts(cuts: Sequence[float]) -> list[str]:
    """Write cut points with all their digits, so that each is the number that its label shows."""
    return [repr(float(cut) + 0.0).removesuffix(".0") for cut in cuts]


def bin_labels(cuts: Sequence[str]) -> tuple[str, ...]:
    """Name the bins around cut points that are written out."""
    if not cuts:
        return ("any value",)
    return (f"< {cuts[0]}", *(f"{low} - {high}" for low, high in pairwise(cuts)), f"≥ {cuts[-1]}")


def round_number(value: float, width: float, up: bool = False) -> float:
    """Round a finite number down or up, to a power of ten that is small beside `width`.

    Examples
    --------
    >>> round_number(31_457, 65_000), round_number(4111111111111129, 18, up=True)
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


def round_time(seconds: float, width: float, up: bool = False, are_dates: bool = False) -> float:
    """Round a time down or up to the start of a year, a month, a day, an hour or a minute.

    Dates go to a month at least, since a whole day would leave a date of birth as it is.
    """
    if not FIRST_SECOND <= seconds < LAST_SECOND:
        return round_number(seconds, width, up)
    units = _CALENDAR[:2] if are_dates else _CALENDAR
    unit = next((name for name, length in units if length <= SHARE * width), units[-1][0])
    start = np.datetime64(math.floor(seconds), "s").astype(f"M8[{unit}]")
    before, after = np.array([start, start + 1]).astype("M8[s]").astype(float).tolist()
    return after if up and before < seconds else before
