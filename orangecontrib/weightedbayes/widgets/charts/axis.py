"""A horizontal scale with round ticks."""

import math

from .pen import CENTRE, Pen
from .style import Style


class Axis:
    """Maps the values from `low` to `high` onto the positions from `left` to `right`."""

    def __init__(self, low: float, high: float, left: float, right: float, style: Style) -> None:
        self._low, self._span, self._style = low, (high - low) or 1.0, style
        self.left, self.right = left, max(right, left + 20)
        room = 2 * style.axis_font.width(f"{max(abs(low), abs(high)):.1e}"[:3] + "00")
        least = self._span / max(2, (self.right - left) / room)
        unit = 10.0 ** math.floor(math.log10(least))
        step = next(n * unit for n in (1, 2, 5, 10) if n * unit >= least)
        first, last = math.ceil(low / step - 1e-9), math.floor((low + self._span) / step + 1e-9)
        self._ticks = [i * step for i in range(first, last + 1)]

    def x(self, value: float) -> float:
        """Return a value's position."""
        return self.left + (value - self._low) / self._span * (self.right - self.left)

    def paint_ticks(self, pen: Pen) -> None:
        """Write the ticks' values, over a line along the bottom of the strip."""
        style = self._style
        for tick in self._ticks:
            x, label = self.x(tick), f"{tick:g}".replace("-", "−")
            pen.strip(0, pen.height - 5).text(label, x - 200, x + 200, CENTRE, style.axis_font)
            pen.strip(pen.height - 4, 4).upright(x, style.rule)
        pen.strip(pen.height - 1, 1).level(self.left, self.right, style.rule)

    def paint_grid(self, pen: Pen) -> None:
        """Carry the ticks down through a row."""
        for tick in self._ticks if self._style.gridlines else ():
            pen.upright(self.x(tick), self._style.grid)
