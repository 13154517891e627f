"""`weightedbayes check`, and the cut-off and credit points at the command."""

import io
import json
import sqlite3
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from Orange.data import table_from_frame
from sklearn.metrics import log_loss
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from orangecontrib.weightedbayes import Scorecard
from orangecontrib.weightedbayes.cli import cross_validation, scoring
from orangecontrib.weightedbayes.estimators import PairwiseNB, WeightedNB
from orangecontrib.weightedbayes.report.validation import Validation
from tests.scorecard.test_page import Page
from tests.scorecard.test_validation import TEST, TRAIN, by_hand, model


@pytest.fixture
def card(run):
    model(PairwiseNB).save("m.json")
    TEST.to_csv("later.csv", index=False)
    return model(PairwiseNB)


@pytest.mark.parametrize("name", ["later.csv", "later.parquet", "later.arff"])
def test_it_prints_what_validate_finds(run, card, monkeypatch, name):
    monkeypatch.setattr(scoring, "CHUNK_CELLS", 1500)
    if name.endswith(".arff"):
        table_from_frame(TEST.astype({"job": "category", "loan": "category"})).save(name)
    elif name.endswith(".parquet"):
        pytest.importorskip("pyarrow")
        TEST.to_parquet(name)
    assert run("check", "m.json", name) == (0, f"{card.validate(TEST, name=name)}\n", "")


def test_other_columns_for_the_classes_and_the_weights(run, card):
    weights = np.arange(len(TEST)) % 3
    TEST.rename(columns={"loan": "paid"}).assign(n=weights).to_csv("later.csv", index=False)
    assert "only the drift is measured" in " ".join(run("check", "m.json", "later.csv").out.split())
    found = card.with_cutoff("bad", 0.2).validate(TEST, sample_weight=weights)
    done = run("check", "m.json", "later.csv", "--target=paid", "--weight=n", "--cutoff=bad=20%")
    assert done.row("Accuracy")[0] == f"{found.measures['accuracy']:.3f}"
    assert "no column 'piad'" in run("check", "m.json", "later.csv", "--target=piad").refused()


def test_drift_past_the_limit_fails_the_job_and_still_writes_the_page(run, card):
    assert run("check", "m.json", "later.csv", "--max-psi", 0.1).status == 0
    TEST.drop(columns="loan").assign(job="pilot").to_csv("later.csv", index=False)
    assert run("check", "m.json", "later.csv").status == 0
    done = run("check", "m.json", "later.csv", "--max-psi", 0.25, "--out", "page.html")
    assert done.status == 3 and "above 0.25 for" in done.err and "'job'" in done.err
    assert done.row("job")[1:] == ["large", "100.0%"]
    assert "1,000 rows of later.csv" in Path("page.html").read_text(encoding="utf-8")


def test_an_attribute_without_effect_fails_no_job(run):
    by_hand().save("m.json")
    rows = pd.DataFrame({"x": [1, 1, 1, 1, 11, 11, 11, 11, -9, None], "idle": None})
    rows.assign(job=["clerk"] * 6 + ["cook"] * 4).to_csv("later.csv", index=False)
    assert run("check", "m.json", "later.csv", "--max-psi", 0.01).status == 0


def test_the_training_file_is_no_validation(run, card):
    TRAIN.to_csv("copy.csv", index=False)
    done = run("check", "m.json", "copy.csv")
    assert done.out.startswith("Fit on training rows") and "alidation" not in done.out


def test_refusals_lose_nothing(run, card):
    Path("mine.html").write_text("<p>mine</p>", "utf-8")
    assert (
        "not an earlier result" in run("check", "m.json", "later.csv", "--out=mine.html").refused()
    )
    assert "0 or more" in run("check", "m.json", "later.csv", "--max-psi=nan").refused(2)
    assert "CLASS=P" in run("check", "m.json", "later.csv", "--cutoff=0.2").refused(2)
    assert "none of the classes" in run("check", "m.json", "later.csv", "--cutoff=x=0.2").refused()
    TEST[:0].to_csv("later.csv", index=False)
    assert "no " in run("check", "m.json", "later.csv").refused()


def test_fit_keeps_a_cutoff_in_the_model(run, card):
    assert run("fit", "later.csv", "--out=plain.json").status == 0
    assert run("fit", "later.csv", "--out=strict.json", "--cutoff=bad=20%").status == 0
    assert Scorecard.load("strict.json") == Scorecard.load("plain.json").with_cutoff("bad", 0.2)


def test_a_cutoff_goes_from_the_file_to_predictions_and_the_query(run, card):
    assert run("export", "m.json", "--out=strict.json", "--cutoff=bad=0.2").status == 0
    assert Scorecard.load("strict.json") == (strict := card.with_cutoff("bad", 0.2))
    reasons = "--reasons=2", "--towards=bad", "--by-attribute"
    done = run("predict", "strict.json", "later.csv", *reasons)
    assert done == run("predict", "m.json", "later.csv", "--cutoff=bad=0.2", *reasons)
    scored = pd.read_csv(io.StringIO(done.out), keep_default_na=False)
    expected = strict.reasons(TEST, "bad", 2, by_attribute=True)
    for column in "prediction", "reason 1", "reason 2":
        assert scored[column].tolist() == expected[column].tolist()

    run("export", "strict.json", "--out=q.sql", "--dialect=sqlite", "--credit-points")
    TEST.to_sql("data", database := sqlite3.connect(":memory:"), index=False)
    rows = pd.read_sql(Path("q.sql").read_text(encoding="utf-8"), database)
    database.close()
    # Odds of 4 to 1 are 527.1 points.
    assert rows["prediction"].tolist() == scored["prediction"].tolist()
    assert ((rows["points"] <= 600 + 20 * np.log2(4 / 50)) == (rows["prediction"] == "bad")).all()


