"""The real axis of a number or a time: its extent, its ticks, and a stretch for skewed ones."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib import dates
from matplotlib.ticker import MaxNLocator

from ...features import DAY, EPOCH, FIRST_SECOND, LAST_SECOND, Feature, number_texts
from ..effects import extent

#: A linear axis hides the rows if this share of them lies on less than that share of it.
CROWDED = {0.5: 0.08, 0.05: 0.005}
#: The axis's very end says little, as the last bin holds all of a long tail.
LAST_TICK = 0.9
#: A plot that asks for no more ticks is so small that long labels would run together.
FEW_TICKS = 4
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


class RealAxis:
    """Places a feature's values: numbers as they are, and times as matplotlib's dates.

    `rows` are those in the first feature's bins. Where a linear axis would hide them, `stretch` is
    the scale to draw on, unless it must be `linear`.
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
        self.stretch: Stretch | None = None
        edges = self.edges(self._feature)
        rows = np.ones(len(edges) - 1) if rows is None else rows
        if not linear and is_crowded(edges, rows):
            knots = np.unique(np.concatenate([self.edges(feature) for feature in features]))
            self.stretch = Stretch.of(knots, edges, rows)

    def at(self, shares: np.ndarray) -> np.ndarray:
        """Return the places that lie these shares of the axis's length from its start."""
        if self.stretch:
            return self.stretch.inverse(shares)
        return self.low + shares * (self.high - self.low)

    def share(self, places: np.ndarray) -> np.ndarray:
        """Undo `at`."""
        if self.stretch:
            return self.stretch.forward(places)
        return (places - self.low) / (self.high - self.low)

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
        """Return round places and their labels."""
        if self.stretch:
            return self._stretched_ticks(self.stretch, most)
        if not self._dated:
            places = MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(self.low, self.high)
            inside = [float(x) + 0.0 for x in places if self.low <= x <= self.high]
            texts = number_texts(inside)
            step = 2 if len(texts) > 2 and sum(map(len, texts)) > 3 * most else 1
            return inside[::step], texts[::step]
        locator = dates.AutoDateLocator("UTC", minticks=2, maxticks=max(most, 5))
        ends = dates.num2date([self.low, self.high], "UTC")
        inside = [float(x) for x in locator.tick_values(*ends) if self.low <= x <= self.high]
        moments = dates.num2date(inside, "UTC")
        texts = [moment.isoformat(" ", "seconds")[:19] for moment in moments]
        for ending in ":00", " 00:00", "-01", "-01":  # what all ticks share says nothing
            if not all(text.endswith(ending) for text in texts):
                break
            if ending != " 00:00" or self._feature.form != "time of day":
                texts = [text.removesuffix(ending) for text in texts]
        if self._feature.form == "time of day":
            return inside, [text[11:] for text in texts]
        crowded = len(texts) > (most - 1 if most > FEW_TICKS else 2)
        step = 2 if crowded and len(texts[0]) > 4 else 1
        return inside[::step], [text.replace(" ", "\n") for text in texts[::step]]

    def _stretched_ticks(self, stretch: Stretch, most: int) -> tuple[list[float], list[str]]:
        is_time = self._feature.holds == "dates"
        places = stretch.ticks(most - is_time, at_knots=is_time)
        texts = self._time_texts(places) if is_time else number_texts(places)
        ticks = dict(zip(places, texts, strict=True))

        def run_together() -> bool:
            letters = sum(len(text.partition("\n")[0]) for text in ticks.values())
            return most <= FEW_TICKS and len(ticks) > 2 and letters > 4 * most

        # An end is whatever the extreme row holds, to all its digits. The cut points say more.
        for end in self.high, self.low:
            if run_together() or (not is_time and len(ticks.get(end, "")) > LONGEST_END):
                ticks.pop(end, None)
        step = 1 + run_together()
        return list(ticks)[::step], list(ticks.values())[::step]

    def _time_texts(self, places: list[float]) -> list[str]:
        seconds = self.values_at(np.array(places))
        unit = DAY if self._feature.form == "date" else 1  # rounded up, as the bins' labels are
        moments = map(self._feature.text, np.ceil(seconds.round(3) / unit) * unit)
        return [text.replace(" ", "\n") for text in moments]
