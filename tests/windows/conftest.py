"""Tests of what only Windows does, with nothing mocked. On Linux, `.ci/windows` runs them."""

import sys

import pandas as pd
import pytest

from tests.cli.conftest import run  # noqa: F401
from tests.widgets.conftest import orange  # noqa: F401

#: No code page has the letters of both towns.
ROWS = pd.DataFrame(
    {"région": ["Zürich", "서울"] * 20, "km": [1.5, 2, 3, 7, 8] * 8, "y": [0, 0, 0, 1, 1] * 8}
)


@pytest.fixture(autouse=True, scope="session")
def only_on_windows():
    if sys.platform != "win32":
        pytest.skip("Needs Windows, or Wine: see doc/contributing.md.")


@pytest.fixture
def rows(run):  # noqa: F811
    """The rows of t.csv, on which m.json was fitted."""
    ROWS.to_csv("t.csv", index=False)
    assert run("fit", "t.csv", "--out", "m.json").status == 0
    return ROWS
