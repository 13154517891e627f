"""Saving by extension, and loading."""

import sqlite3
from contextlib import closing

import openpyxl
import pytest
from matplotlib.figure import Figure

from orangecontrib.weightedbayes.export.marks import PLOT_METADATA
from orangecontrib.weightedbayes.export.saving import FORMATS, check_replaceable
from orangecontrib.weightedbayes.export.sql import DIALECTS
from orangecontrib.weightedbayes.features import Categorical, Numeric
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
    (tmp_path / name).write_text("old", "utf-8")
    with pytest.raises(ValueError, match=message):
        card_of([Numeric("x", cuts=())]).save(tmp_path / name, dialect=dialect)
    assert [file.read_text("utf-8") for file in tmp_path.iterdir()] == ["old"]


def test_only_json_loads(tmp_path):
    card_of([]).save(tmp_path / "a.xlsx")
    with pytest.raises(ValueError, match="Only a JSON model"):
        Scorecard.load(tmp_path / "a.xlsx")


def is_replaceable(path):
    try:
        check_replaceable(path)
    except ValueError as error:
        assert path.name in str(error) and "Choose another name" in str(error)
        return False
    return True


@pytest.mark.parametrize("extension", FORMATS)
def test_an_absent_file_an_empty_one_and_our_own_may_be_replaced(tmp_path, extension):
    path = tmp_path / f"model{extension.upper()}"
    assert is_replaceable(path)
    path.touch()
    assert is_replaceable(path)
    card_of([Categorical("x", ("a;\nb", "c"))]).save(path)
    assert is_replaceable(path)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_dialects_query_may_be_replaced(tmp_path, dialect):
    for card in card_of([]), awkward()[0]:
        card.save(tmp_path / "model.sql", dialect=dialect)
        assert is_replaceable(tmp_path / "model.sql")


@pytest.mark.parametrize(
    "name, text",
    [
        ("customers.json", '[{"name": "Kim"}]'),
        ("models.json", '{"spring": %s}'),
        ("schema.sql", "CREATE TABLE customers (id int);"),
        ("ranking.sql", "WITH score_step AS (SELECT 1 AS score) SELECT * FROM score_step;"),
        ("view.sql", "CREATE VIEW scored AS %s"),
        ("nightly.sql", "%s\nDELETE FROM queue;\n"),
        ("index.html", "<!DOCTYPE html><title>Model for sale</title>Orange3-WeightedBayes"),
        ("data.xlsx", "a,b"),
        ("notes.txt", "%s"),
    ],
)
def test_other_files_may_not_be_replaced_even_if_they_quote_ours(tmp_path, name, text):
    card_of([]).save(ours := tmp_path / ("ours.sql" if name.endswith(".sql") else "ours.json"))
    (tmp_path / name).write_text(text.replace("%s", ours.read_text("utf-8")), "utf-8")
    assert not is_replaceable(tmp_path / name)


def test_a_folder_may_not_be_replaced(tmp_path):
    (tmp_path / "model.json").mkdir()
    assert not is_replaceable(tmp_path / "model.json")


def test_a_workbook_is_ours_until_somebody_saves_it(tmp_path):
    card_of([]).save(path := tmp_path / "book.xlsx")
    book = openpyxl.load_workbook(path)
    book.create_sheet("Customers", 1)
    book.save(path)
    assert not is_replaceable(path)


@pytest.mark.parametrize("name", ["plot.png", "plot.svg", "plot.pdf"])
def test_only_a_plot_with_our_mark_may_be_replaced(tmp_path, name):
    figure = Figure((1, 1))
    figure.savefig(tmp_path / name)
    assert not is_replaceable(tmp_path / name)
    figure.savefig(tmp_path / name, metadata=PLOT_METADATA)
    assert is_replaceable(tmp_path / name)


def test_a_script_replaces_the_file_that_it_names(tmp_path):
    (path := tmp_path / "model.json").write_text("old", "utf-8")
    card_of([]).save(path)
    assert Scorecard.load(path) == card_of([])
