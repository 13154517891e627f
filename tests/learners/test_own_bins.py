"""The user's own cuts, groups and special codes, and Orange's steps folded into a scorecard."""

import pickle
import sqlite3
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from Orange.data import Domain, Table
from Orange.data.pandas_compat import table_from_frame, table_to_frame
from Orange.preprocess import Discretize, Normalize
from Orange.widgets.data.oweditdomain import CategoriesMapping, apply_transform
from scipy.special import expit
from sklearn.naive_bayes import CategoricalNB

from orangecontrib.weightedbayes import (
    PairwiseNaiveBayesLearner,
    Scorecard,
    ScorecardModel,
    WeightedNaiveBayesLearner,
)
from orangecontrib.weightedbayes.cli import main
from orangecontrib.weightedbayes.estimators import (
    CompactNB,
    PairwiseNB,
    RefinedNB,
    SelectiveNB,
    TreeAugmentedNB,
    WeightedNB,
)
from tests.tables import probs

RANDOM = np.random.default_rng(0)
X = pd.DataFrame(
    {
        "late": RANDOM.choice([-9, 999, *range(20)], 1500, p=[0.1, 0.1] + [0.04] * 20).astype(
            float
        ),
        "age": RANDOM.integers(18, 80, 1500),
        "job": RANDOM.choice(["Mgr", "Office", "Sales", "Self"], 1500),
    }
)
RISK = X["late"].map(lambda v: {-9: 2, 999: -2}.get(v, v / 5 - 2)) + X["job"].isin(
    ["Sales", "Self"]
)
Y = (RANDOM.logistic(size=1500) < RISK + 2 * ((X["age"] < 30) & (X["late"] == 999))).astype(int)
OWN = {"bins": {"age": [30, 50], "job": [["Self", "Sales"]]}, "special": {"late": [999, -9]}}
KINDS = [WeightedNB, SelectiveNB, TreeAugmentedNB, RefinedNB, PairwiseNB, CompactNB]


def test_plain_naive_bayes_counts_in_exactly_those_bins():
    own = OWN | {"bins": OWN["bins"] | {"late": [10]}}
    estimator = WeightedNB("uniform", **own).fit(X, Y)
    coded = np.c_[
        np.select([X["late"] == -9, X["late"] == 999, X["late"] >= 10], [2, 3, 1]),
        np.digitize(X["age"], [30, 50]),
        X["job"].map({"Mgr": 0, "Office": 1, "Sales": 2, "Self": 2}),
    ]
    prior = (np.bincount(Y) + 1) / (len(Y) + 2)
    expected = CategoricalNB(class_prior=prior).fit(coded, Y).predict_proba(coded)
    assert_allclose(estimator.predict_proba(X), expected)
    assert [f.labels for f in estimator.scorecard_.features] == [
        ("< 10", "≥ 10", "= -9", "= 999"),
        ("< 30", "30 - 50", "≥ 50"),
        ("Mgr", "Office", "Sales, Self"),
    ]


@pytest.mark.parametrize("kind", KINDS)
def test_every_learner_keeps_them(kind):
    card = kind(**OWN).fit(X, Y).scorecard_
    late, age, job = card.features
    assert (late.special, late.span, age.cuts) == ((-9, 999), (0, 19), (30, 50))
    assert job.groups == (("Mgr",), ("Office",), ("Sales", "Self"))
    assert Scorecard.from_json(card.to_json()) == card
    for term in card.terms:
        assert_allclose(term.counts.reshape(-1, 2).sum(axis=0), np.bincount(Y))
    assert card.terms[0].counts[-3:].sum(axis=1).tolist() == [
        *X["late"].value_counts()[[-9, 999]],
        0,
    ]
    assert not card.terms[0].scores[-1].any()  # no row was blank
    found = pd.Series(card.predict_proba(X)[:, 1]).groupby(X["late"]).mean()
    assert_allclose(found[[-9, 999]], Y.groupby(X["late"]).mean()[[-9, 999]], atol=0.08)


