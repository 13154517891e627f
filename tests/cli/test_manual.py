import re
import shlex
import sqlite3
from pathlib import Path

import pandas as pd
import pytest

from tests.shared_data import SHARED, needs_shared

DOC = Path(__file__).resolve().parents[2] / "doc"
PAGE = DOC / "command-line.md"
NUMBER = re.compile(r"(\d\.\d+)")


def test_the_pages_commands_run_and_print_what_it_shows(run):
    page = PAGE.read_text(encoding="utf-8")
    commands = re.findall(r"```sh\nweightedbayes (.*?)```", page.replace("\\\n", ""), re.DOTALL)
    first, *others = (run(*shlex.split(command)) for command in commands)
    assert first.status == 0 and first.out in page
    assert [(done.status, done.err) for done in others] == [(0, "")] * 6


@needs_shared
def test_the_analysts_walk(run):
    """Runs the page's blocks in turn. A text block has parts of what the one above it prints."""
    for name, part in ("hmeq", "train"), ("later", "test"):
        pd.read_csv(SHARED / "raw" / f"hmeq-{part}.csv.gz").to_csv(f"{name}.csv", index=False)
    page = (DOC / "deploying.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```(\w+)\n(.*?)```", page.replace("\\\n", ""), re.DOTALL)
    assert [kind for kind, _ in blocks] == ["sh"] * 4 + ["text", "py"]
    for kind, block in blocks:
        if kind == "sh":
            done = run(*shlex.split(block)[1:])
            assert (done.status, done.err) == (0, "")
        elif kind == "py":
            exec(block, {})
        else:
            for part in block.split("…\n")[:-1]:
                pattern = NUMBER.pattern.join(map(re.escape, NUMBER.split(part)[::2]))
                found, shown = re.search(pattern, done.out).groups(), NUMBER.findall(part)
                assert list(map(float, found)) == pytest.approx(list(map(float, shown)), abs=0.005)
    pd.read_csv("later.csv").to_sql("applicants", database := sqlite3.connect(":memory:"))
    scored = pd.read_sql(Path("model.sql").read_text(encoding="utf-8"), database)
    database.close()
    assert scored["prediction"].astype(int).equals(pd.read_csv("scores.csv")["prediction"])
