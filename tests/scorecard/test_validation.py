"""Validation and drift, against scikit-learn, SciPy and sums by hand."""

import json
import math
import pickle
import tracemalloc
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from Orange.data import Table, table_to_frame
from scipy.optimize import minimize_scalar
from scipy.special import expit, logit
from scipy.stats import entropy, ks_2samp
from sklearn import metrics
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split

from orangecontrib.weightedbayes.estimators import PairwiseNB, RefinedNB, TextNB, WeightedNB
from orangecontrib.weightedbayes.features import Categorical, Numeric, Word
from orangecontrib.weightedbayes.model.terms import Term
from orangecontrib.weightedbayes.report.plotting import Theme
from orangecontrib.weightedbayes.report.plotting.validation import draw_validation
from orangecontrib.weightedbayes.report.validation import Validator, validator
from orangecontrib.weightedbayes.report.validation.ranking import Ranking
from orangecontrib.weightedbayes.scorecard import Scorecard
from tests.scorecard.cards import AWKWARD, awkward
from tests.scorecard.test_page import Page


def applicants(n, seed, classes=("bad", "good")):
    random = np.random.default_rng(seed)
    income, debt, age = random.normal(size=(3, n))
    job = random.choice(["clerk", "cook", "nurse"], n, p=[0.5, 0.3, 0.2])
    score = income - debt + 0.5 * age + income * debt + (job == "cook") + random.logistic(size=n)
    limits = [-1] if len(classes) == 2 else [-1, 1]
    frame = pd.DataFrame({"income": income, "debt": debt, "age": age, "job": job})
    frame.loc[random.random(n) < 0.1, "debt"] = np.nan
    return frame.assign(loan=np.array(list(classes))[np.searchsorted(limits, score)])


def fitted(estimator, frame):
    return estimator.fit(frame.drop(columns="loan"), frame["loan"]).scorecard_


TRAIN, TEST = applicants(2000, 0), applicants(1000, 1)
ROWS = pd.DataFrame({"x": [1, 11], "job": "cook", "y": ["no", "yes"]})


@cache
def model(kind=WeightedNB):
    return fitted(kind(), TRAIN)


def psi(then, now):
    """The index is the sum of the two Kullback-Leibler divergences."""
    return entropy(then, now) + entropy(now, then)


def by_hand():
    features = (
        Numeric("x", cuts=(10.0,), span=(0.0, 20.0), special=(-9.0,)),
        Categorical("job", ("clerk", "cook")),
        Numeric("idle", cuts=(), span=(0.0, 1.0)),
    )
    x = [[30, 10], [10, 30], [5, 5], [5, 5]]
    job = [[40, 20], [10, 30], [0, 0]]
    terms = (
        Term(("x",), [[0, -1], [0, 1], [0, 2], [0, 0]], x),
        Term(("job",), [[0, -0.5], [0, 0.5], [0, 0]], job),
        Term(("idle",), np.zeros((2, 2)), [[50, 50], [0, 0]]),
    )
    return Scorecard(("no", "yes"), np.zeros(2), features, terms, "y", np.array([50, 50]))


def calibration_by_hand(p, y, weights):
    """The slope is scikit-learn's. The intercept is that of the best fit with a slope of 1."""
    line = LogisticRegression(C=1e12, tol=1e-10).fit(logit(p)[:, None], y, weights)
    shift = minimize_scalar(
        lambda a: metrics.log_loss(y, expit(logit(p) + a), sample_weight=weights)
    )
    return line.coef_[0, 0], shift.x


