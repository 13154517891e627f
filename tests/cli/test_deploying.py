"""`fit`, `predict` and `export`, against the same learners in a script."""

import csv
import io
import sqlite3
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from Orange.data import Table

from orangecontrib import weightedbayes as wb
from orangecontrib.weightedbayes import Scorecard
from orangecontrib.weightedbayes.cli import scoring as new_rows
from orangecontrib.weightedbayes.estimators import WeightedNB

INPUTS = Path(__file__).parent / "inputs"


def parcels(n_rows=120):
    rng = np.random.default_rng(0)
    late = np.arange(n_rows) % 2
    return pd.DataFrame(
        {
            "parcel": [f"{i:05}" for i in range(n_rows)],
            "km": rng.normal(900 + 400 * late, 200).round(2),
            "depot": np.array(["north gate", "south, yard", "Zürich"])[
                rng.integers(2, size=n_rows) + late
            ],
            "sent": pd.Timestamp("2024")
            + pd.to_timedelta(rng.integers(60, size=n_rows) + 40 * late, "D"),
            "outcome": np.array(["on time", "late"])[late],
        }
    )


ROWS = parcels()
FEATURES = ["km", "depot", "sent"]
REFERENCE = WeightedNB().fit(ROWS[FEATURES], ROWS["outcome"])
GERMAN = {"sep": ";", "decimal": ",", "date_format": "%d.%m.%Y"}


def saved(rows, name="new.csv", **form):
    rows.to_csv(name, index=False, **form)
    return name


def scores(done):
    assert done.status == 0, done.err
    return pd.read_csv(io.StringIO(done.out), dtype={"parcel": str}, keep_default_na=False)


def assert_scored(done, rows):
    found = scores(done)[["P(late)", "P(on time)"]]
    np.testing.assert_allclose(found, REFERENCE.predict_proba(rows[FEATURES]), atol=1e-12)


@pytest.fixture
def fit(run):
    def fit(**form):
        done = run("fit", saved(ROWS, "old.csv", **form), "--ignore", "parcel", "--out", "m.json")
        assert (done.status, done.err) == (0, "") and "3 attributes, fitted on 120 rows" in done.out
        return "m.json"

    return fit


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(new_rows, "CHUNK_CELLS", 50)


@pytest.mark.parametrize(
    "options, learner",
    [
        ("", wb.WeightedNaiveBayesLearner()),
        (
            "--weighting tree --scaling mean --alpha 2 --discretization equal-width --n-bins 3",
            wb.WeightedNaiveBayesLearner("tree", "mean", 2, "equal-width", 3),
        ),
        (
            "--learner sbc --max-attributes 2 --missing learn --class-weight balanced",
            wb.SelectiveNaiveBayesLearner(
                max_attributes=2, missing="learn", class_weight="balanced"
            ),
        ),
        (
            "--learner refined --regularization 3 --monotone age=-1 --class-weight 1=4",
            wb.RefinedNaiveBayesLearner(3, monotone={"age": -1}, class_weight={"1": 4}),
        ),
        ("--learner pairwise --max-pairs 1", wb.PairwiseNaiveBayesLearner(1)),
    ],
)
def test_a_fitted_file_predicts_as_the_learner_does(run, options, learner):
    data = Table("heart_disease")
    assert run("fit", "heart_disease", *options.split(), "--out", "m.json").status == 0
    data.save("heart.arff")
    for name in ("heart_disease", "heart.arff"):
        found = scores(run("predict", "m.json", name))
        np.testing.assert_allclose(found[["P(0)", "P(1)"]], learner(data)(data, 1), atol=1e-9)
        assert found["age"].tolist() == data.get_column("age").tolist()


def test_row_weights_come_from_a_column(run):
    rows = ROWS[["depot", "outcome"]].assign(count=np.arange(120) % 3 + 1)
    run("fit", saved(rows), "--weight", "count", "--row-weights", "counts", "--out", "m.json")
    assert (
        Scorecard.load("m.json").class_counts.tolist()
        == rows.groupby("outcome")["count"].sum().tolist()
    )


def test_blanks_can_be_learnt(run, two_folds):
    done = run("weights", INPUTS / "blank-predicts.csv", "--missing", "learn")
    assert float(done.row("Weighted naive Bayes")[0][:-1]) > 90


@pytest.mark.parametrize("old, new", [({}, {"sep": "\t"}), (GERMAN, GERMAN), (GERMAN, {})])
def test_rows_in_the_training_format_or_the_plain_one(run, fit, small_chunks, old, new):
    done = run("predict", fit(**old), saved(ROWS, **new))
    assert_scored(done, ROWS)
    assert done.err == "" and scores(done)["parcel"].tolist() == ROWS["parcel"].tolist()
    assert scores(done)["prediction"].tolist() == REFERENCE.predict(ROWS[FEATURES]).tolist()


def test_a_file_in_doubt_is_read_as_the_training_file_was(run, fit):
    rows = ROWS[:1].assign(km=1.234, sent=pd.Timestamp("2024-01-04"))
    name = saved(rows, **GERMAN)
    assert_scored(run("predict", fit(**GERMAN), name), rows)
    assert "give --decimal" in run("predict", fit(), name).refused()
    assert_scored(
        run("predict", "m.json", name, "--dates", "day-first", "--decimal", "comma"), rows
    )


def test_a_date_that_stands_for_never_is_a_late_one(run, fit):
    done = run("predict", fit(), saved(ROWS[:2].assign(sent="9999-12-31")))
    assert_scored(done, ROWS[:2].assign(sent=pd.Timestamp("2200")))


