"""The query reads text as the model does, and gives no prediction where it cannot."""
# ruff: noqa: F811

import random
from contextlib import closing
from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import pytest

from orangecontrib.weightedbayes.export.parts import NO_VALUE_WORDS
from orangecontrib.weightedbayes.features import (
    Categorical,
    DateFormat,
    Datetime,
    NumberFormat,
    Numeric,
    Word,
    is_unseen,
)
from orangecontrib.weightedbayes.features.cells import NO_VALUE, NOTHING
from orangecontrib.weightedbayes.features.numbers import CURRENCY_SIGNS
from orangecontrib.weightedbayes.features.numeric import is_level
from tests.scorecard.cards import NEW_YEAR, card_of, cycled
from tests.scorecard.databases import DOUBLE, SPARK, assert_as_the_model, database, only  # noqa: F401

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
BLANKS = [None, "", " ", "?", "NA", "n/a", "#N/A", "null", "None", "-", "–", "#DIV/0!", "\tNaN\xa0"]
BLANKS += ["\\N"]
POINT = (
    "0|7|-7|+7|007|.5|5.|0.3|1e3|1.5E-2|1,234|1,234,567.89|1 234|1'234.5|1’234|1\xa0234|1\u202f234|"
    "$69,222.18|-$5|$-5|$ 5|5 €|£1,000|₩12,000|(12.5)|($1,200.00)|12.5-|5 €-|−3|- 3|28.7%|5 %|(5%)|"
    "12,34,567|1,23,456.5| 42 |\t42\r\n|\xa042\u3000|42\0\0|\0 4\0002|1234567890123456789|"
    " $ -   |$-|- €"
)
NO_NUMBERS = (
    "abc|1,23|12,3456|1234,567|0,123|,123|1,|1.2.3|1.234,567|1e|e5|--5|5%%|%5|1 2|()|(5|$|1e5e5|"
    "0x10|1_000|true|1,234,56|1,234,56,789|5 kg|2024-01-01|1d5|+|'|\"|\\|\\u0000|5!"
)
ISO = (
    "2024-03-25|2024-02-29|2000-02-29|1969-12-31|0001-01-01|9999-12-31|2024-3-5|2024/03/25|20240325|"
    "Mar 2024|03/2024|Mon, 25 Mar 2024|25th March 2024|"
    "2024-03|2024-03-25 09:05|2024-03-25T09:05:07|2024-03-25 23:59:59.25|2024-03-25T09:05:07Z|"
    "2024-03-25 09:05:07+01:00|2024-03-25 09:05-0330|2024-03-25 09:05:07+09|2024-03-25 9:05 UTC|"
    "9:05|09:05:30|12:00 AM|12:30 pm|1:05PM|7:15 p.m.|25 Mar 2024|25-MAR-24|March 25, 2024|"
    "Sept 3 2024|5 Jan 2024|29 February 2024|Oct 3, 2024, 9:05 AM|2024. 3. 25.|2024년 3월 25일|"
    "03.03.2024|\t2024-03-25\xa0\0"
)
NO_TIMES = (
    "soon|2023-02-29|1900-02-29|2024-04-31|2024-13-01|2024-00-10|0000-01-01|24:00|9:60|9:5|"
    "13:00 pm|1.2.10|"
    "2024-03-25 25:00|2024-03-2509:05|2024-03-25 x|2024|25 Foo 2024|:|:30|1:|9:05:|9:05+1|"
    '1-2-3-4|32.13.2024|2024-03-25-|a:b:c|"|\\|9:05:07.|9:05:07.5x'
)
DAY_FIRST = "25.03.2024|5/3/2024|05-03-24|25.03.52|25.03.31|25.03.30|25.03.2024 9:05|1.12.2024."
KNOWN = "pad|pad |red|Red|New York|École|Straße|Москва|Съешь ещё этих булок|한국|NA|7|01|1"
RESPELT = (
    "pad|pad |pad  |PAD|\tred|Red\xa0|RED|new york\r\n|New\xa0York|New  York|\u3000ÉCOLE|"
    "e\u0301cole|ecole|STRASSE|straße|МОСКВА|СЪЕШЬ ЕЩЁ ЭТИХ БУЛОК|Казань|"
    "\u1112\u1161\u11ab\u1100\u116e\u11a8|na|N/A|\\N|null|?|| |none|-|7.0|7,0|07|7e0|7,5|1.0|01|"
    "001|(unknown)|(other)|x"
)


