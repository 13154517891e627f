"""Round values for what a model records of its training rows, which must not give one away."""

import math
import sys

import numpy as np

from .dates import DAY, FIRST_SECOND, LAST_SECOND

#: However close the values lie, no more digits are kept. A card or a phone number has more.
MOST_DIGITS = 6
#: A value is moved by at most this share of the width of the range that it ends.
SHARE = 0.1
_CALENDAR = (("Y", 365 * DAY), ("M", 30 * DAY), ("D", DAY), ("h", 3600), ("m", 60))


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
