import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from Orange.data import Domain, Table
from Orange.evaluation import CA, CrossValidation
from Orange.preprocess.score import GainRatio
from sklearn.metrics import confusion_matrix

from orangecontrib.weightedbayes import (
    RefinedNaiveBayesLearner,
    SelectiveNaiveBayesLearner,
    TreeAugmentedNaiveBayesLearner,
    WeightedNaiveBayesLearner,
)


def arff(attributes, rows):
    header = "".join(f"@attribute {attribute}\n" for attribute in attributes)
    Path("t.arff").write_text(f"@relation r\n{header}@data\n" + "\n".join(rows), encoding="utf-8")
    return "t.arff"


def test_the_default_is_heart_disease_as_a_script_gives_it(run):
    data, done = Table("heart_disease"), run("weights")
    assert (done.status, done.err) == (0, "")
    for name, weight in WeightedNaiveBayesLearner()(data).attribute_weights.items():
        assert done.row(name)[1] == f"{weight:.3f}"
    learners = {
        "Plain": WeightedNaiveBayesLearner("uniform"),
        "Selective": SelectiveNaiveBayesLearner(),
        "Weighted": WeightedNaiveBayesLearner(),
    }
    results = CrossValidation(k=10)(data, list(learners.values()))
    for name, accuracy in zip(learners, CA(results), strict=True):
        assert done.row(f"{name} naive Bayes") == [f"{accuracy:.1%}"]
    assert done.row("Always the commonest class") == [f"{164 / 303:.1%}"]
    matrix = np.loadtxt(done.out.splitlines()[-2:])[:, 1:]
    assert np.array_equal(matrix, confusion_matrix(results.actual, results.predicted[2]))


def test_bars_are_sorted_gain_ratios_for_the_chosen_target(run):
    titanic = Table("titanic")
    data = titanic.transform(Domain(["status", "survived"], "sex", source=titanic.domain))
    status, survived = GainRatio()(data)
    done = run("weights", "titanic", "--target", "SEX", "--ignore", "age")
    about = WeightedNaiveBayesLearner()(data).scorecard.about
    share = (status / survived) ** about.power
    assert done.row("survived") == [f"{survived:.3f}", f"{about.factor:.3f}", "█" * 30]
    assert done.row("status")[:2] == [f"{status:.3f}", f"{about.factor * share:.3f}"]
    assert done.row("status")[2].count("█") == pytest.approx(30 * share, abs=1)
    assert f"x (gain ratio / largest gain ratio)^{about.power:g}" in done.out
    assert done.out.index("survived") < done.out.index("status") and not done.rows("age")


@pytest.mark.parametrize(
    "options, title, learner",
    [
        ("--learner refined", "Learner 'refined'", RefinedNaiveBayesLearner()),
        ("--learner KL:mean", "Learner 'kl:mean'", WeightedNaiveBayesLearner("kl", "mean")),
        (
            "--learner tan --backoff 0 --scaling none",
            "Learner 'tan'",
            TreeAugmentedNaiveBayesLearner(backoff=0, scaling="none"),
        ),
        ("--learner sbc", "Selective naive Bayes", SelectiveNaiveBayesLearner()),
        ("--alpha 50", "Weighted naive Bayes", WeightedNaiveBayesLearner(alpha=50)),
    ],
)
def test_another_learner(run, two_folds, options, title, learner):
    data, done = Table("iris"), run("weights", "iris", *options.split())
    for name, weight in learner(data).attribute_weights.items():
        numbers = [cell for cell in done.row(name) if cell[0].isdigit()]
        assert numbers[-1] == f"{weight:.3f}"
    results = CrossValidation(k=2)(data, [learner])
    assert done.row(title) == [f"{CA(results)[0]:.1%}"]
    matrix = np.loadtxt(done.out.splitlines()[-3:], usecols=(1, 2, 3))
    assert np.array_equal(matrix, confusion_matrix(results.actual, results.predicted[0]))


def test_identifiers_are_named_and_can_be_ignored(run):
    codes = ",".join(f"c{i}" for i in range(40))
    rows = [f"c{i},{1000 + i},{'xy'[i % 2]},{'ab'[i % 2]}" for i in range(40)]
    name = arff([f"code {{{codes}}}", "serial numeric", "sign {x,y}", "class {a,b}"], rows)
    warned = run("weights", name)
    assert warned.status == 0 and "'code', 'serial'" in warned.err
    assert run("weights", name, "--ignore", "code", "--ignore", "serial").err == ""


