"""The compact learner: what its lines say, which it finds, and which it leaves out."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.utils.estimator_checks import check_estimator

from orangecontrib.weightedbayes import CompactNaiveBayesLearner, Scorecard
from orangecontrib.weightedbayes.estimators import CompactNB, PairwiseNB
from orangecontrib.weightedbayes.features import Numeric
from orangecontrib.weightedbayes.fit.compact import curve, logistic, rows
from orangecontrib.weightedbayes.fit.compact.cuts import candidate_cuts, roundest
from orangecontrib.weightedbayes.fit.summary import Column
from orangecontrib.weightedbayes.report.points import probabilities_of
from orangecontrib.weightedbayes.report.rules import condition_text
from orangecontrib.weightedbayes.scorecard import Condition
from tests.tables import noisy_copies

pytestmark = pytest.mark.filterwarnings(
    "error::RuntimeWarning", "ignore::orangecontrib.weightedbayes.DataWarning"
)


def applicants(n_rows, seed=0):
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "age": random.integers(18, 80, n_rows),
            "income": random.lognormal(10.5, 0.5, n_rows).round(),
            "debt": random.random(n_rows),
            "job": random.choice(list("abcdefgh"), n_rows),
            "town": random.choice([f"t{i}" for i in range(30)], n_rows),
        }
    )
    for name in "debt", "job":
        X.loc[random.random(n_rows) < 0.15, name] = np.nan
    return X


def drawn(log_odds, seed=0):
    return np.random.default_rng(seed + 100).random(len(log_odds)) < expit(np.asarray(log_odds))


def rich(n_rows, seed=0):
    X = applicants(n_rows, seed)
    town, young = X["town"].str[1:].astype(int), X["age"] < 40
    odds = 3 * X["debt"].fillna(0.9) - 1.5 * np.log(X["income"] / 36_000) + (town % 4 == 0) - 2
    return X, drawn(
        odds + 2 * young * X["job"].isin(list("ab")) + ((X["age"] - 50) / 25) ** 2, seed
    )


X, Y = rich(3000)
NEW, NEW_Y = rich(3000, 1)


@pytest.fixture(scope="module")
def card():
    return CompactNB().fit(X, Y).scorecard_


def holds(rule, frame):
    """Read a line's words as a clerk would."""
    found = np.ones(len(frame), bool)
    for words in re.split(",? and ", rule):
        if match := re.fullmatch(r"(?:(\S+) ≤ )?(\w+) ([<≥]) (\S+)( or missing)?", words):
            low, name, sign, cut, or_blank = match.groups()
            cells = frame[name]
            meets = (cells < float(cut)) if sign == "<" else (cells >= float(cut))
            meets &= cells >= float(low or "-inf")
            found &= meets | (cells.isna() & bool(or_blank))
        else:
            name, listed = words.split(" is ")
            cells, names = frame[name], re.split(", | or ", listed)
            assert len(names) <= 6
            found &= (
                cells.notna() if listed == "not missing" else cells.fillna("missing").isin(names)
            )
    return np.asarray(found)


def test_the_words_alone_give_every_total_and_probability(card):
    new = NEW.copy()
    new.loc[::7, "job"], new.loc[::11, "age"], new.loc[::13, "town"] = "pilot", np.nan, None
    (_, base), *lines = card.points_frame().values
    totals = base + sum(points * holds(rule, new) for rule, points in lines)
    assert_array_equal(card.total_points(new), totals)
    assert_allclose(card.predict_proba(new)[:, 1], expit(card.points.worth * totals))
    assert Scorecard.from_json(card.to_json()) == card


def test_lines_are_small_round_together_and_hold_for_enough_rows(card):
    lines, frame = card.points.lines, card.points_frame()[1:]
    assert 8 <= len(lines) <= 20 and frame["points"].abs().between(1, 20).all()
    for line, rule in zip(lines, frame["rule"], strict=True):
        assert line.counts == tuple(np.bincount(Y[holds(rule, X)], minlength=2))
        assert 20 <= sum(line.counts) <= len(X) - 20
    assert all(float(f"{cut:.3g}") == cut for f in card.features for cut in f.cuts or ())
    leads = [line.features[0] for line in lines]
    assert leads == sorted(leads, key=leads.index)


