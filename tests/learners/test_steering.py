"""Row weights, class weights and blanks."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from Orange.data import Table
from Orange.evaluation import CrossValidation
from scipy.special import softmax
from sklearn.metrics import log_loss

from orangecontrib.weightedbayes import (
    DataWarning,
    RefinedNaiveBayesLearner,
    WeightedNaiveBayesLearner,
)
from orangecontrib.weightedbayes.learners import resampled_weights
from tests.shared_data import SHARED, needs_shared
from tests.tables import LEARNERS, cuts_of, mixed, probs, reweighted, table_of

pytestmark = pytest.mark.filterwarnings("error::orangecontrib.weightedbayes.DataWarning")
each_kind = pytest.mark.parametrize("make", LEARNERS.values(), ids=list(LEARNERS))


def survey(n_rows, seed):
    random = np.random.RandomState(seed)
    y = random.randint(2, size=n_rows)
    return table_of(random.randn(n_rows, 3) + y[:, None] * [1, 0.5, 0], y)


@each_kind
def test_survey_weights_ruin_no_model(make):
    train, test = survey(1000, 0), survey(2000, 1)
    weights = np.random.RandomState(2).uniform(200, 600, len(train))
    plain = log_loss(test.Y, probs(make()(train), test))
    for model in (
        make()(reweighted(train, weights)),
        make(row_weights="relative")(reweighted(train, weights.round())),
    ):
        assert log_loss(test.Y, probs(model, test)) < plain + 0.03
        effective = weights.sum() ** 2 / (weights**2).sum()
        assert model.scorecard.class_counts.sum() == pytest.approx(effective, rel=1e-3)


@each_kind
def test_equal_relative_weights_are_no_weights(make):
    data = mixed()
    for weight in 1 / len(data), 400.5:
        model = make()(reweighted(data, [weight] * len(data)))
        assert_allclose(probs(model, data), probs(make()(data), data), atol=1e-7)


def test_large_counts_get_a_warning_where_they_could_overfit():
    data, titanic = survey(200, 0), Table("titanic")
    with pytest.warns(DataWarning, match="about 400 .* row_weights"):
        model = WeightedNaiveBayesLearner()(reweighted(data, [400] * 200))
    declared = WeightedNaiveBayesLearner(row_weights="counts")(reweighted(data, [400] * 200))
    assert cuts_of(declared) == cuts_of(model)
    assert not WeightedNaiveBayesLearner()(reweighted(titanic, [400] * len(titanic))).warnings
    with pytest.warns(DataWarning, match="row_weights"):
        WeightedNaiveBayesLearner(row_weights="counts")(reweighted(data, [400.5] * 200))


@each_kind
@pytest.mark.parametrize("class_weight", [{"v2": 5, "v0": 0.5}, "balanced"])
def test_class_weights_multiply_the_odds_and_leave_the_tables(make, class_weight):
    data = mixed()
    costs = 1 / np.bincount(data.Y.astype(int)) if class_weight == "balanced" else [0.5, 1, 5]
    plain, model = make()(data), make(class_weight=class_weight)(data)
    expected = probs(plain, data) * costs
    assert_allclose(probs(model, data), expected / expected.sum(axis=1, keepdims=True))
    parts, before = model.explain(data), plain.explain(data)
    assert parts.attributes == [*before.attributes, "(class weights)"]
    assert_array_equal(parts.contributions[:, :-1], before.contributions)
    assert_allclose(parts.prior, before.prior)
    assert_allclose(softmax(parts.prior + parts.contributions.sum(axis=1), 1), probs(model, data))


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"class_weight": {"v9": 2}}, "names 'v9', but the classes are 'v0', 'v1', 'v2'"),
        ({"class_weight": {"v0": 0}}, "class_weight of 'v0' must be"),
        ({"class_weight": "even"}, "class_weight must be"),
        ({"row_weights": "survey"}, "row_weights must be"),
        ({"missing": True}, "missing must be"),
        ({"monotone": ["a3"]}, "monotone must be a mapping"),
        ({"monotone": {"a3": 2}}, "must be \\+1 or -1 for 'a3'"),
        ({"monotone": {"a33": 1}}, "no such attribute. Is it 'a3'"),
        ({"monotone": {"a0": 1}}, "'a0', which is categorical"),
        ({"monotone": {"a3": 1}}, "needs two classes, but 'class' has 3"),
    ],
)
def test_wrong_arguments(arguments, message):
    with pytest.raises(ValueError, match=message):
        RefinedNaiveBayesLearner(**arguments)(mixed())


@each_kind
@pytest.mark.parametrize("n_values", [None, 2])
def test_blanks_that_predict_are_learnt_or_named(make, n_values):
    random = np.random.RandomState(0)
    y, X = np.arange(200) % 2, random.randint(2, size=(200, 2)).astype(float)
    X[y == 1, 0], X[random.rand(200) < 0.3, 1] = np.nan, np.nan
    data = table_of(X, y, n_values)
    assert (make(missing="learn")(data)(data) == y).all()
    with pytest.warns(DataWarning, match="The blanks in 'a0' predict the class"):
        model = make(missing="ignore")(data)
    assert not model.explain(data).contributions[y == 1, 0].any()


def test_a_learnt_blank_is_one_more_category():
    data = mixed()[:, :3]
    y = mixed().Y
    model = WeightedNaiveBayesLearner(missing="learn")(table_of(data.X, y, 4))
    filled = table_of(np.nan_to_num(data.X, nan=4), y, 5)
    reference = WeightedNaiveBayesLearner()(filled)
    assert_allclose(probs(model, table_of(data.X, y, 4)), probs(reference, filled))
    assert_allclose(model.values_table().X, reference.values_table().X)
    assert model.breakdown("a0")[0].values[-1] == "(blank)"


def test_the_model_keeps_its_learners_settings():
    learner = WeightedNaiveBayesLearner({f"a{i}": 1 for i in range(6)})
    model = learner(mixed())
    before = resampled_weights(model, 2)
    learner.weighting["a0"], learner.scaling = 9, "mean"
    assert_array_equal(resampled_weights(model, 2), before)
    assert model.scorecard.about.settings["weighting"]["a0"] == 1


@needs_shared
def test_costs_on_german_credit():
    data = Table(str(SHARED / "uci" / "paper" / "credit-g.arff"))
    results = CrossValidation(k=10)(data, [RefinedNaiveBayesLearner(class_weight={"bad": 5})])
    wrong = results.predicted[0] != results.actual
    assert np.where(results.actual[wrong] == data.domain.class_var.to_val("bad"), 5, 1).sum() < 580


@needs_shared
def test_monotone_effects_on_german_credit():
    data = Table(str(SHARED / "uci" / "paper" / "credit-g.arff"))
    learner = RefinedNaiveBayesLearner(monotone={"credit_amount": 1, "duration": 1})
    results = CrossValidation(k=10)(data, [learner])
    assert log_loss(results.actual, results.probabilities[0]) < 0.51
