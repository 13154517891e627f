"""The real axis of a number or a time: its extent, its ticks, and a stretch for skewed ones."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib import dates
from matplotlib.ticker import MaxNLocator

from ...features import DAY, EPOCH, FIRST_SECOND, LAST_SECOND, Feature, number_texts
from ..effects import SMALLEST, extent

#: A linear axis hides the rows if this share of them lies on less than that share of it.
CROWDED = {0.5: 0.08, 0.05: 0.005}
#: The axis's very end says little, as the last bin holds all of a long tail.
LAST_TICK = 0.9
#: A plot has room for about so many letters for each tick that it asks for.
LETTERS = 9
#: In letters. An end of a stretched axis that takes more gets no label.
LONGEST_END = 10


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


def _through(x: np.ndarray, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """Interpolate, and past the ends go on at the mean slope: missing values lie there."""
    x = np.asarray(x, dtype=float)
    inside = np.clip(x, xs[0], xs[-1])
    return np.interp(inside, xs, ys) + (x - inside) / (xs[-1] - xs[0]) * (ys[-1] - ys[0])


def round_numbers(low: float, high: float, most: int) -> list[float]:
    """Return from one to about `most` round numbers, at even steps between two ends."""
    ticks = MaxNLocator(most, steps=[1, 2, 5, 10], min_n_ticks=min(most, 2)).tick_values(low, high)
    digits = 3 - math.floor(math.log10(high - low or SMALLEST))  # or 3 × 0.2 is not 0.6
    return [round(float(tick), digits) for tick in ticks if low <= tick <= high]


class RealAxis:
    """Places a feature's values: numbers as they are, and times as matplotlib's dates.

    `rows` are those in the first feature's bins. Where a linear axis would hide them it
    `is_stretched`, unless it must be `linear`. It is then linear between the cut points. Unlike a
    logarithmic one, that also serves zeros, negative amounts, dates and codes like 999999.
    """

    def __init__(
        self, features: Sequence[Feature], rows: np.ndarray | None = None, linear: bool = False
    ) -> None:
        self._feature, self._extent = features[0], extent(features)
        low, high = self._extent
        # The date locator looks past both ends, and knows only the years 1 to 9999.
        self._dated = self._feature.holds == "dates" and (
            2 * low - high > FIRST_SECOND and 2 * high - low < LAST_SECOND and high - low >= 5
        )
        self.low, self.high = self.placed(np.array(self._extent))
        edges = self.edges(self._feature)
        rows = np.ones(len(edges) - 1) if rows is None else rows
        self.is_stretched = not linear and is_crowded(edges, rows)
        self._knots, self._shares = np.array([self.low, self.high]), np.array([0.0, 1.0])
        if self.is_stretched:
            # Half of the axis is shared evenly among the knots' gaps, and half by the rows.
            self._knots = np.unique(np.concatenate([self.edges(feature) for feature in features]))
            ranks, below = np.arange(len(self._knots)), np.r_[0, rows.cumsum()] / rows.sum()
            shares = ranks / ranks[-1] + np.interp(ranks, self._knots.searchsorted(edges), below)
            self._shares = (shares - shares[0]) / (shares[-1] - shares[0])

    def at(self, shares: np.ndarray) -> np.ndarray:
        """Return the places that lie these shares of the axis's length from its start."""
        return _through(shares, self._shares, self._knots)

    def share(self, places: np.ndarray) -> np.ndarray:
        """Undo `at`."""
        return _through(places, self._knots, self._shares)

    def placed(self, values: np.ndarray) -> np.ndarray:
        """Return the places of numbers or seconds."""
        return values / DAY + dates.date2num(EPOCH) if self._dated else values

    def values_at(self, places: np.ndarray) -> np.ndarray:
        """Undo `placed`."""
        return (places - dates.date2num(EPOCH)) * DAY if self._dated else places

    def edges(self, feature: Feature) -> np.ndarray:
        """Return the places of a feature's cut points, between the two ends of the axis."""
        return self.placed(np.clip([-np.inf, *(feature.cuts or ()), np.inf], *self._extent))

    def ticks(self, most: int) -> tuple[list[float], list[str]]:
        """Return round places and their labels, as many as have room."""
        places = self._round_places(most)
        if self._dated or (self.is_stretched and self._feature.holds == "dates"):
            ticks = self._time_ticks(places)
        else:
            ticks = dict(zip(places.tolist(), number_texts(places.tolist()), strict=True))
            # An end is whatever the extreme row holds, to all its digits. The cut points say more.
            for end in self.low, self.high:
                if self.is_stretched and len(ticks.get(end, "")) > LONGEST_END:
                    del ticks[end]
        letters = max((len(line) for text in ticks.values() for line in text.split()), default=0)
        gap, taken = max(letters + 2, LETTERS / 2) / (LETTERS * most), np.empty(0)
        for place in ticks:
            if (np.abs(self.share(taken) - self.share(np.array(place))) >= gap).all():
                taken = np.sort(np.append(taken, place))
        return taken.tolist(), [ticks[place] for place in taken]

    def _round_places(self, most: int) -> np.ndarray:
        """Return the places that deserve a tick, the most deserving first."""
        if self.is_stretched and (self._feature.holds == "dates" or len(self._knots) <= most + 2):
            return np.r_[self._knots[1:-1], self.low, self.high]
        if self.is_stretched:
            targets, reach = np.linspace(0, LAST_TICK, most), 0.2 / (most - 1)
            ranges = self.at(np.clip(targets[:, None] + [-reach, reach], 0, 1))
            # Deep inside a wide bin, as that of many zeros, a number would name no rows.
            gaps = np.abs(targets[:, None] - self._shares).min(axis=1)
            near = gaps <= max(reach, 0.5 / len(self._knots))
            return np.array([x for low, high in ranges[near] for x in round_numbers(low, high, 1)])
        if not self._dated:
            return np.array(round_numbers(self.low, self.high, most))
        locator = dates.AutoDateLocator("UTC", minticks=2, maxticks=max(most, 5))
        places = locator.tick_values(*dates.num2date([self.low, self.high], "UTC"))
        return np.array([place for place in places if self.low <= place <= self.high])

    def _time_ticks(self, places: np.ndarray) -> dict[float, str]:
        form = self._feature.form
        unit = DAY if form == "date" else 1  # rounded up, as the bins' labels are
        seconds = np.ceil(self.values_at(places).round(3) / unit) * unit
        texts = list(map(self._feature.text, seconds % DAY if form == "time of day" else seconds))
        for ending in ":00", " 00:00", "-01", "-01":  # what all ticks share says nothing
            if all(text.endswith(ending) for text in texts):
                texts = [text.removesuffix(ending) for text in texts]
        on_two_lines = [text.replace(" ", "\n") for text in texts]
        return dict(zip(self.placed(seconds).tolist(), on_two_lines, strict=True))