def test_it_comes_close_to_its_teacher_and_the_curve_foretells_that(card):
    ours = roc_auc_score(NEW_Y, card.predict_proba(NEW)[:, 1])
    assert ours > roc_auc_score(NEW_Y, PairwiseNB().fit(X, Y).predict_proba(NEW)[:, 1]) - 0.015
    trials = card.curve_frame()
    assert trials["lines"].tolist() == list(range(len(trials))) and len(trials) > len(
        card.points.lines
    )
    assert trials["auc"].iloc[0] == 0.5 and trials["auc"].iloc[-1] == pytest.approx(ours, abs=0.04)


@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_checks():
    check_estimator(CompactNB())  # raises at the first that fails


def test_the_limits_hold():
    rules = CompactNB(4, 1).fit(X, Y).scorecard_.points_frame()["rule"][1:]
    assert len(rules) == 4 and not rules.str.contains(" and |≤").any()
    for wrong in {"max_lines": 0}, {"max_lines": 2.5}, {"max_conditions": 3}:
        with pytest.raises(ValueError, match=f"{next(iter(wrong))} must be a whole number"):
            CompactNaiveBayesLearner(**wrong)


def test_planted_rules_are_found_as_they_were_written():
    X = applicants(8000)
    joint = (X["age"] < 30) & X["job"].isin(list("ac"))
    y = drawn(-1 + 1.5 * (X["income"] >= 50_000) + 2 * X["debt"].isna() + 3 * joint)
    frame = CompactNB().fit(X, y).scorecard_.points_frame()[1:]
    strong = frame["rule"][frame["points"].abs() > 3]
    parts = {frozenset(rule.split(", and ")) for rule in strong}
    planted = {"income ≥ 50000"}, {"debt is missing"}, {"age < 30", "job is a or c"}
    assert parts == set(map(frozenset, planted)) and len(frame) < 10


def test_telling_blanks_get_their_own_line_though_high_values_score_alike():
    X = applicants(4000)
    y = drawn(-2 + 2.5 * (X["debt"].fillna(1) >= 0.8))
    frame = CompactNB().fit(X, y).scorecard_.points_frame()[1:]
    strong = frame[frame["points"].abs() > 5]
    assert strong["rule"].tolist() == ["debt ≥ 0.8", "debt is missing"]
    assert (strong["points"] > 0).all()


def test_a_pair_with_no_effect_of_its_own_is_found():
    X = applicants(2000)
    y = (X["age"] < 50) ^ (X["income"] < 36_000)
    assert CompactNB(4).fit(X, y).score(X, y) > 0.97


@pytest.mark.parametrize(
    "seed, n_rows, n_classes", [(0, 100, 2), (1, 600, 2), (2, 2000, 2), (3, 600, 4)]
)
def test_noise_gets_no_lines(seed, n_rows, n_classes):
    X, y = applicants(n_rows, seed), np.random.default_rng(9).integers(n_classes, size=n_rows)
    card = CompactNB().fit(X, y).scorecard_
    assert card.points_frame()["rule"].tolist() == ["base"] and "no line" in card.summary()
    assert_allclose(card.predict_proba(X)[0], (np.bincount(y) + 1) / (n_rows + n_classes))


@pytest.mark.parametrize("named, way", [(None, 1), (False, -1)])
def test_directions_hold_even_against_the_data(named, way):
    directions = {"age": 1, "debt": 1, "income": -1}
    fitted = CompactNB(monotone=directions, monotone_class=named).fit(X, Y)
    changes = []
    for name, direction in directions.items():
        values = X[name].quantile(np.linspace(0, 1, 60))
        swept = pd.concat([NEW[:30].assign(**{name: value}) for value in values])
        changes.append(
            way * direction * np.diff(fitted.predict_proba(swept)[:, 1].reshape(60, 30), axis=0)
        )
    assert np.min(changes) >= 0 and np.max(changes) > 0


def test_class_weights_move_the_base_and_the_total_still_tells(card):
    weighted = CompactNB(class_weight={True: 5}).fit(X, Y).scorecard_
    assert weighted.points.lines == card.points.lines
    assert weighted.points.base[0] - card.points.base[0] == round(np.log(5) / card.points.worth)
    assert_allclose(
        probabilities_of(weighted, weighted.total_points(NEW)), weighted.predict_proba(NEW)
    )


def test_ignored_blanks_are_in_no_line():
    rules = CompactNB(missing="ignore").fit(X, Y).scorecard_.points_frame()["rule"]
    assert len(rules) > 5 and not rules.str.contains("is missing|or missing").any()


