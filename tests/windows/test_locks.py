"""Files that another program has open, and files that we must not keep open."""

import importlib
from contextlib import contextmanager
from pathlib import Path

import pytest
from Orange.data import Table

from orangecontrib.weightedbayes import Scorecard
from orangecontrib.weightedbayes.cli import predict
from tests.widgets.test_export_and_import import exporter, finish, save_as

#: What the other program lets others do: CreateFile's share modes. Excel lets them read.
NOTHING, READING, WRITING = 0, 1, 3
ADVICE = "If another program such as Excel has it open, close it."


@contextmanager
def held(path, others_may):
    import _winapi as api

    access = api.GENERIC_READ | api.GENERIC_WRITE
    handle = api.CreateFile(str(path), access, others_may, api.NULL, api.OPEN_EXISTING, 0, api.NULL)
    try:
        yield
    finally:
        api.CloseHandle(handle)


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize("others_may", [NOTHING, READING, WRITING])
@pytest.mark.parametrize(
    "command",
    [
        "predict m.json t.csv --out o.csv",
        "export m.json --out o.xlsx",
        "compare t.csv --learners kl --folds 2 --csv o.csv",
    ],
)
def test_a_locked_output_is_refused_before_the_work(rows, run, monkeypatch, command, others_may):
    verb, *_, name = words = command.split()
    assert run(*words).status == 0
    before = contents()
    with held(name, others_may), monkeypatch.context() as patch:
        module = importlib.import_module(f"orangecontrib.weightedbayes.cli.{verb}")
        patch.setattr(module, "run", lambda options: pytest.fail("The work began."))
        message = run(*words).refused()
    assert f"{name} cannot be written" in message and ADVICE in message
    assert contents() == before
    assert run(*words).status == 0


def test_an_output_that_is_opened_during_the_work_is_named_and_kept(rows, run, monkeypatch):
    words = "predict", "m.json", "t.csv", "--out", "o.csv"
    assert run(*words).status == 0
    before, lock, lines = contents(), held("o.csv", READING), predict._lines

    def opened_meanwhile(*arguments):
        lock.__enter__()
        return lines(*arguments)

    monkeypatch.setattr(predict, "_lines", opened_meanwhile)
    message = run(*words).refused()
    lock.__exit__(None, None, None)
    assert "o.csv" in message and ADVICE in message and "t.csv" not in message
    assert contents() == before


@pytest.mark.parametrize("others_may", [NOTHING, READING, WRITING])
def test_the_widget_says_that_a_workbook_is_open(orange, tmp_path, others_may):
    save_as(widget := exporter(orange), path := tmp_path / "model.xlsx")
    with held(path, others_may):
        widget.bt_save.click()
        finish(widget)
    (message,) = orange.messages(widget)
    assert str(path) in message and ADVICE in message
    widget.bt_save.click()
    finish(widget)
    assert not orange.messages(widget) and list(tmp_path.iterdir()) == [path]


def test_a_script_gets_the_error_of_the_system_and_loses_nothing(rows):
    before, card = contents(), Scorecard.load("m.json")
    with held("m.json", WRITING), pytest.raises(PermissionError, match="'m.json'"):
        card.save("m.json")
    assert contents() == before


def save(rows, name):
    if name.endswith(".arff"):
        Table("iris").save(name)
    else:
        writers = {".xlsx": rows.to_excel, ".parquet": rows.to_parquet}
        writers.get(Path(name).suffix, rows.to_csv)(name, index=False)


@pytest.mark.parametrize("name", ["d.csv", "d.xlsx"])
def test_an_input_is_read_while_excel_has_it_open(rows, run, name):
    save(rows, name)
    with held(name, READING):
        assert "40 rows" in run("fit", name, "--out", "m.json").out
    with held(name, NOTHING):
        message = run("fit", name, "--out", "m.json").refused()
    assert name in message and ADVICE in message


@pytest.mark.parametrize("name", ["d.csv", "d.csv.gz", "d.xlsx", "d.parquet", "d.arff"])
@pytest.mark.parametrize("options, status", [((), 0), (("--target", "absent"), 1)])
def test_no_input_stays_open(rows, run, name, options, status):
    save(rows, name)
    assert run("fit", name, "--out", "m.json", *options).status == status
    Path(name).unlink()  # Windows deletes no open file
