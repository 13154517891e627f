"""What sets each weighting scheme apart."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from Orange.classification import LogisticRegressionLearner, RandomForestLearner
from Orange.data import ContinuousVariable, Domain, StringVariable, Table
from Orange.preprocess import Continuize, ProjectPCA, score
from scipy.special import expit
from sklearn.metrics import log_loss, mutual_info_score

from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.learners import weights_from_table
from tests.tables import mixed, noisy_copies, probs, table_of, weather, weights_of


def weigh(weighting, data, **options):
    return weights_of(WeightedNaiveBayesLearner(weighting, **options)(data))


def with_copies(n_copies):
    """Four equally good, independent columns, then copies of the first."""
    random = np.random.RandomState(0)
    y = random.randint(2, size=1000)
    X = noisy_copies(y, 4, 2, 0.5, random)
    return table_of(X[:, [0, 1, 2, 3] + [0] * n_copies], y, 2)


@pytest.mark.parametrize("weighting", ["correlation", "likelihood", "svm", "tree"])
def test_an_attribute_loses_weight_to_its_copies(weighting):
    assert weigh(weighting, with_copies(3))[0] < 0.85 * weigh(weighting, with_copies(0))[0]


@pytest.mark.parametrize("weighting", ["kl", "kl-unsplit", "uniform"])
def test_copies_go_unnoticed(weighting):
    copied, alone = (weigh(weighting, with_copies(n), scaling="max") for n in (3, 0))
    assert_allclose(copied[:4], alone)


def test_only_the_split_holds_many_values_against_an_attribute():
    rows = np.arange(40)
    data = table_of(np.c_[rows % 2, rows % 8], rows % 2, [2, 8])
    assert_allclose(weigh("kl", data, scaling="max"), [1, 1 / 3])
    assert_allclose(weigh("kl-unsplit", data), [1, 1])


def test_tree_weights_follow_depth():
    # The class is "a0 and a1"; a0 is the rarer, so trees ask about it first, and never about a2.
    X = np.array(list(product([0, 0, 0, 1], [0, 1, 1, 1], [0, 1])) * 20)
    assert_allclose(weigh("tree", table_of(X, X[:, 0] & X[:, 1], 2)), [1, 1 / np.sqrt(2), 0])


def test_svm_silences_a_column_that_adds_nothing_to_a_better_one():
    random = np.random.RandomState(0)
    y = random.randint(3, size=2000)
    good = noisy_copies(y, 1, 3, 0.8, random)
    data = table_of(np.c_[good, noisy_copies(good[:, 0], 1, 3, 0.8, random)], y, 3)
    assert weigh("kl", data, scaling="max")[1] > 0.5
    assert weigh("svm", data, scaling="max")[1] < 0.1


def test_correlation_equals_its_formula():
    data = mixed(300)
    model = WeightedNaiveBayesLearner("correlation", discretization="equal-width")(data)
    columns = data.transform(model.domain).X.T

    def information(a, b):
        known = ~np.isnan(a + b)
        return mutual_info_score(a[known].astype(int), b[known].astype(int))

    relevance = np.array([information(a, data.Y) for a in columns])
    pairs = np.array(
        [[information(a, b) for b in np.delete(columns, i, 0)] for i, a in enumerate(columns)]
    )
    expected = expit(relevance / relevance.mean() - (pairs / pairs.mean()).mean(axis=1))
    assert_allclose(weights_of(model), expected)


def test_no_nearby_weights_beat_the_likelihood_weights():
    data = Table("heart_disease")
    best = WeightedNaiveBayesLearner("likelihood")(data).attribute_weights

    def loss(weights):
        return log_loss(data.Y, probs(WeightedNaiveBayesLearner(weights)(data), data))

    assert all(0 <= weight <= 1 for weight in best.values())
    for name, change in product(best, (-0.02, 0.02)):
        assert loss({**best, name: np.clip(best[name] + change, 0, 1)}) >= loss(best) - 1e-12


OWN = {"windy": 0, "outlook": 2, "temperature": 0, "humidity": 0}


def test_own_weights_are_powers_of_the_likelihoods():
    model = WeightedNaiveBayesLearner(OWN)(weather())
    joint = np.array([10 * (3 / 12) ** 2, 6 * (4 / 8) ** 2])
    assert_allclose(probs(model, weather())[0], joint / joint.sum())
    assert model.attribute_weights == OWN


def test_own_weights_follow_an_attribute_through_preprocessors():
    learner = WeightedNaiveBayesLearner(
        OWN, discretization="equal-width", preprocessors=[Continuize()]
    )
    assert learner(weather()).attribute_weights == OWN


@pytest.mark.parametrize(
    "weights, message",
    [
        ({**OWN, "wind": 1}, "'wind', but the data has no such"),
        ({**OWN, "windy": -1}, "'windy' is negative"),
        ({**OWN, "windy": np.nan}, "'windy' is missing"),
        ({**OWN, "windy": None}, "'windy' is missing"),
        ({**OWN, "windy": np.inf}, "'windy' is not a finite number"),
        ({**OWN, "windy": 1e308}, "'windy' is not a finite number"),
        ({**OWN, "windy": "1"}, "'windy' is not a finite number"),
        ({"outlook": 1, "windy": 1}, "'temperature', 'humidity' is missing"),
    ],
)
def test_wrong_own_weights_are_named(weights, message):
    with pytest.raises(ValueError, match=message):
        WeightedNaiveBayesLearner(weights)(weather())


def test_a_table_of_weights_gives_the_model_back():
    data = Table("heart_disease")
    model = WeightedNaiveBayesLearner()(data)
    again = WeightedNaiveBayesLearner(weights_from_table(model.weights_table()))(data)
    assert_allclose(probs(again, data), probs(model, data))


def test_a_typed_table_of_weights():
    numbers = [ContinuousVariable("#"), ContinuousVariable("WEIGHT")]
    domain = Domain(numbers, metas=[StringVariable("name")])
    rows = [[1, 0.5, "a"], [np.nan, np.nan, ""], [2, 0.25, "b"]]
    assert weights_from_table(Table.from_list(domain, rows)) == {"a": 0.5, "b": 0.25}
    with pytest.raises(ValueError, match="'a' twice"):
        weights_from_table(Table.from_list(domain, rows + rows))


def test_a_scorers_negative_scores_are_0():
    data = mixed(seed=1, missing=0)
    scores = score.ReliefF(random_state=0)(data)
    assert scores.min() < 0
    weights = weigh(
        score.ReliefF(random_state=0), data, scaling="max", discretization="equal-width"
    )
    assert_allclose(weights, np.maximum(scores, 0) / scores.max())


@pytest.mark.parametrize(
    "scorer",
    [
        score.InfoGain(),
        score.GainRatio(),
        score.Gini(),
        score.Chi2(),
        score.FCBF(),
        score.ReliefF(random_state=0),
        LogisticRegressionLearner(),
        RandomForestLearner(random_state=0),
        WeightedNaiveBayesLearner(),
    ],
    ids=lambda scorer: type(scorer).__name__,
)
def test_oranges_scorers_put_signal_above_noise(scorer):
    weights = weigh(scorer, mixed(600), discretization="equal-frequency")
    assert weights.max() == 1
    assert min(weights[[0, 3]]) > max(weights[[2, 5]])
    sparse = weigh(scorer, mixed(600).to_sparse(), discretization="equal-frequency")
    assert_allclose(sparse, weights)


def test_as_a_scorer_the_learner_leaves_out_columns_made_of_several():
    learner = WeightedNaiveBayesLearner(preprocessors=[ProjectPCA(2)])
    assert_allclose(learner.score_data(Table("iris")), [[0, 0, 0, 0]])


def test_a_scorer_that_cannot_score_the_data_is_named():
    with pytest.raises(ValueError, match="ANOVA"):
        weigh(score.ANOVA(), weather())
