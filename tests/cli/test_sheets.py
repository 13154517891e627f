"""CSV files and workbooks as people save them: the clean file's result, or the cause."""

import csv
import io
import pickle
import random
import unicodedata
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from Orange.data import Domain, Table

from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
from tests.cli.loading import load

pytestmark = pytest.mark.usefixtures("two_folds")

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


def loaded(rows, **choices):
    return load(Path(saved(rows)), **choices).data


def column(rows, name, **choices):
    return loaded(rows, **choices).get_column(name)


def german(number):
    return f"{number:,.2f}".translate(str.maketrans(".,", ",."))


@pytest.fixture
def clean(run):
    done = run("weights", saved(CLEAN))
    assert (done.status, done.err) == (0, "") and "40 rows, 4 attributes" in done.out
    return done.out


def test_the_clean_file_is_read_as_orange_reads_it(run):
    done, data = run("weights", saved(CLEAN)), Table("t.csv")
    data = data.transform(Domain(HEADER[:-1], "fruit", source=data.domain))
    weights = WeightedNaiveBayesLearner()(data).attribute_weights
    assert done.err == "" and min(weights.values()) > 0
    assert [done.row(name)[1] for name in weights] == [f"{w:.3f}" for w in weights.values()]


LAYOUTS = {
    "empty rows": [[], [None] * 5, HEADER, [], *ROWS[:9], [None] * 5, *ROWS[9:], [], []],
    "a title": [["Orchard survey"], ["Spring, 2024"], [], *CLEAN],
    "a title of several cells": [["Survey", "of", 2024], ["By", "our", "own", "class"], *CLEAN],
    "a footnote": [*CLEAN, [], ["Source: our field"]],
    "a total": [*CLEAN, ["Total", 99.5, 45000.5, None, None]],
    "a row of units": [HEADER, ["", "m", "$", "", ""], *ROWS],
    "empty columns": [[None, *row, None, None] for row in CLEAN],
    "joined files": [*CLEAN[:20], HEADER, *CLEAN[20:]],
    "letter cases": [
        [c.upper() if i % 9 == 1 and isinstance(c, str) else c for c in row]
        for i, row in enumerate(CLEAN)
    ],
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
    "colons": text_of(CLEAN, ":"),
    "spaces": text_of(CLEAN, " "),
    "OpenML's quotes": text_of([HEADER], quoting=csv.QUOTE_ALL) + text_of(ROWS, quotechar="'"),
    "tabs": text_of(CLEAN, "\t"),
    "all quoted, after a byte-order mark": "\ufeff" + text_of(CLEAN, quoting=csv.QUOTE_ALL),
    "old Mac line ends": text_of(CLEAN, lineterminator="\r"),
    "separate accents": unicodedata.normalize("NFD", text_of(CLEAN)),
    "Excel's separator line": "sep=;\r\n" + text_of(CLEAN, ";"),
}


