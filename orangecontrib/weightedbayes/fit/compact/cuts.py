"""The round numbers at which a line may cut a column. The classes have no say in them."""

import numpy as np

from ...features import FIRST_SECOND, LAST_SECOND
from ..sample import Column

#: The ranks are divided into this many stretches, and each offers its roundest number.
N_STRETCHES = 20
#: A value that this share of the rows have can be cut off on either side.
COMMON_VALUE = 0.05
CALENDAR_UNITS = ("Y", "M", "D", "h", "m", "s")


def candidate_cuts(column: Column) -> np.ndarray:
    """Return increasing cut points, each of which parts the column's values in another place."""
    values, places = np.unique(column.values, return_inverse=True)
    if len(values) < 2:
        return np.empty(0)
    rows = np.bincount(places, column.weights)
    # Gap i lies between the values i and i + 1.
    first = last = np.arange(len(values) - 1)
    if len(values) > N_STRETCHES:
        ranks = (np.cumsum(rows)[:-1] / rows.sum()).clip(0, 1)
        # The stretches are shorter in the tails, where the rare class often is.
        scale = (ranks + np.arccos(1 - 2 * ranks) / np.pi) / 2
        starts = np.flatnonzero(np.diff(np.floor(N_STRETCHES * scale + 1e-9), prepend=-1))
        common = rows >= COMMON_VALUE * rows.sum()
        beside = np.flatnonzero(common[:-1] | common[1:])
        first, last = np.r_[starts, beside], np.r_[starts[1:] - 1, last[-1], beside]
    low, high = values[first], values[last + 1]
    cuts = roundest(low, high)
    cuts = np.sort(_roundest_times(low, high, cuts) if column.is_time else cuts)
    return cuts[np.unique(values.searchsorted(cuts), return_index=True)[1]]


def roundest(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Return the numbers with the fewest digits that are above `low` and at most `high`."""
    cuts = np.where((low < 0) & (high >= 0), 0, high)
    left = np.flatnonzero((cuts != 0) & np.isfinite(low) & np.isfinite(high))
    power = np.floor(np.log10(np.maximum(np.abs(low[left]), np.abs(high[left]))))
    for _ in range(15):
        for digit in 10, 5:
            with np.errstate(all="ignore"):
                # Dividing by a whole power of ten gives the float that its decimal is read as.
                up, down = 10 ** np.maximum(power - 1, 0), 10 ** np.maximum(1 - power, 0)
                middle = (low[left] / 2 + high[left] / 2) / up * down / digit
                found = np.floor(middle + 0.5 + 1e-9) * digit * up / down
            fits = (found > low[left]) & (found <= high[left])
            cuts[left[fits]] = found[fits]
            left, power = left[~fits], power[~fits]
        if not len(left):
            break
        power -= 1
    return cuts


def _roundest_times(low: np.ndarray, high: np.ndarray, otherwise: np.ndarray) -> np.ndarray:
    """Prefer the start of a year, then of a month, a day and so on."""
    cuts = otherwise
    seconds = np.floor(high.clip(FIRST_SECOND, LAST_SECOND)).astype(np.int64).view("M8[s]")
    for unit in reversed(CALENDAR_UNITS):
        start = seconds.astype(f"M8[{unit}]").astype("M8[s]").astype(np.int64)
        cuts = np.where((start > low) & (start <= high), start, cuts)
    return cuts
