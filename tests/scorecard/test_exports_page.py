"""Follows the manual from a CSV file to scored rows."""

import re
import shlex
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd

from orangecontrib.weightedbayes.cli import main

PAGE = Path(__file__).resolve().parents[2] / "doc" / "exports.md"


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
