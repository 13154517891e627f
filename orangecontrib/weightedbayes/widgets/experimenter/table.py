"""How the Experimenter shows a comparison as a table."""

from html import escape

import numpy as np
from AnyQt.QtCore import Qt
from AnyQt.QtGui import QColor
from AnyQt.QtWidgets import QTableWidget, QTableWidgetItem

from ...experiments import Experiment
from ...report.experiments.comparison import Comparison
from ...report.experiments.significance import p_text
from ...report.plotting.theme import AGAINST, FOR, shortened
from ...report.text_table import wrapped
from ..shared.lines import as_lines, bold_font

GAP = 14  # pixels
#: See-through, and so right for a light and a dark palette.
MARK_COLORS = {1: QColor(f"#38{AGAINST[1:]}"), -1: QColor(f"#38{FOR[1:]}")}


def as_html(texts: list[str]) -> str:
    """Write plain texts for a tooltip or a report."""
    return f"<p>{'<br>'.join(map(escape, texts))}</p>"


class ScoreTable(QTableWidget):
    """Data sets by learners, in which a data set can be selected.

    The cells are Qt's own items. A model in Python would wait for the running fit at each call.
    """

    def __init__(self) -> None:
        super().__init__(editTriggers=QTableWidget.NoEditTriggers)
        as_lines(self)
        self.setHorizontalScrollMode(QTableWidget.ScrollPerPixel)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignLeft | Qt.AlignVCenter)

    def show_scores(self, experiment: Experiment, shown: Comparison, selected: str) -> None:
        """Fill the table, and select a data set without a signal."""
        table = shown.table(spread=True)
        self.blockSignals(True)
        self.setRowCount(len(table.rows))
        self.setColumnCount(len(table.head))
        for column, text in enumerate(table.head):
            head = QTableWidgetItem("\n".join(wrapped(shortened(text, 45), 15)))
            head.setToolTip(as_html([text]))
            self.setHorizontalHeaderItem(column, head)
        for row, texts in enumerate(table.rows):
            items = [QTableWidgetItem(shortened(text.strip(), 40)) for text in texts]
            if row < len(shown.names):
                self._explain(items, experiment, shown, row)
            else:
                items[0].setFont(bold_font())
            for column, item in enumerate(items):
                if row >= len(shown.names):
                    item.setFlags(Qt.ItemIsEnabled)
                self.setItem(row, column, item)
        self.clearSelection()
        if selected in shown.names:
            self.setAutoScroll(False)  # the user may have scrolled elsewhere
            self.selectRow(shown.names.index(selected))
            self.setAutoScroll(True)
        self.blockSignals(False)
        self.resizeColumnsToContents()
        for column in range(self.columnCount()):
            self.setColumnWidth(column, self.columnWidth(column) + GAP)

    def _explain(
        self, items: list[QTableWidgetItem], experiment: Experiment, shown: Comparison, row: int
    ) -> None:
        """Give a data set's cells their tooltips and colours, and tell failed from waiting."""
        name = shown.names[row]
        items[0].setToolTip(as_html([name, *experiment.notes_of(name)]))
        for column, learner in enumerate(shown.learners):
            item = items[1 + column]
            cell = experiment.refusal(name) or experiment.cell(name, learner)
            if cell is None:
                item.setText("…")
            elif isinstance(cell, str):
                item.setText("failed")
                item.setToolTip(as_html([cell]))
            elif not np.isnan(p := shown.ps[row, column]):
                item.setToolTip(as_html([f"Against the baseline, p is {p_text(p)}."]))
            if color := MARK_COLORS.get(shown.marks[row, column]):
                item.setBackground(color)
