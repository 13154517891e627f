"""Follows the manual from a CSV file to scored rows."""

import csv
import re
import shlex
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from orangecontrib.weightedbayes import Scorecard
from orangecontrib.weightedbayes.cli import main

PAGE = Path(__file__).resolve().parents[2] / "doc" / "exports.md"
INPUTS = PAGE.parents[2] / "shared" / "inputs"


def test_the_pages_commands_give_a_query_that_scores_new_rows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    parcels = pd.DataFrame({"km": range(10, 410, 10), "depot": ["north", "south"] * 20})
    outcome = ["late" if km > 300 else "on time" for km in parcels["km"]]
    parcels.assign(outcome=outcome).to_csv("parcels.csv", index=False)
    commands = re.findall(r"^weightedbayes (.*)", PAGE.read_text(encoding="utf-8"), re.MULTILINE)
    assert [main(shlex.split(command)) for command in commands] == [0, 0]
    with closing(sqlite3.connect(":memory:")) as database:
        parcels.iloc[[0, -1]].to_sql("new_parcels", database, index=False)
        scored = pd.read_sql(Path("score.sql").read_text(encoding="utf-8"), database)
    assert list(scored) == ["km", "depot", "prediction", "P(late)", "P(on time)"]
    assert scored["prediction"].tolist() == ["on time", "late"]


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