@pytest.mark.parametrize("kind", [WeightedNB, PairwiseNB])
@pytest.mark.parametrize("weighted", [False, True])
def test_measures_of_two_classes(kind, weighted):
    weights = np.random.default_rng(0).integers(0, 4, len(TEST)) if weighted else None
    card, y, given = model(kind), TEST["loan"], {"sample_weight": weights}
    found, p = card.validate(TEST, **given), card.predict_proba(TEST)
    auc = metrics.roc_auc_score(y, p[:, 1], **given)
    groups = (
        np.repeat(p[y == name, 1], 1 if weights is None else weights[y == name])
        for name in card.classes
    )
    slope, intercept = calibration_by_hand(p[:, 1], y == "good", weights)
    assert found.measures == pytest.approx(
        {
            "brier": metrics.brier_score_loss(y == "good", p[:, 1], **given),
            "calibration_slope": pytest.approx(slope, abs=1e-5),
            "calibration_intercept": pytest.approx(intercept, abs=1e-5),
            "accuracy": metrics.accuracy_score(y, card.predict(TEST), **given),
            "log_loss": metrics.log_loss(y, p, **given),
            "auc": auc,
            "gini": 2 * auc - 1,
            "ks": ks_2samp(*groups).statistic,
        },
        abs=1e-12,
    )
    prior = np.tile(TRAIN["loan"].value_counts(normalize=True).sort_index(), (len(y), 1))
    assert found.baseline["log_loss"] == pytest.approx(metrics.log_loss(y, prior, **given))
    guessed = metrics.brier_score_loss(y == "good", prior[:, 1], **given)
    assert found.baseline["brier"] == pytest.approx(guessed)
    assert found.baseline["accuracy"] == pytest.approx(np.average(y == "good", weights=weights))
    assert_allclose(found.confusion, metrics.confusion_matrix(y, card.predict(TEST), **given))
    curve = found.roc["good"]
    area = metrics.auc(curve["false positive rate"], curve["true positive rate"])
    assert area == pytest.approx(auc, abs=1e-3)


def test_measures_of_three_classes():
    card, test = fitted(RefinedNB(), applicants(600, 0, "abc")), applicants(500, 1, "abc")
    found, p, y = card.validate(test), card.predict_proba(test), test["loan"]
    right = card.predict(test) == y
    auc = metrics.roc_auc_score(y, p, multi_class="ovr")
    expected = {"accuracy": right.mean(), "log_loss": metrics.log_loss(y, p), "auc": auc}
    expected["brier"] = np.square(p - pd.get_dummies(y).to_numpy()).sum(axis=1).mean()
    assert found.measures == pytest.approx(expected, abs=1e-12)
    assert np.average(found.bands["observed"], weights=found.bands["rows"]) == right.mean()
    draw_validation(figure := Figure(), found, Theme())
    assert [text.get_text() for text in figure.axes[0].get_legend().get_texts()] == list("abc")


def test_bands_hold_a_tenth_each_and_their_rates():
    card = model(PairwiseNB).with_cutoff("bad", 0.2)
    found, p = card.validate(TEST), card.predict_proba(TEST)[:, 0]
    assert found.target == "bad" and len(found.bands) == 10
    assert found.measures["accuracy"] == (np.where(p >= 0.2, "bad", "good") == TEST["loan"]).mean()
    for low, high, rows, predicted, observed, *_ in found.bands.to_numpy():
        inside = (low <= p) & (p <= high)
        assert rows == inside.sum() and abs(rows - 100) < 5
        assert_allclose(
            [predicted, observed], [p[inside].mean(), (TEST["loan"][inside] == "bad").mean()]
        )


def test_drift_by_hand():
    x = [-5, 3, 3, 12, 12, 12, 25, -9, None, None]
    job = ["clerk"] * 4 + ["cook"] * 3 + ["pilot"] * 2 + [None]
    found = by_hand().validate(pd.DataFrame({"x": x, "job": job}))
    assert found.measures is found.bands is None and list(found.drift.index) == ["x", "job", "idle"]
    x, job, idle = (row for _, row in found.drift.iterrows())
    assert x["psi"] == pytest.approx(-0.1 * math.log(3 / 4) + 0.1 * math.log(2))
    assert list(x[["blank", "blank in training", "unseen", "outside"]]) == [0.2, 0.1, 0, 0.2]
    # Training had no blank and no pilot: each counts as half a row of its 100.
    shares = zip([0.6, 0.4, 0.005, 0.005], [0.4, 0.3, 0.1, 0.2], strict=True)
    assert job["psi"] == pytest.approx(sum((b - a) * math.log(b / a) for a, b in shares))
    assert (job["blank"], job["unseen"]) == (0.1, 0.2) and math.isnan(job["outside"])
    assert math.isnan(idle["psi"]) and not idle["used"]
    assert "no record of its training rows' scores" in " ".join(str(found).split())


