"""Where a plot has put a term's cells, so that a pointer can find them."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.text import Text

from ..effects import Cell, Effect
from ..parts import signed

#: The special codes and levels of a number that a plot has room for.
MOST_CODES = 12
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
    values = np.concatenate(ends, axis=None)
    finite = values[np.isfinite(values)]
    low, high = finite.min(), finite.max()
    # A veto is drawn larger than every finite effect, to either side.
    veto = 1.3 * max(-low, high) or 1
    low, high = -veto if -np.inf in values else low, veto if np.inf in values else high
    room = 0.05 * (high - low) if high - low > 1e-9 else 1
    return low - room, high + room


def slant(labels: Iterable[Text]) -> None:
    """Turn the labels of ticks, so that long ones pass each other."""
    for text in labels:
        text.set(rotation=45, horizontalalignment="right", rotation_mode="anchor")


def mark_vetoes(axes: Axes, values: np.ndarray, x: np.ndarray, y: np.ndarray, ink: str) -> None:
    """Write the infinite ones of some `values`, which are drawn at the places `x` and `y`."""
    box = {"facecolor": axes.get_facecolor(), "edgecolor": ink, "boxstyle": "round,pad=0.15"}
    for i in np.flatnonzero(np.isinf(values)):
        axes.text(
            x[i], y[i], signed(values[i]), ha="center", va="center", color=ink, bbox=box, zorder=5
        )


def within(values: np.ndarray, low: float, high: float) -> np.ndarray:
    """Bring infinite effects just inside the `reach`."""
    room = 0.03 * (high - low)
    return np.nan_to_num(values, neginf=low + room, posinf=high - room)
