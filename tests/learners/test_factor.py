"""`scaling="fitted"` against refits without each row, and chance against real shuffles."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose
from Orange.data import DiscreteVariable, Domain, Table
from scipy.special import log_softmax
from sklearn.metrics import log_loss, mutual_info_score

from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.common.coding import Coding
from orangecontrib.weightedbayes.estimators import WeightedNB
from orangecontrib.weightedbayes.fit import sampling
from orangecontrib.weightedbayes.fit.chance import chance, chance_weights
from orangecontrib.weightedbayes.fit.counts import count
from orangecontrib.weightedbayes.fit.information import measure
from orangecontrib.weightedbayes.fit.sample import Sample
from orangecontrib.weightedbayes.fit.weighting import scaling
from tests.shared_data import SHARED, needs_shared
from tests.tables import noisy_copies, probs, table_of, weather, weights_of

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def echoes(n_rows, seed=0, share=0.4, n_columns=12):
    """Every column is a noisy copy of one that follows the class."""
    random = np.random.RandomState(seed)
    y = (random.rand(n_rows) < share).astype(int)
    return noisy_copies(noisy_copies(y, 1, 3, 0.5, random)[:, 0], n_columns, 3, 0.7, random), y


def factor_of(X, y, weights=None):
    return WeightedNB(row_weights="counts").fit(X, y, weights).scorecard_.about.factor


def best_on_a_grid(X, y, n_values, ratios, powers):
    """Count again without each row, and try every factor with each of the powers."""
    rows, classes = np.arange(len(y)), np.unique(y)
    logs = np.zeros((len(y), len(classes), X.shape[1]))
    for row, c in np.ndindex(logs.shape[:2]):
        others = np.delete(X, row, axis=0)[np.delete(y, row) == c]
        logs[row, c] = np.log(((others == X[row]).sum(axis=0) + 1) / (len(others) + n_values))
    factors, prior = np.arange(5, 201) / 200, np.log(np.bincount(y) + 1)
    losses = np.zeros((len(powers), len(factors)))
    for i, power in enumerate(powers):
        scores = prior + factors[:, None, None] * (logs @ ratios**power)
        losses[i] = -log_softmax(scores, axis=2)[:, rows, y].sum(axis=1)
        losses[i] += (np.log(factors) ** 2 + np.log(power) ** 2) / 2
    i, j = np.unravel_index(losses.argmin(), losses.shape)
    return factors[j], powers[i]


@pytest.mark.parametrize("seed", range(8))
def test_factor_and_power_are_the_best_for_rows_left_out_of_their_counts(seed):
    random, n_classes = np.random.RandomState(seed), 2 + seed % 2
    X = random.randint(3, size=(120, 4))
    hidden = X @ [3, 1, 1, 1] + random.randn(120) * (0.3 + seed // 2)
    y = np.digitize(hidden, np.quantile(hidden, np.arange(1, n_classes) / n_classes))
    X = np.column_stack([X, noisy_copies(X[:, seed % 3], seed, 3, 0.8, random)])
    model, largest = (
        WeightedNaiveBayesLearner(scaling=s)(table_of(X, y, 3)) for s in ("auto", "max")
    )
    about, ratios = model.scorecard.about, weights_of(largest)
    factor, power = best_on_a_grid(X, y, 3, ratios, np.arange(20, 201) / 200)
    assert (about.factor, about.power) == pytest.approx((factor, power), abs=0.008)
    assert_allclose(weights_of(model), about.factor * ratios**about.power)
    assert about.largest == pytest.approx(model.weights_frame()["Gain ratio"].max())
    assert (largest.scorecard.about.factor, largest.scorecard.about.power) == (None, None)


@pytest.mark.parametrize("numeric", ["discretize", "gaussian"])
def test_margins_that_are_too_many_to_keep_give_the_same_factor(monkeypatch, numeric):
    data = Table("heart_disease")
    with data.unlocked_reference():
        data.W = np.linspace(0.1, 2, len(data))
    kept = WeightedNaiveBayesLearner(numeric=numeric)(data).scorecard.about
    monkeypatch.setattr(scaling, "KEPT_CELLS", 0)
    monkeypatch.setattr(scaling, "BLOCK_CELLS", 500)
    anew = WeightedNaiveBayesLearner(numeric=numeric)(data).scorecard.about
    assert (anew.factor, anew.power) == (kept.factor, kept.power) != (1, 1)


@pytest.mark.parametrize("own", [False, True])
def test_equal_weights_and_the_users_own_get_only_a_factor(own):
    X, y = echoes(60)
    data, ratios = table_of(X, y, 3), np.linspace(0.1, 1, 12) if own else np.ones(12)
    given = {v.name: 3 * w for v, w in zip(data.domain.attributes, ratios, strict=True)}
    model = WeightedNaiveBayesLearner(given if own else "uniform", "fitted")(data)
    about, (factor, _) = model.scorecard.about, best_on_a_grid(X, y, 3, ratios, [1.0])
    assert about.power is None and about.factor == pytest.approx(factor, abs=0.005) and factor < 0.7
    assert_allclose(weights_of(model), about.factor * ratios)


def predictions(name, weighting):
    frame = pd.read_csv(Path(__file__).parent / "inputs" / name)
    X, y = frame.iloc[:, :-1], frame.iloc[:, -1]
    return WeightedNB(weighting).fit(X, y).predict(X), y


def test_a_rare_class_is_found_as_by_plain_naive_bayes():
    (ours, y), (plain, _) = (predictions("rare-class.csv", name) for name in ("kl", "uniform"))
    rare = y == y.value_counts().idxmin()
    assert (ours == y)[rare].sum() >= 0.95 * (plain == y)[rare].sum() > 100
    assert (ours == y).mean() > 0.935


def test_one_decisive_column_does_not_silence_the_others():
    predicted, y = predictions("one-decisive-column.csv", "kl")
    assert (predicted == y).mean() > 0.957 - 0.02


@needs_shared
def test_nursery():
    data = Table(str(SHARED / "tables" / "nursery.arff.gz"))
    train, test = data[::2], data[1::2]
    assert np.mean(WeightedNaiveBayesLearner()(train)(test) == test.Y) >= 0.88


def test_the_summary_has_the_gain_ratio_and_the_step_to_the_weight():
    card = WeightedNaiveBayesLearner()(weather()).scorecard
    about, text = card.about, card.summary()
    assert f"windy: weight {card.terms[3].weight:.3f}, gain ratio 0.049" in text
    assert f"Weight = {about.factor:g} x (gain ratio / largest gain ratio)^{about.power:g}" in text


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
    monkeypatch.setattr(sampling, "MOST_ROWS", 2000)
    sampled = factor_of(X, y)
    assert sampled == pytest.approx(whole, rel=0.1)
    assert factor_of(X.iloc[order], y[order]) == sampled
    assert factor_of(X[X.columns[::-1]], y) == sampled
    in_batches = WeightedNB(row_weights="counts")
    for rows in np.array_split(order, 5):
        in_batches.partial_fit(X.iloc[rows], y[rows])
    assert in_batches.scorecard_.about.factor == pytest.approx(whole, rel=0.1)


@pytest.mark.parametrize("holder", [np.asarray, sp.csr_matrix])
def test_the_order_of_categories_and_classes_does_not_change_the_sample(monkeypatch, holder):
    X, y = echoes(3000)

    def fitted(values, classes):
        columns = [DiscreteVariable(f"a{i}", values) for i in range(X.shape[1])]
        codes = np.array([values.index(name) for name in "abc"], float)[X.astype(int)]
        labels = np.array([classes.index(name) for name in "ny"], float)[y]
        data = Table.from_numpy(
            Domain(columns, DiscreteVariable("y", classes)), holder(codes), labels
        )
        about = WeightedNaiveBayesLearner()(data).scorecard.about
        return about.factor, about.power

    whole = fitted(("a", "b", "c"), ("n", "y"))
    monkeypatch.setattr(sampling, "MOST_ROWS", 300)
    assert fitted(("c", "a", "b"), ("y", "n")) == fitted(("a", "b", "c"), ("n", "y")) != whole


@pytest.mark.parametrize("bound", [300, 10_000])
def test_sparse_rows_give_the_factor_of_dense_ones(monkeypatch, bound):
    monkeypatch.setattr(sampling, "MOST_ROWS", bound)
    (X, y), weights = echoes(2000), np.linspace(0.1, 2, 2000)
    assert factor_of(sp.csr_array(X), y, weights) == factor_of(X, y, weights) < 1


def test_whole_weights_are_repeated_rows_past_the_bound(monkeypatch):
    monkeypatch.setattr(sampling, "MOST_ROWS", 400)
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
    assert chance_weights(counts, "kl", np.array([0.6]), 0.5)[0] == pytest.approx(0.6 / 3**0.5)
    assert np.isnan(chance_weights(counts, "tree", np.ones(1))).all()
