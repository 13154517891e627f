"""A compact scorecard as people read it."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit

from orangecontrib.weightedbayes.features import Categorical, Datetime, Numeric
from orangecontrib.weightedbayes.report.points import PointsCard
from orangecontrib.weightedbayes.report.rules import condition_text
from orangecontrib.weightedbayes.report.text_table import width
from orangecontrib.weightedbayes.scorecard import Condition, Scorecard
from tests.scorecard.compact import LINES, ROWS, TOTALS, compact_card, probabilities_of

pytestmark = pytest.mark.filterwarnings("ignore::orangecontrib.weightedbayes.DataWarning")


def test_the_frame_has_the_base_and_the_words_of_each_line():
    frame = compact_card().points_frame()
    assert list(frame) == ["rule", "points"]
    assert frame.values.tolist() == [["base", -12], *([w, p] for w, (_, p) in LINES.items())]
    assert list(compact_card(3).points_frame()) == ["rule", "good", "bad", "late"]


def test_the_total_alone_gives_the_probability():
    card = compact_card()
    assert card.total_points(ROWS).tolist() == TOTALS
    assert_allclose(card.predict_proba(ROWS)[:, 1], expit(np.array(TOTALS) / 8))
    table = card.probability_frame()
    assert_allclose(table["probability"], expit(table["total"] / 8))
    assert len(table) <= 21 and table["total"].min() <= -17 and table["total"].max() >= 16


def test_with_more_classes_a_probability_is_a_share_of_the_shares():
    card = compact_card(3)
    totals, table = card.total_points(ROWS), card.probability_frame()
    assert totals.tolist() == [[0, total, -total] for total in TOTALS]
    assert_allclose(table["share"], np.exp(-table["behind"] / 8))
    shares = np.exp(-(totals.max(axis=1, keepdims=True) - totals) / 8)
    assert_allclose(card.predict_proba(ROWS), shares / shares.sum(axis=1, keepdims=True))


@pytest.mark.parametrize("n_classes", [2, 3])
def test_what_the_base_leaves_over_is_in_the_table(n_classes):
    card = compact_card(n_classes)
    card = replace(card, intercept=card.intercept + [0, 0.05, 0][:n_classes])
    assert_allclose(probabilities_of(card, card.total_points(ROWS)), card.predict_proba(ROWS))
    assert ("total +0.05" if n_classes == 2 else "bad 1.051") in " ".join(
        PointsCard(card).text().split()
    )
    assert Scorecard.from_json(card.to_json()) == card


@pytest.mark.parametrize(
    "feature, entries, words",
    [
        (Numeric("x", cuts=(0.1234567891,)), (0,), "x < 0.1234567891"),
        (Numeric("x", cuts=(2.5e6,)), (1, 2), "x ≥ 2500000 or missing"),
        (Numeric("x", cuts=(1.0,)), (0, 1), "x is not missing"),
        (Numeric("x", cuts=(1.0,), levels=("<5", "n/d")), (0, 3), 'x < 1 or x is "n/d"'),
        (Numeric("x", cuts=(), levels=("<5",)), (0,), "x is any number"),
        (Datetime("x", cuts=(86400.0,), form="date"), (1,), "x ≥ 1970-01-02"),
        (Categorical("x", ("a", "b", "c", "d")), (0, 1, 3), "x is a, b or d"),
        (Categorical("x", ("missing", "a or b")), (0, 1), 'x is "missing" or "a or b"'),
        (Categorical("x", ("a", "(other)"), other=True), (1, 2), "x is not a"),
    ],
)
def test_the_words_are_exact(feature, entries, words):
    assert condition_text(feature, Condition("x", entries)) == words


def test_names_stay_text_and_the_text_fits_a_terminal():
    names = "<b>좋음</b>" * 4, "bad\x1b[2J", "late" * 20
    card = replace(compact_card(3), classes=names)
    text = PointsCard(card).text()
    assert max(map(width, text.splitlines())) <= 79 and "\x1b" not in text
    assert (
        "<b>좋음" not in PointsCard(card).html() and "30 ≤ age &lt; 50" in PointsCard(card).html()
    )


def test_another_model_has_no_points():
    with pytest.raises(ValueError, match="Only a compact model"):
        replace(compact_card(), points=None).points_frame()
