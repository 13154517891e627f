"""A cut-off moves the decision wherever one is made, and no probability."""

import json
import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from Orange.classification import CalibratedLearner, ThresholdLearner
from Orange.data import Table

from orangecontrib.weightedbayes import Scorecard, ScorecardModel, WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.estimators import WeightedNB
from orangecontrib.weightedbayes.features import Numeric
from orangecontrib.weightedbayes.learners.calibration import unwrap
from tests.scorecard.cards import card_of, cycled, with_equal_bins
from tests.scorecard.compact import ROWS, TOTALS, compact_card
from tests.scorecard.databases import database  # noqa: F401
from tests.scorecard.test_page import Page
from tests.scorecard.test_validation import TEST, TRAIN, model


@pytest.mark.parametrize("target", ["bad", "good"])
def test_the_decision_moves_and_the_probabilities_stay(target):
    card = model()
    p = card.predict_proba(TEST)
    own = p[:, card.classes.index(target)]
    least = np.sort(own)[300]  # a row right on the cut-off gets the class
    moved = card.with_cutoff(target, least)
    assert card.cutoff is None and moved != card
    for each in moved, Scorecard.from_json(moved.to_json()), pickle.loads(pickle.dumps(moved)):
        assert each == moved
        assert_array_equal(each.predict_proba(TEST), p)
        assert_array_equal(each.predict(TEST) == target, own >= least)
    expected = moved.predict(TEST)
    assert (expected != card.predict(TEST)).any()
    assert_array_equal(moved.reasons(TEST, "bad")["prediction"], expected)
    assert_array_equal(np.take(card.classes, ScorecardModel.from_scorecard(moved)(TEST)), expected)
    estimator = WeightedNB().fit(TRAIN.drop(columns="loan"), TRAIN["loan"])
    estimator.scorecard_ = moved
    assert_array_equal(estimator.predict(TEST.drop(columns="loan")), expected)


def test_it_is_said_wherever_the_model_is_shown():
    card, rule = model().with_cutoff("bad", 0.2), "is predicted if P(bad) ≥ 0.2."
    assert rule in card.summary() and rule in card._repr_html_()
    page = Page(card_of([], ["bad", "good"]).with_cutoff("bad", 0.2)).text
    assert rule in page and "highest sum" not in page
    assert "a probability of 0.2," in card.to_sql("t") and "cutoff" not in model().to_json()
    assert model().with_cutoff("bad", 0.9999994).cutoff.text == "0.9999994"


def test_a_compact_card_gives_it_as_a_total():
    card = compact_card()
    first, second = card.classes
    p = card.predict_proba(ROWS)[1]
    assert f"'{second}' from a total of {TOTALS[1]} up" in " ".join(
        card.with_cutoff(second, p[1]).summary().split()
    )
    assert f"'{first}' up to a total of {TOTALS[1]}" in " ".join(
        card.with_cutoff(first, p[0]).summary().split()
    )


@pytest.mark.parametrize(
    "target, probability, message",
    [
        ("bad", 20, "from 0 to 1"),
        ("bad", float("nan"), "from 0 to 1"),
        ("bad", "0.2", "from 0 to 1"),
        ("bad", None, "from 0 to 1"),
        ("ugly", 0.2, "none of the classes"),
    ],
)
def test_a_wrong_cutoff_is_refused_in_a_call_and_in_a_file(target, probability, message):
    with pytest.raises(ValueError, match=message):
        model().with_cutoff(target, probability)
    state = json.loads(model().to_json()) | {
        "cutoff": {"target": target, "probability": probability}
    }
    with pytest.raises(ValueError, match="damaged: the cut-off"):
        Scorecard.from_json(json.dumps(state))


def test_it_needs_two_classes_that_had_rows():
    with pytest.raises(ValueError, match="needs two classes, and the model has 3"):
        card_of([], "abc").with_cutoff("a", 0.2)
    card, row = card_of([], "abc", intercept=np.array([0, -np.inf, 1])), {"x": 1}
    assert [card.with_cutoff("a", p).predict(row)[0] for p in (0.26, 0.28)] == ["a", "c"]


def test_the_query_decides_alike_on_the_cutoff_itself(database):  # noqa: F811
    card, frame = with_equal_bins()
    for i, (target, row) in enumerate([(0, 0), (1, 0), (1, 3)]):
        least = card.predict_proba(frame)[row, target]
        database.check(card.with_cutoff(card.classes[target], least), frame, table=f"t{i}")
    card, frame = compact_card(), ROWS.astype(object).where(ROWS.notna(), None)
    database.check(card.with_cutoff(card.classes[1], card.predict_proba(ROWS)[3, 1]), frame)


@pytest.mark.parametrize(
    "scale, good, points, odds, to_double",
    [({"points": True}, 1, 600, 50, 20), ({"odds": 10, "good": "no", "points": 0}, 0, 0, 10, 20)],
)
def test_the_querys_credit_points(database, scale, good, points, odds, to_double):  # noqa: F811
    card = card_of([Numeric("x", cuts=(1.0,))], class_counts=np.array([1, 9]))
    card, frame = card.with_cutoff("no", 0.3), cycled({"x": ["0", "2", None, "many"]})
    database.load(card, frame, {"x": "TEXT"}, "t")
    names, rows = database.run(card.to_sql("t", database.dialect, **scale))
    p = card.predict_proba(pd.DataFrame({"x": [0, 2, None]}))
    expected = points + to_double * np.log2(p[:, good] / p[:, 1 - good] / odds)
    assert names[-1] == "points" and rows[3, 1:].tolist() == [None] * 4
    assert_allclose(rows[:3, -1].astype(float), expected)


def test_credit_points_need_two_classes_and_lines_that_do_not_overlap():
    with pytest.raises(ValueError, match="need two classes"):
        card_of([], "abc").to_sql("t", points=True)
    for option in {"points": True}, {"odds": 10}, {}:
        with pytest.raises(ValueError, match="lines may overlap"):
            compact_card().to_sql("t", good="good", **option)


@pytest.mark.parametrize(
    "rows, cutoff, good",
    [
        ([70, 30], None, "no"),
        ([30, 70], ("no", 0.6), "yes"),
        ([48, 52], ("yes", 0.4), "no"),
        ([48, 52], None, None),
        ([48, 52], ("no", 0.8), None),
        ([20, 80], ("yes", 0.4), None),
    ],
)
def test_a_query_needs_the_good_class_unless_the_model_settles_it(rows, cutoff, good):
    card = card_of([], class_counts=np.array(rows))
    card = card.with_cutoff(*cutoff) if cutoff else card
    if good is None:
        with pytest.raises(ValueError, match="may be 'no' or 'yes'. Name it with --good"):
            card.to_sql("t", points=True)
    else:
        assert card.to_sql("t", points=True) == card.to_sql("t", good=good)


def test_a_threshold_becomes_a_cutoff_and_a_calibration_does_not():
    data, learner = Table("heart_disease"), WeightedNaiveBayesLearner()
    tuned = ThresholdLearner(learner, ThresholdLearner.OptimizeF1)(data)
    card = unwrap(tuned).as_scorecard()
    assert card.cutoff == ("1", tuned.threshold)
    assert replace(card, cutoff=None) == learner(data).scorecard
    assert_array_equal(ScorecardModel.from_scorecard(card)(data), tuned(data))
    assert unwrap(ThresholdLearner(CalibratedLearner(learner))(data)).as_scorecard() is None
