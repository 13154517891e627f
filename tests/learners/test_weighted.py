"""The weighted learner against the paper's arithmetic, Orange and scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from Orange.data import DiscreteVariable, Domain, Table, TimeVariable
from Orange.preprocess.score import GainRatio, InfoGain
from sklearn.naive_bayes import CategoricalNB

from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
from tests.tables import probs, table_of, weather, weights_of


def test_weather_weights():
    model = WeightedNaiveBayesLearner(scaling="none")(weather())
    expected = {"outlook": 0.1564, "temperature": 0.0188, "humidity": 0.1518, "windy": 0.0488}
    assert model.attribute_weights == pytest.approx(expected, abs=5e-5)
    assert list(model.attribute_weights) == list(expected)


def test_weather_tables():
    model = WeightedNaiveBayesLearner(scaling="max")(weather())
    outlook = model.weights_table()[0]
    assert outlook["Feature"] == "outlook"
    figures = [outlook[name] for name in ("Weight", "Average KL", "Split information")]
    assert_allclose(figures, [1, 0.2467, 1.5774], atol=5e-5)
    values = model.values_table()[:3]
    assert list(values.get_column("Value")) == ["sunny", "overcast", "rainy"]
    assert_allclose(values.get_column("N(yes)"), [2, 4, 3])
    assert_allclose(values.get_column("P(a)"), [5 / 14, 4 / 14, 5 / 14])
    assert_allclose(values.get_column("P(no | a)"), [0.6, 0, 0.4])
    assert_allclose(values.get_column("KL"), [0.175, 0.637, 0.006], atol=5e-4)
    assert_allclose(values.get_column("IG"), [-0.031, 0.940, -0.031], atol=5e-4)


def test_weather_prediction_by_hand():
    data = weather()
    model = WeightedNaiveBayesLearner()(data)
    w = weights_of(model)
    # The first day is sunny, hot, humid and calm.
    yes = 10 / 16 * np.prod(np.array([3 / 12, 3 / 12, 4 / 11, 7 / 11]) ** w)
    no = 6 / 16 * np.prod(np.array([4 / 8, 3 / 8, 5 / 7, 3 / 7]) ** w)
    assert_allclose(probs(model, data)[0], np.array([yes, no]) / (yes + no))


@pytest.mark.parametrize("name", ["titanic", "zoo"])
@pytest.mark.parametrize("weighting, scorer", [("kl", GainRatio), ("kl-unsplit", InfoGain)])
def test_weights_equal_oranges_scores(name, weighting, scorer):
    data = Table(name)
    model = WeightedNaiveBayesLearner(weighting, scaling="none")(data)
    assert_allclose(weights_of(model), scorer()(data))


@pytest.mark.parametrize("name", ["titanic", "zoo"])
@pytest.mark.parametrize("alpha", [0.1, 1, 3])
def test_uniform_equals_categorical_nb(name, alpha):
    data = Table(name)
    counts = np.bincount(data.Y.astype(int)) + alpha
    reference = CategoricalNB(alpha=alpha, class_prior=counts / counts.sum()).fit(data.X, data.Y)
    model = WeightedNaiveBayesLearner("uniform", alpha=alpha)(data)
    assert_allclose(probs(model, data), reference.predict_proba(data.X))


@pytest.mark.parametrize(
    "weighting, scaling, divisor",
    [
        ("kl", "max", np.max),
        ("kl", "mean", np.mean),
        ("kl-unsplit", "max", np.max),
        ("correlation", "auto", lambda _: 1),
        ("correlation", "max", np.max),
    ],
)
def test_scaling(weighting, scaling, divisor):
    raw = weights_of(WeightedNaiveBayesLearner(weighting, "none")(weather()))
    scaled = weights_of(WeightedNaiveBayesLearner(weighting, scaling)(weather()))
    assert_allclose(scaled, raw / divisor(raw))


def test_missing_values_are_left_out_of_their_attribute_only():
    nan = np.nan
    data = table_of([[0, 0], [0, 0], [nan, 1], [1, 1], [1, nan]], [0, 0, 0, 1, 1], 2)
    model = WeightedNaiveBayesLearner("uniform")(data)
    both, one = np.array([4 * 3 / 4 * 3 / 5, 3 * 1 / 4 * 1 / 3]), np.array([4 * 2 / 5, 3 * 2 / 3])
    assert_allclose(probs(model, data)[[0, 2]], [both / both.sum(), one / one.sum()])
    # Where it is known, the first attribute decides the class.
    assert weights_of(WeightedNaiveBayesLearner(scaling="none")(data))[0] == pytest.approx(1)


def test_time_is_binned_and_labelled_as_time():
    day = TimeVariable("day", have_date=True)
    days = [[day.parse(f"2020-01-{d:02}")] for d in range(1, 22) if d != 11]
    domain = Domain([day], DiscreteVariable("half", ["first", "second"]))
    data = Table.from_numpy(domain, np.array(days), np.repeat([0.0, 1.0], 10))
    model = WeightedNaiveBayesLearner()(data)
    assert list(model.values_table().get_column("Value")) == ["< 2020-01-11", "≥ 2020-01-11"]
    assert_allclose(model(data), data.Y)


@pytest.mark.parametrize(
    "low, high, label",
    [
        ("2020-01-10", "2020-01-11", "< 2020-01-11"),
        ("2020-01-10 08:00:00", "2020-01-10 08:00:03", "< 2020-01-10 08:00:02"),
    ],
)
def test_a_time_label_is_whole_and_true_of_the_rows_below_it(low, high, label):
    time = TimeVariable("time")
    X = np.repeat([[time.parse(low)], [time.parse(high)]], 10, axis=0)
    domain = Domain([time], DiscreteVariable("half", ["first", "second"]))
    model = WeightedNaiveBayesLearner()(Table.from_numpy(domain, X, np.repeat([0.0, 1.0], 10)))
    assert model.domain["time"].values[0] == label


def test_an_attribute_without_a_cut_stays_with_weight_0():
    model = WeightedNaiveBayesLearner()(Table("heart_disease"))
    assert model.attribute_weights["cholesterol"] == 0
    assert len(model.weights_table()) == 13
