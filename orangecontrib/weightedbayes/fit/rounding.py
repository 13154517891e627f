"""Short numbers for cut points, so that a cut point is exactly what its label shows."""

import math

import numpy as np

from ..features import DAY

HOUR, MINUTE = 3600, 60
#: A midpoint of this many digits is short enough, and stays as Orange and Weka have it.
DIGITS = 6
#: Any other cut point stays within this share of the gap from its middle.
NEAR = 0.05


def cuts_between(low: np.ndarray, high: np.ndarray, is_time: bool = False) -> np.ndarray:
    """Return a short number above each of `low` and at most `high`, near their midpoint.

    Examples
    --------
    >>> cuts_between(np.array([0.2, 1.9, 10.12345]), np.array([0.4, 3, 31.2])).tolist()
    [0.3, 2.45, 20.0]
    """
    gaps = zip(low.tolist(), high.tolist(), strict=True)
    return np.array([_between(*gap, is_time) for gap in gaps], dtype=float)


def edges_between(low: np.ndarray, high: np.ndarray, is_time: bool) -> np.ndarray:
    """Do as `cuts_between` for a grid's thousands of edges, which may be further off centre."""
    with np.errstate(all="ignore"):
        power = np.floor(np.log10(high - low))
        middle, scale = low / 2 + high / 2, 10 ** np.abs(power)
        edges = np.where(
            power < 0, np.rint(middle * scale) / scale, np.rint(middle / scale) * scale
        )
    # Up to 10²² a power of ten is exact, and so the result is the float nearest to its digits.
    rest = ~((low < edges) & (edges <= high) & (np.abs(power) <= 22)) | is_time
    edges[rest] = cuts_between(low[rest], high[rest], is_time)
    return edges + 0.0


def _between(below: float, above: float, is_time: bool) -> float:
    # Halves stay finite even from the least float to the greatest.
    middle, slack = below / 2 + above / 2, 2 * NEAR * (above / 2 - below / 2)
    if not middle > below:  # neighbouring floats and infinities have no midpoint that parts them
        return above
    short, noise = float(f"{middle:.{DIGITS}g}"), 2 * math.ulp(max(-below, above))
    if not is_time and below < short <= above and abs(short - middle) <= noise:
        return short
    return rounded(middle, slack, below, above, is_time)


def rounded(
    cut: float,
    slack: float,
    below: float = -math.inf,
    above: float = math.inf,
    is_time: bool = False,
) -> float:
    """Return the shortest number within `slack` of a cut that is over `below` and at most `above`.

    A time becomes a midnight, or else a whole second, wherever one lies between those two.
    """
    if not (math.isfinite(cut) and 0 < slack < 1e300):
        return cut
    if is_time:
        for unit, reach in (DAY, DAY), (HOUR, slack), (MINUTE, slack), (1, 1):
            for multiple in _neighbours(cut / unit):
                short = float(multiple * unit)
                if below < short <= above and abs(short - cut) <= reach:
                    return short
    # At most one multiple of this power of ten is near, so no coarser power can give another.
    power = math.floor(math.log10(slack) + math.log10(2)) + 1
    while (step := 10.0**power) > math.ulp(cut):
        for multiple in _neighbours(cut / step):
            short = float(f"{multiple}e{power}")  # a product would bring back the long tail
            if below < short <= above and abs(short - cut) <= slack:
                return short
        power -= 1
    return cut


def _neighbours(value: float) -> tuple[int, int]:
    """Return the whole numbers on both sides, the nearer first.

    A half goes up: noon and the next midnight part dates alike, as a cut point is in the upper bin.
    """
    lower = math.floor(value)
    return (lower + 1, lower) if value - lower > 0.5 - 1e-6 else (lower, lower + 1)
