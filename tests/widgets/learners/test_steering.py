"""Costs, directions, row weights and blanks on the canvas, and notices about new rows."""

import threading

import Orange.canvas
import pytest
from AnyQt.QtWidgets import QApplication
from Orange.classification.naive_bayes import NaiveBayesModel
from Orange.data import ContinuousVariable, Domain, Table
from Orange.widgets.evaluate.owpredictions import OWPredictions
from Orange.widgets.tests.utils import simulate
from Orange.widgets.visualize.ownomogram import OWNomogram
from orangecanvas.utils.overlay import NotificationServer

from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.widgets.owpairwisenaivebayes import OWPairwiseNaiveBayes
from orangecontrib.weightedbayes.widgets.owrefinednaivebayes import OWRefinedNaiveBayes
from orangecontrib.weightedbayes.widgets.owtextnaivebayes import OWTextNaiveBayes
from tests.tables import table_of


def editor(view, name):
    return view.indexWidget(view.model().index(list(view.model().names).index(name), 1))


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
    assert "gender" not in widget.directions_view.model().names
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
    orange.send_signal(nomogram.Inputs.classifier, model)
    assert nomogram.Error.invalid_classifier.is_shown()
    widget.controls.limit_pairs.setChecked(True)
    widget.controls.max_pairs.setValue(0)
    assert isinstance(orange.output(widget.Outputs.model), NaiveBayesModel)
    assert not isinstance(
        orange.fit(widget, Table("heart_disease")), NaiveBayesModel
    )  # learnt blanks


def test_the_text_widget_fits_counts_and_names_other_columns(orange):
    widget, data = (
        orange.create_widget(OWTextNaiveBayes),
        table_of([[2, 0], [0, 1]] * 9, [0, 1] * 9),
    )
    simulate.combobox_activate_item(widget.controls.weighting, "Uniform")
    model = orange.fit(widget, data)
    assert (model(data) == data.Y).all() and "Uniform" in orange.report(widget)
    assert model.scorecard.about.settings["weighting"] == "uniform"
    assert orange.fit(widget, Table("titanic")) is None
    assert "'status'" in orange.messages(widget)[0]


@pytest.mark.filterwarnings("ignore::orangecontrib.weightedbayes.DataWarning")
def test_a_lacking_column_becomes_one_notice_on_the_canvas(orange, monkeypatch):
    server = NotificationServer()
    monkeypatch.setattr(Orange.canvas, "notification_server_instance", server)
    data = Table("iris")
    others = data.domain.attributes[1:]
    domain = Domain([ContinuousVariable("<b>x</b>"), *others], data.domain.class_var)
    model = WeightedNaiveBayesLearner()(Table.from_numpy(domain, data.X, data.Y))
    predictions = orange.create_widget(OWPredictions)
    orange.send_signal(predictions.Inputs.predictors, model, 1)
    for _ in range(2):
        orange.send_signal(predictions.Inputs.data, data.transform(Domain(others)))
    (notice,) = server.getNotificationQueue()
    assert "lacks &#x27;&lt;b&gt;x" in notice.text

    worker = threading.Thread(target=model, args=[data.transform(Domain(others[1:]))])
    worker.start()
    worker.join()
    QApplication.processEvents()
    assert "sepal width" in server.getNotificationQueue()[1].text
