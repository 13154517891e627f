"""Each learner widget's outputs, in the widgets that Orange ships."""

from unittest.mock import patch

import numpy as np
import pytest
from Orange.classification import CalibratedLearner
from Orange.data import Domain, Table
from Orange.evaluation import AUC, CrossValidation
from Orange.preprocess import Impute
from Orange.widgets.data.owpreprocess import OWPreprocess
from Orange.widgets.data.owrank import OWRank
from Orange.widgets.evaluate.owparameterfitter import OWParameterFitter
from Orange.widgets.evaluate.owpredictions import OWPredictions
from Orange.widgets.model.owcalibratedlearner import OWCalibratedLearner
from Orange.widgets.model.owloadmodel import OWLoadModel
from Orange.widgets.model.owsavemodel import OWSaveModel
from Orange.widgets.tests.utils import simulate
from Orange.widgets.visualize.ownomogram import OWNomogram, ProbabilitiesDotItem

from tests.tables import mixed, probs, table_of, weights_of

HEART = Table("heart_disease")


def without_joined_lines(widget):
    """Nomogram cannot draw them, nor a tree's edges."""
    if hasattr(widget, "backoff"):
        pytest.skip("Nomogram is not offered a model with pairs")
    if hasattr(widget, "max_conditions"):
        widget.controls.max_conditions.setValue(1)


def test_nomogram_shows_the_models_probabilities_for_two_classes(orange, widget):
    without_joined_lines(widget)
    simulate.combobox_activate_item(widget.controls.missing, "Ignore")
    model = orange.fit(widget, HEART)
    nomogram = orange.create_widget(OWNomogram)
    orange.send_signal(nomogram.Inputs.classifier, model)
    incomplete = np.flatnonzero(np.isnan(HEART.X).any(axis=1))
    for row in [0, 1, 2, *incomplete[:2]]:
        orange.send_signal(nomogram.Inputs.data, HEART[row : row + 1])
        (dot,) = (i for i in nomogram.scene.items() if isinstance(i, ProbabilitiesDotItem))
        # The dot itself stops at the ruler's ends, so add up the attributes' points.
        points = sum(nomogram.scale_marker_values(nomogram.feature_marker_values))
        assert dot.get_probabilities(points) == pytest.approx(probs(model, HEART)[row, 0])


@pytest.mark.parametrize(
    "data",
    [
        Table("iris"),
        Table("iris")[:100],
        Table("zoo"),
        table_of([[1, np.nan]] * 4, [0, 0, 0, 1]),
        table_of([[0], [1]] * 500, [0, 1] * 500, 2),
    ],
    ids=["three classes", "a class without rows", "seven classes", "no evidence", "perfect"],
)
def test_nomogram_draws_other_models(orange, widget, data):
    without_joined_lines(widget)
    nomogram = orange.create_widget(OWNomogram, {"n_attributes": 100})
    orange.send_signal(nomogram.Inputs.classifier, orange.fit(widget, data))
    drawn = {variable.name for variable in orange.output(nomogram.Outputs.features)}
    assert drawn == {variable.name for variable in data.domain.attributes}


def test_rank_scores_by_the_weights(orange, widget):
    model = orange.fit(widget, HEART)
    rank = orange.create_widget(OWRank)
    orange.send_signal(rank.Inputs.scorer, orange.output(widget.Outputs.learner), 1)
    orange.send_signal(rank.Inputs.data, HEART)
    scores = orange.output(rank.Outputs.scores)
    assert list(scores.get_column("Feature")) == list(model.attribute_weights)
    np.testing.assert_allclose(scores.X[:, -1], weights_of(model))


@pytest.mark.parametrize("order", [1, -1], ids=["same columns", "reversed columns"])
def test_predictions_gives_the_models_probabilities(orange, widget, order):
    domain = Domain(HEART.domain.attributes[::order], HEART.domain.class_var)
    model = orange.fit(widget, HEART)
    predictions = orange.create_widget(OWPredictions)
    orange.send_signal(predictions.Inputs.predictors, model, 1)
    orange.send_signal(predictions.Inputs.data, HEART.transform(domain))
    table = orange.output(predictions.Outputs.selected_predictions)
    np.testing.assert_array_equal(table.get_column(widget.name), model(HEART))
    np.testing.assert_allclose(table.get_column(f"{widget.name} (1)"), probs(model, HEART)[:, 1])


