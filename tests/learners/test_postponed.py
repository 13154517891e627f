"""An Orange model computes its records of the training rows only when they are asked for."""

import pickle

import numpy as np
import pytest
from Orange.data import Table

from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.fit.algorithms import drift_record
from orangecontrib.weightedbayes.learners.training_rows import dataset_of


@pytest.mark.parametrize(
    "route",
    [
        lambda model: model,
        lambda model: pickle.loads(pickle.dumps(model)),
        lambda model: model.with_cutoff("1", 0.3),
    ],
)
def test_the_records_are_those_of_a_whole_fit_even_if_the_rows_change(route):
    data, learner = Table("heart_disease").copy(), WeightedNaiveBayesLearner()
    whole = learner._algorithm().fit(dataset_of(data, data)).about
    model = learner(data)
    with data.unlocked():
        data.X[:] = 0
    about = route(model).scorecard.about
    assert whole.deciles and about.deciles == whole.deciles
    assert whole.score_bands and about.score_bands == whole.score_bands


def test_fitting_and_predicting_do_not_compute_them(monkeypatch):
    monkeypatch.setattr(drift_record, "_deciles", None)
    monkeypatch.setattr(drift_record, "score_bands", None)
    data = Table("iris")
    model = WeightedNaiveBayesLearner()(data)
    assert np.mean(model(data) == data.Y) > 0.9
    assert "domain" not in vars(model)
