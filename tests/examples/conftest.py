"""Opens the shipped workflows."""

import sys
from contextlib import ExitStack

import pytest

from orangecontrib.weightedbayes.examples import MAIN_WORKFLOW
from scripts.running import load, registry


@pytest.fixture
def example(monkeypatch):
    """Return a function that runs the workflow with a given number, or at a given path."""
    registry()  # pyqtgraph, which this imports, sets an exception hook of its own
    uncaught = []
    monkeypatch.setattr(sys, "excepthook", lambda _, error, __: uncaught.append(error))
    with ExitStack() as opened:

        def run(which):
            if isinstance(which, int):
                (which,) = MAIN_WORKFLOW.parent.glob(f"{which}-*.ows")
            return opened.enter_context(load(which))

        yield run
    assert not uncaught
