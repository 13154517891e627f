"""The selective learner's search: a line of accuracy, with a row for each added attribute."""

from collections.abc import Iterator

from AnyQt.QtGui import QColor

from ...learners.results import SearchTrace
from ..charts.pen import Pen
from ..charts.style import BLUE, RED
from ..charts.table import BARS, Column, TableChart

WHY_FROM_ZERO = (
    "The accuracy starts at 0 because the classes are equally large. When a row is left out, its "
    "own class becomes the smallest."
)


class SearchChart(TableChart):
    """Draws a search from the top down, and last the addition that it turned down."""

    bars_share = 0.3

    def __init__(self, trace: SearchTrace) -> None:
        notes = [f"Stopped: {trace.stop_reason}"]
        if trace.baseline == 0:
            notes.append(WHY_FROM_ZERO)
        super().__init__(notes=notes)
        steps = [*trace.steps, trace.rejected] if trace.rejected else trace.steps
        self._names = ["no attribute", *(f"+ {step.attribute}" for step in steps)]
        self._percents = [100 * trace.baseline, *(100 * step.accuracy for step in steps)]
        self.n_rows, self._rejected = len(self._names), len(trace.steps) + 1
        self.span = max(min(self._percents) - 2, 0), min(max(self._percents) + 2, 100)

    def layouts(self) -> Iterator[list[Column]]:
        """Put the names on the left of the line, and the accuracies on its right."""
        names = Column("", self._names.__getitem__, has_names=True)
        yield [names, BARS, Column("Accuracy (%)", self._label)]

    def _label(self, row: int) -> str:
        percent = f"{self._percents[row]:.1f}"
        return f"rejected: {percent}" if row == self._rejected else percent

    def paint_bars(self, pen: Pen, row: int) -> None:
        """Paint a step's dot, and half of the line to each neighbour."""
        x = self.x(self._percents[row])
        for other, edge in (row - 1, 0), (row + 1, pen.height):
            if 0 <= other < self.n_rows:
                halfway = (x + self.x(self._percents[other])) / 2, edge
                pen.line([(x, pen.height / 2), halfway], *self._stroke(max(row, other)), width=2)
        pen.dot(x, *self._stroke(row))

    def _stroke(self, row: int) -> tuple[QColor, bool]:
        return (RED, True) if row == self._rejected else (BLUE, False)
