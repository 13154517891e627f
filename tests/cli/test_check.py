"""`weightedbayes check`, and the cut-off and credit points at the command."""

import io
import sqlite3
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from Orange.data import table_from_frame

from orangecontrib.weightedbayes import Scorecard
from orangecontrib.weightedbayes.cli import scoring
from orangecontrib.weightedbayes.estimators import PairwiseNB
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
    Path("mine.html").write_text("<p>mine</p>")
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
