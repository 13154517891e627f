"""Short numbers for cuts, so that a cut is exactly what its label shows."""

import math

import numpy as np

from ..columns.features import DAY

HOUR, MINUTE = 3600, 60
#: A cut stays within this share of the gap from its middle. Between 2 and 3 it is still 2.5.
NEAR = 0.05


def cuts_between(
    low: np.ndarray, high: np.ndarray, is_time: bool = False, near: float = NEAR
) -> np.ndarray:
    """Return a short number above each of `low` and at most `high`, near their midpoint.

    Examples
    --------
    >>> cuts_between(np.array([0.2, 2, 10.1234]), np.array([0.4, 3, 31.2])).tolist()
    [0.3, 2.5, 20.0]
    """
    cuts = []
    for below, above in zip(low.tolist(), high.tolist(), strict=True):
        # Halves stay finite even from the least float to the greatest.
        middle, slack = below / 2 + above / 2, 2 * near * (above / 2 - below / 2)
        # Neighbouring floats, and infinities, have no midpoint that separates them.
        cuts.append(rounded(middle, slack, below, above, is_time) if middle > below else above)
    return np.array(cuts, dtype=float)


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
            if abs(multiple * step - cut) <= slack:
                short = float(f"{multiple}e{power}")  # a product would bring back the long tail
                if below < short <= above:
                    return short
        power -= 1
    return cut


def _neighbours(value: float) -> tuple[int, int]:
    """Return the whole numbers on both sides, the nearer first.

    A half goes up: 105.5 and 106 part whole numbers alike, since a cut belongs to the upper bin.
    """
    lower = math.floor(value)
    return (lower + 1, lower) if value - lower > 0.5 - 1e-6 else (lower, lower + 1)
