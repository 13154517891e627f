"""CSV files and workbooks as people save them: the clean file's result, or the cause."""

import csv
import io
import pickle
import random
import unicodedata
from pathlib import Path

import openpyxl
import pytest
from Orange.data import Domain, Table

from orangecontrib.weightedbayes import WeightedNaiveBayesLearner

HEADER = ["région", "height", "price", "soil", "fruit"]


def orchard():
    draw = random.Random(0)
    return [
        [
            draw.choice([["Besançon", "Zürich"], ["Zürich", "Genève"]][y]),
            round(draw.gauss(2 + y, 0.5), 2),
            round(draw.gauss(900 + 500 * y, 300), 2),
            draw.choice([["clay", "loam"], ["clay", "sand, fine"]][y]),
            ["no", "yes"][y],
        ]
        for y in [0, 1] * 20
    ]


ROWS = orchard()
CLEAN = [HEADER, *ROWS]


def text_of(rows, separator=",", number=str, **dialect):
    text = io.StringIO()
    spelt = ([number(c) if isinstance(c, float) else c for c in row] for row in rows)
    csv.writer(text, delimiter=separator, **dialect).writerows(spelt)
    return text.getvalue()


def saved(content, encoding="utf-8"):
    text = content if isinstance(content, str) else text_of(content)
    Path("t.csv").write_bytes(text.encode(encoding))
    return "t.csv"


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save("t.xlsx")
    return "t.xlsx"


def changed(column, value, row=4):
    rows = [list(cells) for cells in CLEAN]
    rows[row][column] = value
    return rows


def added(name, cell):
    return [[name, *HEADER], *([cell(i), *row] for i, row in enumerate(ROWS))]


def german(number):
    return f"{number:,.2f}".translate(str.maketrans(".,", ",."))


@pytest.fixture
def clean(run):
    return run("weights", saved(CLEAN)).out


def test_the_clean_file_is_read_as_orange_reads_it(run):
    done, data = run("weights", saved(CLEAN)), Table("t.csv")
    data = data.transform(Domain(HEADER[:-1], "fruit", source=data.domain))
    weights = WeightedNaiveBayesLearner()(data).attribute_weights
    assert done.err == "" and min(weights.values()) > 0
    assert [done.row(name)[0] for name in weights] == [f"{w:.3f}" for w in weights.values()]


LAYOUTS = {
    "empty rows": [[], [None] * 5, HEADER, [], *ROWS[:9], [None] * 5, *ROWS[9:], [], []],
    "a title": [["Orchard survey"], ["Spring, 2024"], [], *CLEAN],
    "a title of several cells": [["Survey", "of", 2024], ["By", "our", "own", "class"], *CLEAN],
    "a footnote": [*CLEAN, [], ["Source: our field"]],
    "a total": [*CLEAN, ["Total", 99.5, 45000.5, None, None]],
    "empty columns": [[None, *row, None, None] for row in CLEAN],
    "joined files": [*CLEAN[:20], HEADER, *CLEAN[20:]],
    "padded cells": [[f" {cell} " for cell in row] for row in CLEAN],
}
TEXTS = {
    "semicolons and decimal commas": text_of(CLEAN, ";", lambda n: str(n).replace(".", ",")),
    "German thousands under a title": text_of([["Obst, 2024"], *CLEAN], ";", german),
    "stray semicolons": text_of(
        [row + [None] * (i % 3) for i, row in enumerate(CLEAN)], ";", german
    ),
    "quoted decimal commas": text_of(CLEAN, ",", german),
    "currency": text_of(CLEAN, number="${:,.2f}".format),
    "tabs": text_of(CLEAN, "\t"),
    "all quoted, after a byte-order mark": "\ufeff" + text_of(CLEAN, quoting=csv.QUOTE_ALL),
    "old Mac line ends": text_of(CLEAN, lineterminator="\r"),
    "separate accents": unicodedata.normalize("NFD", text_of(CLEAN)),
    "Excel's separator line": "sep=;\r\n" + text_of(CLEAN, ";"),
}


