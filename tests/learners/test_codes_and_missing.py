"""Codes for all numbers at once, the note that suggests them, and missing values in a bin."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from orangecontrib.weightedbayes import Scorecard, estimators
from orangecontrib.weightedbayes.report.conditionals import conditionals
from tests.learners.test_compact import rich

pytestmark = pytest.mark.filterwarnings("ignore::orangecontrib.weightedbayes.DataWarning")

NAMES = "WeightedNB", "SelectiveNB", "TreeAugmentedNB", "RefinedNB", "PairwiseNB", "CompactNB"
X, Y = rich(600)
CODED = X.assign(age=X["age"].mask(X.index % 7 == 0, -9), debt=X["debt"].mask(X.index % 9 == 0, -9))


def notes(model):
    return [text for text in model.scorecard_.about.warnings if "is frequent in several" in text]


@pytest.mark.parametrize("name", NAMES)
def test_missing_values_in_a_bin_score_as_if_they_had_been_filled_in(name):
    learner = getattr(estimators, name)
    filled = X.fillna({"debt": 0.7, "job": "b"})
    ours = learner(bins={"debt": [0.3, 0.6, None, 0.8], "job": [["a", "b", None]]}).fit(X, Y)
    plain = learner(bins={"debt": [0.3, 0.6, 0.8], "job": [["a", "b"]]}).fit(filled, Y)
    assert_allclose(ours.predict_proba(X), plain.predict_proba(filled))
    card = ours.scorecard_
    assert card.terms[card.positions["debt"]].counts[-1].sum() == X["debt"].isna().sum()
    assert Scorecard.from_json(card.to_json()) == card


def test_the_calculation_counts_them_with_their_bin():
    rows = pd.DataFrame({"x": [1, 1, 5, 5, None, None]})
    card = (
        estimators.WeightedNB("uniform", bins={"x": [None, 3]}).fit(rows, list("abbbaa")).scorecard_
    )
    assert_allclose(conditionals(card), np.array([[4, 2], [1, 3], [4, 2]]) / 5)


def test_missing_values_have_one_place():
    for bins in {"debt": [None, 0.5, None]}, {"job": [["a", None], ["b", None]]}:
        with pytest.raises(ValueError, match="can be in only one"):
            estimators.WeightedNB(bins=bins).fit(X, Y)


@pytest.mark.parametrize("name", NAMES)
def test_a_code_in_several_columns_is_noted_until_a_list_marks_it(name):
    learner = getattr(estimators, name)
    (note,) = notes(learner().fit(CODED, Y))
    assert "-9 in 'age', 'debt'" in note and "special=[-9]" in note
    listed = learner(special=[-9]).fit(CODED.assign(id=CODED.index), Y)
    named = learner(special=dict.fromkeys(["age", "income", "debt"], [-9])).fit(CODED, Y)
    assert not notes(listed) and "id" in listed.scorecard_.about.left_out
    assert_allclose(listed.scorecard_.predict_proba(CODED), named.predict_proba(CODED))


@pytest.mark.parametrize("low, high", [(-2, 3), (-20, 20), (0, 100), (90, 100)])
def test_ordinary_values_are_no_codes(low, high):
    rows = np.random.default_rng(0).integers(low, high, size=(len(Y), 3))
    assert not notes(estimators.WeightedNB().fit(rows, Y))
