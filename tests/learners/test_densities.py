"""Normal and kernel densities, and zero counts: by hand, by slow refits and by scikit-learn."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from Orange.classification.naive_bayes import NaiveBayesModel
from Orange.data import Table
from scipy.special import softmax
from scipy.stats import norm
from sklearn.naive_bayes import GaussianNB

import orangecontrib.weightedbayes as wb
from orangecontrib.weightedbayes.estimators import SelectiveNB, WeightedNB
from orangecontrib.weightedbayes.fit.densities import fit_densities
from orangecontrib.weightedbayes.fit.sample import NUMERIC, Sample
from orangecontrib.weightedbayes.fit.weighting import SCHEMES
from orangecontrib.weightedbayes.scorecard import Scorecard

both = pytest.mark.parametrize("numeric", ["gaussian", "kernel"])


def shipped(name):
    return Table(str(Path(wb.__file__).parent / "examples" / "data" / f"{name}.tab"))


def plain(numeric="gaussian", **arguments):
    return WeightedNB(weighting="uniform", numeric=numeric, **arguments)


def rows(n=300, seed=0):
    """Three classes. The third column is noise, and the last differs in its spread alone."""
    random = np.random.default_rng(seed)
    y = np.arange(n) % 3
    X = random.normal(size=(n, 4))
    X[:, 0] += 2 * y
    X[:, 1] -= y == 1
    X[:, 3] *= 1 + y
    return X, y


def test_the_books_new_day():
    learner = wb.WeightedNaiveBayesLearner("uniform", alpha=0, numeric="gaussian")
    model = learner(shipped("weather-numeric"))
    temperature = model.scorecard.terms[1]
    assert temperature.means.round(1).tolist() == [73, 74.6]
    assert temperature.sds.round(1).tolist() == [6.2, 7.9]
    assert np.exp(temperature.curve(np.array([66.0])))[0, 0].round(4) == 0.0340
    day = shipped("weather-numeric-new-day")
    assert model(day, model.Probs)[0].round(3).tolist() == [0.208, 0.792]


def test_it_is_scikit_learns_but_for_the_divisor():
    X, y = rows()
    peer = GaussianNB(var_smoothing=0).fit(X, y)
    peer.var_ *= 100 / 99
    found = plain(alpha=0).fit(X, y).predict_proba(X)
    np.testing.assert_allclose(found, peer.predict_proba(X), atol=1e-12)


def test_the_kernel_density_is_silvermans():
    X, y = rows()
    scores = np.zeros((len(y), 3))
    for column in X.T:
        for k in range(3):
            own = column[y == k]
            spread = min(own.std(ddof=1), np.ptp(np.sort(own)[[24, 75]]) / 1.349)
            kernels = norm.pdf(column[:, None], own, 0.9 * spread * len(own) ** -0.2)
            scores[:, k] += np.log(kernels.mean(axis=1) + 1e-12)
    errors = np.abs(plain("kernel").fit(X, y).predict_proba(X) - softmax(scores, axis=1))
    # The rows are moved to the grid, which shows most in a thin tail.
    assert errors.max() < 0.1 and errors.mean() < 0.005


def test_a_kernel_density_scores_a_common_value_by_its_shares():
    steps = np.arange(1.0, 101)
    x = np.r_[np.zeros(400), steps + 100, np.zeros(400), steps * 5 + 100]
    found = plain("kernel").fit(x[:, None], np.repeat([0, 1], 500)).predict_proba([[0]])
    assert found[0, 0] == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize("weight", [1, 2])
def test_leaving_a_row_out_of_a_normal_density_is_a_refit(weight):
    X, y = rows(12)
    X[1::3, 0] = 4, 4, 4, 5  # without the last, the class has no variance
    weights, removed = np.full(12, float(weight)), min(weight, 1)
    found = fit_densities(Sample(X, y * 1.0, np.full(4, NUMERIC), weights), "gaussian", float)[0]
    margins = found.margins(X[:, 0], y, np.full(12, removed))
    for row in 0, 1, 2, 5:
        others = np.repeat(X[y == y[row], 0], weight).tolist()
        others.remove(X[row, 0])
        own = norm.logpdf(X[row, 0], np.mean(others), np.std(others, ddof=1))
        rival = np.repeat(X[y == (y[row] + 1) % 3, 0], weight)
        expected = norm.logpdf(X[row, 0], rival.mean(), rival.std(ddof=1)) - own
        assert margins[(y[row] + 1) % 3, row] == pytest.approx(expected)
    assert np.abs(margins[:, 10]).max() < 1e3


def test_leaving_a_row_out_of_a_kernel_density_takes_its_kernel_off():
    X, y = rows(90)
    found = fit_densities(Sample(X, y * 1.0, np.full(4, NUMERIC)), "kernel", float)[2]
    change = found.margins(X[:, 2], y, np.ones(90)) - found.margins(X[:, 2], y, np.zeros(90))
    own = X[y == 0, 2]
    spread = min(own.std(ddof=1), np.ptp(np.sort(own)[[7, 22]]) / 1.349)
    kernels = norm.pdf(own[:, None], own, 0.9 * spread * 30**-0.2)
    without = (kernels.sum(axis=1) - kernels.diagonal()) / 29
    np.testing.assert_allclose(change[1, y == 0], np.log(kernels.mean(axis=1) / without), rtol=0.2)


@both
@pytest.mark.parametrize("alpha", [0, 1])
@pytest.mark.parametrize("weighting", SCHEMES)
def test_every_scheme_prefers_evidence_to_noise(numeric, weighting, alpha):
    X, y = rows()
    fitted = WeightedNB(weighting=weighting, numeric=numeric, alpha=alpha).fit(X, y)
    weights = fitted.feature_importances_
    assert weights[0] > weights[2] or weighting == "uniform"
    assert fitted.score(*rows(seed=1)) > 0.75


@both
def test_the_selective_search_reports_the_accuracy_of_its_model(numeric):
    X, y = rows()
    fitted = SelectiveNB(scoring="training", numeric=numeric).fit(X, y)
    steps = fitted.scorecard_.about.search["steps"]
    assert steps[0][0] == "x0" and steps[-1][1] == pytest.approx(fitted.score(X, y))


def test_the_selective_search_leaves_each_row_out():
    X, y = rows(30)
    right = [
        plain().fit(np.delete(X[:, :1], i, 0), np.delete(y, i)).predict(X[[i], :1])[0] == y[i]
        for i in range(30)
    ]
    search = SelectiveNB(numeric="gaussian").fit(X, y).scorecard_.about.search
    assert search["steps"][0] == ["x0", pytest.approx(np.mean(right))]


@both
def test_the_kl_weight_does_not_need_a_cut_from_mdl(numeric):
    data = shipped("weather-numeric")
    assert wb.WeightedNaiveBayesLearner()(data).attribute_weights["humidity"] == 0
    assert wb.WeightedNaiveBayesLearner(numeric=numeric)(data).attribute_weights["humidity"] > 0.1


@both
@pytest.mark.parametrize("weighting", ["uniform", "kl"])
@pytest.mark.parametrize(("factor", "shift"), [(1e-200, 0), (1e200, 0), (1.8, 32), (1, 1e9)])
def test_the_unit_changes_nothing(numeric, weighting, factor, shift):
    X, y = rows()
    X[y == 0, 1] = 0.1
    model, other = WeightedNB(weighting=weighting, numeric=numeric), X * factor + shift
    expected = model.fit(X, y).predict_proba(X)
    np.testing.assert_allclose(model.fit(other, y).predict_proba(other), expected, atol=1e-4)


@both
@pytest.mark.filterwarnings("ignore:.*predict the class")
@pytest.mark.parametrize("weighting", ["uniform", "kl"])
def test_hard_columns(numeric, weighting):
    def predicted(x, y, new):
        model = WeightedNB(weighting=weighting, numeric=numeric).fit(np.c_[x], y)
        found = model.predict_proba(np.c_[new])
        assert np.isfinite(found).all()
        return found[:, 1]

    y, spread = np.repeat([0, 1], 10), np.linspace(0.5, 4, 10)
    assert predicted(np.full(20, 0.1), y, [0.1, 7]).tolist() == [0.5, 0.5]  # constant
    at, away, missing = predicted(np.r_[spread, [5.5] * 10], y, [5.5, 2, np.nan])  # no variance
    assert at > 0.9 and away < 0.1 and missing == 0.5
    at, away = predicted(np.r_[spread, 9], y[:11], [9, 2])  # one row
    assert at > 0.5 > away
    wide = np.r_[spread / 10, spread * 3 - 6]
    assert (predicted(wide, y, [1e200, -1e200, np.inf]) > 0.9).all()
    assert predicted(np.r_[spread, [np.nan] * 10], y, [1, 3]) == pytest.approx(0.5, abs=0.05)
    for far in 1e200, np.inf, -1.7e308:
        at, away = predicted(np.r_[spread, spread[1:] + 9, far], y, [far, 2])
        assert away < 0.5 and (at > 0.5 or far != 1e200)


@both
def test_row_weights_are_repeated_rows_and_sparse_is_dense(numeric):
    X, y = rows(90)
    X[X < 0], X[5, 0], repeats = 0, np.nan, np.arange(90) % 4
    model = WeightedNB(numeric=numeric, row_weights="counts")
    expected = model.fit(X.repeat(repeats, axis=0), y.repeat(repeats)).predict_proba(X)
    for given in X, sp.csr_array(X):
        found = model.fit(given, y, repeats).predict_proba(given)
        np.testing.assert_allclose(found, expected, atol=1e-9)


@both
def test_codes_and_levels_stand_beside_the_density(numeric):
    X, y = rows()
    cells = X[:, 0].astype(object)
    cells[:30:3], cells[31:61:3] = -9, "<0.5"
    frame = pd.DataFrame({"dose": list(map(str, cells))})
    fitted = plain(numeric, special={"dose": [-9]}).fit(frame, y)
    is_number = ~frame["dose"].isin(["-9", "<0.5"])
    alone = plain(numeric).fit(X[is_number, :1], y[is_number]).scorecard_.terms[0]
    shares = np.array([[11, 1, 1], [1, 11, 1], [91, 91, 101]]) / 103
    shares[2] *= np.exp(alone.curve(np.array([1.0])))[0]
    found = fitted.predict_proba(pd.DataFrame({"dose": ["-9", "<0.5", "1"]}))
    np.testing.assert_allclose(found, shares / shares.sum(axis=1, keepdims=True))
    assert np.abs(fitted.scorecard_.terms[0].scores).max() < 50


@both
def test_own_bins_and_two_values_stay_tables_and_dates_do_not(numeric):
    X, y = rows()
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta((X[:, 0] * 30).round(), "D")
    frame = pd.DataFrame({"day": days, "flag": (X[:, 1] > 0) * 1, "own": X[:, 3]})
    model = plain(numeric, bins={"own": [0]})
    found = model.fit(frame, y).predict_proba(frame)
    assert list(model.scorecard_.scoring.curves) == [0]
    other = frame.assign(day=(X[:, 0] * 30).round(), flag=frame["flag"].astype("category"))
    np.testing.assert_allclose(model.fit(other, y).predict_proba(other), found, atol=1e-9)


@both
def test_it_is_stored_whole_with_a_class_that_has_no_rows(numeric):
    iris = Table("iris")
    card = wb.WeightedNaiveBayesLearner(numeric=numeric)(iris[50:]).scorecard
    expected = card.scoring.probabilities(iris.X)
    assert not expected[:, 0].any()
    for copy in Scorecard.from_json(card.to_json()), pickle.loads(pickle.dumps(card)):
        assert copy == card and np.array_equal(copy.scoring.probabilities(iris.X), expected)


def test_a_kernel_density_holds_no_rows():
    X, y = rows(3000)
    states = []
    for largest in 50.001, 50.002:
        X[0, 0] = largest
        states.append(json.loads(plain("kernel").fit(X, y).scorecard_.to_json())["terms"][0])
    assert states[0]["grid"] == states[1]["grid"] and len(states[0]["grid"]) < 300
    np.testing.assert_allclose(states[0]["logs"], states[1]["logs"], atol=1e-4)


def test_a_zero_count_vetoes_its_class():
    weather = shipped("weather")
    model = wb.WeightedNaiveBayesLearner("uniform", alpha=0)(weather)
    days = [["sunny", "cool", "high", "yes"], ["overcast", "hot", "high", "yes"]]
    found = model(Table.from_list(weather.domain, days), model.Probs)
    yes, no = 2 / 9 * (3 / 9) ** 3 * 9 / 14, 3 / 5 * 1 / 5 * 4 / 5 * 3 / 5 * 5 / 14
    assert found[0, 1] == pytest.approx(no / (yes + no)) and found[1].tolist() == [1, 0]


@pytest.mark.parametrize("weighting", SCHEMES)
def test_every_scheme_takes_zero_counts(weighting):
    zoo = Table("zoo")
    model = wb.WeightedNaiveBayesLearner(weighting, alpha=0)(zoo)
    found = model(zoo, model.Probs)
    assert (found == 0).any() and (found.argmax(axis=1) == zoo.Y).mean() > 0.95


def test_the_search_takes_zero_counts():
    zoo = Table("zoo")
    model = wb.SelectiveNaiveBayesLearner("training", alpha=0)(zoo)
    assert model.search_trace.steps[-1][1] == pytest.approx((model(zoo) == zoo.Y).mean())


def test_without_smoothing_a_class_without_known_values_has_all_equally():
    frame = pd.DataFrame({"a": ["x", "y", "z", "z", None, None]})
    found = plain("discretize", alpha=0).fit(frame, [0, 0, 0, 0, 1, 1]).predict_proba(frame[2:3])
    assert found[0, 0] == pytest.approx(4 / 6 / 2 / (4 / 6 / 2 + 2 / 6 / 3))


@both
def test_the_models_own_domain_keeps_the_numbers(numeric):
    heart = Table("heart_disease")
    model = wb.WeightedNaiveBayesLearner(numeric=numeric, bins={"age": [50]})(heart)
    own = heart.transform(model.domain)
    assert own.domain["age"].is_discrete and own.domain["cholesterol"].is_continuous
    for given in own, own.X, model.data_to_model_domain(heart):
        np.testing.assert_allclose(model(given, model.Probs), model(heart, model.Probs))


@pytest.mark.parametrize(
    "arguments", [{"numeric": "gaussian"}, {"numeric": "kernel"}, {"alpha": 0}]
)
def test_nomogram_is_not_given_what_it_would_draw_wrongly(arguments):
    model = wb.WeightedNaiveBayesLearner(**arguments)(Table("iris"))
    assert not isinstance(model, NaiveBayesModel)


@both
def test_reports_work(numeric):
    heart = Table("heart_disease")
    model = wb.WeightedNaiveBayesLearner(numeric=numeric)(heart)
    parts = model.explain(heart)
    totals = parts.prior + parts.contributions.sum(axis=1)
    np.testing.assert_allclose(softmax(totals, axis=1), model(heart, model.Probs))
    assert model.validate(heart).measures["auc"] > 0.9
    page, title = model.scorecard.to_html(), model.scorecard.terms[0].title
    assert title in " ".join(model.summary().split()) and title.capitalize() in page
    assert f"{heart.X[heart.Y == 1, 0].std(ddof=1):.12g}" in page
