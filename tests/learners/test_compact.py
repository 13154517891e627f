"""The compact learner: what its lines say, which it finds, and which it leaves out."""

import itertools
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from Orange.data import Table
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.utils.estimator_checks import check_estimator

from orangecontrib.weightedbayes import CompactNaiveBayesLearner, Scorecard
from orangecontrib.weightedbayes.estimators import CompactNB, RefinedNB
from orangecontrib.weightedbayes.features import Numeric
from orangecontrib.weightedbayes.fit import compact
from orangecontrib.weightedbayes.fit.compact.cuts import candidate_cuts, roundest
from orangecontrib.weightedbayes.fit.compact.scores import RIDGE
from orangecontrib.weightedbayes.fit.compact.segments import Partition
from orangecontrib.weightedbayes.fit.sample import Column
from orangecontrib.weightedbayes.report.rules import condition_text
from orangecontrib.weightedbayes.scorecard import Condition
from tests.scorecard.compact import probabilities_of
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
            assert len(names) <= 12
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
    assert 8 <= len(lines) <= 30 and 20 <= frame["points"].abs().max() <= 50
    for line, rule in zip(lines, frame["rule"], strict=True):
        assert line.counts == tuple(np.bincount(Y[holds(rule, X)], minlength=2))
        assert 20 <= sum(line.counts) <= len(X) - 20
    assert all(float(f"{cut:.3g}") == cut for f in card.features for cut in f.cuts or ())
    leads = [line.features if len(line.features) == 1 else () for line in lines]
    assert leads == sorted(leads, key=leads.index) and leads[-1] == () and leads.count(()) <= 4


def blocks(card, frame):
    """Return by attribute where each plain line holds, and its points."""
    found = {}
    for line, (rule, points) in zip(card.points.lines, card.points_frame().values[1:], strict=True):
        if len(line.features) == 1:
            found.setdefault(line.features[0], []).append((holds(rule, frame), points))
    return found


def test_a_block_has_one_line_for_a_row_and_gives_the_average_row_nothing(card):
    for lines in blocks(card, X).values():
        assert sum(held.astype(int) for held, _ in lines).max() == 1
        assert abs(sum(held.mean() * points for held, points in lines)) * card.points.worth < 0.1


def test_missing_and_unseen_values_add_nothing_unless_training_earned_them_a_line(card):
    nobody = pd.DataFrame({"age": [None], "income": None, "debt": None, "job": "x", "town": "y"})
    points = dict(card.points_frame().values)
    assert points["debt is missing"] > 3
    assert card.total_points(nobody) == points["base"] + points["debt is missing"]


def test_a_number_is_steady_unless_it_clearly_turns(card):
    def steps(name):
        swept = pd.concat(
            [X[:1].assign(**{name: v}, job="x") for v in np.unique(X[name].dropna())[::9]]
        )
        return np.diff(card.total_points(swept))

    assert steps("income").max() == 0 == steps("debt").min()
    assert steps("age").min() < 0 < steps("age").max()


def test_it_comes_close_to_the_refined_model_and_the_curve_foretells_that(card):
    ours = roc_auc_score(NEW_Y, card.predict_proba(NEW)[:, 1])
    refined = RefinedNB(missing="learn").fit(X, Y)
    assert ours > roc_auc_score(NEW_Y, refined.predict_proba(NEW)[:, 1]) - 0.01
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
    assert len(rules) == 4 and len(CompactNB(1).fit(X, Y).scorecard_.points.lines) == 1
    assert not CompactNB(30, 1).fit(X, Y).scorecard_.pairs
    for wrong in {"max_lines": 0}, {"max_lines": 2.5}, {"max_conditions": 3}:
        with pytest.raises(ValueError, match=f"{next(iter(wrong))} must be a whole number"):
            CompactNaiveBayesLearner(**wrong)


def test_planted_rules_are_found_as_they_were_written():
    X = applicants(8000)
    joint = (X["age"] < 30) & X["job"].isin(list("abc"))
    y = drawn(-1 + 1.5 * (X["income"] >= 50_000) + 2 * X["debt"].isna() + 3 * joint)
    frame = CompactNB().fit(X, y).scorecard_.points_frame()[1:]
    parts = {frozenset(re.split(",? and ", rule)) for rule in frame["rule"][frame["points"] > 8]}
    planted = {"income ≥ 50000"}, {"debt is missing"}, {"age < 30", "job is a, b or c"}
    assert parts == set(map(frozenset, planted)) and len(frame) < 16


def test_telling_blanks_get_their_own_line_though_high_values_score_alike():
    X = applicants(4000)
    y = drawn(-2 + 2.5 * (X["debt"].fillna(1) >= 0.8))
    frame = CompactNB().fit(X, y).scorecard_.points_frame()[1:]
    strong = frame[frame["points"] > 12]
    assert strong["rule"].tolist() == ["debt ≥ 0.8", "debt is missing"]


