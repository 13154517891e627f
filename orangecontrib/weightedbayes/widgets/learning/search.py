"""The selective learner's search: a line of accuracy, with a row for each added attribute."""

from AnyQt.QtGui import QColor

from ...learners.results import SearchTrace
from ..charts.chart import GAP, MARGIN, Axis, Chart, tooltip, widest
from ..charts.pen import RIGHT, Pen

ADDED, REJECTED = QColor("#3b9bd9"), QColor("#e8593f")
WHY_FROM_ZERO = (
    "The accuracy starts at 0 because the classes are equally large. When a row is left out, its "
    "own class becomes the smallest."
)


def search_chart(trace: SearchTrace | None) -> Chart:
    """Return the chart of a search, or a note that there is none."""
    if trace is None:
        return Chart(notes=["The search is drawn here once data is connected and fitted."])
    return SearchChart(trace)


class SearchChart(Chart):
    """Draws a search from the top down, and last the addition that it turned down."""

    def __init__(self, trace: SearchTrace) -> None:
        notes = [f"Stopped: {trace.stop_reason}"]
        if trace.baseline == 0:
            notes.append(WHY_FROM_ZERO)
        super().__init__(notes=notes)
        steps = [*trace.steps, trace.rejected] if trace.rejected else trace.steps
        self._names = ["no attribute", *(f"+ {step.attribute}" for step in steps)]
        self._percents = [100 * trace.baseline, *(100 * step.accuracy for step in steps)]
        self.n_rows, self._rejected = len(self._names), len(trace.steps) + 1

    def _label(self, row: int) -> str:
        percent = f"{self._percents[row]:.1f}"
        return f"{percent} rejected" if row == self._rejected else percent

    def arrange_columns(self) -> None:
        """Put the names on the left of the line, and the accuracies on its right."""
        font = self.style.label_font
        self._names_end = MARGIN + min(widest(self._names, font), int(0.4 * self.width))
        self._labels_start = self.right - widest(map(self._label, range(self.n_rows)), font)
        low, high = max(min(self._percents) - 2, 0), min(max(self._percents) + 2, 100)
        ends = self._names_end + 2 * GAP, self._labels_start - 2 * GAP
        self._axis = Axis(low, high, *ends, self.style)
        self.columns_height = 2 * self.style.axis_font.height + 8

    def paint_columns(self, pen: Pen) -> None:
        """Paint the axis under its title."""
        font = self.style.axis_font
        pen.strip(0, font.height).text("Accuracy (%)", self._axis.left, self.right, font=font)
        self._axis.paint_ticks(pen.strip(font.height, pen.height - font.height))

    def paint_row(self, pen: Pen, row: int) -> None:
        """Paint a step's dot, and half of the line to each neighbour."""
        pen.text(self._names[row], MARGIN, self._names_end, RIGHT)
        pen.text(self._label(row), self._labels_start, self.right)
        self._axis.paint_grid(pen)
        x, half = self._axis.x(self._percents[row]), pen.height / 2
        if row:
            before = (self._axis.x(self._percents[row - 1]) + x) / 2
            pen.strip(0, half).slant(before, x, *self._stroke(row))
        if row + 1 < self.n_rows:
            after = (x + self._axis.x(self._percents[row + 1])) / 2
            pen.strip(half, half).slant(x, after, *self._stroke(row + 1))
        pen.dot(x, *self._stroke(row))

    def _stroke(self, row: int) -> tuple[QColor, bool]:
        return (REJECTED, True) if row == self._rejected else (ADDED, False)

    def tooltip(self, row: int) -> str:
        """Give the whole name."""
        return tooltip(self._names[row], [("Accuracy (%)", self._label(row))])
