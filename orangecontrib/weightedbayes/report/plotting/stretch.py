"""An axis for skewed numbers, on which every bin has room."""

import math
from typing import NamedTuple

import numpy as np

#: A linear axis hides the rows if this share of them lies on less than that share of it.
CROWDED = {0.5: 0.08, 0.05: 0.005}
#: The axis's very end says little, as the last bin holds all of a long tail.
LAST_TICK = 0.9


def is_crowded(edges: np.ndarray, rows: np.ndarray) -> bool:
    """Tell whether the rows of the bins between these edges crowd into a sliver of their axis."""
    widths = np.diff(edges) / (edges[-1] - edges[0])
    seen = (widths > 0) & (rows > 0)
    if not seen.any():
        return False
    widths, shares = widths[seen], rows[seen] / rows[seen].sum()
    densest = np.argsort(widths / shares)
    so_far = np.r_[0, shares[densest].cumsum()], np.r_[0, widths[densest].cumsum()]
    return any(np.interp(share, *so_far) < room for share, room in CROWDED.items())


class Stretch(NamedTuple):
    """A scale that is linear between knots, and takes them to places from 0 to 1.

    Unlike a logarithmic one it also serves zeros, negative amounts, dates and codes like 999999.
    """

    knots: np.ndarray
    places: np.ndarray

    @classmethod
    def of(cls, knots: np.ndarray, edges: np.ndarray, rows: np.ndarray) -> "Stretch":
        """Share half of the axis evenly among the knots' gaps, and half by the bins' `rows`."""
        ranks = np.arange(len(knots))
        below = np.r_[0, rows.cumsum()] / rows.sum()
        by_rows = np.interp(ranks, np.searchsorted(knots, edges), below)
        places = ranks / ranks[-1] + by_rows
        return cls(knots, (places - places[0]) / (places[-1] - places[0]))

    def forward(self, values: np.ndarray) -> np.ndarray:
        """Return the places of values."""
        return _through(values, self.knots, self.places)

    def inverse(self, places: np.ndarray) -> np.ndarray:
        """Return the values at places."""
        return _through(places, self.places, self.knots)

    def ticks(self, most: int, at_knots: bool) -> list[float]:
        """Return values at about even steps: knots, or else the roundest numbers there."""
        targets, reach = np.linspace(0, LAST_TICK, most), 0.2 / (most - 1)
        if at_knots or len(self.knots) <= most + 2:
            taken: list[int] = []
            cuts = range(1, len(self.knots) - 1)
            for i in *cuts, 0, len(self.knots) - 1:  # the ends come last, if there is room
                if all(abs(self.places[i] - self.places[j]) > 0.8 / most for j in taken):
                    taken.append(i)
            return self.knots[sorted(taken)].tolist()
        lows, highs = (self.inverse(np.clip(targets + side, 0, 1)) for side in (-reach, reach))
        # Deep inside a wide bin, as that of many zeros, a number would name no rows.
        gaps = np.abs(targets[:, None] - self.places).min(axis=1)
        near = gaps <= max(reach, 0.5 / len(self.knots))
        return sorted(set(map(roundest, lows[near].tolist(), highs[near].tolist())))


def _through(x: np.ndarray, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """Interpolate, and past the ends go on at the mean slope: missing values lie there."""
    x = np.asarray(x, dtype=float)
    inside = np.clip(x, xs[0], xs[-1])
    return np.interp(inside, xs, ys) + (x - inside) / (xs[-1] - xs[0]) * (ys[-1] - ys[0])


def roundest(low: float, high: float) -> float:
    """Return a number from `low` to `high` with as few digits as any."""
    if low <= 0 <= high:
        return 0.0
    top = math.floor(math.log10(max(abs(low), abs(high))))
    for power in range(top, top - 15, -1):
        for step in 10, 5, 2:
            count = math.ceil(low / (step * 10.0**power))
            if (number := float(f"{count * step}e{power}")) <= high:
                return number
    return low
