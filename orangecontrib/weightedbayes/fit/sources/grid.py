"""The fine cells in which a column is counted once it has too many values to count each."""

from typing import NamedTuple

import numpy as np

from ..rounding import edges_between, rounded

#: Up to this many distinct values a column is counted exactly.
MOST_VALUES = 4096
QUANTILES = 2048
#: Even cells on either side, which reach half a span beyond the values that the grid was made of.
MARGIN_CELLS = 128
#: A grid is made of this many rows.
SURVEY_ROWS = 1 << 15
#: Short numbers about a tenth apart, for where the quantiles saw nothing. 1 to 16 are among them.
_DIGITS = (*range(10, 17), 18, 20, 22, 25, 27, 30, 35, 40, 45, 50, 55, 60, 70, 80, 90)
_STEPS = np.array([float(f"{digits}e{power}") for power in range(-3, 9) for digits in _DIGITS])
_FIXED = np.unique(np.r_[-np.inf, -_STEPS, 0, _STEPS])


class Grid(NamedTuple):
    """Cells that cover all numbers. A value equal to an edge belongs to the cell above it."""

    edges: np.ndarray  # the lower edge of each cell; the first is -inf
    crowded: bool = False  # whether the column is known to have too many values

    @classmethod
    def of(
        cls, values: np.ndarray, weights: np.ndarray | None = None, is_time: bool = False
    ) -> "Grid":
        """Give each cell an equal share of these values. Edges become cuts, so they are short."""
        fixed = np.array([-np.inf, 0]) if is_time else _FIXED
        finite = np.isfinite(values)
        distinct, places = np.unique(values[finite].astype(float), return_inverse=True)
        if not len(distinct):
            return cls(fixed)
        through = np.bincount(places, None if weights is None else weights[finite]).cumsum()
        last = ends_of_shares(through)
        inner = edges_between(distinct[last], distinct[last + 1], is_time)
        low, high = float(distinct[0]), float(distinct[-1])
        step = (high / 2 - low / 2) / MARGIN_CELLS
        distances = [step * (k + 0.5) for k in range(MARGIN_CELLS)]
        below = [rounded(low - far, step / 2, above=low, is_time=is_time) for far in distances]
        above = [rounded(high + far, step / 2, below=high, is_time=is_time) for far in distances]
        edges = np.unique(np.concatenate([fixed, inner, below, above]))
        return cls(edges, len(distinct) > MOST_VALUES)


def ends_of_shares(through: np.ndarray) -> np.ndarray:
    """Return the entries after which to cut into even shares, given the weight through each."""
    last = np.unique(through.searchsorted(np.arange(1, QUANTILES) / QUANTILES * through[-1]))
    # A frequent value is cut off on both sides.
    last = np.union1d(last, last[np.diff(through, prepend=0)[last] > through[-1] / 100] - 1)
    return last[(last >= 0) & (last < len(through) - 1)]


def cells_of(values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Return each value's cell, or -1 for NaN.

    A binary search is slow, so many values look up their leading bits and compare with one edge.
    """
    if len(values) < SURVEY_ROWS:
        return np.where(np.isnan(values), 0, edges.searchsorted(values, side="right")) - 1
    half = 1 << 19
    keys = _leading_bits(edges).astype(np.intp)
    ranks = np.where(
        keys < half, half + keys, 2 * half - 1 - keys
    )  # negative numbers run backwards
    runs = np.diff(ranks, prepend=-1, append=2 * half - 1)
    below = np.arange(len(edges) + 1, dtype=np.int16 if len(edges) < 32_000 else int).repeat(runs)
    unsure = len(edges) + 1
    below[ranks[1:][ranks[1:] == ranks[:-1]]] = unsure
    below[half + int(_leading_bits(np.array([np.inf]))[0]) + 1 :] = 0  # NaN
    below, ends = np.r_[below[half:], below[:half][::-1]], np.r_[edges, np.nan, np.nan]
    cells = np.empty(len(values), dtype=np.int32)
    for start in range(0, len(values), SURVEY_ROWS):  # stays in the processor's cache
        part = values[start : start + SURVEY_ROWS]
        found = below.take(_leading_bits(part))
        found += part >= ends.take(found)
        rest = np.flatnonzero(found == unsure)
        found[rest] = edges.searchsorted(part[rest], side="right")
        np.subtract(found, 1, out=cells[start : start + SURVEY_ROWS])
    return cells


def _leading_bits(values: np.ndarray) -> np.ndarray:
    with np.errstate(over="ignore", invalid="ignore"):
        return np.add(values, 0, dtype=np.float32).view(np.uint32) >> np.uint32(12)  # -0.0 is 0.0


def survey_rows(n_columns: int) -> int:
    """Return how many rows to make grids of; fewer in a wide table."""
    return max(QUANTILES, min(SURVEY_ROWS, 5_000_000 // n_columns))
