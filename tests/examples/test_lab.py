"""Does the lab in its workflows: checks the point of each part, and the answers' numbers."""

import math
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from Orange.evaluation import AUC, CA, LogLoss
from Orange.widgets.tests.utils import simulate

from orangecontrib.weightedbayes.examples import MAIN_WORKFLOW
from orangecontrib.weightedbayes.report.experiments.significance import critical_difference
from tests.shared_data import SHARED, needs_shared
from tests.tables import probs

DOC = Path(__file__).resolve().parents[2] / "doc"
LEARNERS = PLAIN, WEIGHTED, SELECTIVE, REFINED = [
    f"{kind}Naive Bayes" for kind in ("", "Weighted ", "Selective ", "Refined ")
]


def numbered_items(page):
    parts = re.split(r"^(\d+)\. ", (DOC / page).read_text(encoding="utf-8"), flags=re.MULTILINE)
    return {int(n): " ".join(t.split()) for n, t in zip(parts[1::2], parts[2::2], strict=True)}


ANSWERS = numbered_items("lab-answers.md")


def check(question, numbers=(), *phrases, answers=ANSWERS):
    """All the answer's decimal numbers must be these, in order and to the digits shown."""
    printed = re.findall(r"-?\d+\.\d+", answers[question].replace("−", "-"))
    assert len(printed) == len(numbers), (printed, numbers)
    for text, number in zip(printed, numbers, strict=True):
        last_digit = 10 ** -len(text.partition(".")[2])
        assert float(text) == pytest.approx(number, abs=0.6 * last_digit), (printed, numbers)
    for phrase in phrases:
        assert phrase in answers[question]


def scores(workflow, measure):
    workflow.settle()
    slots = workflow["Test and Score"].learners.values()
    return {slot.learner.name: measure(slot.results.value)[0] for slot in slots}


def weights(workflow, title, prefix=""):
    found = workflow[title].model.attribute_weights
    return {name: weight for name, weight in found.items() if name.startswith(prefix)}


def choose_scheme(workflow, label, scaling="Automatic"):
    simulate.combobox_activate_item(workflow[WEIGHTED].controls.scaling, scaling)
    simulate.combobox_activate_item(workflow[WEIGHTED].controls.weighting, label)
    workflow.settle()


def test_every_question_has_an_answer_and_the_first_four_parts_take_90_minutes():
    assert list(numbered_items("lab.md")) == list(ANSWERS) == list(range(1, 29))
    minutes = re.findall(r"\((\d+) minutes\)", (DOC / "lab.md").read_text(encoding="utf-8"))
    assert sum(map(int, minutes)) == 90


@pytest.mark.parametrize("part", range(1, 8))
def test_the_notes_on_the_canvas_number_the_questions_as_the_handout_does(part):
    section = (DOC / "lab.md").read_text(encoding="utf-8").split("\n## ")[part]
    (path,) = MAIN_WORKFLOW.parent.glob(f"{part}-*.ows")
    scheme = ElementTree.parse(path).getroot()
    assert f"**{scheme.get('title')}**" in section
    notes = " ".join(note.text for note in scheme.iter("text"))
    spans = re.findall(r"\*\*Questions? (\d+)(?: (?:and|to) (\d+))?\.", notes)
    noted = sorted(n for first, last in spans for n in range(int(first), int(last or first) + 1))
    assert noted == [int(n) for n in re.findall(r"^(\d+)\. ", section, flags=re.MULTILINE)]