def test_a_pair_with_no_effect_of_its_own_is_found():
    X = applicants(2000)
    y = (X["age"] < 50) ^ X["job"].eq("a")
    assert CompactNB().fit(X, y).score(X, y) > 0.97


def test_one_column_that_decides_the_class_gets_its_lines():
    sky = pd.DataFrame({"sky": ["sun", "rain"] * 500, "wet": [0, 1] * 500})
    for name, rules in ("sky", ["sky is rain", "sky is sun"]), ("wet", ["wet < 1", "wet ≥ 1"]):
        card = CompactNB().fit(sky[[name]], ["go", "stay"] * 500).scorecard_
        assert card.points_frame()["rule"].tolist() == ["base", *rules]


def test_codes_and_levels_get_lines_where_they_earn_them():
    random = np.random.default_rng(0)
    late = pd.Series(random.integers(20, size=3000), dtype=object)
    late[:900] = [-9, -8, "none"] * 300
    y = drawn(2 * late.eq(-9) - 2 * late.eq("none"))
    card = CompactNB(special=[-9, -8]).fit(late.to_frame("late"), y).scorecard_
    points = dict(card.points_frame().values)
    assert points["late = -9"] > 20 and points['late is "none"'] < -20
    assert abs(points.get("late = -8", 0)) < 8


def test_the_users_bins_are_the_lines():
    card = CompactNB(bins={"income": [20_000, 21_000, None, 50_000]}).fit(X, Y).scorecard_
    assert [rule for rule in card.points_frame()["rule"] if "income" in rule] == [
        "income < 20000",
        "20000 ≤ income < 21000",
        "21000 ≤ income < 50000 or missing",
        "income ≥ 50000",
    ]


@pytest.mark.parametrize(
    "seed, n_rows, n_classes", [(0, 100, 2), (1, 600, 2), (2, 2000, 2), (3, 600, 4)]
)
def test_noise_gets_no_lines(seed, n_rows, n_classes):
    X, y = applicants(n_rows, seed), np.random.default_rng(9).integers(n_classes, size=n_rows)
    card = CompactNB().fit(X, y).scorecard_
    assert card.points_frame()["rule"].tolist() == ["base"] and "no line" in card.summary().lower()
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
    monkeypatch.setattr(compact, "MOST_CELLS", 1000)
    card = CompactNB(8).fit(X, Y).scorecard_
    assert card.predict_proba(X)[:, 1].mean() == pytest.approx(Y.mean(), abs=0.02)
    assert sum(card.points.lines[0].counts) == holds(card.points_frame()["rule"][1], X).sum()


def test_a_line_names_every_value_of_a_users_group():
    group = [f"t{i}" for i in range(10, 18)]
    card = CompactNB(bins={"town": [group]}).fit(X, X["town"].isin(group)).scorecard_
    assert f"town is {', '.join(group[:-1])} or t17" in card.points_frame()["rule"].tolist()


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
    assert card.points_frame()["rule"].tolist() == [
        "base",
        "joined < 2019-01-01",
        "joined ≥ 2019-01-01",
    ]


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


def test_the_best_partition_is_the_best_of_all():
    as_line, as_gap = np.random.default_rng(0).normal(size=(2, 7, 7))
    as_line[np.tril_indices(7)], as_gap[np.tril_indices(7)] = -np.inf, -np.inf
    np.fill_diagonal(as_gap, 0)

    def gain(a, b, c, d):
        return as_gap[0, a] + as_line[a, b] + as_gap[b, c] + as_line[c, d] + as_gap[d, 6]

    a, b, c, d = best = max(itertools.product(range(7), repeat=4), key=lambda ends: gain(*ends))
    found = Partition(as_line, as_gap, 3)
    assert found.gains[2] == pytest.approx(gain(*best))
    assert found.runs(2) == [slice(a, b), slice(c, d)]


def test_kept_lines_on_the_same_rows_give_the_same_card(card):
    again = CompactNB(keep=card).fit(X, Y).scorecard_
    assert again.points == card.points._replace(curve=())
    assert Scorecard.from_json(again.to_json()) == again


def test_kept_lines_stay_whole_on_rows_with_other_categories_and_follow_their_classes(card):
    new = NEW.replace({"job": {"a": "pilot"}, "town": {"t0": "t99"}}).iloc[:, ::-1]
    again = CompactNB(max_lines=3, keep=card).fit(new, ~NEW_Y).scorecard_
    before, after = card.points_frame(), again.points_frame()
    assert after["rule"].tolist() == before["rule"].tolist()
    assert np.corrcoef(before["points"], after["points"])[0, 1] < -0.7
    for line, rule in zip(again.points.lines, after["rule"][1:], strict=True):
        assert sum(line.counts) == holds(rule, new).sum()