def test_drift_of_the_score_and_of_pairs():
    card, later = model(PairwiseNB), TEST.assign(income=TEST["income"] - 1)
    for each in card, Scorecard.from_json(card.to_json()), pickle.loads(pickle.dumps(card)):
        assert each.about.score_bands == card.about.score_bands
    edges = [0, *card.about.score_bands.cuts, 1]
    then, now = (np.histogram(card.predict_proba(rows)[:, 1], edges)[0] for rows in (TRAIN, later))
    assert_allclose(then, 200, atol=5)
    moved, still = card.validate(later), card.validate(TEST)
    assert moved.score_psi == pytest.approx(psi(then, now)) and moved.score_psi > 0.25
    assert moved.drift["psi"].idxmax() == "income" and moved.pair_drift["psi"].max() > 0.25
    assert max(still.score_psi, *still.drift["psi"], *still.pair_drift["psi"]) < 0.07
    assert card.validate(TRAIN).drift["psi"].max() == card.validate(TRAIN).score_psi == 0


@pytest.mark.parametrize("kind", [TextNB, RefinedNB])
@pytest.mark.filterwarnings("ignore:Left out")
def test_new_texts_from_the_same_source_do_not_move_the_score(kind):
    def letters(n, seed, share_bad=0.5):
        random = np.random.default_rng(seed)
        bad = random.random(n) < share_bad
        words = random.integers(1500, size=(n, 20))
        words[:, :2] = random.integers(30, size=(n, 2)) + 15 * bad[:, None]
        notes = [" ".join(f"w{word}" for word in row) for row in words]
        loan = np.where(bad, "bad", "good")
        return pd.DataFrame({"debt": random.normal(0.3 * bad), "note": notes, "loan": loan})

    card = fitted(kind(types={"note": "text"}), training := letters(600, 0))
    same, worse = letters(1500, 1), letters(1500, 2, share_bad=0.95)
    assert card.validate(same).score_psi < 0.1 < 0.25 < card.validate(worse).score_psi
    # The training rows' own scores would have raised a false alarm.
    then, now = (card.predict_proba(rows)[:, 1] for rows in (training, same))
    edges = [0, *np.quantile(then, np.arange(1, 10) / 10), 1]
    assert psi(np.histogram(then, edges)[0], np.histogram(now, edges)[0]) > 0.25


def test_many_categories_show_no_drift_until_they_move():
    random = np.random.default_rng(0)

    def rows(n, power):
        shop = np.minimum(random.zipf(power, n), 3000)
        loan = np.where(random.random(n) < 0.2 + 0.5 * (shop % 2), "bad", "good")
        return pd.DataFrame({"shop": [f"s{i}" for i in shop], "loan": loan})

    card = fitted(WeightedNB(types={"shop": "category"}), rows(5000, 1.2))
    assert card.feature("shop").size > 80
    assert card.validate(rows(1000, 1.2)).drift.loc["shop", "psi"] < 0.05
    assert card.validate(rows(1000, 1.6)).drift.loc["shop", "psi"] > 0.25


def test_rows_are_called_training_rows_only_where_that_is_certain():
    card = model(PairwiseNB)
    for rows in TRAIN, TRAIN[::-1].drop(columns="loan"):
        found = card.validate(rows)
        assert found.in_training and "These are training rows" in str(found)
    assert not card.validate(TRAIN[:1600]).in_training
    one_column = TRAIN[["age", "loan"]][:300]
    assert fitted(WeightedNB(), one_column).validate(one_column).in_training
    assert model().validate(TRAIN).in_training
    page = Page(small := by_hand(), replace(small.validate(ROWS), in_training=True)).text
    assert "Fit on training rows" in page and "alidation" not in page and "Test rate" not in page
    assert "does not say how well" in page
    assert not any(card.validate(applicants(300 * seed, seed)).in_training for seed in range(1, 9))


