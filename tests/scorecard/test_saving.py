"""Saving by extension, and loading."""

import sqlite3
from contextlib import closing

import pytest

from orangecontrib.weightedbayes.columns.features import Feature
from orangecontrib.weightedbayes.scorecard import Scorecard
from tests.scorecard.cards import awkward, card_of


def test_json_comes_back_whole(tmp_path):
    card, _ = awkward()
    card.save(str(tmp_path / "model.Json"))
    assert Scorecard.load(tmp_path / "model.Json") == card


def test_a_saved_query_keeps_the_line_breaks_in_its_texts(tmp_path):
    card_of([], ["a\r\nb\n"]).save(path := tmp_path / "a.SQL", table="t", dialect="sqlite")
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE TABLE t AS SELECT 7 AS id")
        assert database.execute(path.read_bytes().decode()).fetchall() == [(7, "a\r\nb\n", 1)]


@pytest.mark.parametrize(
    "name, dialect, message",
    [("a.pkcls", "sqlite", "must end in .json, .sql, .xlsx or .html"), ("a.sql", "x", "dialect")],
)
def test_a_refusal_leaves_the_old_file(tmp_path, name, dialect, message):
    (tmp_path / name).write_text("old")
    with pytest.raises(ValueError, match=message):
        card_of([Feature("x", "number", cuts=())]).save(tmp_path / name, dialect=dialect)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_only_json_loads(tmp_path):
    card_of([]).save(tmp_path / "a.xlsx")
    with pytest.raises(ValueError, match="Only a JSON model"):
        Scorecard.load(tmp_path / "a.xlsx")