@pytest.mark.parametrize(
    "edit, name, new",
    [
        ({"bins": {"income": [40_000]}}, "income", ["income < 40000", "income ≥ 40000"]),
        ({"types": {"job": "ignore"}}, "job", []),
    ],
)
def test_only_the_edited_attribute_gets_new_lines(card, edit, name, new):
    edited = CompactNB(keep=card, **edit).fit(X, Y).scorecard_
    before, after = (own.points_frame()["rule"].tolist() for own in (card, edited))
    assert after == [rule for rule in before if name not in rule and " and " not in rule] + new + [
        rule for rule in before if name not in rule and " and " in rule
    ]
    next_year = CompactNB(keep=edited, **edit).fit(NEW, NEW_Y).scorecard_
    assert next_year.points_frame()["rule"].tolist() == after


def test_groups_codes_levels_and_indicators_are_kept():
    def rows(seed):
        X = applicants(2000, seed).astype({"income": object})
        X.loc[::5, "income"], X.loc[1::5, "age"], X.loc[::3, "flag"] = "none", -9, "x"
        odds = (
            2 * X["income"].eq("none") - 2 * X["age"].eq(-9) + X["flag"].isna() + X["job"].eq("a")
        )
        return X, drawn(odds - 1, seed)

    steering = {"special": {"age": [-9]}, "bins": {"job": [["b", "c", "d", None]]}}
    card = CompactNB(**steering).fit(*rows(0)).scorecard_
    rules = card.points_frame()["rule"].tolist()
    assert {"age = -9", 'income is "none"', "flag is missing", "job is b, c, d or missing"} < {
        *rules
    }
    again = CompactNB(keep=card).fit(*rows(1)).scorecard_
    assert again.points_frame()["rule"].tolist() == rules
    assert np.corrcoef(*(c.predict_proba(rows(2)[0])[:, 1] for c in (card, again)))[0, 1] > 0.9


def test_the_overlapping_lines_of_a_stored_card_get_scikit_learns_scores():
    saved = Path(__file__).parents[1] / "saved" / "0.3.0"
    old = Scorecard.load(saved / "compact.json")
    loans = pd.read_csv(saved / "loans.csv", encoding="utf-8")
    y = loans.pop("c#outcome")
    card = CompactNB(keep=old).fit(loans, y).scorecard_
    assert card.points_frame()["rule"].tolist() == old.points_frame()["rule"].tolist()
    entries = old.scoring.coding.indices(old.match(loans))
    design = [
        np.all([np.isin(entries[:, old.positions[n]], own) for n, own in line.conditions], axis=0)
        for line in old.points.lines
    ]
    peer = LogisticRegression(C=1 / RIDGE, tol=1e-8).fit(np.transpose(design), y)
    assert_allclose(card.points_frame()["points"][1:], peer.coef_[0] / card.points.worth, atol=0.51)


def test_an_orange_learner_keeps_lines_too():
    heart = Table("heart_disease")
    model = CompactNaiveBayesLearner()(heart)
    again = CompactNaiveBayesLearner(keep=model)(heart[::-1])
    assert_allclose(again(heart, again.Probs), model(heart, model.Probs))


def test_what_keep_cannot_hold_is_refused(card):
    with pytest.raises(ValueError, match="keep must be the scorecard of a compact model"):
        CompactNaiveBayesLearner(keep="card.json")
    with pytest.raises(ValueError, match="has lines for 'debt', which the data does not have"):
        CompactNB(keep=card).fit(X.drop(columns="debt"), Y)
    with pytest.raises(ValueError, match="a kept line joins that to another"):
        CompactNB(keep=card, monotone={"age": 1}).fit(X, Y)


def test_a_kept_line_without_rows_is_named_and_a_type_that_the_card_has_keeps_its_lines():
    rng = np.random.default_rng(0)
    level = rng.uniform(0, 10, 600).round(1)
    failed = np.arange(600) % 5 == 0
    rows = pd.DataFrame({"level": np.where(failed, "ERR", level.astype(str))})
    y = np.where(failed | (level > 7), "bad", "good")
    card = CompactNB(max_lines=4).fit(rows, y).scorecard_
    with pytest.warns(UserWarning, match="No row of this data meets 1 kept line of 'level'"):
        again = CompactNB(keep=card, types={"level": "number"}).fit(rows[~failed], y[~failed])
    assert again.scorecard_.points_frame()["rule"].equals(card.points_frame()["rule"])