def check(database, feature, readable, unreadable=(), doubtful=()):
    """Hold that readable cells get the model's value to the last bit, and unreadable ones nothing.

    A doubtful cell may get nothing, though the model reads it.
    """
    cells = [*readable, *unreadable, *doubtful]
    if database.dialect == "postgres":  # its text cannot hold a NUL
        cells = [cell and cell.replace("\0", "") for cell in cells]
    frame = pd.DataFrame({"x": cells}, dtype=object)
    values = feature.read(frame["x"])
    known = values[np.isfinite(values) & ~is_level(values)]
    # Each value gets a bin of its own.
    edges = [known, np.nextafter(known, np.inf)]
    if feature.kind == "time" or database.dialect == "sqlite":  # whose parser may be a bit off
        margin = 1e-4 if feature.kind == "time" else 1e-15 * np.abs(known)
        edges = [known - margin, known + margin]
    card = card_of([feature.replace(cuts=tuple(np.unique(edges).tolist()))])
    _, results = database.results(card, frame, {"x": "TEXT"})
    scored = np.array([row[0] is not None for row in results])
    assert frame["x"][scored & feature.is_unreadable(values)].tolist() == []
    assert frame["x"][: len(readable)][~scored[: len(readable)]].tolist() == []
    assert set(frame["x"][scored]) & set(unreadable) == set()
    assert all(cell is None for cell in results[~scored].flat)
    errors = np.abs(results[scored, 1] - card.predict_proba(frame[scored])[:, 0])
    assert frame["x"][scored][errors > 1e-9].tolist() == []


def damaged(cells, letters, n_cells=250):
    """Cells with a letter or two put in, dropped or changed."""
    chance, made = random.Random(0), []
    for cell in chance.choices(cells, k=n_cells):
        for _ in range(chance.randint(1, 2)):
            at = chance.randrange(len(cell) + 1)
            cell = cell[:at] + chance.choice(["", *letters]) + cell[at + chance.randint(0, 1) :]
        made.append(cell)
    return made


def test_plain_numbers(database):
    good = ["0", "-7", "+7", "007", ".5", "5.", "0.3", "1e3", "1.5E-2", "\t42\r\n", "inf", "-inf"]
    doubtful = [*damaged(good, "019., -+%e_"), "1e999", "9" * 400, "1e-999"]
    blanks = [cell and cell.strip("\xa0") for cell in BLANKS]
    check(database, Numeric("x", cuts=()), good + blanks, NO_NUMBERS.split("|"), doubtful)


@pytest.mark.parametrize("decimal", ["point", "comma"])
def test_the_lenient_numbers_of_older_models(database, decimal):
    marks = str.maketrans(".,", ",." if decimal == "comma" else ".,")
    good, bad = (cells.translate(marks).split("|") for cells in (POINT, NO_NUMBERS))
    good = [cell for cell in good if not cell.startswith(("12.34.", "1.23."))]  # lakhs have commas
    form = NumberFormat(units=tuple(CURRENCY_SIGNS), accounting=True).with_mark(decimal)
    bad = [cell for cell in bad if is_unseen(NumberFormat().parse_cell(cell))]
    doubtful = [*damaged(good, "019.,' -+()%e$"), "1e999", "9" * 400, "1e-999", "１２"]
    feature = Numeric("x", cuts=(), format=form)
    check(database, feature, [*good, *BLANKS, "inf", "-Infinity"], bad, doubtful)


