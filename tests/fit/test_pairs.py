"""Pairs of attributes, on data whose true probabilities are known."""

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose
from scipy.special import expit, rel_entr

from orangecontrib.weightedbayes.fit.refinement import pair_search, refine
from orangecontrib.weightedbayes.fit.sample import NUMERIC, Sample
from tests.fit.samples import predicted

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

N_VALUES = np.array([NUMERIC, NUMERIC, 3, 3, NUMERIC, 2])
TRUTHS = {
    "product": ((0, 1), lambda X: 2 * X[:, 0] * X[:, 1]),
    "corner": ((0, 1), lambda X: np.where((X[:, 0] > 0.5) & (X[:, 1] < 0), 3, -1)),
    "slopes": ((0, 2), lambda X: 2 * X[:, 0] * (X[:, 2] - 1)),
    "nothing alone": ((2, 3), lambda X: np.where(X[:, 2] == X[:, 3], 2, -1)),
}


def drawn(log_odds, n_rows, seed=0):
    random = np.random.RandomState(seed)
    X = random.randn(n_rows, 6)
    X[:, 1] += X[:, 0] / 2
    X[:, [2, 3, 5]] = random.randint([3, 3, 2], size=(n_rows, 3))
    truth = expit(log_odds(X))
    return X, 1.0 * (random.rand(n_rows) < truth), np.c_[1 - truth, truth]


def with_pairs(X, y, weights=None, learns_missing=True, max_pairs=None, n_values=N_VALUES):
    return refine(Sample(X, y, n_values, weights, learns_missing), max_pairs=max_pairs)


def busy(n_classes=2, n_rows=500):
    """Three pairs act, and some cells are blank."""
    X, y, _ = drawn(lambda X: sum(truth(X) for _, truth in list(TRUTHS.values())[1:]), n_rows)
    y = (y + X[:, 5] * (n_classes - 2)) % n_classes
    X[np.random.RandomState(1).rand(*X.shape) < 0.03] = np.nan
    return X, y


@pytest.mark.parametrize("name", TRUTHS)
def test_it_finds_the_pair_and_the_true_probabilities(name):
    attributes, log_odds = TRUTHS[name]
    (X, y, _), (new, _, truth) = drawn(log_odds, 3000), drawn(log_odds, 3000, 1)
    fitted = with_pairs(X, y)
    assert [pair.attributes for pair in fitted.pairs] == [attributes]
    assert rel_entr(truth, predicted(fitted, new)).sum(axis=1).mean() < 0.02
    assert max(fitted.weights.max(), fitted.pairs[0].weight) == 1


@pytest.mark.parametrize("slope", [0, 1, 30], ids=["noise", "additive", "separable"])
def test_without_an_interaction_it_is_the_refined_fit(slope):
    for seed in range(5):
        X, y, _ = drawn(lambda X: slope * (X[:, 0] - X[:, 4] + X[:, 2] - 1), 800, seed)
        fitted = with_pairs(X, y)
        assert not fitted.pairs
    np.testing.assert_array_equal(fitted.table, with_pairs(X, y, max_pairs=0).table)


def test_it_finds_a_silent_pair_of_many_classes_among_many_attributes():
    X = np.random.RandomState(0).randint(5, size=(1000, 60)).astype(float)
    y = (X[:, 7] + X[:, 42]) % 5
    fitted = with_pairs(X, y, n_values=np.full(60, 5))
    assert [pair.attributes for pair in fitted.pairs] == [(7, 42)]
    assert (predicted(fitted, X).argmax(axis=1) == y).all() and fitted.weights.max() < 0.1


def test_where_not_all_attributes_can_be_screened_the_strongest_are(monkeypatch):
    monkeypatch.setattr(pair_search, "MOST_FUNCTIONS", 6)
    X, y, _ = drawn(
        lambda X: X[:, 1] * X[:, 4] + X[:, 1] + X[:, 4] + 2 * (X[:, 2] == X[:, 3]), 2000
    )
    assert [pair.attributes for pair in with_pairs(X, y).pairs] == [(1, 4)]


