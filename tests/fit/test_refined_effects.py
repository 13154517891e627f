"""What the refined tables say: offsets, blanks, fine bins, monotone effects and standard errors."""

import numpy as np
import pytest
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression

from orangecontrib.weightedbayes.fit.refinement import curvature, refine
from orangecontrib.weightedbayes.fit.sample import NUMERIC, Sample
from tests.fit.samples import predicted


def labels(log_odds, random):
    return 1.0 * (random.rand(len(log_odds)) < expit(log_odds))


def test_the_offset_goes_to_the_attributes_that_have_an_effect():
    random = np.random.RandomState(0)
    x, rare = random.randn(4000), random.rand(4000) < 0.01
    X, y = np.c_[x, rare], labels(4 * x + 3 * rare - 6, random)
    fitted = refine(Sample(X, y, np.array([NUMERIC, 2])))
    assert np.abs(fitted.table[fitted.counts.coding.starts[1]]).max() < 0.03
    true_sizes = np.abs(3 * (rare - rare.mean())).mean(), np.abs(4 * x - 3).mean()
    assert fitted.weights[1] == pytest.approx(true_sizes[0] / true_sizes[1], abs=0.01)
    prior = predicted(fitted, np.full((1, 2), np.nan))[0, 1]
    assert prior == pytest.approx((y.sum() + 1) / 4002)


@pytest.mark.parametrize("n_values", [NUMERIC, 1, 2])
def test_blanks_are_evidence_only_where_they_are_learnt(n_values):
    random = np.random.RandomState(0)
    blank = random.rand(1000) < 0.3
    X = np.where(blank, np.nan, random.randint(abs(n_values), size=1000))[:, None]
    y = labels(np.where(blank, 2, -2), random)
    for learns, rows in (True, blank), (False, slice(None)):
        fitted = refine(Sample(X, y, np.array([n_values]), learns_missing=learns))
        assert predicted(fitted, X[blank])[0, 1] == pytest.approx(y[rows].mean(), abs=0.01)


@pytest.mark.parametrize("n_rows", [600, 5000])
def test_bins_get_finer_where_a_difference_decides_and_nowhere_else(n_rows):
    random = np.random.RandomState(0)
    before, change, other = random.randn(3, n_rows + 5000)
    X = np.c_[before, 0.99 * before + 0.141 * change, other]
    y = labels(4 * change + other, random)
    fitted = refine(Sample(X[:n_rows], y[:n_rows], np.full(3, NUMERIC)))
    peer = LogisticRegression(C=1e4).fit(X[:n_rows], y[:n_rows]).score(X[n_rows:], y[n_rows:])
    assert (predicted(fitted, X[n_rows:]).argmax(axis=1) == y[n_rows:]).mean() > peer - 0.02
    assert (fitted.counts.coding.sizes > 100).tolist() == [True, True, False]


def test_the_diagonal_serves_many_categories_as_well_as_the_whole_hessian(monkeypatch):
    random = np.random.RandomState(0)
    X = random.randint(150, size=(1000, 3))
    sample = Sample(1.0 * X, labels(random.randn(150)[X].sum(axis=1), random), np.full(3, 150))
    whole = predicted(refine(sample), 1.0 * X)
    monkeypatch.setattr(curvature, "CHEAP_OPERATIONS", 0)
    assert 0 < np.abs(predicted(refine(sample), 1.0 * X) - whole).mean() < 0.02


def test_the_hessian_of_some_rows_serves_as_well_as_that_of_all(monkeypatch):
    random = np.random.RandomState(0)
    X = np.c_[random.randn(5000), random.rand(5000) < 0.002]
    sample = Sample(X, labels(np.sin(2 * X[:, 0]) + 2 * X[:, 1], random), np.array([NUMERIC, 2]))
    whole = predicted(refine(sample), X)
    monkeypatch.setattr(curvature, "MOST_CELLS", 5000)
    assert 0 < np.abs(predicted(refine(sample), X) - whole).mean() < 0.005


@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize("learns_missing", [False, True])
def test_a_monotone_effect_holds_for_every_row_and_keeps_its_trend(direction, learns_missing):
    random = np.random.RandomState(0)
    X = random.randn(2000, 3)
    bumpy = direction * X[:, 0] + np.sin(4 * X[:, 0])
    y = labels(bumpy + X[:, 0] * X[:, 1] + 2 * X[:, 1] * X[:, 2], random)
    X[random.rand(*X.shape) < 0.05] = np.nan
    sample = Sample(X, y, np.full(3, NUMERIC), learns_missing=learns_missing)
    swept = np.repeat(X[:50], 200, axis=0)
    swept[:, 0] = np.tile(np.linspace(-4, 4, 200), 50)

    def rises(fitted):
        return direction * np.diff(predicted(fitted, swept)[:, 1].reshape(50, 200))

    fitted = refine(sample, max_pairs=None, monotone={0: direction})
    assert fitted.pairs and rises(fitted).min() >= 0 and rises(fitted).sum(axis=1).mean() > 0.4
    assert rises(refine(sample, max_pairs=None)).min() < -0.02


def test_a_direction_against_the_data_gives_a_flat_effect():
    random = np.random.RandomState(0)
    X = random.randn(500, 2)
    sample = Sample(X, labels(2 * X.sum(axis=1), random), np.full(2, NUMERIC))
    assert refine(sample, monotone={0: -1}).weights[0] < 0.01


@pytest.mark.parametrize("n_classes", [2, 3])
def test_error_bands_cover_the_truth(n_classes):
    """Of the scores, 95% should lie within 1.96 errors of the truth, and 68% within one."""
    loadings = np.array([[1, 0, -1], [0.5, -1, 0.5], [-1, 1, 0]])[:, :n_classes]
    loadings = loadings - loadings.mean(axis=1, keepdims=True)
    curve, lifts = np.sin(np.linspace(-3, 3, 12)), np.array([-0.6, 0.1, 0.5])
    crossed = np.outer([-1, 0, 1], [1, -1]) * 0.7
    singles, pairs = [], []
    for seed in range(80):
        random = np.random.RandomState(seed)
        a, b, c = random.randint([12, 3, 2], size=(1500, 3)).T
        scores = np.c_[curve[a], lifts[b], crossed[b, c]] @ loadings
        y = (softmax(scores, axis=1).cumsum(axis=1) < random.rand(1500, 1)).sum(axis=1)
        sample = Sample(1.0 * np.c_[a, b, c], 1.0 * y, np.array([NUMERIC, 3, 2]))
        fitted = refine(sample, max_pairs=1)
        slots = fitted.counts.coding.value_slots(0)
        missed = fitted.table[slots] - np.outer(curve, loadings[0])
        # The truth is known only up to the attribute's share of the offset.
        singles.append((missed - missed[a].mean(axis=0)) / fitted.errors[slots])
        (pair,) = fitted.pairs
        missed = pair.scores[:-1, :-1] - crossed[..., None] * loadings[2]
        pairs.append(missed / pair.errors[:-1, :-1])
    # A pair's errors take the other tables as known, so its bands are somewhat narrow.
    for distances, least in (np.abs(singles), 0.93), (np.abs(pairs), 0.88):
        assert least < (distances < 1.96).mean() < 0.99 and 0.55 < (distances < 1).mean() < 0.8