@pytest.mark.parametrize("save", [saved, lambda rows: workbook(data=rows)], ids=["csv", "xlsx"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(run, clean, layout, save):
    assert run("weights", save(LAYOUTS[layout]))[:2] == (0, clean)


@pytest.mark.parametrize("form", TEXTS)
def test_spellings(run, clean, form):
    assert run("weights", saved(TEXTS[form]))[:2] == (0, clean)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig"])
def test_unicode_encodings(run, clean, encoding):
    assert run("weights", saved(CLEAN, encoding)) == (0, clean, "")


def test_latin_1_is_read_and_named(run, clean):
    status, out, err = run("weights", saved(CLEAN, "cp1252"))
    assert (status, out) == (0, clean) and "Read as ISO-8859-1" in err
    assert "decoded as utf-8" in run("weights", "t.csv", "--encoding", "utf-8").refused()


@pytest.mark.parametrize("name", ["t.csv", "t.arff"])
def test_another_encoding_needs_the_option(run, name):
    header = "kraj_ř,y" if name == "t.csv" else "@relation r\n@attribute kraj_ř {a,b}\n"
    header += "@attribute y {p,q}\n@data" * (name == "t.arff")
    Path(name).write_bytes((header + "\na,p\nb,q" * 10).encode("cp1250"))
    assert "--encoding" in run("weights", name).err
    done = run("weights", name, "--encoding", "cp1250")
    assert done.err == "" and done.row("kraj_ř")[0] == "1.000"


@pytest.mark.parametrize("cell", ["(2.5)", "2.5-", "\u22122.5", "-$2.50"])
def test_ways_to_write_a_minus(run, cell):
    assert column(changed(1, cell), "height")[3] == -2.5


@pytest.mark.parametrize("cell", ["", " ", "?", "n/a", "-", "#DIV/0!"])
def test_ways_to_leave_a_number_out(run, cell):
    expected = [np.nan if i == 3 else row[1] for i, row in enumerate(ROWS)]
    assert np.array_equal(column(changed(1, cell), "height"), expected, equal_nan=True)


DAYS = [datetime(2023, 1, 5, 14, 30, tzinfo=UTC) + timedelta(9 * i) for i in range(40)]


@pytest.mark.parametrize(
    "pattern",
    ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y %H:%M", "%Y/%m/%d", "%d %b %Y", "%B %d, %Y"]
    + ["%m/%d/%Y %I:%M %p", "%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d %H:%M:%S+00:00"],
)
def test_dates(run, pattern):
    read = column(added("sown", lambda i: DAYS[i].strftime(pattern)), "sown")
    days = DAYS if "%M" in pattern else [day.replace(hour=0, minute=0) for day in DAYS]
    assert read.tolist() == [day.timestamp() for day in days]


def test_options_settle_what_the_file_leaves_open(run):
    rows = added("sown", lambda i: "03/02/1970")
    assert set(column(rows, "sown", dates="day-first")) == {33 * 86400}
    assert set(column(rows, "sown", dates="month-first")) == {60 * 86400}
    rows = [["n", "y"], *([f"1,{250 * (i % 3 + 1)}", "ab"[i % 2]] for i in range(20))]
    assert set(column(rows, "n", decimal="point")) == {1250, 1500, 1750}
    assert set(column(rows, "n", decimal="comma")) == {1.25, 1.5, 1.75}


@pytest.mark.parametrize(
    "values",
    ["1-5 6-10 11-15 16-20 21-25 26-30", "1.2.10 1.3.11 2.0.1"] + ["1a 2a 3a 4b 5b 6c 7c", "NA EU"],
)
def test_codes_and_bands_are_categories(run, values):
    values = values.split()
    rows = added("D#code" if "NA" in values else "code", lambda i: values[i % len(values)])
    assert set(loaded(rows).domain["code"].values) == set(values)


def test_categories_below_blanks_and_a_class_called_none(run):
    rows = added("pest", lambda i: "abcde"[i % 5] * (i > 5))
    rows[1:] = ([*row[:-1], ["none", 1, 2][i % 3]] for i, row in enumerate(rows[1:]))
    domain = loaded(rows).domain
    assert domain["pest"].values == tuple("abcde") and domain.class_var.values == ("1", "2", "none")


def test_a_first_row_of_rare_words_is_data(run):
    rows = [
        ["", "soil", "fruit"],
        ["t0", "chalk", "few"],
        *([f"t{i}", "clay", "yn"[i % 2]] for i in range(1, 20)),
    ]
    data = loaded(rows)
    assert len(data) == 20 and data.domain["soil"].values == ("chalk", "clay")


@pytest.mark.parametrize("name", ["iris", "zoo", "titanic", "heart_disease", "brown-selected"])
def test_three_row_headers_mean_what_they_do_in_orange(name):
    ours, theirs = load(Path(name)).data, Table(name)
    assert ours.domain.variables == theirs.domain.variables
    assert np.array_equal(ours.X, theirs.X, equal_nan=True) and np.array_equal(ours.Y, theirs.Y)


def test_prefixes_give_types_and_roles(run):
    header = ["cD#y", "i#junk", "m#note", "w#count", "C#flag", "D#size"]
    data = loaded([header, *([i % 2, "x", "y", i + 1, i % 2, i % 7] for i in range(20))])
    assert [(v.name, v.is_discrete) for v in data.domain.variables] == [
        ("flag", False), ("size", True), ("y", True)
    ]  # fmt: skip
    assert data.W.ravel().tolist() == list(range(1, 21))


def test_a_column_of_row_weights(run):
    data = loaded(added("count", lambda i: 1 + i % 2), weight="count")
    assert data.W.ravel().tolist() == [1, 2] * 20 and "count" not in data.domain


@pytest.mark.parametrize(
    "rows, warning",
    [
        (LAYOUTS["a title"], "Skipped the text above the table: 'Orchard survey'"),
        (added("remark", lambda i: f"tree {i}"), "has its own value: 'remark'"),
        (ROWS, "The first row holds data"),
        (added("tree", lambda i: f"t{i}")[1:], "The first row holds data"),
        (
            added("market", lambda i: ["NA", "north", "south"][i % 3]),
            "In 'market', 'NA' is read as",
        ),
        (added("notes", lambda i: ""), "Empty: 'notes'"),
        (added("id", lambda i: i + 1), "its own value: 'id'"),
        (changed(4, "yes."), "In 'fruit', 'yes' and 'yes.' count as two values"),
        (changed(3, "clay."), "In 'soil', 'clay' and 'clay.' count as two values"),
        ([*CLEAN, ROWS[0][:3], ROWS[1]], "Line 42 has fewer cells than the header"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_warnings_name_the_column(run, rows, warning):
    done = run("weights", saved(rows))
    assert done.status == 0 and warning in done.err


@pytest.mark.parametrize(
    "content, message",
    [
        (added("sown", lambda i: f"{i % 12 + 1}/02/2024"), "'1/02/2024' may have the day or the"),
        ([["n", "y"], *([f"1,{100 + i}", "ab"[i % 2]] for i in range(20))], "or thousands"),
        (text_of(CLEAN).replace(",1.", ",1,", 1), "6 cells, but the header has 5"),
        (
            "a,b,c\n" + "1.5,x,no\n" * 9 + '2,y,"yes\n' + "3,y,yes\n" * 9,
            "quote in line 11 is not closed",
        ),
        (added("C#1", lambda i: "yn"[i % 2]), "The type of '1' is set to number"),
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
    rows = added("D#plot", lambda i: i % 7 if i else "7b")
    assert loaded(rows).domain["plot"].values == (*"0123456", "7b")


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
