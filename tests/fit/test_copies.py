"""Which repeats are copies, and which are evidence."""

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal
from Orange.data import Table

from orangecontrib.weightedbayes.fit import copies
from orangecontrib.weightedbayes.fit.copies import without_copies
from orangecontrib.weightedbayes.fit.row_keys import have_neighbours, row_keys
from tests.shared_data import SHARED, needs_shared


def noise(n_rows=600, n_columns=12, n_values=10, seed=0):
    random = np.random.RandomState(seed)
    X = random.randint(n_values, size=(n_rows, n_columns)).astype(float)
    return X, 1.0 * random.randint(2, size=n_rows), random


def kish(weights):
    return weights * weights.sum() / (weights**2).sum()


def test_equal_rows_have_equal_keys_however_they_are_stored():
    X = np.array([[0, 1, np.nan], [-0.0, 1, -np.nan], [1, 0, np.nan], [0, 0, 0], [0, -1, np.nan]])
    keys = row_keys(X)
    assert keys[0] == keys[1] and len(set(keys)) == 4
    for other in X.astype(np.float32), np.asfortranarray(X), sp.csr_array(X):
        assert_array_equal(row_keys(other), keys)
        assert_array_equal(row_keys(other, slice(1)) + row_keys(other, slice(1, 9)), keys)


def test_neighbours_are_those_of_comparing_all_rows():
    X = np.unique(noise(150, 7, 3)[0], axis=0)
    expected = ((X[:, None] != X).sum(axis=2) == 1).any(axis=1)
    assert 0.2 < expected.mean() < 0.8
    assert_array_equal(have_neighbours(X), expected)
    assert_array_equal(have_neighbours(sp.csr_array(X)), expected)


@pytest.mark.parametrize("shape", [(12, 10), (1, 10**6), (6, 2)], ids=["wide", "one", "crowded"])
def test_a_table_that_is_there_three_times_counts_once(shape):
    X, y, _ = noise(600, *shape)
    weights = without_copies(np.tile(X, (3, 1)), np.tile(y, 3), None)
    assert weights.sum() == 600 and not weights[600:].any()


@pytest.mark.parametrize("matrix", [np.asarray, sp.csr_array])
@pytest.mark.parametrize("kind", ["survey", "join", "oversampled"])
def test_weights_keep_their_proportions_and_sum_to_kishs_total(kind, matrix):
    X, y, random = noise()
    weights = {
        "survey": random.randint(200, 600, 600),
        "join": random.geometric(0.4, 600),
        "oversampled": np.where(y == 1, 9, 1),
    }[kind].astype(float)
    assert_allclose(without_copies(matrix(X), y, weights), kish(weights))


def test_a_join_is_found_where_one_number_tells_the_rows_apart():
    X, y, random = noise(300, 3, 2)
    X[:, 0], weights = random.randn(300), 1.0 * random.geometric(0.4, 300)
    assert_allclose(without_copies(X, y, weights), kish(weights))


def test_survey_weights_are_found_where_chance_repeats_rows_too():
    X, y, random = noise(600, 6, 3)
    assert 350 < without_copies(X, y, 1.0 * random.randint(200, 600, 600)).sum() < 600


def test_a_few_rows_with_very_many_copies_do_not_drown_the_rest():
    X, y, _ = noise()
    found = without_copies(X, y, np.where(np.arange(600) < 15, 500.0, 1))
    assert found.max() < 4 and found.min() > 0.6


@pytest.mark.parametrize("n_rows", [200, 5000])
@pytest.mark.parametrize("shape", [(2, 2), (4, 3), (8, 2), (12, 2), (3, 30), (1, 80)])
@pytest.mark.parametrize("by_rule", [0, 0.5, 1])
def test_repeats_by_chance_are_left_alone(n_rows, shape, by_rule):
    X, y, _ = noise(n_rows, *shape)
    rule = (X[:, 0] + X[:, 1:2].sum(axis=1)) % 2
    y = np.where(X[:, 0] < by_rule * shape[1], rule, y)
    assert without_copies(X, y, None) is None


def test_counts_of_both_classes_are_counts_however_improbable_the_rows():
    X, _, random = noise(100)
    events = random.binomial(300, random.uniform(0.05, 0.6, 100))
    weights = 1.0 * np.r_[events, 300 - events]
    assert without_copies(np.r_[X, X], np.repeat([1.0, 0], 100), weights) is None


@pytest.mark.parametrize("n_others", [1, 2, 3])
@pytest.mark.parametrize("balanced", [False, True])
@pytest.mark.parametrize("n_shops, n_each", [(150, 24), (1000, 120)])
def test_a_code_that_decides_the_class_is_evidence(n_others, balanced, n_shops, n_each):
    random, shops = np.random.RandomState(0), np.arange(n_shops).repeat(n_each)
    other = (np.arange(len(shops)) if balanced else random.randint(6, size=len(shops))) % n_others
    regions = 1.0 * random.randint(2, size=n_shops)
    assert without_copies(1.0 * np.c_[shops, other], regions[shops], None) is None


def test_one_common_row_in_an_ordinary_table_is_left_alone():
    X, y, _ = noise()
    X[:200], y[:200] = 0, 0
    assert without_copies(X, y, None) is None


def test_a_sample_of_the_patterns_is_enough(monkeypatch):
    X, y, random = noise(4000)
    weights = 1.0 * random.randint(200, 600, 4000)
    monkeypatch.setattr(copies, "MOST_CELLS", 5000)
    monkeypatch.setattr(copies, "FIRST_ROWS", 300)
    assert_allclose(without_copies(X, y, weights), kish(weights), rtol=0.03)
    assert without_copies(X, y, None) is None


@pytest.mark.parametrize("matrix", [np.asarray, sp.csr_array])
def test_a_glance_passes_distinct_rows_and_not_the_fewest_harmful_copies(matrix, monkeypatch):
    X, y, random = noise(20_000)
    for _ in range(5):
        order = random.permutation(np.r_[:20_000, :3300])
        assert without_copies(matrix(X[order]), y[order], None).sum() < 20_000
    assert without_copies(matrix(X), y, np.full(20_000, 2.0)).sum() == 20_000
    monkeypatch.setattr(copies, "_keys_if_repeated", None)
    assert without_copies(matrix(X), y, None) is None


@needs_shared
def test_the_papers_sets_are_left_alone():
    paths = sorted((SHARED / "uci" / "paper").glob("*.arff"))
    assert len(paths) == 12
    for path in paths:
        data = Table(str(path))
        names = [variable.name for variable in data.domain.attributes]
        X = data.X[:, ~np.isin(names, ["animal", "Instance_name"])]
        assert without_copies(X, data.Y, None) is None, path.name
