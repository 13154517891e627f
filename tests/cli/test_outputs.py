"""What the command writes, and what it may replace."""

import errno
import io
import sys
from importlib.metadata import version
from pathlib import Path

import pandas as pd
import pytest
from Orange.data import Table

from orangecontrib.weightedbayes import cli
from orangecontrib.weightedbayes.cli import fit, main, outputs

ROWS = pd.DataFrame({"région": ["Zürich", "Genève"] * 20, "km": range(40), "y": [0, 1] * 20})
SCORING = "predict", "m.json", "t.csv", "--out", "s.csv"


@pytest.fixture(autouse=True)
def model(run):
    ROWS.to_csv("t.csv", index=False)
    assert run("fit", "t.csv", "--out", "m.json").status == 0


@pytest.mark.parametrize("place", [0, 2, 5])
def test_scores_with_a_column_of_the_users_are_not_replaced(run, place):
    assert [run(*SCORING).status for _ in range(2)] == [0, 0]
    scores = pd.read_csv("s.csv")
    scores.insert(place, "called", "yes")
    scores.to_csv("s.csv", index=False)
    assert "give --force" in run(*SCORING).refused()
    assert "called" in pd.read_csv("s.csv")
    assert run(*SCORING, "--force").status == 0 and "called" not in pd.read_csv("s.csv")


@pytest.mark.parametrize(
    "command",
    [
        "fit t.csv --out o.json",
        "export m.json --out o.sql",
        "check m.json t.csv --out o.html",
        "weights t.csv --plot o.svg",
        "compare t.csv --learners kl --folds 2 --csv o.csv",
    ],
)
def test_only_force_replaces_a_file_that_is_not_ours(run, two_folds, command):
    (path := Path(command.split()[-1])).write_text("mine", "utf-8")
    assert "not an earlier result" in run(*command.split()).refused()
    assert path.read_text("utf-8") == "mine"
    assert run(*command.split(), "--force").status == 0
    assert run(*command.split()).status == 0


def test_force_replaces_no_input(run):
    assert "is an input" in run(*SCORING[:-1], "t.csv", "--force").refused()
    assert (
        "is an input" in run("predict", "m.json", "t*.csv", "--out", "t.csv", "--force").refused()
    )


def test_an_output_that_cannot_be_written_fails_before_the_work(run, monkeypatch):
    assert run("export", "m.json", "--out", "b.xlsx").status == 0
    real = Path.open

    def locked(path, *arguments, **keywords):
        if path.name in ("b.xlsx", "m.json") and arguments[:1] == ("r+b",):
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return real(path, *arguments, **keywords)

    monkeypatch.setattr(Path, "open", locked)
    monkeypatch.setattr(fit, "run", lambda options: pytest.fail("The work began."))
    assert "b.xlsx cannot be written" in run("export", "m.json", "--out", "b.xlsx").refused()
    assert "Excel has it open" in run("fit", "t.csv", "--out", "m.json").refused()
    assert "no folder 'x'" in run("fit", "t.csv", "--out", "x/m.json").refused()


def failing(code):
    class Failing(io.StringIO):
        def write(self, text):
            raise OSError(code, "No space left on device")

    return Failing()


def test_a_failed_write_names_the_output(run, monkeypatch):
    monkeypatch.setattr(outputs, "opened", lambda *_, **__: failing(errno.ENOSPC))
    message = run(*SCORING).refused()
    assert "No space left on device: s.csv" in message and "t.csv" not in message
    assert sorted(path.name for path in Path().iterdir()) == ["m.json", "t.csv"]


@pytest.mark.parametrize("platform, code", [("linux", errno.EPIPE), ("win32", errno.EINVAL)])
def test_a_closed_pipe_ends_in_silence(run, monkeypatch, platform, code):
    with open("pipe", "wb") as stand_in, monkeypatch.context() as patch:
        (pipe := failing(code)).fileno = stand_in.fileno
        patch.setattr(sys, "stdout", pipe)
        patch.setattr(sys, "platform", platform)
        assert run(*SCORING[:3]) == (1, "", "")


def test_excel_gets_its_mark_and_a_pipe_does_not(run):
    run(*SCORING)
    assert Path("s.csv").read_bytes().startswith("\ufeffrégion,".encode())
    assert pd.read_csv("s.csv").columns[0] == "région" and "région" in Table("s.csv").domain
    assert run(*SCORING[:3]).out.startswith("région,")


def test_pandas_reads_a_comparison(run):
    run("compare", "t.csv", "--learners", "kl", "--folds", 2, "--csv", "c.csv")
    assert list(pd.read_csv("c.csv")) == ["data", "measure", "kl"]


def test_redirected_output_is_utf_8(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written := io.BytesIO(), "cp1252"))
    assert main(["fit", "iris", "--learner", "compact", "--out", "m.json"]) == 0
    assert "≥" in written.getvalue().decode()


def test_patterns_are_expanded(run):
    ROWS.to_csv("t2.csv", index=False)
    assert "80 rows" in run("fit", "t*.csv", "--out", "m.json").out
    done = run("compare", "t*.csv", "--learners", "kl", "--folds", 2)
    assert done.rows("t") and done.rows("t2")
    assert "no such file" in run("fit", "u*.csv", "--out", "m.json").refused()


def test_only_the_version_needs_the_package_to_be_installed(run, monkeypatch, capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out == f"{version('Orange3-WeightedBayes')}\n"
    monkeypatch.setattr(cli, "version", lambda name: version("no such package"))
    assert run(*SCORING).status == 0
