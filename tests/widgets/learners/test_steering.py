"""Costs, directions, row weights and blanks on the canvas."""

import numpy as np
import pytest
from AnyQt.QtCore import QPoint, QPointF, Qt
from AnyQt.QtGui import QWheelEvent
from AnyQt.QtWidgets import QApplication
from Orange.classification.naive_bayes import NaiveBayesModel
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.widgets.tests.utils import simulate
from Orange.widgets.visualize.ownomogram import OWNomogram

from orangecontrib.weightedbayes.widgets.owpairwisenaivebayes import OWPairwiseNaiveBayes
from orangecontrib.weightedbayes.widgets.owrefinednaivebayes import OWRefinedNaiveBayes
from orangecontrib.weightedbayes.widgets.owtextnaivebayes import OWTextNaiveBayes
from orangecontrib.weightedbayes.widgets.owweightednaivebayes import OWWeightedNaiveBayes
from tests.tables import table_of


def editor(view, name):
    return view.indexWidget(view.model().index(list(dict(view.model().lines)).index(name), 1))


def settings_of(orange, widget):
    return orange.output(widget.Outputs.model).scorecard.about.settings


def test_the_options_reach_the_model_and_the_workflow(orange, widget):
    orange.fit(widget, Table("titanic"))
    simulate.combobox_activate_item(widget.controls.class_weighting, "By cost")
    simulate.combobox_activate_item(widget.controls.row_weights, "Relative")
    simulate.combobox_activate_item(widget.controls.missing, "Learn")
    editor(widget.costs_view, "yes").setValue(5)
    expected = {"class_weight": {"yes": 5}, "row_weights": "relative", "missing": "learn"}
    assert expected.items() <= settings_of(orange, widget).items()
    assert "yes: 5" in orange.report(widget)

    reopened = orange.create_widget(type(widget), orange.saved_settings(widget))
    assert reopened.create_learner().class_weight == {"yes": 5}  # as for Test and Score alone
    assert orange.fit(reopened, Table("iris")).scorecard.class_shift is None
    assert "The settings for 'yes' do not apply to this data." in orange.messages(reopened)
    orange.fit(reopened, Table("titanic"))
    assert expected.items() <= settings_of(orange, reopened).items()
    assert not orange.messages(reopened)


@pytest.mark.parametrize("kind", [OWRefinedNaiveBayes, OWPairwiseNaiveBayes])
def test_directions_are_offered_for_numbers_and_kept(orange, kind):
    widget, data = orange.create_widget(kind), Table("heart_disease")
    orange.fit(widget, data)
    assert "gender" not in dict(widget.directions_view.model().lines)
    simulate.combobox_activate_item(editor(widget.directions_view, "max HR"), "Falling")
    assert settings_of(orange, widget)["monotone"] == {"max HR": -1}
    assert "max HR: falling (the probability of 1)" in orange.report(widget)
    reopened = orange.create_widget(kind, orange.saved_settings(widget))
    orange.fit(reopened, data)
    assert settings_of(orange, reopened)["monotone"] == {"max HR": -1}
    assert editor(reopened.directions_view, "max HR").currentText() == "Falling"
    assert orange.fit(reopened, Table("iris")) is not None
    assert "two classes" in reopened.directions_label.text()


def test_nomogram_refuses_pairs_and_takes_a_model_without(orange):
    widget, nomogram = orange.create_widget(OWPairwiseNaiveBayes), orange.create_widget(OWNomogram)
    model = orange.fit(widget, Table("titanic"))
    assert model.scorecard.pairs[0].name in orange.report(widget)
    assert widget.pairs_note.text().startswith(f"The model has {len(model.scorecard.pairs)} pair")
    orange.send_signal(nomogram.Inputs.classifier, model)
    assert nomogram.Error.invalid_classifier.is_shown()
    widget.controls.limit_pairs.setChecked(True)
    widget.controls.max_pairs.setValue(0)
    assert isinstance(orange.output(widget.Outputs.model), NaiveBayesModel)
    assert widget.pairs_note.text().startswith("The model has no pairs")
    assert not isinstance(
        orange.fit(widget, Table("heart_disease")), NaiveBayesModel
    )  # learnt blanks


