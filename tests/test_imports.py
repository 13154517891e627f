"""What is imported when: ARFF opens in any order, and scoring needs neither Orange nor Qt."""

import os
import subprocess
import sys

import pytest

from orangecontrib import weightedbayes

PACKAGE = weightedbayes.__name__
OPEN = "from Orange.data import Table; assert len(Table('t.arff')) == 2"
#: Each script starts with nothing of Orange's or ours imported. Forks share the slow libraries.
EACH_AFRESH = """
import os, sys, traceback
import pandas, scipy.stats, sklearn.linear_model

for script in sys.argv[1:]:
    if not os.fork():
        try:
            exec(script, {})
            print("passed", flush=True)
        except BaseException:
            print(script, traceback.format_exc(), file=sys.stderr, flush=True)
        os._exit(0)
    os.wait()
"""

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows cannot fork.")


def check(folder, *scripts):
    (folder / "t.arff").write_text("@relation r\n@attribute a {p,q}\n@data\np\nq\n", "utf-8")
    command = [sys.executable, "-W", "error::RuntimeWarning", "-c", EACH_AFRESH, *scripts]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.stdout.splitlines() == ["passed"] * len(scripts), done.stderr


def test_arff_opens_whichever_part_of_ours_is_imported_before_orange(tmp_path):
    # One that needs no Orange, and then each that imports it on its way.
    parts = "scorecard", "arff.reading", "learners", "cli", "widgets.owimportmodel"
    check(tmp_path, *(f"import {PACKAGE}.{part}; {OPEN}" for part in parts))


def test_arff_opens_in_the_other_orders(tmp_path):
    check(
        tmp_path,
        f"import {PACKAGE}; import Orange; Orange.data.Table('t.arff')",
        f"import {PACKAGE}, importlib.util; importlib.util.find_spec('Orange.data'); {OPEN}",
        f"import Orange; Orange.data.Table('iris'); import {PACKAGE}; {OPEN}",
        f"import Orange.data.io; from {PACKAGE}.features import cells; {OPEN}",
    )


def test_arff_opens_once_the_canvas_has_looked_for_widgets(tmp_path):
    """The canvas keeps what it found, and at later starts imports only the category's package."""
    script = f"""
from orangecanvas.registry import WidgetRegistry
from Orange.canvas.config import Config
from Orange.data import Table

Table("iris")
ours = [p for p in Config.widgets_entry_points() if p.value.startswith({PACKAGE!r})]
Config.widget_discovery(found := WidgetRegistry()).run(ours)
assert found.widgets("Weighted Bayes") and found.widgets("Scorecards")
{OPEN}
"""
    check(tmp_path, script)


def test_estimators_and_scorecards_run_without_orange_and_qt(tmp_path):
    script = f"""
import sys
import pandas as pd

for name in "Orange Orange.data orangewidget orangecanvas AnyQt PyQt5 PyQt6 pyqtgraph".split():
    sys.modules[name] = None
from {PACKAGE} import Scorecard, estimators

rows = pd.DataFrame(dict(km=[1.5, 2, 30, 40] * 10, depot=list("aabb") * 10))
late = ["no", "no", "yes", "yes"] * 10
kinds = [getattr(estimators, name) for name in estimators.__all__ if name.endswith("NB")]
assert len(kinds) >= 5
for kind in kinds:
    X = pd.get_dummies(rows["depot"], dtype=int) if "Text" in kind.__name__ else rows
    fitted = kind().fit(X, late)
    assert fitted.predict(X).tolist() == late, kind
    if X is rows:
        fitted.scorecard_.save("model.json")
card = Scorecard.load("model.json")
assert len(card.reasons(rows, "yes")) == 40
for name in "model.sql", "model.xlsx", "model.html":
    card.save(name)
"""
    scoring = f"""
import sys
import pandas as pd

blocked = "Orange AnyQt sklearn matplotlib sqlglot chardet jinja2 xlsxwriter".split()
for name in [*sys.modules, *blocked]:
    if name.partition(".")[0] in blocked:
        sys.modules[name] = None
from {PACKAGE} import Scorecard

rows = pd.DataFrame(dict(km=[1.5, 40], depot=["a", "b"]))
assert Scorecard.load("model.json").predict(rows).tolist() == ["no", "yes"]
"""
    check(tmp_path, script, scoring)