@pytest.mark.parametrize("levels", [(), ("<0.5", "None"), ("3-4", "V57", "v57", "(other)")])
@pytest.mark.parametrize(
    "form, good, bad",
    [
        (NumberFormat(), "5|0.5|5%|\u22123", "1,5|$5"),
        (NumberFormat(",", ".", ("Rp",)), "Rp 823.000|rp5|-Rp 1,5|12|1.5", "Rp|USD 5|(7)|1 234"),
        (NumberFormat(","), "1,5|1.5|1,5%", "1.234,5|5 €"),
        (NumberFormat(".", ",", ("$",), True), "$1,234.5|($5)|$ -|12,34,567", "1'234|€5|1$5"),
        (NumberFormat(",", " ", ("Kč",)), "1 234,5 Kč|6 KČ|1\xa0234", "5 K|12 34"),
        (NumberFormat(units=("year",)), "42 years|1 year|3 YEARS|4", "years|4 months"),
        (NumberFormat(units=("%",), whole_percent=True), "5%|0.05|28.7 %|inf", "%"),
    ],
)
def test_a_format_reads_its_own_numbers_and_plain_ones_and_any_levels(
    database, form, good, bad, levels
):
    good, bad = good.split("|"), bad.split("|")
    doubtful = damaged(good, "019.,' -+()%e$", 100)
    if levels:  # then no word is a mistake
        good, bad = [*good, *bad, *levels, " <0.5", "V57 ", "NONE", "missing", "10-20"], []
        good += ["1O.5", " O.5", "no. 5", "<7", "≥ 7", "≥7"]
    feature = Numeric("x", cuts=(), special=(5.0,), format=form, levels=levels, span=(0, 1))
    check(database, feature, good + BLANKS, bad, [*doubtful, "１２", "#ERR!"])


@pytest.mark.parametrize("order", ["day-first", "month-first", None])
def test_the_lenient_dates_of_older_models(database, order):
    good, bad = ISO.split("|"), NO_TIMES.split("|")
    if order == "day-first":
        good, bad = good + DAY_FIRST.split("|"), [*bad, "03/25/2024"]
    elif order == "month-first":
        good, bad = [*good, "03/25/2024", "3/5/52 1:05 PM"], [*bad, "25.03.2024"]
    else:
        bad += ["05.03.2024"]
    chance = random.Random(0)
    moments = [datetime(1600, 1, 1) + timedelta(seconds=chance.randrange(2**35)) for _ in range(50)]
    feature = Datetime("x", cuts=(), format=DateFormat(None, order, order and 2030))
    doubtful = damaged(good, "0139.,/ -+:Tz")
    check(database, feature, [*good, *map(str, moments), *BLANKS, "0000-00-00"], bad, doubtful)


@pytest.mark.parametrize("levels", [(), ("2023-02-29", "soon", "(other)")])
@pytest.mark.parametrize(
    "pattern, good, bad",
    [
        ("%Y-%m-%d", "2024-3-5|2024-03-25T09:05:07+01:00", "2024/03/25|9:05|20240325|2024-03"),
        ("%Y%m%d", "20231231|20240229", "20230229|2023123|31.12.2023"),
        ("%d.%m.%Y", "25.03.2024|5.3.52|25.03.24 9:05 PM", "25/03/2024|03.25.2024|25.03.2024."),
        ("%m/%d/%Y", "3/25/2024|03/05/24 0:00", "25/3/2024|3/25"),
        ("%A, %b %d, %Y", "Monday, March 25, 2024|Tue, Sept 3, 2024", "March 25, 2024"),
        ("%d%o %b %Y", "1st March 2024|22nd Oct 24", "1 March 2024"),
        ("%d%b%Y", "25MAR2024|05jan24|5Jan2024:09:05:00", "25 Mar 2024"),
        ("%b-%Y", "Mar-2024", "Mar-24|3-2024"),
        ("%Y년 %m월 %d일", "2024년 3월 25일", "2024년 3월"),
        ("", "9:05|12:30 am", "24:00|25.03.2024"),
    ],
)
def test_a_pattern_reads_its_own_dates_and_iso_and_any_levels(database, pattern, good, bad, levels):
    good, bad = [*good.split("|"), "2024-01-31", "2024-01-31 12:00:00"], bad.split("|")
    doubtful = damaged(good, "0139.,/ -+:Tz", 100)
    if levels:
        good, bad, doubtful = [*good, *levels, "later"], [], doubtful + bad
    feature = Datetime("x", cuts=(), format=DateFormat(pattern, None, 2030), levels=levels)
    check(database, feature, good + BLANKS, bad, doubtful)


