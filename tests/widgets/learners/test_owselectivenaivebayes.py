"""The Selective Naive Bayes widget's drawn search and its table."""

from html import unescape

import numpy as np
import pytest
from AnyQt.QtGui import QColor, QPalette
from Orange.data import Table

from orangecontrib.weightedbayes import SelectiveNaiveBayesLearner
from orangecontrib.weightedbayes.widgets.charts.style import BLUE, RED
from orangecontrib.weightedbayes.widgets.owselectivenaivebayes import OWSelectiveNaiveBayes
from tests.widgets.charts.looking import centre, drawn_texts

HEART = Table("heart_disease")
TRACE = SelectiveNaiveBayesLearner()(HEART).search_trace


@pytest.fixture
def widget(orange):
    widget = orange.create_widget(OWSelectiveNaiveBayes)
    orange.fit(widget, HEART)
    return widget


def texts(widget):
    return drawn_texts(widget.view)


def dot_place(view, image, row):
    y, colors = centre(view, row).y(), {BLUE.name(), RED.name()}
    return np.mean([x for x in range(image.width()) if image.pixelColor(x, y).name() in colors])


def test_the_search_is_drawn_with_the_rejected_step_and_the_reason(widget):
    steps = [*TRACE.steps, TRACE.rejected]
    accuracies = [TRACE.baseline, *(step.accuracy for step in steps)]
    widget.show()
    widget.grab()
    image = widget.view.rows.viewport().grab().toImage()
    places = [dot_place(widget.view, image, row) for row in range(len(accuracies) - 1)]
    assert np.corrcoef(places, accuracies[:-1])[0, 1] == pytest.approx(1, abs=1e-3)
    drawn = texts(widget)
    assert TRACE.stop_reason in " ".join(drawn)
    assert f"rejected: {100 * TRACE.rejected.accuracy:.1f}" in drawn
    assert drawn[drawn.index("+ thal") + 1] == f"{100 * steps[0].accuracy:.1f}"


def test_a_start_at_0_is_explained(orange, widget):
    assert "equally large" not in " ".join(texts(widget))
    assert orange.fit(widget, Table("iris")).search_trace.baseline == 0
    assert "equally large" in " ".join(texts(widget))


def test_the_trace_is_sent_and_withdrawn(orange, widget):
    table = orange.output(widget.Outputs.search_trace)
    rows = zip(table.get_column("Feature"), table.get_column("Accuracy"), strict=True)
    assert tuple(rows) == TRACE.steps
    orange.fit(widget, None)
    assert orange.output(widget.Outputs.search_trace) is None
    assert "+ thal" not in texts(widget)


def test_the_limit_counts_only_when_it_is_ticked(orange, widget):
    assert not widget.controls.max_attributes.isEnabled()
    widget.max_attributes = 2
    widget.controls.limit_attributes.click()
    assert len(orange.output(widget.Outputs.search_trace)) == 2
    assert "limit" in " ".join(texts(widget))
    widget.controls.limit_attributes.click()
    assert len(orange.output(widget.Outputs.search_trace)) == len(TRACE.steps) > 2


def test_the_report_holds_the_search(orange, widget):
    report = unescape(orange.report(widget))
    assert ", ".join(step.attribute for step in TRACE.steps) in report
    assert TRACE.stop_reason in report and "<img" in report


@pytest.mark.parametrize("writer", OWSelectiveNaiveBayes.graph_writers)
def test_the_chart_can_be_saved(widget, writer, tmp_path):
    path = tmp_path / f"search{writer.EXTENSIONS[0]}"
    writer.write(str(path), widget.view.picture)
    assert path.stat().st_size > 3000


def test_labels_follow_a_dark_palette(widget):
    palette = QPalette(QColor("#202020"))
    widget.view.setPalette(palette)
    assert widget.view.chart.style.ink == palette.text().color()
