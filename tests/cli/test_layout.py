"""Where a file's table lies, and which of its lines are rows."""

import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from orangecontrib.weightedbayes import Scorecard
from orangecontrib.weightedbayes.io.files import Files
from orangecontrib.weightedbayes.io.layout import Reading

INPUTS = Path(__file__).parent / "inputs"
ROWS = [f"{10 + i % 7}.5,{i % 5},{['bad', 'good'][i % 2]}" for i in range(40)]
TOTALS = f"{sum(10.5 + i % 7 for i in range(40))},80"


@pytest.fixture
def fit(run):
    """Fits on a file or on lines of text, and returns the model and the warnings."""

    def fit(source, *options):
        done = run("fit", saved(source), "--out", "m.json", *options)
        assert done.status == 0, done.err
        return Scorecard.load("m.json"), done.err

    return fit


def saved(source):
    if isinstance(source, list):
        Path("t.csv").write_text("\n".join(source) + "\n", encoding="utf-8")
    return "t.csv" if isinstance(source, list) else source


def shape(card):
    return [feature.name for feature in card.features], card.target, len(card.classes)


def cells(lines, n_rows=None):
    with warnings.catch_warnings(action="ignore"):
        files = Files(Path(saved(lines)), Reading())
        return pd.concat(files.chunks(list(files.headings), n_rows=n_rows))


@pytest.mark.parametrize("as_csv", [False, True])
@pytest.mark.parametrize(
    "name, first, n_rows, warning",
    [
        ("side-notes", [], 400, "'base points 500"),
        ("side-calculations", [], 120, "'Class shares'"),
        ("worked-example-below", ["bed"], 40, "Row 45 follows an empty row"),
    ],
)
def test_a_sheets_table_is_the_block_around_its_header(fit, name, first, n_rows, warning, as_csv):
    path = INPUTS / f"{name}.xlsx"
    if as_csv:
        pd.read_excel(path, header=None).to_csv(path := "t.csv", header=False, index=False)
    card, said = fit(path)
    assert shape(card) == ([*first, "height", "leaves", "stem"], "state", 2)
    assert card.about.rows == n_rows and warning in said and "--range" in said


def test_a_range_and_a_header_row_say_where_the_table_is(fit, run):
    card, said = fit(INPUTS / "worked-example-below.xlsx", "--range", "b3:e33")
    assert (shape(card), card.about.rows) == ((["height", "leaves", "stem"], "state", 2), 30)
    assert "Skipped" not in said
    lines = ["1,2,3", "4,5,6", *ROWS]
    assert shape(fit(lines, "--header", 2)[0]) == (["4", "5"], "6", 2)
    card, _ = fit(lines, "--header", 0, "--range", "B3:C32")
    assert (shape(card), card.about.rows) == ((["Column 1"], "Column 2", 2), 30)
    spaced = ["a,,y", *(f"{i % 3},,{i % 2}" for i in range(20))]
    assert fit(spaced, "--range", "A:C")[0].target == "y"
    fitting = "fit", saved(lines), "--out", "m.json"
    assert "no rows of data in that place" in run(*fitting, "--header", 99).refused()
    assert "not a range" in run(*fitting, "--range", "F9:A1").refused(2)


def test_of_two_header_rows_the_lower_has_the_names(fit, run):
    card, said = fit(INPUTS / "two-header-rows.csv")
    assert shape(card) == (["visits", "spend", "minutes"], "left within a year", 2)
    assert [(f.kind, f.levels) for f in card.features] == [("number", ())] * 3
    assert "'V1 V2 V3 Y'" in said
    scored = run("predict", "m.json", INPUTS / "two-header-rows.csv").out.splitlines()
    assert len(scored) == 1 + card.about.rows
    upper, _ = fit(INPUTS / "two-header-rows.csv", "--header", 1)
    assert shape(upper) == (["V1", "V2", "V3"], "Y", 2) and upper.about.rows == card.about.rows


@pytest.mark.parametrize(
    "lines",
    [
        ["kg,n,y", "kg,count,", *ROWS],
        ["kg,n,y", "(kg),(kg),label", *ROWS],
        ["kg,n,y", *ROWS[:20], "kg,n,y", *ROWS[20:]],
        ["kg,n,y", "kg,,", *ROWS[:20], "", "kg,n,y", "kg,,", *ROWS[20:]],
        ["kg,n,y", *ROWS, f"{TOTALS},Total"],
        ["kg,n,y", *ROWS, "", f"{TOTALS},Total", "", "Source: our field"],
        ["kg,n,y", *(line for row in ROWS for line in ("", row))],
    ],
    ids=["units", "full units", "joined", "joined with units", "totals", "notes", "double spaced"],
)
@pytest.mark.parametrize("n_rows", [None, 7, 40])
def test_a_line_that_cannot_be_data_is_no_row(run, lines, n_rows):
    found = cells(lines, n_rows)
    assert list(found) == ["kg", "n", "y"]
    assert [",".join(map(str, row)) for row in found.to_numpy()] == ROWS


