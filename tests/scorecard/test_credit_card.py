"""A compact card on a credit scale, and kept from the command."""

import math
import sqlite3
from contextlib import closing

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from orangecontrib.weightedbayes import Scorecard
from orangecontrib.weightedbayes.cli import main
from orangecontrib.weightedbayes.estimators import CompactNB, WeightedNB
from orangecontrib.weightedbayes.report.credit import CreditPoints
from orangecontrib.weightedbayes.report.points import PointsCard
from tests.learners.test_compact import NEW, NEW_Y, X, Y, holds
from tests.scorecard.compact import compact_card

pytestmark = pytest.mark.filterwarnings("ignore::orangecontrib.weightedbayes.DataWarning")


@pytest.fixture(scope="module")
def card():
    return CompactNB(12).fit(X, np.where(Y, "late", "paid")).scorecard_


def by_hand(card, credit):
    (_, base, *_), *lines = PointsCard(card, credit).lines_table().rows
    return int(base) + sum(int(points) * holds(rule, NEW) for rule, points, *_ in lines)


@pytest.mark.parametrize("good", ["late", "paid"])
def test_the_usual_scale_is_the_models_log_odds_within_half_a_point(card, good):
    p = card.predict_proba(NEW)[:, card.classes.index(good)]
    exact = 600 + 20 * np.log2(p / (1 - p) / 50)
    assert np.abs(by_hand(card, CreditPoints(good=good)) - exact).max() <= 0.501
    table = PointsCard(card, CreditPoints(good=good)).probability_frame()
    odds = 50 * 2 ** ((table["total"] - 600) / 20)
    assert_allclose(table["probability"], (odds if good == "paid" else 1) / (1 + odds), atol=0.005)
    assert table["total"].min() <= exact.min() + 40 and table["total"].max() >= exact.max() - 40


@pytest.mark.parametrize("to_double", [20, 33])
def test_the_query_the_workbook_and_the_page_have_the_same_whole_points(card, to_double, tmp_path):
    scale = {"points_to_double": to_double, "good": "late"}
    credit = CreditPoints(**scale)
    with closing(sqlite3.connect(":memory:")) as database:
        database.create_function("exp", 1, math.exp)
        NEW.to_sql("new", database, index=False)
        scored = pd.read_sql(card.to_sql("new", "sqlite", **scale), database)
    assert scored["points"].tolist() == by_hand(card, credit).tolist()
    assert_allclose(scored["P(paid)"], card.predict_proba(NEW)[:, 1])

    rows = [(rule, int(points)) for rule, points, *_ in PointsCard(card, credit).lines_table().rows]
    card.to_excel(tmp_path / "card.xlsx", **scale)
    sheet = openpyxl.load_workbook(tmp_path / "card.xlsx")["Points"]
    assert list(sheet.iter_rows(5, 4 + len(rows), 1, 2, values_only=True)) == rows
    page = card.to_html(**scale)
    assert f">{rows[0][1]:+}<" in page and "Credit points for class = late" in page
    assert ("only roughly" in page) == (to_double == 33)


@pytest.mark.parametrize("good, words", [("late", "from a total of"), ("paid", "up to a total of")])
def test_a_cut_off_is_told_in_credit_points(card, good, words):
    card, credit = card.with_cutoff("late", 0.3), CreditPoints(good=good)
    limit = int(PointsCard(card, credit).instructions().split(words)[1].strip(" up."))
    totals = by_hand(card, credit)
    flagged = totals >= limit if good == "late" else totals <= limit
    assert flagged.tolist() == [name == "late" for name in card.predict(NEW)]


def test_what_has_no_credit_scale_is_refused():
    with pytest.raises(ValueError, match="lines may overlap"):
        compact_card().to_html(good="good")
    with pytest.raises(ValueError, match="Only a compact model's page"):
        WeightedNB().fit(X, Y).scorecard_.to_html(points=600)


def test_the_command_keeps_a_card_and_exports_it_on_a_scale(card, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    card.save("old.json")
    NEW.assign(loan=np.where(NEW_Y, "late", "paid")).to_csv("new.csv", index=False)
    fit = "fit new.csv --target loan --learner compact --keep old.json --out new.json"
    assert main([*fit.split(), "--special=-9,-8", "--bins", "debt=0.5,?", "--max-lines", "20"]) == 0
    new = Scorecard.load("new.json")
    before, after = ({*own.points_frame()["rule"]} for own in (card, new))
    after = {rule.replace(" (but not -9, -8)", "") for rule in after}
    assert after - before <= {"debt < 0.5", "debt ≥ 0.5 or missing"} <= after
    assert all("debt" in rule for rule in before - after)
    assert new.feature("age").special == (-9, -8)
    assert main(["export", "new.json", "--out", "card.html", "--good", "paid"]) == 0
    assert "Credit points for loan = paid" in (tmp_path / "card.html").read_text(encoding="utf-8")