def test_a_shift_within_chance_fails_no_job(run, card):
    TEST[:40].to_csv("few.csv", index=False)
    done = run("check", "m.json", "few.csv", "--max-psi", 0.1)
    assert done.status == 0 and "within chance" in done.out
    TEST[:40].assign(age=TEST["age"] + 2).to_csv("few.csv", index=False)
    assert run("check", "m.json", "few.csv", "--max-psi", 0.1).status == 3


def test_subgroups_are_those_of_validate(run, card, monkeypatch):
    monkeypatch.setattr(scoring, "CHUNK_CELLS", 1500)
    (rows := TEST.assign(town=np.resize(["east", "west", None], 1000))).to_csv(
        "later.csv", index=False
    )
    for by in "town", "age":
        found = card.validate(
            pd.read_csv("later.csv", float_precision="round_trip"), by=by, name="later.csv"
        )
        assert run("check", "m.json", "later.csv", "--by", by).out == f"{found}\n"
    assert found.groups["rows"].sum() == len(rows)
    assert "no column 'race'" in run("check", "m.json", "later.csv", "--by=race").refused()


def cross_validated(run, name, *options):
    done = run("fit", name, "--out=cv.json", *options)
    assert done.status == 0, done.err
    return Validation.recorded(Scorecard.load("cv.json")), done


@pytest.mark.parametrize("name", ["rows.csv", "rows.tab"])
def test_leaving_one_out_is_scikit_learns(run, name):
    rows = TEST[:60].round(3)
    rows.to_csv("rows.csv", index=False)
    table = table_from_frame(rows.astype({"job": "category", "loan": "category"}))
    table.save("rows.tab")
    X, y = rows.drop(columns="loan"), rows["loan"]
    p = cross_val_predict(WeightedNB(), X, y, cv=LeaveOneOut(), method="predict_proba")
    found, _ = cross_validated(run, name, "--target=loan", "--cross-validate=60")
    assert found.measures["log_loss"] == pytest.approx(log_loss(y, p))


def test_a_cross_validation_is_printed_and_kept_for_the_page(run, card):
    found, done = cross_validated(run, "later.csv", "--cross-validate=5", "--cutoff=bad=0.2")
    assert done.out.endswith(f"\n{found}\n") and "5-fold cross-validation on 1,000 rows" in done.out
    run("fit", "later.csv", "--out=plain.json")
    assert np.array_equal(
        found.card.predict_proba(TEST), Scorecard.load("plain.json").predict_proba(TEST)
    )
    assert len(json.dumps(found.card.about.cross_validation)) < 10_000
    page = Page(found.card.with_cutoff("bad", 0.4)).text
    assert "5-fold cross-validation" in page and "at the cut-off of 0.2." in page
    both = Page(found.card, found.card.validate(TEST)).text
    assert both.index("5-fold cross-validation") < both.index("Fit on training rows")
    assert "from 2" in run("fit", "later.csv", "--out=cv.json", "--cross-validate=1").refused(2)
    assert (
        "into 2000" in run("fit", "later.csv", "--out=cv.json", "--cross-validate=2000").refused()
    )


def test_the_choice_among_columns_of_noise_is_repeated_in_each_fold(run):
    random = np.random.default_rng(0)
    rows = pd.DataFrame(random.choice(["a", "b"], (120, 201))).add_prefix("x")
    rows.to_csv("noise.csv", index=False)
    found, _ = cross_validated(run, "noise.csv", "--learner=sbc", "--cross-validate=5")
    assert found.measures["auc"] < 0.62 < found.card.validate(rows).measures["auc"]


def test_a_row_that_stands_for_many_is_shared_among_the_folds(run):
    rows = TEST.assign(rich=TEST["income"] > 0)[["rich", "job", "loan"]]
    rows.to_csv("rows.csv", index=False)
    rows.value_counts().reset_index(name="n").to_csv("counts.csv", index=False)
    whole, _ = cross_validated(run, "rows.csv", "--cross-validate=10")
    counted, _ = cross_validated(
        run, "counts.csv", "--cross-validate=10", "--weight=n", "--target=loan"
    )
    assert counted.intervals["log_loss"] == pytest.approx(whole.intervals["log_loss"], abs=0.005)


def test_held_out_cells_of_every_kind_are_read_as_in_the_file(run, monkeypatch):
    days = pd.Timestamp("2024-01-13") + pd.to_timedelta((TEST["age"] * 40).round(), "D")
    pay = (TEST["income"] + 9).map("{:.3f}".format).str.replace(".", ",")
    note = "they said it is " + TEST["loan"].where(TEST.index % 3 > 0, "unclear")
    rows = TEST.assign(
        age=days.dt.strftime("%d.%m.%Y"), income=pay.mask(TEST.index % 9 == 0, "none given")
    )
    rows.assign(debt=note).to_csv("rows.csv", index=False, sep=";")
    seen, match = [], cross_validation.match_rows
    monkeypatch.setattr(
        cross_validation, "match_rows", lambda *a: seen.append((*a, match(*a))) or match(*a)
    )
    options = "--learner=refined", "--type=debt=text", "--decimal=comma", "--cross-validate=2"
    cross_validated(run, "rows.csv", *options)
    (card, held, X), _ = seen
    expected = card.scoring.probabilities(match(card, rows.assign(debt=note).iloc[held.index - 1]))
    assert card.feature("income").levels and np.allclose(card.scoring.probabilities(X), expected)