def test_totals_below_classes_that_are_numbers(fit):
    rows = [row.replace("bad", "0").replace("good", "1") for row in ROWS]
    card, said = fit(["kg,n,y", *rows, f"{TOTALS},20"])
    assert card.classes == ("0", "1") and "row 42, which holds the columns' sums" in said


@pytest.mark.parametrize("line", ["high,low,bad", "None,,rare", "900.5,70,rare", "high,3,rare"])
def test_a_line_that_could_be_data_is_a_row(run, line):
    assert len(cells(["kg,n,y", line, *ROWS])) == len(cells(["kg,n,y", *ROWS, "", line])) == 41


def test_rows_that_read_as_the_header_are_rows(fit):
    rows = ["smoker,cancer"] * 40 + ["smoker,healthy"] * 10 + ["never,healthy"] * 50
    card, _ = fit(["smoker,cancer", *rows])
    assert card.about.rows == 100
    assert card.terms[0].counts[:2].tolist() == [[0, 50], [40, 10]]


def test_a_header_of_numbers(fit):
    rows = [f"{i % 9 * 900},{row}" for i, row in enumerate(ROWS)]
    card, _ = fit(
        ["7157,672,1956,status", *rows, f"{sum(i % 9 * 900 for i in range(40))},{TOTALS},All"]
    )
    assert (shape(card), card.about.rows) == ((["7157", "672", "1956"], "status", 2), 40)


def test_a_second_table_is_not_left_out_as_a_note(run):
    name = saved(["kg,n,y", *ROWS, "", "Second field", *ROWS])
    assert "Give --range" in run("fit", name, "--out", "m.json").refused()


def test_no_header_row_names_and_padding(fit):
    card, said = fit(INPUTS / "no-header.csv")
    assert card.about.rows == 60 and "The first row holds data" in said
    assert shape(fit(INPUTS / "r-row-names.csv")[0]) == (["x", "region"], "status", 2)
    assert fit(INPUTS / "nul-padding.csv")[0].features[1].categories == ("north", "south")
    gaps = [row.replace(",", ",,", 1) for row in ROWS]
    assert fit(gaps)[0].target == "Column 4"


def test_likelier_targets_are_listed(fit):
    card, said = fit(INPUTS / "target-not-last.csv")
    assert card.target == "years_on_file" and "--target" in said and "'loan_status'" in said
    assert "--target with 'y'" in fit(["kg,n,y,remark", *(f"{row},checked" for row in ROWS)])[1]


def messages(closing):
    texts = [f"{['ham', 'spam'][i % 2]}\tmessage {i}" for i in range(300)]
    texts[100], texts[150] = 'ham\t"Hello, he began', f"ham\t{closing}"
    return ["label\ttext", *texts]


def test_a_quote_among_tabs_is_a_letter(run):
    lines = messages('a 32" screen')
    assert cells(lines)["text"].tolist() == [line.split("\t")[1] for line in lines[1:]]


@pytest.mark.parametrize(
    "separator, closing", [("\t", 'it has 32"'), (";", 'a 32" screen'), (";", 'it has 32"')]
)
def test_stray_quotes_swallow_no_rows(run, separator, closing):
    with pytest.raises(ValueError, match="A quote in line 102 is not closed"):
        cells([line.replace("\t", separator) for line in messages(closing)])


def test_a_cell_may_have_several_lines(run):
    text = "Dear all,\nthanks, again\nYours"
    pd.DataFrame({"text": [text, "b"] * 10, "y": [0, 1] * 10}).to_csv("u.csv", index=False)
    assert cells("u.csv")["text"].tolist() == [text, "b"] * 10
    pd.DataFrame({"text": [text, "b"] * 10}).to_csv("u.csv", index=False)
    assert Files(Path("u.csv"), Reading(known=["text"])).whole(["text"])["text"][1] == text


def test_codes_keep_their_zeros(fit):
    lines = ["zip,y", *(f"0100{i % 3},{i % 2}" for i in range(30))]
    card, _ = fit(lines, "--type", "zip=category")
    assert card.features[0].categories == ("01000", "01001", "01002")


def test_sparks_timestamps_do_not_overflow(run):
    days = np.array(["2020-01-01", "9999-12-31"], "datetime64[us]")
    pd.DataFrame({"until": days}).to_parquet("t.parquet", use_deprecated_int96_timestamps=True)
    assert cells("t.parquet")["until"].dt.year.tolist() == [2020, 9999]
