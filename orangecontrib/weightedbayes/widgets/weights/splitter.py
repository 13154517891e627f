"""Two charts, one above the other."""

from AnyQt.QtCore import Qt
from AnyQt.QtGui import QResizeEvent
from AnyQt.QtWidgets import QSplitter

from ..charts.view import ChartView


class ChartSplitter(QSplitter):
    """Shares its height by what the charts need, until the user drags the divider."""

    def __init__(self, upper: ChartView, lower: ChartView) -> None:
        super().__init__(Qt.Vertical, childrenCollapsible=False)
        self._upper, self._lower, self._dragged = upper, lower, False
        self.addWidget(upper)
        self.addWidget(lower)
        self.splitterMoved.connect(self._leave_to_user)

    def share(self) -> None:
        """Show the lower chart whole, unless that would cut the upper one to under half."""
        if self._dragged:
            return
        room = self.height() - self.handleWidth()
        upper = min(self._upper.full_height(), max(room - self._lower.full_height(), room // 2))
        self.setSizes([upper, room - upper])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.share()

    def _leave_to_user(self) -> None:
        self._dragged = True