def test_the_weights_are_those_worked_out_by_hand(example):
    workflow = example(1)
    days = workflow.received("Days", "Data")
    counts = np.histogram2d(days.get_column("outlook"), days.Y, bins=(3, 2))[0].astype(int)
    kl = [
        sum(n / sum(row) * math.log2(n / sum(row) / p) for n, p in pairs if n)
        for row in counts
        for pairs in [zip(row, (9 / 14, 5 / 14), strict=True)]
    ]
    shares = counts.sum(axis=1) / 14
    average, split = shares @ kl, -shares @ np.log2(shares)
    check(1, kl, *(f"| {yes} | {no} |" for yes, no in counts))
    check(2, [average, split, average / split])

    chart = workflow["Attribute Weights"].weights_view.chart
    bars = dict(zip(chart.names, chart.series[0].weights, strict=True))
    values = workflow.received("Values", "Data")
    assert workflow["Attribute Weights"].selection == ["outlook"]
    assert bars["outlook"] == pytest.approx(average / split)
    np.testing.assert_allclose(values.get_column("KL")[:3], kl)
    humidity_split = workflow[WEIGHTED].model.weights_table().get_column("Split information")[2]
    check(3, [bars["temperature"], bars["humidity"], bars["windy"], humidity_split])
    sunny, _, rainy = values.get_column("IG")[:3]
    assert sunny == pytest.approx(rainy)
    check(4, [sunny, kl[0], kl[2]])

    def third_day():
        *_, overcast = map(workflow["Weight of Evidence"].view.chart.cells, range(3))
        assert overcast[:2] == ["outlook", "overcast"]
        return float(overcast[5].split()[-1]), workflow[
            "Weight of Evidence"
        ].evidence.probabilities["no"]

    assert not workflow[WEIGHTED].model(days).any(), "the answer says that all days get yes"
    usual, before = third_day(), weights(workflow, WEIGHTED)
    workflow[WEIGHTED].controls.alpha.setValue(0)
    workflow.settle()
    check(5, usual)
    assert third_day() == (0, 0)
    assert usual[0] == 1 / 8 and weights(workflow, WEIGHTED) == before


def test_log_loss_tells_apart_learners_of_similar_accuracy(example):
    workflow = example(2)
    accuracy, loss = scores(workflow, CA), scores(workflow, LogLoss)
    spread = max(accuracy.values()) - min(accuracy.values())
    assert spread < 0.04 and loss[REFINED] < loss[WEIGHTED] < loss[PLAIN] - 0.04
    table = [measure[name] for name in LEARNERS for measure in (accuracy, loss)]
    choose_scheme(workflow, "Equal weights (plain naive Bayes)", "Fitted")
    control = [scores(workflow, measure)[WEIGHTED] for measure in (CA, LogLoss)]
    assert control[1] < loss[WEIGHTED], "the answer says that the control does better"
    choose_scheme(workflow, "Kullback-Leibler")
    check(6, table + control, f"are {round(303 * spread)} patients apart")
    unused = [name for name, weight in weights(workflow, WEIGHTED).items() if not weight]
    check(7, [], f"They are {' and '.join(unused)}.")
    steps = workflow[SELECTIVE].model.search_trace.steps
    check(8, [100 * steps[-1].accuracy, 100 * accuracy[SELECTIVE]], f"selects {len(steps)} ")
    heaviest = workflow["Attribute Weights"].weights_view.chart.names[:5]
    (left_out,) = (name for name in heaviest if not weights(workflow, SELECTIVE)[name])
    assert f"leaves out {left_out}:" in ANSWERS[8]

    widget = workflow["KL Weights"]
    widget.show()
    widget.resize(widget.sizeHint())  # the tests' screen is too small for it
    workflow.settle()
    assert not widget.weights_view.rows.verticalScrollBar().maximum(), "the zeros are out of view"
    widget.controls.show_whiskers.click()
    workflow.settle()
    chart = widget.weights_view.chart
    check(9, chart.series[0].error_bars[:2].ravel(), *chart.names[:2])