@pytest.mark.parametrize("seed", range(4))
def test_a_stratified_split_with_copied_columns_is_new(seed):
    X, y = load_iris(return_X_y=True, as_frame=True)
    X = pd.concat([X.add_suffix(f" {i}") for i in range(10)], axis=1)
    train, test, known, wanted = train_test_split(
        X, y, test_size=0.5, stratify=y, random_state=seed
    )
    assert not WeightedNB().fit(train, known).scorecard_.validate(test, wanted).in_training


def test_blocks_change_nothing(monkeypatch):
    card = model(PairwiseNB)
    whole = card.validate(TEST)
    monkeypatch.setattr(validator, "MATCHED_CELLS", 1300)
    monkeypatch.setattr(validator, "COUNTED_CELLS", 700)
    parts = card.validate(TEST)
    assert parts.measures == pytest.approx(whole.measures) and str(parts) == str(whole)
    pd.testing.assert_frame_equal(parts.drift, whole.drift)


@pytest.mark.parametrize("library", ["dict", "polars", "pyarrow", "dask.dataframe"])
def test_rows_of_other_libraries(library):
    rows = TEST.assign(count=np.arange(len(TEST)) % 3)
    given = rows.to_dict("list")
    if library == "dask.dataframe":
        given = pytest.importorskip(library).from_pandas(rows, npartitions=3)
    elif library != "dict":
        given = pytest.importorskip("pyarrow").Table.from_pandas(rows)
        given = pytest.importorskip(library).from_arrow(given) if library == "polars" else given
    card = model(PairwiseNB)
    found = card.validate(given, sample_weight="count")
    expected = card.validate(TEST, sample_weight=rows["count"])
    assert found.measures == pytest.approx(expected.measures)
    pd.testing.assert_frame_equal(found.drift, expected.drift)
    if library != "dask.dataframe":
        pd.testing.assert_frame_equal(card.reasons(given, "bad"), card.reasons(TEST, "bad"))


@pytest.mark.parametrize("saved", ["0.1.0/refined", "0.2.0/steered"])
def test_a_model_of_an_earlier_release_says_what_it_has_no_record_of(saved):
    old = pickle.loads((Path(__file__).parents[1] / "saved" / f"{saved}.pkcls").read_bytes())
    rows = table_to_frame(Table("heart_disease"))
    if saved.startswith("0.2.0"):
        expected = Path(__file__).parents[1] / "saved" / f"{saved}.expected.json"
        rows = pd.DataFrame(json.loads(expected.read_text("utf-8"))["rows"])
        rows[old.scorecard.target] = np.resize(old.scorecard.classes, len(rows))
    card = old.scorecard
    found, text = card.validate(rows), " ".join(str(card.validate(rows)).split())
    right = card.predict(rows) == rows[card.target].astype(str)
    assert found.measures["accuracy"] == pytest.approx(right.mean())
    assert found.drift["psi"].notna().all() and "the score has no PSI" in text
    is_first = saved.startswith("0.1.0")
    assert ("ranges, so values outside them" in text) == found.in_training == is_first