@pytest.mark.parametrize("save", [saved, lambda rows: workbook(data=rows)], ids=["csv", "xlsx"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(run, clean, layout, save):
    assert run("weights", save(LAYOUTS[layout])).out == clean


@pytest.mark.parametrize("form", TEXTS)
def test_spellings(run, clean, form):
    assert run("weights", saved(TEXTS[form])).out == clean


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig"])
def test_unicode_encodings(run, clean, encoding):
    assert run("weights", saved(CLEAN, encoding)) == (0, clean, "")


@pytest.mark.parametrize("encoding, name", [("cp1252", "région"), ("cp949", "지역")])
def test_a_guessed_encoding_is_named(run, encoding, name):
    rows = [[name, *HEADER[1:]], *([ascii(row[0]).strip("'"), *row[1:]] for row in ROWS)]
    expected, done = run("weights", saved(rows)), run("weights", saved(rows, encoding))
    assert run("weights", "t.csv", "--encoding", encoding) == expected
    assert "decode" in run("weights", "t.csv", "--encoding", "utf-8").refused()
    assert "--encoding" in done.err
    # Which encoding Orange guesses, if any, depends on the system.
    assert done.status == 1 or done.row("price") == expected.row("price")


@pytest.mark.parametrize("cell", ["?", "n/a", "-", "#DIV/0!"])
def test_ways_to_leave_a_number_out(run, cell):
    assert run("weights", saved(changed(1, cell))) == run("weights", saved(changed(1, "")))


@pytest.mark.parametrize(
    "rows, warning",
    [
        (LAYOUTS["a title"], "Skipped the text above the table: 'Orchard survey'"),
        (added("remark", lambda i: f"tree {i}"), "Left out as text or meta attributes: 'remark'"),
        (added("pruned", lambda i: i % 2), "Read as categories, and not as numbers: 'pruned'"),
        (added("market", lambda i: ["NA", "EU"][i % 2]), "not as a category: 'market'"),
        (added("notes", lambda i: ""), "Empty: 'notes'"),
        (added("id", lambda i: i + 1), "its own value of 'id'"),
        (changed(4, "YES"), "In 'fruit', 'YES' and 'yes' count as two values"),
        (changed(3, "clay."), "In 'soil', 'clay' and 'clay.' count as two values"),
        ([*CLEAN, ROWS[0][:3], ROWS[1]], "1 row with fewer cells than the header"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_warnings_name_the_column(run, rows, warning):
    done = run("weights", saved(rows))
    assert done.status == 0 and warning in done.err


@pytest.mark.parametrize(
    "content, message",
    [
        (changed(1, "about 2"), "'height' holds numbers, but data row 4 has 'about 2'"),
        (changed(1, "2,5"), "'height' holds numbers, but some have a decimal point"),
        (added("sown", lambda i: f"{i % 12 + 1}/02/2024"), "'sown' holds dates"),
        ([["n", "y"], *([f"1,{100 + i}", "ab"[i % 2]] for i in range(20))], "or thousands"),
        (text_of(CLEAN).replace(",1.", ",1,", 1), "6 cells, but the header has 5"),
        ("a,b,c\n" + "1.5,x,no\n" * 9 + '2,y,"yes\n' + "3,y,yes\n" * 9, "quote before 'yes'"),
        ([["Q1", "Q2", "Q3", "Q4", "Q5"], *CLEAN], "look like headers"),
        ([HEADER, ["", "m", "$", "", ""], *ROWS], "'m $' look like headers"),
        (added("C#1", lambda i: "yn"[i % 2]), "In 'C#1', Orange takes the letters before #"),
        (ROWS, "The first row holds data"),
        (added("tree", lambda i: f"t{i}")[1:], "The first row holds data"),
        ([row[:3] for row in CLEAN], "'price' is numeric"),
        ([HEADER], "no rows"),
        ("", "no rows"),
        ("fruit\nno\nyes\n", "only one column"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_no_table_from_a_doubtful_file(run, content, message):
    assert message in run("weights", saved(content)).refused()


def test_a_column_without_a_name(run):
    done = run("weights", saved([["", *HEADER[1:]], *ROWS]))
    assert "40 rows, 4 attributes" in done.out and done.rows("Column 1")


def test_numbered_classes_and_a_target_in_another_column(run):
    rows = [["grade", "height"], *([i % 5 + 1, i % 5 + i / 100] for i in range(50))]
    done = run("weights", saved(rows), "--target", "grade")
    assert "5 classes" in done.out and done.row("Weighted naive Bayes") == ["100.0%"]


def test_a_column_can_be_declared_categorical(run):
    rows = added("D#plot", lambda i: ["1", "2", "3", "4", "5", "6", "7", "7b"][i % 8])
    assert run("weights", saved(rows)).err == ""
    rows[0][0] = "plot"
    assert "call the column 'D#plot'" in run("weights", saved(rows)).refused()


@pytest.mark.parametrize("name", ["C#", "S#", "c#", "i#", "C# years"])
def test_a_name_that_only_looks_like_a_prefix(run, name):
    done = run("weights", saved(added(name, lambda i: "yn"[i % 2])))
    assert done.status == 0 and done.rows(name)


def test_sheets(run, clean):
    name = workbook(notes=[["Read me"], ["first"]], trees=CLEAN)
    assert "Read the sheet 'notes'. For 'trees', use --sheet." in run("weights", name).refused()
    assert run("weights", name, "--sheet", "Trees") == (0, clean, "")
    assert "There is no sheet 'x'" in run("weights", name, "--sheet", "x").refused()


def test_a_pickle_beside_the_file_is_not_run(run, clean):
    class Marker:
        def __reduce__(self):
            return Path.touch, (Path("ran"),)

    Path("t.csv.metadata").write_bytes(pickle.dumps(Marker()))
    assert run("weights", "t.csv").out == clean and not Path("ran").exists()