@pytest.mark.parametrize("bins", [None, {"late": [5, 10, 15]}])
@pytest.mark.parametrize("kind", KINDS[3:])
def test_a_code_stands_outside_a_monotone_order(kind, bins):
    card = kind(monotone={"late": 1}, special=OWN["special"], bins=bins).fit(X, Y).scorecard_
    rows = pd.DataFrame({"late": [*range(20), -9, 999], "age": 40, "job": "Mgr"})
    *ordinary, low, high = card.predict_proba(rows)[:, 1]
    assert (np.diff(ordinary) >= -1e-12).all() and low > ordinary[10] > high


@pytest.mark.parametrize("missing", ["ignore", "learn"])
def test_a_code_is_as_certain_as_its_rows_make_it(missing):
    random = np.random.default_rng(0)
    late = random.choice([-9, np.nan, 0, 1], 4000, p=[0.1, 0.1, 0.4, 0.4])
    y = random.random(4000) < np.select([late == -9, late == 1], [0.7, 0.4], 0.25)
    own = RefinedNB(missing=missing, special={"late": [-9]}, bins={"late": [1]})
    found = own.fit(pd.DataFrame({"late": late}), y).scorecard_.effects_frame("late")
    # Woolf's variance of each value's log odds, less their mean over the rows that count.
    counts = pd.crosstab(np.nan_to_num(late, nan=2), y).loc[[0, 1, -9, 2]].to_numpy()
    counts = counts if missing == "learn" else counts[:3]
    centring = np.eye(len(counts)) - counts.sum(axis=1) / counts.sum()
    errors = np.sqrt(centring**2 @ (1 / counts).sum(axis=1))
    assert_allclose((found["high"] - found["low"])[:3], 2 * 1.96 * errors[:3], rtol=0.3)


@pytest.mark.parametrize("pairs", [None, [("late", "group")]])
@pytest.mark.parametrize("bins", [None, {"late": [5, 10]}])
def test_codes_and_blanks_each_have_their_own_scores_in_a_pair(bins, pairs):
    random = np.random.default_rng(0)
    late = random.choice([-9, 999, np.nan, *range(14)], 4000, p=[0.1] * 3 + [0.05] * 14)
    rows = pd.DataFrame({"late": late, "group": random.choice(["a", "b"], 4000)})
    effect = np.select([late == -9, np.isnan(late)], [2, -2]) * np.where(rows.group == "a", 1, -1)
    estimator = PairwiseNB(special=OWN["special"], bins=bins, pairs=pairs)
    estimator.fit(rows, random.logistic(size=4000) < effect)
    assert_allclose(estimator.predict_proba(rows)[:, 1], expit(effect), atol=0.1)
    assert max(term.errors.max() for term in estimator.scorecard_.terms) < 0.3


@pytest.mark.parametrize("bins", [None, {"late": [5]}])
@pytest.mark.parametrize("others", [[], [3], range(100, 400)], ids=["none", "one", "many"])
def test_a_column_may_be_nearly_all_codes(others, bins):
    random = np.random.default_rng(0)
    late = np.where(random.random(1500) < 0.5, -9, random.choice([999, *others], 1500))
    rows, y = X.assign(late=late), (late == -9) == (X["age"] < 50)
    codes = [-9, 999, *(code for code in others if code >= 100)]
    assert PairwiseNB(special={"late": codes}, bins=bins).fit(rows, y).score(rows, y) > 0.97


def test_blanks_and_codes_each_have_their_own_score():
    rows = X.assign(late=X["late"].replace(999, np.nan))
    estimator = RefinedNB(missing="learn", special={"late": [-9]}).fit(rows, Y)
    found = estimator.predict_proba(rows)[:, 1]
    for chosen in rows["late"].isna(), rows["late"] == -9:
        assert found[chosen].mean() == pytest.approx(Y[chosen].mean(), abs=0.04)


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"bins": {"ages": [1]}}, "names 'ages'.*Is it 'age'"),
        ({"bins": {"job": [["Mgr", "Self"], ["Self", "Sales"]]}}, "overlap in 'Self'"),
        ({"bins": {"job": [["Mgr", "Chef"]]}}, "names 'Chef'"),
        ({"bins": {"job": [1, 2]}}, "its bins are groups"),
        ({"bins": {"age": [[1, 2]]}}, "cut points, and not by groups"),
        ({"bins": {"age": ["old"]}}, "'old' of 'age' is not a finite number"),
        ({"bins": {"age": 30}}, "from columns to lists"),
        ({"special": {"job": ["Mgr"]}}, "has a score already"),
    ],
)
def test_what_cannot_be_meant_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        WeightedNB(**arguments).fit(X, Y)


