"""Files that a database imported as text, scored by the query of their own model."""

import csv
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from orangecontrib.weightedbayes import Scorecard
from orangecontrib.weightedbayes.cli import main
from tests.scorecard.databases import database  # noqa: F401

INPUTS = Path(__file__).resolve().parents[3] / "shared" / "inputs"
SAVED = Path(__file__).parents[1] / "saved"


def as_imported(path):
    text = path.read_text(encoding="utf-8")
    head, *rows = csv.reader(text.splitlines(), delimiter=";" if ";" in text else ",")
    return pd.DataFrame(rows, columns=head, dtype=object)


@pytest.mark.parametrize(
    "name",
    ["amounts-with-units", "percent", "two-digit-years", "frame-text", "nul-padding", "ticks"],
)
def test_a_file_imported_as_text_is_scored_as_its_model_scores_it(tmp_path, name):
    if not (path := INPUTS / f"{name}.csv").exists():
        pytest.skip(f"No ../shared/inputs/{path.name}.")
    assert main(["fit", str(path), "--out", str(tmp_path / "model.json")]) == 0
    card = Scorecard.load(tmp_path / "model.json")
    frame = as_imported(path)
    with closing(sqlite3.connect(":memory:")) as sqlite:
        frame.to_sql("imported", sqlite, index=False)
        scored = pd.read_sql(card.to_sql("imported", "sqlite"), sqlite)
    found = scored[[f"P({label})" for label in card.classes]]
    np.testing.assert_allclose(found, card.predict_proba(frame), rtol=0, atol=1e-9)
    assert scored["prediction"].nunique() > 1


def test_the_query_of_a_real_card_of_twenty_lines_is_short(tmp_path):
    if not (path := INPUTS.parent / "raw" / "hmeq-train.csv.gz").exists():
        pytest.skip(f"No ../shared/raw/{path.name}.")
    options = ["--learner", "compact", "--max-lines", "20", "--cutoff", "1=0.2"]
    assert main(["fit", str(path), *options, "--out", str(tmp_path / "model.json")]) == 0
    card = Scorecard.load(tmp_path / "model.json")
    assert len(card.points.lines) == 20
    for dialect in "postgres", "sqlite", "duckdb", "mysql", "spark":
        query = card.to_sql("data", dialect)
        assert len(query.splitlines()) <= 120 and len(query) <= 9000


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "model, rows", [("0.2.0/spelt", "0.2.0/spelt"), ("0.3.0/weighted", "0.3.0/loans")]
)
def test_an_older_models_query_scores_its_training_file(database, model, rows):  # noqa: F811
    card = Scorecard.load(SAVED / f"{model}.json")
    frame = as_imported(SAVED / f"{rows}.csv")[:200]
    database.check(card, frame, dict.fromkeys(frame, "TEXT"))
