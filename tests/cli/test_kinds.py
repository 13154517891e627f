"""Made-up files whose columns are not what they first look like."""

import io
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from orangecontrib.weightedbayes import Scorecard
from orangecontrib.weightedbayes.estimators import WeightedNB

INPUTS = Path(__file__).parent / "inputs"


@pytest.fixture
def fit(run):
    def fit(data, *options):
        if isinstance(data, pd.DataFrame):
            data.to_csv(name := "t.csv", index=False)
        else:
            name = INPUTS / data
        done = run("fit", name, "--out", "m.json", *options)
        assert done.status == 0, done.err
        return Scorecard.load("m.json")

    return fit


def scored(run, file):
    done = run("predict", "m.json", file)
    assert done.status == 0, done.err
    return pd.read_csv(io.StringIO(done.out), keep_default_na=False, dtype={"prediction": str})


def alternating(n=200, **columns):
    return pd.DataFrame(columns | {"status": ["good", "bad"] * (n // 2)})


@pytest.mark.parametrize(
    "training, new",
    [
        ("percent.csv", "percent.xlsx"),
        ("percent.xlsx", "percent.csv"),
        ("two-digit-years.csv", "two-digit-years-new.csv"),
        ("thousands-points.csv", "thousands-points.csv"),
        ("table.parquet", "table.parquet"),
        ("r-row-names.csv", "r-row-names.csv"),
    ],
)
def test_every_row_is_scored_right(run, fit, training, new):
    fit(training)
    rows = scored(run, INPUTS / new)
    assert (rows["prediction"] == rows["status"]).all()


def test_nul_is_padding(run, fit):
    Path("clean.csv").write_bytes((INPUTS / "nul-padding.csv").read_bytes().replace(b"\0", b""))
    fit("nul-padding.csv")
    assert scored(run, INPUTS / "nul-padding.csv").equals(scored(run, "clean.csv"))


def test_what_the_columns_become(fit):
    assert fit("thousands-points.csv").feature("income").span == (200, 3200)
    assert fit("nul-padding.csv").feature("region").categories == ("north", "south")
    assert list(fit("r-row-names.csv").positions) == ["x", "region"]
    assert fit("no-header.csv").about.rows == 60
    card = fit("amounts-with-units.csv")
    assert [f.kind for f in card.features] == ["number", "number", "time", "category"]
    assert card.feature("salary").span == (200_000, 3_200_000)


def test_a_blank_is_a_ticks_other_value(run):
    assert run("weights", INPUTS / "ticks.csv").row("Weighted naive Bayes") == ["83.3%"]


def test_text_in_a_frame_is_read_as_at_the_command(fit):
    frame = pd.read_csv(INPUTS / "frame-text.csv")
    card = WeightedNB().fit(frame.drop(columns="status"), frame["status"]).scorecard_
    assert [f.kind for f in card.features] == ["number", "time", "category"]
    assert card.features == fit("frame-text.csv").features


def test_a_value_on_a_cut_is_above_it_in_any_width(run, fit):
    card = fit("cut.csv")
    assert card.feature("ratio").labels == ("< 0.3", "≥ 0.3")
    assert (scored(run, INPUTS / "cut-new.csv")["P(bad)"] > 0.98).all()
    for kind in "float32", "Float32", "float32[pyarrow]":
        assert card.predict(pd.DataFrame({"ratio": [0.3]}, dtype=kind)).tolist() == ["bad"]


@pytest.mark.parametrize("name", ["month-and-year", "run-together-dates"])
def test_later_dates_score_as_the_latest(run, fit, name):
    assert fit(f"{name}.csv").feature("opened").kind == "time"
    assert set(scored(run, INPUTS / f"{name}-later.csv")["prediction"]) == {"new"}


def test_a_word_among_numbers_is_a_level(run, fit):
    for options in [], ["--type", "cost_ratio=number"]:
        card = fit("word-among-numbers.csv", *options)
        assert card.features[0].cuts and card.features[0].levels == ("no sales yet",)
        assert card.terms[0].counts[-2].tolist() == [14, 26]
    assert len(scored(run, INPUTS / "word-among-numbers.csv")) == card.about.rows


def test_declared_postcodes_keep_their_zeros_and_match_without_them(fit):
    rows = alternating(postcode=["02134", "90210", "01002", "10001"] * 50)
    card = fit(rows, "--type", "postcode=category")
    assert card.feature("postcode").categories == ("01002", "02134", "10001", "90210")
    assert card.predict(pd.DataFrame({"postcode": [2134, 90210]})).tolist() == ["good", "bad"]


@pytest.mark.parametrize(
    "labels, n_classes",
    [("NA EU", 2), ("NA EU APAC", 3), ("NA Europe Asia", 3), ("NA yes no", 3), ("NA 0 1", 2)],
)
def test_a_class_named_na(fit, labels, n_classes):
    labels = labels.split() * 30
    card = fit(pd.DataFrame({"x": np.arange(len(labels)) % 6, "y": labels}))
    assert len(card.classes) == n_classes and ("NA" in card.classes) != (labels[1] == "0")


def test_the_date_that_stands_for_never(run, fit):
    card = fit(rows := alternating(ends=["9999-12-31", "2024-03-25"] * 100))
    assert card.feature("ends").span[1] >= datetime(9999, 12, 31, tzinfo=UTC).timestamp()
    assert scored(run, "t.csv")["prediction"].equals(rows["status"])
    card = fit(alternating(ends=["31.12.9999", "25.03.2024"] * 100))
    new = pd.DataFrame({"ends": ["31.12.9999", "2024-03-25"]})
    assert card.predict(new).tolist() == ["good", "bad"]


def test_our_own_scores_are_read_back(run, fit):
    card = fit(alternating(code=["=a", "-b"] * 100, km=np.arange(200) % 7 / 2))
    run("predict", "m.json", "t.csv", "--reasons", "2", "--out", "scores.csv")
    run("predict", "m.json", "scores.csv", "--out", "again.csv")
    again = scored(run, "again.csv")
    assert again["P(bad)"].equals(scored(run, "t.csv")["P(bad)"])
    assert not any("." in name for name in again)  # pandas' mark of a repeated name
    assert run("fit", "again.csv", "--out", "m.json").status == 0
    assert Scorecard.load("m.json").features == card.features


def test_a_type_overrides_the_cells(run, fit):
    rows = alternating(code=[1, 2, 3, 4] * 50, day=[20240101, 20250101] * 100, row=range(200))
    assert [f.kind for f in fit(rows).features] == ["number", "number"]
    card = fit(rows, "--type", "Code=category", "--type", "day=time", "--type", "row=number")
    assert [f.kind for f in card.features] == ["category", "time", "number"]
    assert card.feature("day").span[0] == datetime(2024, 1, 1, tzinfo=UTC).timestamp()
    assert (
        "no column 'cod'" in run("fit", "t.csv", "--type", "cod=time", "--out", "n.json").refused()
    )


@pytest.mark.parametrize("options", [[], ["--stream"]])
@pytest.mark.parametrize(
    "target, message",
    [(np.arange(1200) % 401 * 50, "is numeric"), ([f"p{i}" for i in range(1200)], "own value")],
    ids=["amount", "identifier"],
)
def test_a_target_that_has_no_classes_is_refused(run, options, target, message):
    pd.DataFrame({"km": np.arange(1200) % 9, "y": target}).to_csv("t.csv", index=False)
    assert message in run("fit", "t.csv", "--out", "m.json", *options).refused()
    with pytest.raises(ValueError, match=message):
        WeightedNB().fit(np.zeros((1200, 1)), target)


@pytest.mark.parametrize("name", ["customers.json", "schema.sql", "index.html"])
def test_another_file_is_never_replaced(run, fit, name):
    fit("cut.csv")
    Path(name).write_text("{}", "utf-8")
    verb = ["fit", INPUTS / "cut.csv"] if name.endswith("json") else ["export", "m.json"]
    assert "not an earlier result" in run(*verb, "--out", name).refused()
    assert Path(name).read_text("utf-8") == "{}"


def test_a_header_of_numbers_is_known_by_the_models_names(run):
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 3)).round(2))
    model = WeightedNB().fit(X, X.sum(axis=1) > 0)
    model.scorecard_.save("m.json")
    X.to_csv("new.csv", index=False)
    np.testing.assert_allclose(scored(run, "new.csv")["P(True)"], model.predict_proba(X)[:, 1])


@pytest.mark.parametrize("options", [[], ["--stream"]])
def test_declared_categories_keep_their_digits(fit, options):
    rows = pd.DataFrame({"section": ["2.5", "2.50"] * 50, "version": ["1.1", "1.10"] * 50})
    card = fit(rows, "--type", "section=category", "--type", "version=category", *options)
    assert (card.features[0].categories, card.classes) == (("2.5", "2.50"), ("1.1", "1.10"))
