"""A column of free text in the widgets."""

import numpy as np
import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtGui import QTextCursor
from Orange.data import Domain, StringVariable, Table

from orangecontrib.weightedbayes import RefinedNaiveBayesLearner
from orangecontrib.weightedbayes.widgets.owattributeeffects import OWAttributeEffects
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