def test_the_text_widget_fits_counts_and_names_other_columns(orange):
    widget, data = (
        orange.create_widget(OWTextNaiveBayes),
        table_of([[2, 0], [0, 1]] * 9, [0, 1] * 9),
    )
    simulate.combobox_activate_item(widget.controls.weighting, "Equal weights (plain naive Bayes)")
    model = orange.fit(widget, data)
    assert (model(data) == data.Y).all() and "Equal weights" in orange.report(widget)
    assert model.scorecard.about.settings["weighting"] == "uniform"
    assert orange.fit(widget, table_of([[0, 1], [1, 0]] * 9, [0, 1] * 9, n_values=2)) is None
    assert "'a0'" in orange.messages(widget)[0]


def roll(control):
    """Turn the wheel two notches down, and tell whether the control kept the turn for itself."""
    place, turn = QPointF(5, 5), QPoint(0, -240)
    event = QWheelEvent(
        place, place, QPoint(), turn, Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False
    )
    QApplication.sendEvent(control, event)
    return event.isAccepted()


def test_the_wheel_changes_no_value(orange):
    widget = orange.create_widget(OWRefinedNaiveBayes, {"class_weighting": "costs"})
    orange.fit(widget, loans())
    widget.types_button.click()
    widget.class_combo.setCurrentIndex(0)
    before = orange.saved_settings(widget)
    for control in (
        editor(widget.directions_view, "debt"),
        editor(widget.costs_view, "bad"),
        editor(widget.types_button.view, "debt"),
        widget.class_combo,
    ):
        control.setFocus()
        assert not roll(control)
    assert orange.saved_settings(widget) == before


def loans(classes=("good", "bad")):
    """More debt, more often bad."""
    debt = np.arange(60) / 7
    bad = np.arange(60) * 37 % 60 < np.arange(60)
    labels = np.where(bad, classes.index("bad"), 1 - classes.index("bad"))
    domain = Domain([ContinuousVariable("debt")], DiscreteVariable("risk", classes))
    return Table.from_numpy(domain, debt[:, None], labels)


def rise_of_bad(model):
    data = loans(model.scorecard.classes)
    return np.diff(model(data, model.Probs)[[0, -1], model.scorecard.classes.index("bad")])[0]


def test_an_old_direction_means_the_last_class_and_then_keeps_it_by_name(orange):
    widget = orange.create_widget(OWRefinedNaiveBayes, {"directions": {"debt": 1}})
    assert rise_of_bad(orange.fit(widget, loans())) > 0.3
    reopened = orange.create_widget(OWRefinedNaiveBayes, orange.saved_settings(widget))
    assert reopened.create_learner().monotone_class == "bad"  # as for Test and Score alone
    assert rise_of_bad(orange.fit(reopened, loans(("bad", "good")))) > 0.3
    assert reopened.class_combo.currentText() == "bad"
    simulate.combobox_activate_item(reopened.class_combo, "good")
    assert rise_of_bad(orange.output(reopened.Outputs.model)) <= 1e-9


def test_directions_wait_for_a_class_when_theirs_is_gone(orange):
    stored = {"directions": {"debt": 1}, "monotone_class": "late"}
    widget = orange.create_widget(OWRefinedNaiveBayes, stored)
    orange.fit(widget, loans())
    assert not settings_of(orange, widget)["monotone"] and widget.class_combo.currentIndex() == -1
    assert "no class 'late'" in widget.directions_label.text() and orange.messages(widget)
    simulate.combobox_activate_item(widget.class_combo, "bad")
    assert settings_of(orange, widget)["monotone"] == {"debt": 1} and not orange.messages(widget)


def test_the_input_is_summarised(orange, widget):
    orange.fit(widget, loans())
    assert widget.input_summaries["Data"][None].summary == 60


def test_attributes_without_a_cut_are_named_but_an_ordinary_table_gets_no_message(orange):
    widget = orange.create_widget(OWWeightedNaiveBayes)
    orange.fit(widget, Table("heart_disease"))
    assert "'rest SBP', 'cholesterol'" in widget.uncut_note.text() and not orange.messages(widget)
    orange.fit(widget, Table("heart_disease")[:14])
    (message,) = orange.messages(widget)
    assert "'cholesterol'" in message and "Equal frequency" in message
    simulate.combobox_activate_item(widget.controls.discretization, "Equal frequency")
    orange.output(widget.Outputs.model)
    assert not widget.uncut_note.text() and not orange.messages(widget)
