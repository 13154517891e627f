"""The Weighted Naive Bayes widget's options, own weights and scorers."""

import numpy as np
import pytest
from Orange.data import ContinuousVariable, Domain, StringVariable, Table
from Orange.preprocess.score import GainRatio, InfoGain
from Orange.widgets.data.owrank import OWRank
from Orange.widgets.model.owlogisticregression import OWLogisticRegression
from Orange.widgets.model.owrandomforest import OWRandomForest
from Orange.widgets.tests.utils import simulate

from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.learners import SCHEMES
from orangecontrib.weightedbayes.widgets.owweightednaivebayes import OWWeightedNaiveBayes
from tests.tables import weather, weights_of

WEATHER = weather()
OWN = {"outlook": 2, "temperature": 0, "humidity": 0.5, "windy": 1}


def table_of_weights(weights):
    domain = Domain([ContinuousVariable("Weight")], metas=[StringVariable("Feature")])
    return Table.from_list(domain, [[weight, name] for name, weight in weights.items()])


@pytest.fixture
def widget(orange):
    widget = orange.create_widget(OWWeightedNaiveBayes)
    orange.fit(widget, WEATHER)
    return widget


@pytest.mark.parametrize("scheme", SCHEMES)
def test_each_scheme_can_be_chosen_and_is_reported(orange, widget, scheme):
    simulate.combobox_activate_item(widget.controls.weighting, SCHEMES[scheme].label)
    expected = WeightedNaiveBayesLearner(scheme)(WEATHER).attribute_weights
    assert orange.output(widget.Outputs.model).attribute_weights == expected
    assert SCHEMES[scheme].label in orange.report(widget)


def test_the_number_of_bins_is_offered_only_where_it_counts(widget):
    assert not widget.controls.n_bins.isEnabled()
    simulate.combobox_activate_item(widget.controls.discretization, "Equal width")
    assert widget.controls.n_bins.isEnabled()


def test_own_weights_replace_the_scheme_while_they_are_connected(orange, widget):
    before = orange.output(widget.Outputs.model).attribute_weights
    orange.send_signal(widget.Inputs.weights, table_of_weights(OWN))
    assert orange.output(widget.Outputs.model).attribute_weights == OWN
    assert not widget.controls.weighting.isEnabled()
    assert "Weights input" in orange.report(widget)
    orange.send_signal(widget.Inputs.weights, None)
    assert orange.output(widget.Outputs.model).attribute_weights == before
    assert widget.controls.weighting.isEnabled()


def test_scores_from_rank_serve_as_weights(orange, widget):
    rank = orange.create_widget(OWRank, {"selected_methods": {"Information Gain Ratio"}})
    orange.send_signal(rank.Inputs.data, WEATHER)
    orange.send_signal(widget.Inputs.weights, orange.output(rank.Outputs.scores))
    model = orange.output(widget.Outputs.model)
    np.testing.assert_allclose(weights_of(model), GainRatio()(WEATHER))


@pytest.mark.parametrize(
    ("weights", "words"),
    [
        ({**OWN, "<b>x</b>": 1}, "'<b>x</b>', but the data has no such"),
        ({**OWN, "windy": -1}, "'windy' is negative"),
        ({**OWN, "windy": np.nan}, "'windy' is missing"),
        ({"outlook": 1, "temperature": 1, "humidity": 1}, "'windy' is missing"),
    ],
)
def test_a_bad_weight_is_named(orange, widget, weights, words):
    orange.send_signal(widget.Inputs.weights, table_of_weights(weights))
    assert orange.output(widget.Outputs.model) is None
    (message,) = orange.messages(widget)
    assert words in message
    orange.send_signal(widget.Inputs.weights, table_of_weights(OWN))
    assert orange.output(widget.Outputs.model) is not None and not orange.messages(widget)


def test_a_scorer_gives_the_weights_unless_own_ones_are_connected(orange, widget):
    orange.send_signal(widget.Inputs.scorer, InfoGain())
    gains = np.array(InfoGain()(WEATHER))
    np.testing.assert_allclose(weights_of(orange.output(widget.Outputs.model)), gains / gains.max())
    orange.send_signal(widget.Inputs.weights, table_of_weights(OWN))
    assert orange.output(widget.Outputs.model).attribute_weights == OWN
    assert widget.Information.scorer_ignored.is_shown()


@pytest.mark.parametrize("source", [OWLogisticRegression, OWRandomForest])
def test_learner_widgets_serve_as_scorers(orange, widget, source):
    scorer = orange.output(orange.create_widget(source).Outputs.learner)
    orange.send_signal(widget.Inputs.scorer, scorer)
    model = orange.fit(widget, Table("iris"))
    weights, factor = model.attribute_weights, model.scorecard.about.factor
    assert max(weights["petal length"], weights["petal width"]) == factor > weights["sepal width"]
    assert source.name in widget.source_label.text()


def test_small_weights_get_a_warning_until_a_scaling_is_chosen(orange, widget):
    orange.send_signal(widget.Inputs.weights, table_of_weights({k: w / 10 for k, w in OWN.items()}))
    assert "No weight is above 0.2" in orange.messages(widget)[0]
    assert "column 'Weight'" in widget.source_label.text()
    simulate.combobox_activate_item(widget.controls.scaling, "Largest is 1")
    assert orange.output(widget.Outputs.model).attribute_weights["outlook"] == 1
    assert not orange.messages(widget)


def test_the_report_says_when_settings_wait_for_apply(orange, widget):
    assert "not been applied" not in orange.report(widget)
    widget.auto_apply = False
    simulate.combobox_activate_item(widget.controls.scaling, "None")
    assert "not been applied" in orange.report(widget)
