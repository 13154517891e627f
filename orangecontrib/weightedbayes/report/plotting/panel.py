"""Where a plot has put a term's cells, so that a pointer can find them."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from ..effects import Cell, Effect

#: Left, right, and the two ends upwards, in the plot's own units.
Box = tuple[float, float, float, float]


class Scale(NamedTuple):
    """The entries of one feature that are drawn, and where each begins and ends."""

    entries: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    horizontal: bool

    def within(self, box: Box) -> list[int]:
        """Return the entries that a box touches."""
        low, high = sorted(box[:2] if self.horizontal else box[2:])
        return self.entries[(self.ends > low) & (self.starts <= high)].tolist()


class Panel(NamedTuple):
    """One plot. It has a scale for each feature of its first effect, or none if it is a summary."""

    axes: Axes
    effects: Sequence[Effect]
    scales: tuple[Scale, ...] = ()
    is_map: bool = False

    def cells(self, box: Box) -> list[Cell]:
        """Return the cells that a box touches."""
        return list(product(*(scale.within(box) for scale in self.scales))) if self.scales else []

    def box(self, cell: Cell) -> Box | None:
        """Return where a cell is drawn, if it is."""
        x, y = self.axes.get_xlim(), self.axes.get_ylim()
        for scale, entry in zip(self.scales, cell, strict=False):
            if not len(places := np.flatnonzero(scale.entries == entry)):
                return None
            ends = scale.starts[places[0]], scale.ends[places[0]]
            x, y = (ends, y) if scale.horizontal else (x, ends)
        return (*x, *y) if self.scales else None


def reach(effects: Sequence[Effect], lines: Sequence[np.ndarray] = ()) -> tuple[float, float]:
    """Return a range that holds 0, the effects, their intervals and some `lines`, with room."""
    ends = [np.zeros(1), *lines]
    for effect in effects:
        margins = 0 if effect.margins is None else effect.margins
        ends += [effect.values - margins, effect.values + margins]
    low, high = min(map(np.min, ends)), max(map(np.max, ends))
    room = 0.05 * (high - low) if high - low > 1e-9 else 1
    return low - room, high + room
