"""A chart's head, rows and notes keep their places, whatever the room."""

import pytest
from AnyQt.QtGui import QPalette

from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.widgets.charts.chart import Chart
from orangecontrib.weightedbayes.widgets.charts.style import BLUE, Style
from orangecontrib.weightedbayes.widgets.charts.view import ChartView
from tests.tables import weather

WEATHER = weather()
LARGE = {("Fonts", role, "Font size"): 20 for role in ("Title", "Label", "Axis", "Legend")}


def test_the_rows_start_below_the_head_at_every_size(orange):
    view, chart = ChartView(), Chart("A long title " * 12, notes=["A long note. " * 20])
    chart.n_rows = 12
    view.set_chart(chart)
    view.show()
    for size in (900, 600), (420, 600), (700, 300), (400, 140), (900, 600):
        view.resize(*size)
        for _ in range(3):
            orange.process_events()
        rows = view.rows.geometry()
        assert rows.top() == chart.head_height and rows.height() >= 4 * chart.row_height
        assert rows.bottom() + chart.foot_height < view.widget().height()
        assert bool(view.verticalScrollBar().maximum()) == (size == (400, 140))
    view.deleteLater()


@pytest.mark.parametrize("settings", [{}, LARGE])
def test_a_small_window_keeps_rows_and_names(orange, either_widget, settings):
    model = WeightedNaiveBayesLearner()(WEATHER)
    widget = either_widget(model, WEATHER, visual_settings=dict(settings))
    widget.resize(600, 400)
    orange.process_events()
    for view in widget.views:
        chart = view.chart
        assert view.rows.height() >= min(chart.n_rows, 4) * chart.row_height
        (start, end), *_, (_, last) = chart.places
        assert end - start >= chart.style.label_font.width("sunny") and last <= view.rows.width()


def test_a_key_of_the_legend_stays_on_one_line(orange):
    chart = Chart(legend=[("very high risk", BLUE)] * 12)
    for width in range(300, 500, 20):
        chart.arrange(Style(QPalette(), {}), width)
        assert chart.heading.height
        block = chart.heading.firstBlock()
        lines = map(block.layout().lineAt, range(block.layout().lineCount()))
        assert {block.text()[line.textStart()] for line in lines} == {"■"}
