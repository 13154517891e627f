"""A column of free text in the widgets."""

import re

import numpy as np
import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtGui import QTextCursor
from AnyQt.QtTest import QTest
from Orange.data import DiscreteVariable, Domain, StringVariable, Table

from orangecontrib.weightedbayes import (
    RefinedNaiveBayesLearner,
    TextNaiveBayesLearner,
    WeightedNaiveBayesLearner,
)
from orangecontrib.weightedbayes.widgets.owattributeeffects import OWAttributeEffects
from orangecontrib.weightedbayes.widgets.owimportmodel import OWImportModel
from orangecontrib.weightedbayes.widgets.owtextnaivebayes import OWTextNaiveBayes
from tests.texts import TEXT, X, Y, as_table

from .looking import choose, drawn_texts

DATA = as_table(X, Y)


@pytest.fixture(scope="module")
def model():
    return RefinedNaiveBayesLearner(types=TEXT)(DATA)


def ticks(widget):
    items = map(widget.texts_view.item, range(widget.texts_view.count()))
    return {item.text(): item.checkState() == Qt.Checked for item in items}


def test_the_user_chooses_among_the_text_columns(orange):
    domain = Domain([], DATA.domain.class_var, list(map(StringVariable, ["note", "title", "id"])))
    cells = np.column_stack([X["note"], X["note"][::-1], [f"u{i}" for i in X.index]])
    data = Table.from_numpy(domain, np.empty((len(Y), 0)), Y, cells)
    widget = orange.create_widget(OWTextNaiveBayes)
    assert list(orange.fit(widget, data).attribute_weights) == ["note", "title"]
    assert ticks(widget) == {"note": True, "title": True, "id": False}
    widget.texts_view.item(1).setCheckState(Qt.Unchecked)
    assert list(orange.output(widget.Outputs.model).attribute_weights) == ["note"]
    again = orange.create_widget(OWTextNaiveBayes, stored_settings=orange.saved_settings(widget))
    orange.send_signal(again.Inputs.data, data, widget=again)
    assert list(orange.output(again.Outputs.model).attribute_weights) == ["note"]
    assert ticks(again) == {"note": True, "title": False, "id": False}


def test_a_text_has_one_bar_and_its_words_below(orange, weights_widget, model):
    widget = weights_widget(model)
    assert widget.comparison.ranked == ["note", "km"]
    texts = drawn_texts(widget)
    assert {"note: the strongest of 9 words", "broken", "quick"} <= set(texts)
    choose(widget.class_combo, "0")
    texts = drawn_texts(widget)
    assert "broken" in texts and "quick" not in texts
    assert "note" in orange.output(widget.Outputs.reduced_data).domain


def test_words_are_marked_in_a_text_that_stays_text(orange, evidence_widget, model):
    text = "<b>BROKEN</b> & <img src=x>  ﬁne"
    widget = evidence_widget(model, as_table(X[:1].assign(note=text), Y[:1]))
    document = widget.text_view.document()
    assert document.toPlainText() == f"note: {text}"

    def mark(piece):
        cursor = QTextCursor(document)
        cursor.setPosition(document.toPlainText().index(piece) + 1)
        brush = cursor.charFormat().background()
        return None if brush.style() == Qt.NoBrush else brush.color().name()

    assert mark("BROKEN") and mark("ﬁne") and mark("BROKEN") != mark("ﬁne")
    assert mark("img") is None and mark("<b>") is None
    assert {"note: broken", "note: fine"} <= set(drawn_texts(widget))
    assert "<img src=x>" not in orange.report(widget)


def test_data_is_drawn_over_the_strongest_words(orange, model):
    widget = orange.create_widget(OWAttributeEffects)
    orange.send_signal(widget.Inputs.model, model, 0)
    orange.send_signal(widget.Inputs.data, DATA[:100])
    orange.finish_task(widget)
    assert len(widget.view.panels) == 2
    assert "A word is compared" in widget.meaning_label.text()


def test_the_reports_marks_have_colours_that_a_browser_reads_as_qt_does(
    orange, evidence_widget, model
):
    widget = evidence_widget(model, DATA)
    marks = re.findall(r"background-color: ([^\"]+)", orange.report(widget))
    assert marks and all(re.fullmatch(r"rgba\(\d+, \d+, \d+, \d+%\)", mark) for mark in marks)
    block = widget.text_view.document().begin()
    brushes = [part.format.background() for part in block.textFormats()]
    opacities = [brush.color().alphaF() for brush in brushes if brush.style() != Qt.NoBrush]
    assert 0.09 < min(opacities) <= max(opacities) < 0.76


def test_a_fitted_start_is_not_called_the_prior(evidence_widget, model):
    assert evidence_widget(model, DATA).evidence.parts[0].name == "Base"
    assert "Base P(c)" in model.summary() and "Prior" not in model.summary()


def test_the_controls_get_the_room_that_long_names_need(orange, evidence_widget):
    widget = evidence_widget(None, None)
    QTest.qWait(50)  # for the layout to settle
    target = DiscreteVariable("class", ["quite unhappy", "rather happy"])
    domain = Domain(DATA.domain.attributes, target, DATA.domain.metas)
    data = Table.from_numpy(domain, DATA.X, DATA.Y, DATA.metas)
    orange.send_signal(widget.Inputs.model, RefinedNaiveBayesLearner(types=TEXT)(data))
    orange.send_signal(widget.Inputs.data, data)
    viewport = widget.controlArea.parent()
    assert viewport.width() < widget.row_view.minimumWidth()
    orange.process_events(lambda: viewport.width() > widget.row_view.minimumWidth(), 10_000)


def test_import_model_counts_words_apart_from_attributes(orange, model, tmp_path):
    model.scorecard.save(path := tmp_path / "model.json")
    widget = orange.create_widget(OWImportModel)
    widget.add_path(str(path))
    widget.load()
    assert "from 1 attribute and 9 words, fitted" in widget.summary.text()


@pytest.mark.filterwarnings("ignore:Left out")
def test_only_counting_models_are_said_to_multiply(weights_widget, model):
    widget = weights_widget(model, TextNaiveBayesLearner()(DATA), WeightedNaiveBayesLearner()(DATA))
    assert "In 'weighted naive bayes' it is a weight" in " ".join(widget.weights_view.chart.notes)
