"""`compare`, beside Orange's own evaluation, Weka's tester and Demšar's example."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from Orange.classification import KNNLearner, MajorityLearner, NaiveBayesLearner
from Orange.data import Table
from Orange.evaluation import AUC, CA, CrossValidation
from Orange.regression import MeanLearner
from sklearn.metrics import log_loss

from orangecontrib.weightedbayes import DataWarning, WeightedNaiveBayesLearner, compare
from orangecontrib.weightedbayes.report.experiments import significance
from orangecontrib.weightedbayes.report.text_table import TextTable
from orangecontrib.weightedbayes.widgets.owexperimenter import table_of
from tests.arff.contents import WEKA_JAR, needs_weka


class Failing(MajorityLearner):
    def fit_storage(self, data):
        if data.domain.class_var.name == "iris":
            raise RuntimeError("no fit")
        return super().fit_storage(data)


@pytest.mark.filterwarnings("ignore:The least populated class")
@pytest.mark.parametrize("name", ["heart_disease", "zoo"])
def test_each_folds_scores_are_oranges(name):
    data, learners = Table(name), [WeightedNaiveBayesLearner(), KNNLearner()]
    scores = compare([data], learners, folds=5, repeats=2, seed=3).scores
    assert " ".join(scores) == "data learner repeat fold accuracy log_loss auc seconds"
    assert len(scores) == 20 and (scores["seconds"] > 0).all()
    repeats = [CrossValidation(k=5, random_state=seed)(data, learners) for seed in (3, 4)]
    classes = range(len(data.domain.class_var.values))
    for (repeat, fold), rows in scores.groupby(["repeat", "fold"]):
        found = repeats[repeat - 1].get_fold(fold - 1)
        losses = [log_loss(found.actual, each, labels=classes) for each in found.probabilities]
        expected = np.transpose([CA(found), losses, AUC(found)])
        np.testing.assert_allclose(rows[["accuracy", "log_loss", "auc"]], expected)


@needs_weka
def test_the_marks_are_those_of_wekas_tester(tmp_path):
    learners = {
        "a": KNNLearner(),
        "b": KNNLearner(),
        "c": WeightedNaiveBayesLearner(),
        "d": WeightedNaiveBayesLearner("kl", "mean"),
        "e": MajorityLearner(),
    }
    experiment = compare(["heart_disease", "iris", "titanic"], learners, folds=5, repeats=3)
    scores, measures = experiment.scores, ["accuracy", "log_loss", "auc"]
    n_rows = scores["data"].map(lambda name: len(Table(name)))
    scores["Number_of_testing_instances"] = n_rows // 5 + (scores["fold"] <= n_rows % 5)
    scores["Number_of_training_instances"] = n_rows - scores["Number_of_testing_instances"]
    table_of(scores, "scores").save(str(tmp_path / "scores.arff"))
    program = Path(__file__).with_name("WekaTester.java")
    command = ["java", "-cp", WEKA_JAR, program, tmp_path / "scores.arff", *measures]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    seen = set()
    for measure, weka in zip(measures, np.split(np.loadtxt(output.splitlines()), 3), strict=True):
        summary = experiment.summary(measure).query("learner != 'a'")
        np.testing.assert_allclose(summary[["mean", "sd", "p"]], weka[:, :3], atol=1e-6)
        # Weka's sign is that of the baseline less the learner.
        better = weka[:, 3] if measure == "log_loss" else -weka[:, 3]
        assert experiment.comparison(measure).marks[:, 1:].ravel().tolist() == better.tolist()
        seen.update(better)
    assert seen == {-1, 0, 1}


def test_the_critical_difference_and_the_groups_of_demsars_example():
    # Section 3.2.2 of Demšar (2006): four variants of C4.5 on 14 data sets.
    assert significance.critical_difference(14, 4) == pytest.approx(1.25, abs=0.005)
    ranks = np.array([1.964, 2.0, 2.893, 3.143])
    assert significance.groups(ranks, 1.25) == [(1.964, 3.143)]
    assert significance.groups(ranks, 1.12) == [(1.964, 2.893), (2.893, 3.143)]
    assert significance.groups(ranks, 0.01) == []


def test_a_failure_costs_only_its_own_scores(tmp_path):
    Table("iris").save(str(tmp_path / "a.arff"))
    (tmp_path / "b.arff").write_text("@relation r\n@attribute x real\n@data\ntall", "utf-8")
    learners = {"fails": Failing(), "nb": NaiveBayesLearner()}
    with pytest.warns(DataWarning) as caught:
        experiment = compare([tmp_path, "titanic", Table("housing"), "nowhere"], learners, folds=2)
    assert [str(warning.message) for warning in caught] == experiment.errors
    starts = "a: fails: no fit", "b: Line 4", "housing: The target 'MEDV'", "nowhere: There is no"
    assert all(text.startswith(s) for text, s in zip(experiment.errors, starts, strict=True))
    summary = experiment.summary().set_index(["data", "learner"])
    assert list(summary["mean"].dropna().index) == [
        ("a", "nb"),
        ("titanic", "fails"),
        ("titanic", "nb"),
    ]
    assert list(summary["p"].dropna().index) == [("titanic", "nb")]
    assert len(experiment.scores) == 6 and "a: fails: no fit" in str(experiment)


def test_a_learner_that_always_fails_does_not_cost_the_summary():
    learners = [MajorityLearner(), MeanLearner(), NaiveBayesLearner()]
    with pytest.warns(DataWarning, match="Numeric target"):
        experiment = compare(["iris", "titanic"], learners, folds=2)
    shown = experiment.comparison("accuracy")
    assert ["Wins/ties/losses", "baseline", "-", "2/0/0"] in shown.table(spread=True).rows
    assert shown.ranks.tolist() == [[2, 1], [2, 1]]
    assert experiment.comparison("accuracy", "mean").table(False).rows[-1] == ["p", "-", "", "-"]


def test_equal_names_are_told_apart_and_rows_without_a_class_are_left_out():
    iris = Table("iris").copy()
    with iris.unlocked():
        iris.Y[:10] = np.nan
    with pytest.warns(DataWarning, match="Left out 10 rows"):
        experiment = compare([iris, Table("iris")[10:]], [NaiveBayesLearner()] * 2, folds=3)
    summary = experiment.summary("auc", baseline="naive bayes (1)")
    assert list(summary["data"]) == ["iris", "iris", "iris (1)", "iris (1)"]
    assert summary["mean"].nunique() == 1 and summary["p"].fillna(-1).tolist() == [1, -1, 1, -1]


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: compare("iris", [NaiveBayesLearner]), "Expected a learner"),
        (lambda: compare([np.zeros((3, 3))], MajorityLearner()), "not ndarray"),
        (lambda: compare([], MajorityLearner()), "at least one data set"),
        (lambda: compare("iris", MajorityLearner(), folds=1), "folds must be"),
        (lambda: compare("iris", MajorityLearner()).summary("f1"), "'f1' is not among"),
        (lambda: compare("iris", MajorityLearner()).summary(baseline="x"), "'x' is not among"),
    ],
)
def test_wrong_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_names_stay_text_in_latex():
    lines = TextTable(["50%", "a_b"], [[r"[\input{x}]", "1 ± 2 *"]]).latex().splitlines()
    assert lines[2] == r"50\% & a\_b \\"
    assert lines[4] == r"{[}\textbackslash{}input\{x\}] & 1 $\pm$ 2 {*} \\"
