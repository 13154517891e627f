"""Training tables that break other naive Bayes learners, each with the right result."""

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal
from Orange.data import DiscreteVariable, Domain, Table
from Orange.preprocess import Impute

from orangecontrib.weightedbayes import DataWarning, WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.learners import DISCRETIZATIONS, SCHEMES
from tests.tables import (
    LEARNERS,
    cuts_of,
    each_learner,
    ignoring_blanks,
    mixed,
    noisy_copies,
    probs,
    reweighted,
    table_of,
    weights_of,
)

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "ignore:Nearly every row")

VARIANTS = {
    **{name: make() for name, make in LEARNERS.items()},
    **{name: WeightedNaiveBayesLearner(name) for name in SCHEMES if name != "kl"},
    **{name: WeightedNaiveBayesLearner(discretization=name) for name in DISCRETIZATIONS[1:]},
}
each_variant = pytest.mark.parametrize("learner", VARIANTS.values(), ids=list(VARIANTS))
#: A few lines cannot hold so much. test_compact.py has smaller tables of these kinds.
FULL = [name for name in LEARNERS if name != "compact"]
each_full_learner = pytest.mark.parametrize("learner", [VARIANTS[name] for name in FULL], ids=FULL)


def assert_same_model(first, second, data):
    assert cuts_of(first) == cuts_of(second)
    assert_allclose(weights_of(first), weights_of(second), atol=1e-5)
    assert_allclose(probs(first, data), probs(second, data), atol=1e-5)


@each_full_learner
@pytest.mark.parametrize("n_values", [3, None], ids=["categorical", "numeric"])
def test_5000_informative_attributes(learner, n_values):
    y = np.arange(90) % 3
    data = table_of(noisy_copies(y, 5000, 3, 0.7, np.random.RandomState(0)), y, n_values)
    found = probs(learner(data[:60]), data[60:])
    assert_allclose(found.sum(axis=1), 1)
    assert (found.argmax(axis=1) == y[60:]).mean() > 0.9


@each_variant
def test_a_declared_class_with_no_rows(learner):
    data = mixed()
    gapped = table_of(data.X, data.Y + (data.Y > 0), [4, 4, 4, None, None, None], n_classes=5)
    found = probs(learner(gapped), gapped)
    assert_array_equal(found[:, [1, 4]], 0)
    assert_allclose(found[:, [0, 2, 3]], probs(learner(data), data))


@each_variant
def test_rows_with_an_unknown_class(learner):
    data, extra = mixed(), mixed(seed=1)
    X, y = np.r_[extra.X * [1, 1, 1, 3, 3, 3], data.X], np.r_[extra.Y * np.nan, data.Y]
    assert_same_model(learner(Table.from_numpy(data.domain, X, y)), learner(data), data)


@pytest.mark.parametrize("make", LEARNERS.values())
def test_rows_with_an_unknown_class_do_not_reach_preprocessors(make):
    data, learner = mixed(), make(preprocessors=[Impute()])
    X, y = np.r_[data.X, [[0, 0, 0, 99, 99, 99]] * 50], np.r_[data.Y, [np.nan] * 50]
    assert_same_model(learner(Table.from_numpy(data.domain, X, y)), learner(data), data)


@each_variant
def test_whole_weights_are_repeated_rows(learner):
    data = mixed()
    weights = np.random.RandomState(0).randint(4, size=len(data))
    weighted = learner(reweighted(data, weights))
    repeated = learner(data[np.repeat(np.arange(len(data)), weights)])
    assert_same_model(weighted, repeated, data)
    assert_array_equal(*(m.values_table().get_column("N(v1)") for m in (weighted, repeated)))


@each_learner
def test_counts_that_sum_to_1_get_a_warning(learner):
    data = mixed()
    counting = type(learner)(row_weights="counts")
    with pytest.warns(DataWarning, match="sum to 1\\. They act as counts"):
        counting(reweighted(data, np.full(len(data), 1 / len(data))))
    assert counting(reweighted(data, np.full(len(data), 0.5))).warnings == ()