def test_kl_handles_noise_and_only_the_selective_and_refined_learners_handle_copies(example):
    workflow = example(3)
    clean, before = scores(workflow, CA), workflow[WEIGHTED].model.scorecard.about
    workflow["File"].select_file(1)
    noise = scores(workflow, CA)
    assert noise[WEIGHTED] > clean[WEIGHTED] - 0.02 and noise[PLAIN] < clean[PLAIN] - 0.05
    assert noise[REFINED] > clean[REFINED] - 0.02
    dice = weights(workflow, WEIGHTED, "die").values()
    assert len(dice) == 100 and min(dice) > 0
    table = workflow[WEIGHTED].model.weights_frame().filter(like="die", axis=0)
    assert 0.3 < (table["Weight"] > table["Chance weight"]).mean() < 0.7
    taken = sum(weights(workflow, SELECTIVE, "die").values())
    check(11, [weights(workflow, WEIGHTED)["looks"], max(dice)], f"takes {taken:.0f} dice")

    workflow["File"].select_file(2)
    copies = scores(workflow, CA)
    harmed = [name for name in LEARNERS if copies[name] < clean[name] - 0.05]
    assert harmed == [PLAIN, WEIGHTED]
    check(10, [accuracy[name] for name in LEARNERS for accuracy in (clean, noise, copies)])
    looks = {name: weights(workflow, name, "looks").values() for name in LEARNERS[1:]}
    (each,), together = set(looks[WEIGHTED]), sum(looks[WEIGHTED])
    others = sum(weights(workflow, WEIGHTED).values()) - together
    assert len(looks[WEIGHTED]) == 41 and not any(looks[SELECTIVE])
    check(12, [each, together, others, sum(looks[REFINED])])

    about, loss = workflow[WEIGHTED].model.scorecard.about, scores(workflow, LogLoss)
    simulate.combobox_activate_item(workflow[WEIGHTED].controls.scaling, "Largest is 1")
    losses = loss[WEIGHTED], scores(workflow, LogLoss)[WEIGHTED]
    accuracies = copies[WEIGHTED], scores(workflow, CA)[WEIGHTED]
    assert about.factor < before.factor / 2 and losses[0] < losses[1] - 0.1
    assert accuracies[0] == accuracies[1]
    check(13, [about.factor, about.power, before.factor, before.power, *losses, accuracies[0]])

    choose_scheme(workflow, "Likelihood")
    assert sum(weights(workflow, WEIGHTED, "looks").values()) < 1.5
    check(14, [scores(workflow, CA)[WEIGHTED]])


def test_a_cell_of_the_confusion_matrix_leads_to_the_evidence(example):
    workflow = example(4)
    matrix, widget = workflow["Confusion Matrix"], workflow["Weight of Evidence"]
    matrix.select_none()
    matrix.tableview.setCurrentIndex(matrix.tablemodel.index(3, 2))  # after two rows of headers
    missed, model = workflow.received("Weight of Evidence", "Data"), workflow[WEIGHTED].model
    assert all(missed.Y == 1) and all(model(missed) == 0)
    false_alarms = np.sum(matrix.results.predicted[0] > matrix.results.actual)
    check(15, [], f"{len(missed)} ill patients", f"{false_alarms} healthy ones")

    assert (missed[0]["age"], missed[0]["gender"]) == (61, "female")
    table = widget.evidence.table()
    pushes, names = table.get_column("Contribution"), table.get_column("Feature")
    values, hardest = table.get_column("Value"), [pushes.argmax(), pushes.argmin()]
    check(16, abs(pushes[hardest]), *(f"Her {values[i]} {names[i]}" for i in hardest))
    probability = 1 / (1 + math.exp(-pushes.sum()))
    assert probability == pytest.approx(probs(model, missed)[0, 0])
    check(17, [pushes.sum(), probability])

    choose_scheme(workflow, "Equal weights (plain naive Bayes)")
    assert widget.data[widget.row_index] == missed[0]
    check(18, [widget.evidence.table().get_column("Probability")[-1]])
    uncut = [f.name for f in workflow[WEIGHTED].model.scorecard.features if f.cuts == ()]
    assert "{}, {} and {} weigh 0".format(*uncut) in ANSWERS[18] and len(uncut) == 3