@pytest.mark.parametrize("kind", ["INTEGER", DOUBLE])
@pytest.mark.parametrize("pattern", ["%Y%m%d", None])
def test_dates_that_a_table_holds_as_numbers(database, pattern, kind):
    card = card_of([Datetime("x", cuts=(1e9, NEW_YEAR), format=DateFormat(pattern))])
    frame = pd.DataFrame({"x": [20231231, 20240101, 19991231]})
    database.check(card, frame, {"x": kind})


def test_a_pattern_that_the_query_cannot_follow_is_refused():
    with pytest.raises(ValueError, match="cannot read the dates of 'x', whose pattern is '%Y-%j'"):
        card_of([Datetime("x", cuts=(0.0,), format=DateFormat("%Y-%j"))]).to_sql("t")


@only("postgres")
def test_a_clients_encoding_changes_nothing(database, postgres, monkeypatch):
    import psycopg2

    card = card_of([Categorical("Größe", ("München", "Köln", "😀"))], ["groß", "klein"])
    frame = pd.DataFrame({"Größe": ["München", "KÖLN", "😀", "Bonn"]})
    database.load(card, frame, {}, "loaded")
    database.cursor.execute("CREATE TABLE towns AS SELECT * FROM loaded; COMMIT")
    monkeypatch.setenv("PGCLIENTENCODING", "WIN1252")
    with closing(psycopg2.connect(**postgres)) as other:
        assert other.encoding == "WIN1252"
        # As psql does, this sends the bytes of the file.
        other.cursor().execute(f"CREATE TABLE scored AS {card.to_sql('towns')}; COMMIT".encode())
    names, rows = database.run("SELECT * FROM scored")
    database.cursor.execute("DROP TABLE towns, scored; COMMIT")
    assert names[2] == "P(groß)"
    assert_as_the_model(rows[:, 1:], card, frame)


def test_the_written_out_blank_words_are_the_models():
    variants = damaged(NO_VALUE_WORDS, "#n/.at-", 2000)
    assert all(map(NO_VALUE.fullmatch, set(NO_VALUE_WORDS) - NOTHING))
    assert {word for word in variants if NO_VALUE.fullmatch(word)} <= set(NO_VALUE_WORDS)


def test_a_typed_column_is_not_read_by_the_format(database):
    amount = Numeric("x", cuts=(1.0, 2.0), format=NumberFormat(",", "."))
    card = card_of([amount, amount.replace(name="y"), amount.replace(name="flag")])
    frame = cycled({"x": [1.234, 0.5, None], "y": [1.234, 1234, None], "flag": [True, False]})
    database.check(card, frame, {"x": DOUBLE, "y": "NUMERIC(8, 3)", "flag": "BOOLEAN"})


def test_one_unreadable_cell_leaves_only_its_own_row_without_results(database):
    features = [Numeric("x", cuts=(1.0,)), Word("w", cuts=(0.5,))]
    card = card_of(features, "abc", [("x", "w")], intercept=np.array([-np.inf, 0, 1]))
    frame = pd.DataFrame({"x": ["2", "many", "0", "NA"], "w": ["1", "0", "twice", ""]})
    _, results = database.results(card, frame, {"x": "TEXT", "w": "TEXT"})
    assert results[1:3].tolist() == [[None] * 4] * 2
    assert_as_the_model(results[[0, 3]], card, frame.iloc[[0, 3]])


