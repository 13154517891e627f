"""The Selective Naive Bayes widget's drawn search and its table."""

from html import unescape

import numpy as np
import pytest
from AnyQt.QtGui import QColor, QPalette
from AnyQt.QtWidgets import QGraphicsEllipseItem, QGraphicsSimpleTextItem
from Orange.data import Table
from orangewidget.io import PdfFormat, PngFormat, SvgFormat

from orangecontrib.weightedbayes import SelectiveNaiveBayesLearner
from orangecontrib.weightedbayes.widgets.owselectivenaivebayes import OWSelectiveNaiveBayes

HEART = Table("heart_disease")
TRACE = SelectiveNaiveBayesLearner()(HEART).search_trace


@pytest.fixture
def widget(orange):
    widget = orange.create_widget(OWSelectiveNaiveBayes)
    orange.fit(widget, HEART)
    return widget


def drawn(widget, kind):
    items = (item for item in widget.chart.drawing.items() if isinstance(item, kind))
    return sorted(items, key=lambda item: (item.y(), item.x()))


def texts(widget):
    return [item.text() for item in drawn(widget, QGraphicsSimpleTextItem)]


def test_the_search_is_drawn_with_the_rejected_step_and_the_reason(widget):
    steps = [*TRACE.steps, TRACE.rejected]
    accuracies = [TRACE.baseline, *(step.accuracy for step in steps)]
    places = [dot.x() for dot in drawn(widget, QGraphicsEllipseItem)]
    assert np.corrcoef(places, accuracies)[0, 1] == pytest.approx(1)
    reason, *_, last_label = texts(widget)
    assert TRACE.stop_reason in reason
    assert last_label == f"{100 * TRACE.rejected.accuracy:.1f} rejected"
    assert texts(widget)[-2 * len(steps) :][:2] == ["+ thal", f"{100 * steps[0].accuracy:.1f}"]


def test_a_start_at_0_is_explained(orange, widget):
    assert "equally large" not in " ".join(texts(widget))
    assert orange.fit(widget, Table("iris")).search_trace.baseline == 0
    assert "equally large" in texts(widget)[1]


def test_the_trace_is_sent_and_withdrawn(orange, widget):
    table = orange.output(widget.Outputs.search_trace)
    rows = zip(table.get_column("Feature"), table.get_column("Accuracy"), strict=True)
    assert tuple(rows) == TRACE.steps
    orange.fit(widget, None)
    assert orange.output(widget.Outputs.search_trace) is None
    assert not drawn(widget, QGraphicsEllipseItem)


def test_the_limit_counts_only_when_it_is_ticked(orange, widget):
    assert not widget.controls.max_attributes.isEnabled()
    widget.max_attributes = 2
    widget.controls.limit_attributes.click()
    assert len(orange.output(widget.Outputs.search_trace)) == 2
    assert "limit" in texts(widget)[0]
    widget.controls.limit_attributes.click()
    assert len(orange.output(widget.Outputs.search_trace)) == len(TRACE.steps) > 2


def test_the_report_holds_the_search(orange, widget):
    report = unescape(orange.report(widget))
    assert ", ".join(step.attribute for step in TRACE.steps) in report
    assert TRACE.stop_reason in report and "<img" in report


@pytest.mark.parametrize("writer", [PngFormat, SvgFormat, PdfFormat])
def test_the_chart_can_be_saved(widget, writer, tmp_path):
    path = tmp_path / f"search{writer.EXTENSIONS[0]}"
    writer.write(str(path), widget.chart.drawing)
    assert path.stat().st_size > 3000


def test_labels_follow_a_dark_palette(widget):
    palette = QPalette(QColor("#202020"))
    widget.chart.setPalette(palette)
    labels = drawn(widget, QGraphicsSimpleTextItem)
    assert {label.brush().color().name() for label in labels} == {palette.text().color().name()}
