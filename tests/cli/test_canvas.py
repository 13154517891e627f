import sys

import pytest

from orangecontrib.weightedbayes.examples import MAIN_WORKFLOW


def test_hands_the_main_example_to_orange(run, monkeypatch):
    calls = []
    monkeypatch.setattr("Orange.canvas.__main__.main", lambda argv: calls.append(argv) or 0)
    assert run("canvas").status == 0
    assert [argv[1:] for argv in calls] == [[str(MAIN_WORKFLOW)]]
    assert MAIN_WORKFLOW.is_file()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display(run, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    assert "needs a display" in run("canvas").refused()


def test_without_qt(run, monkeypatch):
    for name in ("PyQt5", "PyQt6"):
        monkeypatch.setitem(sys.modules, name, None)
    assert "pip install PyQt6" in run("canvas").refused()
