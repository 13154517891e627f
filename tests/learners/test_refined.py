"""What sets the refined learner apart, on data whose true probabilities are known."""

import numpy as np
import pytest
from Orange.data import Table
from scipy.special import expit, rel_entr

from orangecontrib.weightedbayes import RefinedNaiveBayesLearner, WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.fit.refinement import curvature
from tests.tables import cuts_of, mixed, noisy_copies, probs, table_of, weights_of

TRUE_LOG_ODDS = {
    "line": lambda X: 2 * X[:, 0] - X[:, 1],
    "valley": lambda X: X[:, 0] ** 2 - 1,
    "wave": lambda X: 2 * np.sin(2 * X[:, 0]),
    "step": lambda X: np.where(X[:, 0] > 0.5, 2.5, -2.5),
}


def drawn(shape, n_rows, seed):
    random = np.random.RandomState(seed)
    X = random.randn(n_rows, 4)
    truth = expit(TRUE_LOG_ODDS[shape](X))
    return table_of(X, random.rand(n_rows) < truth), np.column_stack([1 - truth, truth])


def divergence(expected, found):
    return rel_entr(expected, found).sum(axis=1).mean()


@pytest.mark.parametrize("shape", TRUE_LOG_ODDS)
def test_it_finds_the_true_probabilities(shape):
    (train, _), (test, truth) = drawn(shape, 2000, 0), drawn(shape, 2000, 1)
    model = RefinedNaiveBayesLearner()(train)
    assert divergence(truth, probs(model, test)) < 0.015
    assert weights_of(model)[0] == 1 and weights_of(model)[2:].max() < 0.15


def test_copies_do_not_count_twice_as_they_do_under_kl():
    random = np.random.RandomState(0)
    y = random.randint(2, size=1000)
    X = noisy_copies(y, 2, 2, 0.5, random)
    once, tenfold = table_of(X, y, 2), table_of(X[:, [0] + [1] * 10], y, 2)

    def moved(learner):
        return np.abs(probs(learner(once), once) - probs(learner(tenfold), tenfold)).max()

    assert moved(RefinedNaiveBayesLearner()) < 0.01
    assert moved(WeightedNaiveBayesLearner(scaling="max")) > 0.3


def test_it_uses_an_attribute_that_says_nothing_alone():
    random = np.random.RandomState(0)
    y, disturbance = random.randint(2, size=1000), 2 * random.randn(1000)
    data = table_of(np.column_stack([y + disturbance, disturbance]), y)
    train, test = data[:500], data[500:]
    assert (RefinedNaiveBayesLearner()(train)(test) == test.Y).mean() > 0.95
    assert (WeightedNaiveBayesLearner()(train)(test) == test.Y).mean() < 0.7


def test_it_follows_a_class_that_changes_a_hundred_times():
    time = np.arange(10_000)
    truth = np.where(time // 100 % 2, 0.98, 0.02)
    data = table_of(time[:, None] / 3, np.random.RandomState(0).rand(len(time)) < truth)
    model = RefinedNaiveBayesLearner()(data)
    assert len(cuts_of(model)[0]) >= 99
    assert divergence(np.c_[1 - truth, truth], probs(model, data)) < 0.015


def test_it_is_repeatable():
    first, second = (RefinedNaiveBayesLearner()(mixed()) for _ in range(2))
    np.testing.assert_array_equal(probs(first, mixed(seed=1)), probs(second, mixed(seed=1)))


def test_regularization_draws_predictions_to_the_prior():
    data = mixed()
    models = [RefinedNaiveBayesLearner(strength)(data) for strength in (0.1, 1, 10, 1e8)]
    distances = [np.abs(probs(model, data) - model.class_prob).mean() for model in models]
    assert (np.diff(distances) < 0).all() and distances[-1] < 1e-4


def test_a_weight_is_the_mean_size_of_the_class_centred_contribution():
    data = Table("heart_disease")
    model = RefinedNaiveBayesLearner()(data)
    parts = model.explain(data).contributions
    sizes = np.abs(parts - parts.mean(axis=2, keepdims=True)).mean(axis=(0, 2))
    np.testing.assert_allclose(weights_of(model), sizes / sizes.max())


@pytest.mark.parametrize("bound", ["MOST_OPERATIONS", "MOST_CELLS"])
def test_the_rougher_curvature_of_large_tables_gives_nearly_the_same_model(monkeypatch, bound):
    train, test = mixed(600), mixed(seed=1)
    full = probs(RefinedNaiveBayesLearner()(train), test)
    monkeypatch.setattr(curvature, bound, 5000)
    assert 0 < divergence(full, probs(RefinedNaiveBayesLearner()(train), test)) < 0.005
