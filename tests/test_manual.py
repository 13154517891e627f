"""Runs the Python of the manual and of the docstrings. The commands are run in tests/cli."""

import doctest
import re
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from Orange.data import Table

from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.fit import weighting
from orangecontrib.weightedbayes.scorecard import Feature, Term
from tests.tables import weather

ROOT = Path(__file__).resolve().parents[1]
CONTRIBUTING = ROOT / "doc" / "contributing.md"
SNIPPET = re.compile(r"```python\n(.*?)```(?:\n\n```text\n(.*?)```)?", re.DOTALL)


def snippets(page):
    """Pairs of code and what the page shows as its output, if it does."""
    return SNIPPET.findall(page.read_text(encoding="utf-8"))


PAGES = [ROOT / "README.md", *sorted((ROOT / "doc").rglob("*.md"))]
WITH_SNIPPETS = [page for page in PAGES if snippets(page) and page != CONTRIBUTING]
WITH_EXAMPLES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted((ROOT / "orangecontrib").rglob("*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
]


@pytest.mark.parametrize("page", WITH_SNIPPETS, ids=lambda page: page.name)
def test_snippets_run_and_print_what_the_page_shows(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names, printed = {}, []
    for code, shown in snippets(page):
        exec(code, names)
        printed.append(capsys.readouterr().out)
        assert printed[-1] == shown or not shown
    assert any(printed)


def test_the_example_of_a_new_scheme_works(monkeypatch):
    ((code, _),) = snippets(CONTRIBUTING)
    module = {"__name__": f"{weighting.__name__}.peak", "__package__": weighting.__name__}
    exec(code, module)
    monkeypatch.setitem(weighting.SCHEMES, "peak", weighting.Scheme(module["weigh"], "Largest KL"))
    model = WeightedNaiveBayesLearner("peak")(weather())
    assert model.attribute_weights["outlook"] == pytest.approx(0.637, abs=5e-4)


@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_docstring_examples(name):
    names = {"Table": Table, "np": np, "pd": pd, "Feature": Feature, "Term": Term}
    outcome = doctest.testmod(import_module(name), extraglobs=names)
    assert outcome.attempted and not outcome.failed


def test_the_readme_links_every_page_and_only_files_that_exist():
    links = re.findall(r"\]\((?!http)([^)#]+)", PAGES[0].read_text(encoding="utf-8"))
    linked = {ROOT / link for link in links}
    assert set(PAGES[1:]) <= linked and all(path.is_file() for path in linked)