@each_variant
@pytest.mark.parametrize("matrix", [sp.csr_matrix, sp.csc_matrix])
def test_sparse_equals_dense(learner, matrix):
    data = mixed()
    X = np.c_[data.X * (np.random.RandomState(0).rand(*data.X.shape) < 0.6), data.Y == 1]
    dense = table_of(X, data.Y, [4, 4, 4, None, None, None, None])
    sparse = Table.from_numpy(dense.domain, matrix(X), dense.Y)
    model = learner(sparse)
    assert_same_model(model, learner(dense), dense)
    assert_allclose(probs(model, sparse), probs(model, dense), atol=1e-12)
    assert_array_equal(model(sparse) == 1, data.Y == 1)


@each_variant
def test_constant_and_empty_columns_change_nothing(learner):
    learner, data = ignoring_blanks(learner), mixed()
    X = np.c_[data.X, np.tile([1, np.nan, 2.5, np.nan], (len(data), 1))]
    X[::3, 6] = np.nan  # one of two declared values; with no other declared it would be a tick
    wider = table_of(X, data.Y, [4, 4, 4, None, None, None, 2, 2, None, None])
    model = learner(wider)
    assert_array_equal(weights_of(model)[6:], 0)
    assert_allclose(probs(model, wider), probs(learner(data), data), atol=1e-5)


@each_variant
@pytest.mark.parametrize(
    "X, y, prior",
    [
        (np.empty((4, 0)), [0, 0, 0, 1], [4 / 6, 2 / 6]),
        (np.ones((4, 2)), [0, 0, 0, 1], [4 / 6, 2 / 6]),
        ([[0, 0], [1, 5], [0, 7]], [1, 1, 1], [0, 1]),
        ([[1, 5]], [0], [1, 0]),
    ],
    ids=["no attributes", "constant", "one class", "one row"],
)
def test_nothing_to_learn_gives_the_prior(learner, X, y, prior):
    data = table_of(X, y, [2, None][: np.shape(X)[1]], n_classes=2)
    model = learner(data)
    assert_allclose(probs(model, data), [prior] * len(y))
    assert not any(model.attribute_weights.values())
    assert len(model.weights_table()) == np.shape(X)[1]
    assert not model.explain(data).contributions.std(axis=2).any()


def test_a_category_with_no_declared_values():
    data = mixed()
    domain = Domain([*data.domain.attributes, DiscreteVariable("none")], data.domain.class_var)
    wider = data.transform(domain)
    for learner in VARIANTS.values():
        assert_allclose(probs(learner(wider), wider), probs(learner(data), data), atol=1e-5)


@each_variant
@pytest.mark.parametrize(
    "low, high",
    [
        (0, 1),
        (1, np.nextafter(1, 2)),
        (1e15, 1e15 + 1),
        (0, 5e-324),
        (-np.inf, np.inf),
        (-np.inf, 0),
        (3, np.inf),
        (-1.7e308, 1.7e308),
    ],
)
def test_two_values_are_told_apart(learner, low, high):
    y = np.arange(40) % 2
    data = table_of(np.c_[np.where(y, high, low)], y)
    model = learner(data)
    assert_array_equal(model(data), y)
    assert len(set(model.domain[0].values)) == len(model.domain[0].values)


@each_learner
def test_infinities_among_numbers(learner):
    x = np.r_[-np.inf, np.linspace(-1, 1, 98) ** 3 * 1e300, np.inf]
    data = table_of(np.c_[x], x > 0)
    assert_array_equal(learner(data)(data), data.Y)


@each_full_learner
def test_700_classes(learner):
    y = np.repeat(np.arange(700), 6)
    data = table_of(np.c_[y, y % 7], y, [None, 7])
    found = probs(learner(data), data)
    assert_allclose(found.sum(axis=1), 1)
    assert found[np.arange(len(y)), y].mean() > 5 / 700
