"""Does the first lab in its workflow, and checks every figure of the answers."""

import re
from functools import partial

import numpy as np
import pytest
from Orange.evaluation import CA
from Orange.widgets.tests.utils import simulate
from scipy.stats import norm

from orangecontrib.weightedbayes.examples import MAIN_WORKFLOW
from tests.examples import test_lab
from tests.examples.test_lab import DOC, numbered_items, scores
from tests.widgets.charts.looking import drawn_texts

ANSWERS = numbered_items("first-lab-answers.md")
PLAIN, NORMAL = "Plain Naive Bayes", "Normal Naive Bayes"
check = partial(test_lab.check, answers=ANSWERS)


@pytest.fixture
def workflow(example):
    return example(MAIN_WORKFLOW.with_name("0a-plain-naive-bayes.ows"))


def calculation(workflow, row=1, title="Calculation"):
    """Return the written products of yes and of no, their values, and the posterior of no."""
    workflow.settle()
    widget = workflow[title]
    widget.row_view.selectRow(row - 1)
    written = [note.partition(":  ")[2] for note in widget.view.chart.notes[:2]]
    products = [float(text.partition(" = ")[2]) for text in written]
    return written, products, widget.evidence.probabilities["no"]


def test_every_question_has_an_answer_and_a_note_on_the_canvas(workflow):
    notes = " ".join(note.text for note in workflow.scheme.annotations)
    spans = re.findall(r"Questions (\d) (?:and|to) (\d)", notes)
    noted = sorted(n for first, last in spans for n in range(int(first), int(last) + 1))
    assert list(numbered_items("first-lab.md")) == list(ANSWERS) == noted
    page = " ".join((DOC / "first-lab.md").read_text(encoding="utf-8").split())
    assert workflow.scheme.title in page
    controls = {"Laplace smoothing", "Numeric attributes"}
    assert set(re.findall(r"\*\*(\w[\w ]+)\*\*", page)) - controls <= set(workflow.widgets)


def test_counts_a_missing_value_a_zero_and_smoothing(workflow):
    (yes, no), products, posterior = calculation(workflow)
    assert yes == "2/9 × 3/9 × 3/9 × 3/9 × 9/14 = 0.0053"  # as Witten and Frank have it
    (sunny_yes, *_, prior_yes), (sunny_no, *_, prior_no) = (t.split()[:-2] for t in (yes, no))
    priors = f"{prior_yes} for *yes* and {prior_no} for *no*"
    check(1, [], priors, f"yes) is {sunny_yes}", f"no) is {sunny_no}")
    check(2, [*products, posterior], yes, no)

    (yes, _), products, posterior = calculation(workflow, 3)
    check(3, [*products, posterior])
    assert yes.count("×") == 3

    (_, no), _, posterior = calculation(workflow, 2)
    check(4, [], f"is {no.split()[0]}.")
    favours = {part.name: part.size < 0 for part in workflow["Calculation"].evidence.parts[1:]}
    assert favours == {"outlook": False, "temperature": True, "humidity": True, "windy": True}
    assert posterior == 0

    workflow[PLAIN].controls.alpha.setValue(1)
    (_, no), _, posterior = calculation(workflow, 2)
    check(5, [posterior], f"= {no.split()[0]}.", f"to {no.split()[-3]}.")


def test_the_normal_density(workflow):
    days = workflow.received(NORMAL, "Data")
    degrees = days.get_column("temperature")[days.Y == 0]
    mean, sd = degrees.mean(), degrees.std(ddof=1)
    check(6, [mean, sd, norm.pdf(66, mean, sd)])
    assert {f"{mean:g}", f"{sd:.3f}"} <= set(drawn_texts(workflow["Densities"]))

    (yes, _), products, posterior = calculation(workflow, title="Numeric Calculation")
    assert f"{norm.pdf(66, mean, sd):.4f}" in yes
    check(7, [*products, posterior])
    simulate.combobox_activate_item(workflow[NORMAL].controls.numeric, "Discretize")
    workflow.settle()
    texts = drawn_texts(workflow["Numeric Calculation"])
    assert texts.count("not used: discretized to one interval") == 2


def test_tan_finds_an_interaction_and_overfits_few_rows(workflow):
    workflow[PLAIN].controls.alpha.setValue(1)
    days = workflow.received("Days", "Data")
    assert not [day for day in days if day["temperature"] == "cool" and day["humidity"] == "high"]
    (_, plain), *_ = calculation(workflow)
    (_, tan), _, posterior = calculation(workflow, title="TAN Calculation")
    assert "humidity | temperature" in drawn_texts(workflow["TAN Calculation"])
    check(8, [1 - posterior], f"| no) = {plain.split()[4]}", f"cool, no) = {tan.split()[4]}")

    def accuracies(resampling):
        test.controls.resampling.buttons[resampling].click()
        found = scores(workflow, CA)
        return found[PLAIN], found["TAN"]

    test = workflow["Test and Score"]
    on_weather = accuracies(test.TestOnTrain), accuracies(test.KFold)
    workflow["Two Tables"].select_file(1)
    check(9, np.ravel([*on_weather, accuracies(test.KFold)]))
    tree = workflow["TAN"].learner(workflow.received("Test and Score", "Data"))
    assert "soil × water" in [pair.name for pair in tree.scorecard.pairs]
