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

INPUTS = Path(__file__).resolve().parents[3] / "shared" / "inputs"


@pytest.mark.parametrize(
    "name",
    ["amounts-with-units", "percent", "two-digit-years", "frame-text", "nul-padding", "ticks"],
)
def test_a_file_imported_as_text_is_scored_as_its_model_scores_it(tmp_path, name):
    if not (path := INPUTS / f"{name}.csv").exists():
        pytest.skip(f"No ../shared/inputs/{path.name}.")
    assert main(["fit", str(path), "--out", str(tmp_path / "model.json")]) == 0
    card = Scorecard.load(tmp_path / "model.json")
    text = path.read_text(encoding="utf-8")
    head, *rows = csv.reader(text.splitlines(), delimiter=";" if ";" in text else ",")
    frame = pd.DataFrame(rows, columns=head)
    with closing(sqlite3.connect(":memory:")) as database:
        frame.to_sql("imported", database, index=False)
        scored = pd.read_sql(card.to_sql("imported", "sqlite"), database)
    found = scored[[f"P({label})" for label in card.classes]]
    np.testing.assert_allclose(found, card.predict_proba(frame), rtol=0, atol=1e-9)
    assert scored["prediction"].nunique() > 1
