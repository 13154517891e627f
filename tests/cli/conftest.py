from typing import NamedTuple

import pytest

from orangecontrib.weightedbayes.cli import main, weights


class Run(NamedTuple):
    status: int
    out: str
    err: str

    def rows(self, name):
        """The other cells of each printed row that starts with this name."""
        lines = (line.strip() for line in self.out.splitlines())
        return [line[len(name) :].split() for line in lines if line.startswith(f"{name}  ")]

    def row(self, name):
        return self.rows(name)[0]

    def refused(self, status=1):
        """The error, which must be one line that comes with no results."""
        assert (self.status, self.out, self.err.count("\n")) == (status, "", 1), self
        assert self.err.startswith("weightedbayes: error: ")
        return self.err


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs the command in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        return Run(main(list(map(str, arguments))), *capsys.readouterr())

    return run


@pytest.fixture
def two_folds(monkeypatch):
    """For tests of `weights` that are about reading."""
    monkeypatch.setattr(weights, "FOLDS", 2)