def test_each_warning_is_given_once(run, fit, small_chunks):
    rows = ROWS.assign(km="").replace("Zürich", "Bern")
    unknown, blank = run("predict", fit(), saved(rows)).err.splitlines()
    assert "Most values of 'km' are missing" in blank
    assert f"They give no evidence: {(rows['depot'] == 'Bern').sum()} cells" in unknown


def test_a_column_that_the_model_uses_must_be_there(run, fit):
    rows = ROWS.rename(columns={"km": "kms"})
    assert "lacks 'km' (is it 'kms'?)" in run("predict", fit(), saved(rows)).refused()


def test_a_workbook_with_a_title_and_blanks(run, fit):
    rows = ROWS.assign(
        km=ROWS["km"].where(ROWS.index > 5), sent=ROWS["sent"].where(ROWS.index != 3)
    )
    with pd.ExcelWriter("new.xlsx", engine="openpyxl") as book:
        rows.rename(columns={"km": "KM"}).to_excel(book, startrow=2, index=False)
        book.book.active["A1"] = "Parcels to come"
    assert_scored(run("predict", fit(), "new.xlsx"), rows)


def test_a_single_column_with_spaces(run):
    run("fit", saved(ROWS[["depot", "outcome"]]), "--out", "m.json")
    Path("new.csv").write_text("depot\nnorth gate\n\nnorth gate\nnorth gate\n", "utf-8")
    assert scores(run("predict", "m.json", "new.csv"))["prediction"].tolist() == ["on time"] * 3


def test_reasons(run, fit, small_chunks):
    arguments = "predict", fit(), saved(ROWS), "--reasons", 2, "--keep", "PARCEL"
    card, found = REFERENCE.scorecard_, scores(run(*arguments))
    assert list(found)[:5] == ["parcel", "prediction", "P(late)", "P(on time)", "reason 1"]
    for target in card.classes:
        expected, own = card.reasons(ROWS, target, 2), found["prediction"] == target
        assert found["reason 1"][own].tolist() == expected["reason 1"][own].tolist()
        towards = scores(run(*arguments, "--towards", target))
        assert towards["reason 2"].tolist() == expected["reason 2"].tolist()
        np.testing.assert_allclose(pd.to_numeric(towards["effect 1"]), expected["effect 1"], 1e-5)


def test_cells_are_kept_and_are_not_formulas(run, fit):
    kept, formulas = ["007", "-1e5", "+44 20", "NA", 'a "b"\nc'], ["=1+1", "@SUM(A1)", "-A1"]
    rows = ROWS[:8].assign(parcel=kept + formulas)
    assert "formulas" in run("predict", fit(), saved(rows), "--out", "s.csv").err
    with open("s.csv", newline="", encoding="utf-8") as file:
        assert [row[0] for row in csv.reader(file)][1:] == kept + [f"'{f}" for f in formulas]


def test_predict_loses_nothing(run, fit, small_chunks):
    model, name = fit(), saved(ROWS)
    assert "is an input" in run("predict", model, name, "--out", f"./{name}").refused()
    assert "has other columns" in run("predict", model, name, "--out", "old.csv").refused()
    for _ in range(2):
        assert run("predict", model, name, "--out", "s.csv") == (0, "", "")
    before = {path: path.read_bytes() for path in Path().iterdir() if path.name != name}
    saved(ROWS.assign(km=ROWS["km"].where(ROWS.index != 99, "far")))
    assert "data row 100 has 'far'" in run("predict", model, name, "--out", "s.csv").refused()
    assert before == {path: path.read_bytes() for path in Path().iterdir() if path.name != name}


def test_an_export_replaces_an_earlier_one_but_no_workbook_of_data(run, fit):
    model = fit()
    assert [run("export", model, "--out", "b.xlsx").status for _ in range(2)] == [0, 0]
    ROWS.to_excel("data.xlsx")
    assert "not an earlier result" in run("export", model, "--out", "data.xlsx").refused()
    assert len(pd.read_excel("data.xlsx")) == len(ROWS)


def test_exports(run, fit):
    model = fit()
    for options in ("q.sql --dialect sqlite --table parcels", "b.xlsx --points 700", "p.html"):
        assert run("export", model, "--out", *options.split()) == (0, "", "")
    database = sqlite3.connect(":memory:")
    ROWS.to_sql("parcels", database, index=False)
    found = pd.read_sql(Path("q.sql").read_text(encoding="utf-8"), database)
    np.testing.assert_allclose(
        found.iloc[:, -2:], REFERENCE.predict_proba(ROWS[FEATURES]), atol=1e-9
    )
    assert list(found) == list(scores(run("predict", model, "old.csv")))
    assert any(700 in row for sheet in openpyxl.load_workbook("b.xlsx") for row in sheet.values)
    assert "south, yard" in Path("p.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "command, status, message",
    [
        ("fit old.csv", 2, "--out"),
        ("fit old.csv --out old.csv", 2, "must end in .json"),
        ("fit old.csv --out m.json --max-pairs 2", 1, "--max-pairs does not apply"),
        ("fit old.csv --out m.json --monotone km", 2, "NAME=NUMBER"),
        ("predict old.csv m.json", 1, "old.csv: "),
        ("predict none.json old.csv", 1, "No such file"),
        ("predict m.json iris", 1, "none of the model's attributes"),
        ("predict m.json old.csv --keep parcle", 1, "Did you mean 'parcel'?"),
        ("predict m.json old.csv --reasons 1 --towards lost", 1, "none of the classes"),
        ("export m.json --out m.json", 1, "is an input"),
        ("export m.json --out m.pdf", 2, ".sql"),
        ("export m.json --out m.html --table t", 1, "only to a .sql file"),
    ],
)
def test_wrong_arguments(run, fit, command, status, message):
    fit()
    assert message in run(*command.split()).refused(status)
