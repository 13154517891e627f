"""Row weights, class weights and blanks."""

import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from Orange.data import Table
from Orange.evaluation import CrossValidation
from scipy.special import softmax
from sklearn.metrics import log_loss

from orangecontrib.weightedbayes import (
    DataWarning,
    PairwiseNaiveBayesLearner,
    RefinedNaiveBayesLearner,
    WeightedNaiveBayesLearner,
)
from orangecontrib.weightedbayes.estimators import RefinedNB
from orangecontrib.weightedbayes.fit.refinement import optimiser
from orangecontrib.weightedbayes.learners import resampled_weights
from tests.shared_data import SHARED, needs_shared
from tests.tables import LEARNERS, cuts_of, mixed, probs, reweighted, table_of

pytestmark = pytest.mark.filterwarnings("error::orangecontrib.weightedbayes.DataWarning")
survey_expected = pytest.mark.usefixtures("without_warning_of_survey")
each_kind = pytest.mark.parametrize("make", LEARNERS.values(), ids=list(LEARNERS))


@pytest.fixture
def without_warning_of_survey():
    """A mark would not do: versions of pytest differ in whether the module's outranks it."""
    warnings.filterwarnings("ignore", "The row weights are whole numbers")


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


@survey_expected
@each_kind
def test_whole_survey_weights_ruin_no_model(make):
    train, test = survey(1000, 0), survey(2000, 1)
    weighted = reweighted(train, np.random.RandomState(2).randint(200, 600, 1000))
    plain, found = (log_loss(test.Y, probs(make()(data), test)) for data in (train, weighted))
    assert found < plain + 0.03


@each_kind
def test_titanic_as_24_weighted_rows_is_titanic(make):
    data = Table("titanic")
    _, rows, counts = np.unique(np.c_[data.X, data.Y], True, return_counts=True, axis=0)
    model = make()(reweighted(data[rows], counts))
    assert len(rows) == 24 and model.scorecard.class_counts.sum() == 2201
    assert_allclose(probs(model, data), probs(make()(data), data), atol=1e-7)


def test_an_exclusive_or_on_four_patterns_is_found():
    data = table_of([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0], 2, [100] * 4)
    assert probs(PairwiseNaiveBayesLearner()(data), data)[range(4), [0, 1, 1, 0]].min() > 0.95


@survey_expected
def test_declared_counts_are_obeyed():
    data = survey(200, 0)
    heavy = reweighted(data, [400] * 200)
    assert cuts_of(WeightedNaiveBayesLearner()(heavy)) == cuts_of(WeightedNaiveBayesLearner()(data))
    declared = WeightedNaiveBayesLearner(row_weights="counts")(heavy)
    assert declared.scorecard.class_counts.sum() == 80_000 and len(cuts_of(declared)[0]) > 20
    with pytest.warns(DataWarning, match="row_weights"):
        WeightedNaiveBayesLearner(row_weights="counts")(reweighted(data, [400.5] * 200))


def falling(n_rows=400):
    """The last class gets rarer as a0 rises, and commoner as a1 does."""
    random = np.random.RandomState(0)
    X = random.randn(n_rows, 2)
    return table_of(X, X @ [-2, 1] + random.logistic(size=n_rows) > 0)


@pytest.mark.parametrize("make", [RefinedNaiveBayesLearner, PairwiseNaiveBayesLearner])
def test_directions_speak_of_the_monotone_class(make):
    data = falling()
    by_default = make(monotone={"a0": -1, "a1": 1})(data)
    of_last = make(monotone={"a0": -1, "a1": 1}, monotone_class="v1")(data)
    of_first = make(monotone={"a0": 1, "a1": -1}, monotone_class="v0")(data)
    swept = table_of(np.c_[np.linspace(-3, 3, 50), np.zeros(50)], np.arange(50) % 2)
    rises = np.diff(probs(of_first, swept)[:, 0])
    assert rises.min() >= 0 and rises.sum() > 0.9
    for model, name in (by_default, "v1"), (of_last, "v1"), (of_first, "v0"):
        assert_array_equal(probs(model, data), probs(by_default, data))
        assert model.scorecard.about.settings["monotone_class"] == name


@pytest.mark.parametrize("labels", [(3, 7), ("bad", "good"), (False, True), (0.0, 1.0)])
def test_an_estimators_monotone_class_is_one_of_its_labels(labels):
    data = falling()
    y = np.array(labels)[data.Y.astype(int)]
    frame = pd.DataFrame(data.X, columns=["a0", "a1"])
    named = RefinedNB(monotone={"a0": 1}, monotone_class=labels[0]).fit(frame, y)
    expected = RefinedNB(monotone={"a0": -1}).fit(frame, y)
    assert_array_equal(named.predict_proba(frame), expected.predict_proba(frame))


def test_the_monotone_class_must_have_rows():
    data = table_of(falling().X, falling().Y, n_classes=3)
    for name in "v2", "v9":
        with pytest.raises(ValueError, match=f"is '{name}', but the rows' classes are 'v0', 'v1'"):
            RefinedNaiveBayesLearner(monotone={"a0": -1}, monotone_class=name)(data)


@pytest.mark.parametrize("columns", [[0], [0, 1]], ids=["alone", "beside another"])
@pytest.mark.parametrize("sign, name, verb", [(1, "v1", "raises"), (-1, "v0", "lowers")])
def test_a_contradicted_direction_is_named_and_weighs_0(columns, sign, name, verb):
    data = table_of(falling().X[:, columns], falling().Y)
    message = f"higher 'a0' {verb} the probability of '{name}', but .* opposite. Its effect is flat"
    with pytest.warns(DataWarning, match=message):
        model = RefinedNaiveBayesLearner(monotone={"a0": sign}, monotone_class=name)(data)
    assert model.attribute_weights["a0"] == 0


def test_a_direction_that_holds_only_in_part_keeps_that_part():
    x = np.random.RandomState(0).randn(2000, 1)
    data = table_of(x, x[:, 0] ** 2 + np.random.RandomState(1).logistic(size=2000) > 1)
    with pytest.warns(DataWarning, match="in part of its range"):
        assert RefinedNaiveBayesLearner(monotone={"a0": 1})(data).attribute_weights["a0"] == 1


@pytest.mark.parametrize("height", [0, 3], ids=["no effect", "one step"])
def test_a_direction_that_only_noise_contradicts_gets_no_warning(height):
    for seed in range(5):
        random = np.random.RandomState(seed)
        x = random.randn(3000, 1)
        data = table_of(x, height * (x[:, 0] > 1) + random.logistic(size=3000) > 0)
        assert not RefinedNaiveBayesLearner(monotone={"a0": 1})(data).warnings


def test_a_fit_that_does_not_converge_says_so(monkeypatch):
    monkeypatch.setattr(optimiser, "MOST_NEWTON_STEPS", 1)
    x = np.arange(200.0)[:, None] ** 2
    with pytest.warns(DataWarning, match="did not converge"):
        RefinedNaiveBayesLearner()(table_of(x, np.arange(200) > 99))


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
    with pytest.warns(DataWarning, match="gives the class away: 'a0'"):
        assert (make(missing="learn")(data)(data) == y).all()
    with pytest.warns(DataWarning, match="The missing values in 'a0' predict the class"):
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
    assert model.breakdown("a0")[0].values[-1] == "(missing)"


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