def test_cuts_of_a_time_are_dates():
    rows = pd.DataFrame({"opened": pd.Timestamp("2020") + pd.to_timedelta(X["age"] * 30, "D")})
    card = RefinedNB(bins={"opened": ["2023-01-01"]}).fit(rows, Y).scorecard_
    assert card.features[0].labels == ("< 2023-01-01", "≥ 2023-01-01")


def test_an_orange_model_takes_raw_rows_and_binned_ones():
    data = table_from_frame(X.astype({"job": "category"}).assign(y=pd.Categorical(Y)))
    data = data.transform(Domain(data.domain.attributes[:-1], data.domain["y"]))
    model = pickle.loads(pickle.dumps(PairwiseNaiveBayesLearner(**OWN)(data)))
    expected = PairwiseNB(**OWN).fit(X, Y).predict_proba(X)
    for rows in data, data.transform(model.domain), model.data_to_model_domain(data).X:
        assert_allclose(probs(model, rows), expected)
    assert_allclose(probs(ScorecardModel.from_scorecard(model.scorecard), data), expected)


def test_at_the_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X.assign(y=Y).to_csv("t.csv", index=False)
    options = ["--bins", "age=50,30", "--bins", "job=Self,Sales", "--special", "late=-9,999"]
    assert main(["fit", "t.csv", "--out", "m.json", *options]) == 0
    assert Scorecard.load("m.json").features == WeightedNB(**OWN).fit(X, Y).scorecard_.features
    file = Path(__file__).parents[1] / "cli" / "inputs" / "special-code.csv"
    options = "--learner refined --monotone overdue=+1 --special overdue=-9 --out m.json"
    assert main(["fit", str(file), *options.split()]) == 0
    rows = pd.read_csv(file)
    assert Scorecard.load("m.json").predict(rows).astype(int).tolist() == rows["default"].tolist()


def merged_pains(data):
    pains = data.domain["chest pain"]
    merge = CategoriesMapping([(v, "angina" if "ang" in v else v) for v in pains.values])
    merged = apply_transform(pains, data, [merge])
    return data.transform(
        Domain([merged if v is pains else v for v in data.domain.attributes], data.domain.class_var)
    )


@pytest.mark.parametrize("upstream", [False, True])
def test_discretize_and_merged_categories_are_folded(upstream):
    data = Table("heart_disease")
    prepared = Discretize()(merged_pains(data))
    learner = WeightedNaiveBayesLearner(preprocessors=None if upstream else [Discretize()])
    model = learner(prepared if upstream else merged_pains(data))
    names = [variable.name for variable in prepared.domain.attributes]
    cells = table_to_frame(prepared)
    expected = WeightedNB().fit(cells[names], prepared.Y).predict_proba(cells[names])
    card, raw = model.scorecard, table_to_frame(data)
    assert not card.preprocessed and card.feature("age").kind == "number"
    for rows in data, prepared, raw, data.transform(model.domain):
        assert_allclose(probs(pickle.loads(pickle.dumps(model)), rows), expected)
    with sqlite3.connect(":memory:") as database:
        raw.astype(object).to_sql("data", database)
        found = pd.read_sql(card.to_sql("data", "sqlite"), database)
    assert_allclose(found["P(1)"], expected[:, 1])


@pytest.mark.filterwarnings("ignore:The model was fitted after")
def test_no_query_runs_on_raw_rows_if_a_step_cannot_be_folded():
    data = Table("heart_disease")
    card = WeightedNaiveBayesLearner(preprocessors=[Normalize(), Discretize()])(data).scorecard
    with sqlite3.connect(":memory:") as database:
        table_to_frame(data).astype(object).to_sql("data", database)
        with pytest.raises(sqlite3.OperationalError, match="no such column"):
            database.execute(card.to_sql("data", "sqlite"))