@pytest.mark.parametrize("n_classes", [3, 30])
def test_with_more_classes_the_highest_total_wins(n_classes):
    y = np.arange(900) % n_classes
    X = pd.DataFrame(noisy_copies(y, 4, n_classes, 0.7, np.random.RandomState(0))).add_prefix("x")
    fitted = CompactNB().fit(X, y)
    totals = fitted.scorecard_.total_points(X)
    assert_array_equal(fitted.predict(X), totals.argmax(axis=1))
    assert totals.shape == (900, n_classes) and fitted.score(X, y) > 0.3 + 1.5 / n_classes


def test_the_telling_few_of_many_columns_are_found():
    X = np.random.default_rng(0).integers(2, size=(400, 300))
    fitted = CompactNB().fit(X, X[:, 7] & X[:, 250])
    assert {name for line in fitted.scorecard_.points.lines for name in line.features} == {
        "x7",
        "x250",
    }


def test_a_long_table_is_searched_on_a_draw_and_counted_whole(monkeypatch):
    monkeypatch.setattr(rows, "MOST_ROWS_BY_CLASSES", 1000)
    card = CompactNB(8).fit(X, Y).scorecard_
    assert card.predict_proba(X)[:, 1].mean() == pytest.approx(Y.mean(), abs=0.03)
    assert sum(card.points.lines[0].counts) == holds(card.points_frame()["rule"][1], X).sum()


def test_a_line_names_every_value_of_a_users_group():
    group = [f"t{i}" for i in range(10, 18)]
    card = CompactNB(bins={"town": [group]}).fit(X, X["town"].isin(group)).scorecard_
    assert card.points_frame()["rule"][1] == f"town is {', '.join(group[:-1])} or t17"


@pytest.mark.parametrize(
    "entries, words",
    [
        ((1,), "late ≥ 2 (but not 98, 99)"),
        ((0, 3, 4), "late < 2 or late = 99 or missing"),
        ((0, 1, 2), "late is any number (but not 99)"),
    ],
)
def test_the_words_say_which_special_codes_are_meant(entries, words):
    late = Numeric("late", cuts=(2.0,), special=(98.0, 99.0))
    assert condition_text(late, Condition("late", entries)) == words


def test_times_are_cut_at_the_start_of_a_year():
    days = pd.DataFrame({"joined": pd.date_range("2015-03-01", periods=1500, freq="2D")})
    card = CompactNB().fit(days, days["joined"] < "2019").scorecard_
    assert card.points_frame()["rule"].tolist() == ["base", "joined < 2019-01-01"]


def test_a_rule_without_exceptions_is_one_line():
    card = CompactNB().fit(X, (X["age"] < 40) & (X["income"] >= 30_000)).scorecard_
    _, rule = card.points_frame()["rule"]
    assert set(rule.split(" and ")) == {"age < 40", "income ≥ 30000"}


@pytest.mark.parametrize(
    "low, high, cut",
    [
        (0, 1, 1),
        (-3, 2, 0),
        (0.28, 0.33, 0.3),
        (43, 48, 45),
        (98_765, 101_000, 1e5),
        (-7.3, -6.8, -7),
    ],
)
def test_the_roundest_number(low, high, cut):
    assert roundest(np.array([low], float), np.array([high], float)) == [cut]


def test_a_common_value_can_be_cut_off_on_both_sides():
    values = np.r_[np.random.default_rng(0).normal(size=2000), [0.1234] * 200]
    bins = candidate_cuts(Column(values, np.zeros(2200, int), None)).searchsorted(values, "right")
    assert (bins == bins[-1]).sum() == 200


@pytest.mark.parametrize("n_classes", [2, 4])
def test_the_scores_are_scikit_learns(n_classes):
    random = np.random.default_rng(0)
    lines, weights = random.integers(2, size=(5, 500)), random.integers(1, 4, 500) * 1.0
    y = (lines[:3].sum(axis=0) + random.integers(2, size=500)).clip(1, n_classes) - 1
    targets = np.eye(n_classes)[y].T[n_classes == 2 :]
    problem = logistic.Problem(targets, weights, np.zeros((len(targets), 1)), True)
    start = np.zeros((len(targets), 6))
    found = logistic.solve(problem, np.vstack([np.ones(500), lines]), start).probabilities
    peer = LogisticRegression(C=1 / logistic.RIDGE, tol=1e-8).fit(lines.T, y, weights)
    assert_allclose(found, peer.predict_proba(lines.T).T[n_classes == 2 :], atol=0.01)
    theirs = roc_auc_score(targets[-1], found[-1], sample_weight=weights)
    assert curve._auc(found[-1], targets[-1], weights) == pytest.approx(theirs)
