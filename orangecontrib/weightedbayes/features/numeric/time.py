"""A feature whose values are dates or times."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype

from ...common.messages import require
from ..cells import is_unseen, name_of
from ..dates import DAY, DIGITS, EPOCH, FIRST_SECOND, LAST_SECOND, DateFormat, seconds_of
from .levels import is_level
from .number import SHARE, Numeric

FORMS = ("date", "date and time", "time of day")
_CALENDAR = (("Y", 365 * DAY), ("M", 30 * DAY), ("D", DAY), ("h", 3600), ("m", 60))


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
        """Round a time down or up to the start of a year, a month, a day, an hour or a minute.

        Dates go to a month at least, since a whole day would leave a date of birth as it is.
        """
        if not FIRST_SECOND <= value < LAST_SECOND:
            return super().rounded(value, width, up)
        units = _CALENDAR[:2] if self.form == "date" else _CALENDAR
        unit = next((name for name, length in units if length <= SHARE * width), units[-1][0])
        start = np.datetime64(math.floor(value), "s").astype(f"M8[{unit}]")
        before, after = np.array([start, start + 1]).astype("M8[s]").astype(float).tolist()
        return after if up and before < value else before

    def with_options(self, decimal: str | None, dates: str | None) -> Self:
        """Return the feature that reads any pattern with that order of days and months."""
        any_pattern = self.format._replace(pattern=None, order=dates)
        return self.replace(format=any_pattern) if dates else self

    def check(self) -> None:
        """Also check the form."""
        super().check()
        require(self.form in (None, *FORMS), f"'{self.name}' has the unknown form {self.form!r}")