def test_effects_show_a_curve_and_a_pair_and_a_wrong_constraint_costs(example):
    workflow, pairwise = example(5), "Pairwise Naive Bayes"
    accuracy, free_loss = scores(workflow, CA), scores(workflow, LogLoss)[pairwise]
    assert accuracy[REFINED] < 0.7 and accuracy[pairwise] > 0.8
    check(19, [], "fewer than 70%", "more than 80%")

    def effects():
        card = workflow.received("Attribute Effects", "Model").scorecard
        return {term.name: card.effects(term.scores, 1)[:-1] for term in card.terms}

    free, card = effects(), workflow[pairwise].model.scorecard
    curve = free["temperature"]
    assert abs(card.feature("temperature").cuts[curve.argmax()] - 20) < 2
    assert max(curve[0], curve[-1]) < curve.max() - 2
    check(20, [], "near 20 °C")
    assert max(card.terms, key=lambda term: term.weight).name == "soil × water"
    assert np.sign(free["soil × water"][:, :2]).tolist() == [[1, -1], [-1, 1]]
    assert abs(np.r_[free["soil"], free["water"]]).max() < 0.2
    check(21, [], "much water in sand and little in clay")

    def loss_when_rising(*names):
        workflow[pairwise].directions = dict.fromkeys(names, 1)
        workflow[pairwise].settings_changed()
        return scores(workflow, LogLoss)[pairwise]

    assert loss_when_rising("light") == pytest.approx(free_loss, abs=0.01)
    np.testing.assert_allclose(effects()["light"], free["light"], atol=0.3)
    assert loss_when_rising("light", "temperature") > free_loss + 0.04
    curve = effects()["temperature"]
    model = workflow[pairwise].model
    from_best = np.searchsorted(model.scorecard.feature("temperature").cuts, 20, side="right")
    assert curve[0] < curve[-1] - 1 and np.ptp(curve[from_best:]) < 0.1
    assert "show the opposite" in " ".join(model.warnings)


def test_a_patients_points_give_the_prediction_and_fewer_lines_cost_accuracy(example):
    workflow, compact = example(6), "Compact Naive Bayes"
    patient, model = workflow.received("Patients", "Data")[1:2], workflow[compact].model
    assert (patient[0]["age"], patient[0]["gender"], patient.Y[0]) == (67, "male", 1)
    card = dict(model.scorecard.points_frame().to_numpy())
    listed = re.findall(r"\| ([^|]+) \| ([-+]\d+) \|", ANSWERS[23].replace("−", "-"))
    assert all(card[rule] == int(points) for rule, points in listed)
    total = sum(int(points) for _, points in listed)
    by_hand = 1 / (1 + math.exp(-model.scorecard.points.worth * total))
    assert by_hand == pytest.approx(probs(model, patient)[0, 1])
    assert len(workflow.received("Predictions", "Data")) == 303
    check(23, [by_hand], f"His total is {total},")

    def measured(name):
        return scores(workflow, AUC)[name], scores(workflow, CA)[name]

    full, page = measured(REFINED), measured(compact)
    workflow[compact].controls.max_lines.setValue(2)
    short = measured(compact)
    assert short[0] < page[0] < full[0]
    lost = [round(303 * (full[1] - each[1])) for each in (page, short)]
    check(24, [*full, *page, *short], f"are {abs(lost[0])} patient", f"get {lost[1]} more")
    assert 0 < lost[0] < lost[1], "the answer says that the page costs a little accuracy"


def test_five_data_sets_tell_few_learners_apart(example):
    widget = example(7)["Experimenter"]
    nb, wnb, control, tan = map(widget.shown.learners.index, ("NB", "WNB", "Control", "TAN"))
    shown, zoo = widget.shown, widget.shown.names.index("zoo")
    check(25, [*shown.means[zoo, [tan, nb]], shown.deviations[zoo, nb], shown.ps[zoo, tan]])
    assert not shown.marks.any()

    simulate.combobox_activate_item(widget.combos["measure"], "Log loss")
    shown = widget.shown
    assert (shown.means[:, tan] < shown.means[:, nb]).all() and shown.marks[:, wnb].max() == 0
    means = shown.means.mean(axis=0)[[wnb, nb, control]]
    check(26, [*means, 1 / 16], f"worse than NB on {-shown.marks[:, wnb].sum()} data sets")

    ranks, critical = shown.ranks.mean(axis=0), critical_difference(5, 5)
    assert np.argwhere(ranks[:, None] - ranks >= critical).tolist() == [[wnb, tan]]
    check(27, [ranks[tan], ranks[wnb], critical])


@needs_shared
def test_the_papers_files_give_the_papers_means(example):
    workflow = example(7)
    widget = workflow["Experimenter"]
    for link in list(workflow.scheme.links):
        if link.sink_channel.name == "Data":
            workflow.scheme.remove_link(link)
    widget.controls.repeats.setValue(1)
    widget.set_folder(str(SHARED / "uci" / "paper"))
    workflow.settle()
    ours, published = widget.shown.means.mean(axis=0)[:3], widget.shown.published.mean(axis=0)
    check(28, published)
    assert abs(ours - published).max() < 1 and ours[2] < ours[0]