def test_impute_alone_keeps_the_learners_own_binning(orange, widget):
    steps = [("orange.preprocess.impute", {})]
    preprocess = orange.create_widget(OWPreprocess, {"storedsettings": {"preprocessors": steps}})
    orange.send_signal(preprocess.Inputs.data, None)
    orange.send_signal(widget.Inputs.preprocessor, orange.output(preprocess.Outputs.preprocessor))
    data = mixed(missing=0.3)
    model = orange.fit(widget, data)
    imputed = Impute()(data)
    np.testing.assert_allclose(probs(model, data), probs(widget.LEARNER()(imputed), imputed))
    assert not np.allclose(probs(model, data), probs(widget.LEARNER()(data), data))
    assert not orange.messages(widget)


def test_a_saved_model_loads_and_predicts_the_same(orange, widget, tmp_path):
    model, path = orange.fit(widget, HEART), str(tmp_path / "model.pkcls")
    save, load = orange.create_widget(OWSaveModel), orange.create_widget(OWLoadModel)
    orange.send_signal(save.Inputs.model, model)
    with patch.object(save, "get_save_filename", return_value=(path, save.filters[0])):
        save.save_file_as()
    load.add_path(path)
    load.open_file()
    loaded = orange.output(load.Outputs.model)
    assert loaded is not model and loaded.attribute_weights == model.attribute_weights
    np.testing.assert_allclose(probs(loaded, HEART), probs(model, HEART), rtol=1e-12)


def test_calibrated_learner_wraps_the_learner(orange, widget):
    settings = {"threshold": OWCalibratedLearner.NoThresholdOptimization}
    calibrated = orange.create_widget(OWCalibratedLearner, settings)
    orange.send_signal(calibrated.Inputs.base_learner, orange.output(widget.Outputs.learner))
    expected = CalibratedLearner(widget.LEARNER())(HEART)
    np.testing.assert_allclose(probs(orange.fit(calibrated, HEART), HEART), probs(expected, HEART))
    optimize_accuracy = calibrated.controls.threshold.buttons[OWCalibratedLearner.OptimizeCA]
    optimize_accuracy.click()
    assert (orange.output(calibrated.Outputs.model)(HEART) == HEART.Y).mean() > 0.83


def test_parameter_fitter_varies_a_parameter(orange, widget):
    learner = orange.output(widget.Outputs.learner)
    settings = {"type": OWParameterFitter.MANUAL, "manual_steps": "1, 50"}
    fitter = orange.create_widget(OWParameterFitter, settings)
    with patch.object(fitter.graph, "set_data", wraps=fitter.graph.set_data) as drawn:
        orange.send_signals([(fitter.Inputs.data, HEART), (fitter.Inputs.learner, learner)])
        orange.wait_until_finished(fitter, 60_000)
    scores, _, label = drawn.call_args.args
    parameter = learner.fitted_parameters[0]
    assert label == parameter.label and [value for value, _ in scores] == [1, 50]
    for value, (_, validated) in scores:
        results = CrossValidation(k=7)(HEART, [widget.LEARNER(**{parameter.name: value})])
        assert validated == pytest.approx(AUC(results)[0], abs=0.02)
    # These data have no pair, however many are allowed.
    assert (scores[0][1] == scores[1][1]) == (parameter.name == "max_pairs")


def test_parameter_fitter_offers_a_range_for_every_parameter(orange, widget):
    if hasattr(widget, "discretization"):
        simulate.combobox_activate_item(widget.controls.discretization, "Equal width")
    fitter = orange.create_widget(OWParameterFitter)
    orange.send_signal(fitter.Inputs.learner, orange.output(widget.Outputs.learner))
    for index, parameter in enumerate(widget.learner.fitted_parameters):
        simulate.combobox_activate_index(fitter.controls.parameter_index, index)
        assert fitter.steps == (1, 2) if parameter.max == 2 else len(fitter.steps) > 5
