"""`scaling="fitted"` against refits without each row, and chance against real shuffles."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose
from scipy.special import log_softmax
from sklearn.metrics import log_loss, mutual_info_score

from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.common.coding import Coding
from orangecontrib.weightedbayes.estimators import WeightedNB
from orangecontrib.weightedbayes.fit import drawing
from orangecontrib.weightedbayes.fit.chance import chance, chance_weights
from orangecontrib.weightedbayes.fit.counts import count
from orangecontrib.weightedbayes.fit.information import measure
from orangecontrib.weightedbayes.fit.sample import Sample
from tests.tables import noisy_copies, probs, table_of, weather, weights_of

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def echoes(n_rows, seed=0, share=0.4, n_columns=12):
    """Every column is a noisy copy of one that follows the class."""
    random = np.random.RandomState(seed)
    y = (random.rand(n_rows) < share).astype(int)
    return noisy_copies(noisy_copies(y, 1, 3, 0.5, random)[:, 0], n_columns, 3, 0.7, random), y


def factor_of(X, y, weights=None):
    return WeightedNB(row_weights="counts").fit(X, y, weights).scorecard_.about.factor


def test_the_factor_is_the_best_for_rows_left_out_of_their_counts():
    X, y = echoes(60)
    data = table_of(X, y, 3)
    model, ratios = (WeightedNaiveBayesLearner(scaling=s)(data) for s in ("auto", "max"))
    evidence = np.zeros((60, 2))
    for row, c in np.ndindex(60, 2):
        others = np.delete(X, row, axis=0)[np.delete(y, row) == c]
        given = ((others == X[row]).sum(axis=0) + 1) / (len(others) + 3)
        evidence[row, c] = weights_of(ratios) @ np.log(given)
    prior, factors = np.log(np.bincount(y) + 1), np.arange(1, 1001) / 1000
    losses = [-log_softmax(prior + s * evidence, axis=1)[np.arange(60), y].sum() for s in factors]
    best = factors[np.argmin(losses + np.log(factors) ** 2 / 2)]
    about = model.scorecard.about
    assert (about.scaling, about.factor) == ("fitted", pytest.approx(best, abs=0.001))
    assert best < 0.7
    assert_allclose(weights_of(model), about.factor * weights_of(ratios))
    assert ratios.scorecard.about.factor is None


def test_classes_of_one_row_do_not_pull_the_factor_down():
    y = np.r_[np.arange(60) % 2, 2:12]
    X = pd.DataFrame(np.repeat(y[:, None] % 2, 8, axis=1)).astype("category")
    assert factor_of(X, y) == factor_of(X[:60], y[:60]) == 1


def test_echoes_are_no_worse_than_the_prior():
    train, test = table_of(*echoes(1000), 3), table_of(*echoes(1000, seed=1), 3)
    models = (WeightedNaiveBayesLearner(scaling=s)(train) for s in ("fitted", "max"))
    fitted, largest = (log_loss(test.Y, probs(model, test)) for model in models)
    assert fitted < log_loss(test.Y, np.full(1000, train.Y.mean())) < largest


@pytest.mark.parametrize("share", [0.4, 0.004])
def test_a_sample_gives_about_the_factor_of_all_rows_in_any_order(monkeypatch, share):
    X, y = echoes(20_000, share=share)
    X[:8000], y[:8000] = 0, 0  # one frequent row, which a draw must neither miss nor favour
    X = pd.DataFrame(X).astype("category")
    whole, order = factor_of(X, y), np.random.RandomState(0).permutation(len(y))
    monkeypatch.setattr(drawing, "MOST_ROWS", 2000)
    sampled = factor_of(X, y)
    assert sampled == pytest.approx(whole, rel=0.1)
    assert factor_of(X.iloc[order], y[order]) == sampled
    assert factor_of(X[X.columns[::-1]], y) == sampled
    in_batches = WeightedNB(row_weights="counts")
    for rows in np.array_split(order, 5):
        in_batches.partial_fit(X.iloc[rows], y[rows])
    assert in_batches.scorecard_.about.factor == pytest.approx(whole, rel=0.1)


@pytest.mark.parametrize("bound", [300, 10_000])
def test_sparse_rows_give_the_factor_of_dense_ones(monkeypatch, bound):
    monkeypatch.setattr(drawing, "MOST_ROWS", bound)
    (X, y), weights = echoes(2000), np.linspace(0.1, 2, 2000)
    assert factor_of(sp.csr_array(X), y, weights) == factor_of(X, y, weights) < 1


def test_whole_weights_are_repeated_rows_past_the_bound(monkeypatch):
    monkeypatch.setattr(drawing, "MOST_ROWS", 400)
    (X, y), weights = echoes(300), np.arange(300) % 7
    assert factor_of(X.repeat(weights, axis=0), y.repeat(weights)) == factor_of(X, y, weights)


def counts_of(X, y):
    sizes = np.nanmax(X, axis=0).astype(int) + 1
    return count(Sample(X, y.astype(float), sizes), Coding(sizes, {}))


@pytest.mark.parametrize("n_rows", [14, 600])
def test_chance_is_the_mean_of_real_shuffles(n_rows):
    random, data = np.random.RandomState(0), weather()
    X, y = data.X, data.Y.astype(int)
    if n_rows > 14:
        X = np.column_stack([random.randint(k, size=n_rows) for k in (3, 8, 200)]).astype(float)
        y = random.choice(3, n_rows, p=[0.6, 0.35, 0.05])
    shuffled = counts_of(np.hstack([random.permutation(X) for _ in range(3000)]), y)
    expected = measure(shuffled).gain_ratio.reshape(3000, -1)
    errors = (chance(counts_of(X, y)).gain_ratio - expected.mean(axis=0)) / expected.std(axis=0)
    assert np.abs(errors).max() < 4 / np.sqrt(3000)


def test_chance_is_exact_on_four_rows_and_on_the_scale_of_the_weights():
    X, y = np.c_[[0.0, 0, 1, 1]], np.array([0, 0, 1, 1])
    counts = counts_of(X, y)
    # Two of the six arrangements tell the class, and the others say nothing.
    assert chance(counts).average[0] == pytest.approx(mutual_info_score(y, y) / np.log(2) / 3)
    assert chance_weights(counts, "kl", np.array([0.6]))[0] == pytest.approx(0.2)
    assert np.isnan(chance_weights(counts, "tree", np.ones(1))).all()