def test_max_pairs_bounds_their_number():
    assert [len(with_pairs(*busy(2, 2000), max_pairs=n).pairs) for n in (0, 1, 2)] == [0, 1, 2]


@pytest.mark.parametrize("learns_missing", [False, True])
@pytest.mark.parametrize("n_classes", [2, 3])
def test_tables_are_purified_and_what_is_unknown_scores_0(n_classes, learns_missing):
    X, y = busy(n_classes, 1500)
    declared = np.array([NUMERIC, NUMERIC, 4, 3, NUMERIC, 2])
    fitted = with_pairs(X, y, None, learns_missing, n_values=declared)
    assert {(0, 2), (2, 3)} <= {pair.attributes for pair in fitted.pairs}
    for pair in fitted.pairs:
        known = ~np.isnan(X[:, pair.attributes]).any(axis=1) | learns_missing
        assert_allclose(pair.counts.sum(axis=(0, 1)), np.bincount(y[known].astype(int)))
        weighted = pair.scores * pair.counts.sum(axis=2, keepdims=True)
        assert_allclose(weighted.sum(axis=0), 0, atol=1e-4)
        assert_allclose(weighted.sum(axis=1), 0, atol=1e-4)
        assert pair.scores[-1].any() == pair.scores[:, -1].any() == learns_missing
        if 2 in pair.attributes:
            assert not pair.scores.take(3, axis=pair.attributes.index(2)).any()
    assert fitted.table[fitted.counts.coding.missing].any() == learns_missing


def test_purifying_leaves_a_fit_whose_probabilities_add_up_to_the_classes_rows():
    X, y, _ = drawn(TRUTHS["product"][1], 3000)
    probabilities = predicted(with_pairs(X, y), X)[:, 1]
    for rows in X[:, 0] > 0, X[:, 1] > 1, np.abs(X[:, 0]) < 1:
        assert probabilities[rows].mean() == pytest.approx(y[rows].mean(), abs=0.015)


@pytest.mark.parametrize("learns_missing", [False, True])
@pytest.mark.parametrize("n_classes", [2, 3])
def test_the_form_of_the_data_changes_nothing(n_classes, learns_missing):
    (X, y), random = busy(n_classes), np.random.RandomState(0)
    weights = random.randint(3, size=len(y))
    fitted = with_pairs(X, y, 1.0 * weights, learns_missing)
    assert len(fitted.pairs) > 1
    rows = random.permutation(np.repeat(np.arange(len(y)), weights))
    recoded = X.copy()
    recoded[:, [2, 3, 5]] = (X[:, [2, 3, 5]] + 1) % [3, 3, 2]
    for found in (
        predicted(with_pairs(X[rows], y[rows], None, learns_missing), X),
        predicted(with_pairs(sp.csr_array(X), y, 1.0 * weights, learns_missing), X),
        predicted(with_pairs(recoded, y, 1.0 * weights, learns_missing), recoded),
        predicted(with_pairs(X, y.max() - y, 1.0 * weights, learns_missing), X)[:, ::-1],
    ):
        assert_allclose(found, predicted(fitted, X), atol=1e-7)


@pytest.mark.parametrize("weight", [1e-9, 1e9, 1e100])
def test_extreme_row_weights_give_finite_tables(weight):
    X, y = busy(3, 60)
    fitted = with_pairs(X, y, np.full(len(y), weight))
    assert np.isfinite(predicted(fitted, X)).all() and np.isfinite(fitted.errors).all()


def test_progress_only_rises():
    reported = []
    fitted = refine(Sample(*busy(), N_VALUES), max_pairs=None, progress=reported.append)
    assert fitted.pairs and (np.diff([0, *reported, 1]) > -1e-12).all()
    assert np.diff([0, *reported, 1]).max() < 0.35