def test_the_ranking_stays_small_and_close():
    random, ranking = np.random.default_rng(0), Ranking(2000)
    p = expit(random.normal(-3, 3, 100_000))
    y = random.random(len(p)) < p
    tracemalloc.start()
    for rows in np.split(np.arange(len(p), dtype=np.int32), 100):
        ranking.add(p[rows], y[rows], np.ones(len(rows)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * p.nbytes / 2
    assert ranking.auc() == pytest.approx(metrics.roc_auc_score(y, p), abs=2e-5)
    assert ranking.ks(1)[0] == pytest.approx(ks_2samp(p[y], p[~y]).statistic, abs=1e-3)


def test_sparse_words_count_as_dense_ones_and_stay_short():
    random, n = np.random.default_rng(0), 5000
    features = [Word(f"word {i}", cuts=(0.5,)) for i in range(n)]
    scores, counts = random.normal(size=(n, 3, 2)), np.array([[90, 80], [10, 20], [0, 0]])
    terms = [Term((f.name,), own, counts) for f, own in zip(features, scores, strict=True)]
    card = Scorecard(("a", "b"), np.zeros(2), features, terms, class_counts=np.array([100, 100]))
    X, y = sp.csr_array(random.random((60, n)) < 0.1).astype(float), pd.Series(["a", "b"] * 30)
    results = []
    for rows in X, X.toarray():
        (each := Validator(card)).add(rows, y)
        results.append(each.result())
    sparse, dense = results
    pd.testing.assert_frame_equal(sparse.drift, dense.drift)
    present = X[:, [7]].sum()
    assert sparse.drift["psi"].iloc[7] == pytest.approx(psi([170, 30], [60 - present, present]))
    assert len(str(sparse).splitlines()) < 110 and max(map(len, str(sparse).splitlines())) < 80
    page = card.to_html(sparse)
    assert "too large for a page" in page and len(page) < 200_000


def test_classes_that_are_blank_strange_or_all_alike():
    card = model()
    labels = TEST["loan"].str.upper().mask(TEST.index < 100).mask(TEST.index >= 950, "pending")
    found = card.validate(TEST.assign(loan=labels))
    assert (found.n_rows, found.n_labelled) == (1000, 850)
    assert found.measures == pytest.approx(card.validate(TEST[100:950]).measures)
    assert "leave out 50 rows" in found.notes[-1] and "'pending'" in found.notes[-1]
    assert card.validate(TEST.assign(loan=None)).measures is None
    alike = card.validate(TEST[TEST["loan"] == "bad"])
    draw_validation(figure := Figure(), alike, Theme())
    assert math.isnan(alike.measures["auc"]) and "one class" in figure.axes[0].texts[0].get_text()
    assert card.validate(TEST[:1]).n_labelled == 1
    renamed = card.validate(TEST.rename(columns={"loan": "outcome"}), "outcome")
    assert renamed.measures == card.validate(TEST).measures


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda card: card.validate(TEST[:0]), "no rows"),
        (lambda card: card.validate(TEST.to_numpy()), "Expected a pandas DataFrame"),
        (lambda card: card.validate(TEST.drop(columns="income")), "lacks 'income'"),
        (lambda card: card.validate(TEST.assign(loan="maybe")), "are not the model's"),
        (lambda card: card.validate(TEST, ["bad"]), "1,000 rows, and 1 labels"),
        (lambda card: card.validate(TEST, "outcome"), "no column 'outcome'"),
        (lambda card: card.validate(TEST, sample_weight=-np.ones(1000)), "not negative"),
        (lambda card: card.to_html(TEST), "the result of validate"),
        (lambda card: card.with_cutoff("bad", 0.2).to_html(card.validate(TEST)), "another model"),
        (lambda card: card.save("m.json", validation=card.validate(TEST)), "Only a page"),
    ],
)
def test_wrong_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call(model())


def test_the_page_names_the_rows_and_gives_each_values_rates():
    card = model()
    found = card.validate(TEST, name="<b>march</b>")
    page = Page(card, found)
    assert "Validation and drift.|From 1,000 rows of <b>march</b>." in page.text
    assert "does not say" not in page.text and "not known whether the model was" in page.text
    low, high = found.intervals["auc"]
    assert f"AUC|{found.measures['auc']:.3f}|{low:.3f} to {high:.3f}|0.500" in page.text
    then, now = (rows["loan"][rows["job"] == "cook"] == "good" for rows in (TRAIN, TEST))
    assert f"cook|{len(then)}|" in page.text
    assert f"|{then.mean():.1%}|{len(now)}|{now.mean():.1%}|nurse" in page.text
    assert {"ROC curve", "Calibration", "Decision curve"} <= set(page.images[0].itertext())


def test_names_stay_text_and_a_model_needs_no_counts():
    card, frame = awkward()
    card = replace(card, features=card.features[:2], terms=card.terms[:2])
    found = card.validate(frame, [*AWKWARD, None, None])
    assert found.drift["psi"].isna().all() and found.n_labelled == len(AWKWARD)
    assert not {"r", "t"} & Page(card, found).tags and "<r>" not in found._repr_html_()
    empty = replace(card, features=(), terms=())
    assert empty.validate(frame, [*AWKWARD, None, None]).measures["auc"] == 0.5