@pytest.mark.parametrize("other", [False, True])
def test_categories_that_are_padded_respelt_blank_or_unseen(database, other):
    feature = Categorical("c", (*KNOWN.split("|"), "(unknown)", "(other)"), other=other)
    card = card_of([feature, Numeric("x", cuts=(0.0,))], pairs=[("x", "c")])
    cells = RESPELT.split("|")
    cells += [] if database.dialect == "postgres" else ["red\0\0", "\0r\0e\0d", "\0"]
    database.check(card, cycled({"c": [*cells, None], "x": [-1.0, 1.0, None]}))


@only("duckdb", "postgres", "mysql", *SPARK)
def test_a_float32_falls_where_the_number_that_it_shows_would(database):
    cuts = (0.1, 0.3, 0.7, 2.45, 20.675)
    card = card_of([Numeric("x", cuts=cuts), Categorical("c", ("0.7", "0.1"))])
    database.check(card, cycled({"x": [*cuts, 0.69999], "c": cuts}), {"x": "REAL", "c": "REAL"})


@only("postgres", "mysql", "duckdb")
def test_times_do_not_move_with_the_sessions_zone(database):
    zoned, set_zone = {
        "postgres": ("TIMESTAMPTZ", "SET DateStyle = 'SQL, DMY'; SET TIME ZONE 'Etc/GMT{:+}'"),
        "duckdb": ("TIMESTAMPTZ", "SET TimeZone = 'Etc/GMT{:+}'"),
        "mysql": ("TIMESTAMP NULL", "SET time_zone = '{:+}:00'"),
    }[database.dialect]
    noon = datetime(2024, 2, 1, 12)
    cuts = tuple((noon - datetime(1970, 1, 1)).total_seconds() + s for s in (0, 1))
    card = card_of([Datetime(name, cuts=cuts) for name in ("zoned", "plain")])
    moments = [str(noon + timedelta(seconds=s)) for s in (-1, 0, 1)] + [None]
    frame = cycled({"zoned": moments, "plain": moments})
    database.cursor.execute(set_zone.format(0))
    database.load(card, frame, {"zoned": zoned, "plain": "TIMESTAMP"}, "t")
    database.cursor.execute(set_zone.format(9))
    query = f"SELECT prediction, {database.quoted('P(no)')}, {database.quoted('P(yes)')} FROM"
    _, results = database.run(f"{query} ({card.to_sql('t', database.dialect)}) AS scored")
    assert_as_the_model(results, card, frame)


@only("mysql")
@pytest.mark.parametrize("mode", ["TRADITIONAL", "ANSI,NO_BACKSLASH_ESCAPES"])
@pytest.mark.parametrize("text", ["CHARSET latin1", "COLLATE utf8mb4_general_ci"])
def test_mysqls_bits_enums_collations_and_modes(database, mode, text):
    flag = Categorical("flag", ("False", "True"))
    features = [flag, Numeric("bit", cuts=(0.5,), span=(0, 1)), Numeric("x", cuts=(0.5,))]
    features += [Categorical(name, ("2", "a\\b", "é")) for name in ("enum", "old")]
    texts = ["2", "a\\b", "é", None]
    cells = {"flag": [1, 0, None], "bit": [0, 1, None], "x": ["", "0", "\t1"]}
    frame = cycled(cells | {"enum": texts, "old": texts})
    types = {
        "flag": "BIT(1)",
        "bit": "BIT(1)",
        "x": f"VARCHAR(9) {text}",
        "old": "CHAR(9) CHARSET latin1",
    }
    database.load(
        card := card_of(features), frame, types | {"enum": r"ENUM('é', 'a\\b', '2')"}, "t"
    )
    database.cursor.execute(f"SET NAMES latin1, sql_mode = '{mode}'")
    database.cursor.execute(f"CREATE TEMPORARY TABLE scored AS {card.to_sql('t', 'mysql')}")
    database.cursor.execute("SET NAMES utf8mb4")
    assert_as_the_model(database.run("SELECT * FROM scored")[1][:, 5:], card, frame)