def test_what_is_left_out_is_named(run):
    rows = ["word,x,a", "word,y,b"] * 10 + ["word,x,?"]
    done = run("weights", arff(["remark string", "sign {x,y}", "class {a,b}"], rows))
    assert "20 rows" in done.out
    assert "meta attributes: 'remark'" in done.err and "1 row with no value of 'class'" in done.err


def test_long_class_names_are_numbered_in_the_matrix(run):
    classes = [f"a-class-with-a-long-name-{i}" for i in range(3)]
    rows = [f"{i},{name}" for i, name in enumerate(classes)] * 10
    done = run("weights", arff(["sign {0,1,2}", f"class {{{','.join(classes)}}}"], rows))
    assert done.row("#1") == ["#2", "#3"] and done.row(f"#2 {classes[1]}") == ["0", "10", "0"]


def test_names_stay_text_in_the_terminal_and_the_plot(run):
    names = ["'<b>x</b> a&b $x^$' {x,y}", r"'\033[2J' {x,y}", "class {a,b}"]
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        done = run("weights", arff(names, ["x,x,a", "y,x,b"] * 10), "--plot", "w.svg")
    assert "\x1b" not in done.out and done.row("<b>x</b> a&b $x^$")[0] == "1.000"
    texts = {text.strip() for text in ElementTree.parse("w.svg").getroot().itertext()}
    assert {"<b>x</b> a&b $x^$", "1.000", "0.000"} <= texts


@pytest.mark.parametrize("name, start", [("w.PNG", b"\x89PNG"), ("w.pdf", b"%PDF")])
def test_plot_formats(run, name, start):
    assert run("weights", "iris", "--plot", name).status == 0
    assert Path(name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    "arguments, status, message",
    [
        (["nothing.csv"], 1, "nothing.csv: There is no such file"),
        (["."], 1, "The folder holds no"),
        (["housing"], 1, "'MEDV' is numeric"),
        (["iris", "--target", "irsi"], 1, "Did you mean 'iris'?"),
        (["iris", "--ignore", "colour"], 1, "no column 'colour'"),
        (["iris", "--ignore", "iris"], 1, "is the target"),
        (["--plot", "w.bmp"], 2, ".png"),
        (["--plot", "nowhere/w.png"], 1, "no folder 'nowhere'"),
        (["--encoding", "korean-ish"], 2, "no encoding"),
        (["--learner", "forest"], 2, "no learner 'forest' of ours"),
        (["--learner", "refined", "--alpha", "2"], 1, "--alpha does not apply"),
        (["--colour"], 2, "--help"),
    ],
)
def test_wrong_arguments(run, arguments, status, message):
    assert message in run("weights", *arguments).refused(status)


@pytest.mark.parametrize(
    "rows, message",
    [
        ([], "no rows"),
        (["x,a", "z,b"], "Line 6: the value 'z' of attribute 'sign'"),
        (["x,?", "y,?"], "No row has a known class"),
        (["x,a", "y,a"], "same value of 'class'"),
        (["x,a,{-1}", "y,b"], "not negative"),
    ],
)
def test_unusable_files(run, rows, message):
    assert message in run("weights", arff(["sign {x,y}", "class {a,b}"], rows)).refused()


def test_a_file_of_another_kind(run):
    Path("notes.docx").write_text("words", "utf-8")
    assert "extension" in run("weights", "notes.docx").refused()


WITHOUT_QT = """
import runpy, sys
class NoQt:
    def find_spec(name, *_):
        if name.startswith(("PyQt", "PySide")):
            raise ModuleNotFoundError(name)
sys.meta_path.insert(0, NoQt)
runpy.run_module("orangecontrib.weightedbayes", run_name="__main__")
"""


@pytest.mark.parametrize(
    "command, expected",
    [("weights", "Weighted naive Bayes"), ("compare", "Wins")],
    ids=["weights", "compare"],
)
def test_needs_no_qt_no_display_and_no_unicode(tmp_path, command, expected):
    environment = {k: v for k, v in os.environ.items() if "DISPLAY" not in k and "QT" not in k}
    done = subprocess.run(
        [sys.executable, "-c", WITHOUT_QT, command, "iris", "--plot", tmp_path / "plot.png"],
        env=environment | {"PYTHONIOENCODING": "ascii"},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0 and expected in done.stdout, done.stderr
    assert (tmp_path / "plot.png").is_file()
