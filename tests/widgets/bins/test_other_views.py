"""A model with special codes and groups, in the widgets that draw one."""

import numpy as np
import pytest
from Orange.widgets.visualize.ownomogram import OWNomogram, ProbabilitiesDotItem

from orangecontrib.weightedbayes import (
    CompactNaiveBayesLearner,
    PairwiseNaiveBayesLearner,
    RefinedNaiveBayesLearner,
    WeightedNaiveBayesLearner,
)
from orangecontrib.weightedbayes.widgets.owattributeeffects import OWAttributeEffects
from orangecontrib.weightedbayes.widgets.owattributeweights import OWAttributeWeights
from orangecontrib.weightedbayes.widgets.owweightofevidence import OWWeightOfEvidence
from tests.widgets.bins.applicants import JOBS, applicants

DATA = applicants()
OWN = {"bins": {"overdue": [30, 60], "job": [JOBS[:2]]}, "special": {"overdue": [-9]}}
LEARNERS = {
    "weighted": lambda: WeightedNaiveBayesLearner(**OWN),
    "refined": lambda: RefinedNaiveBayesLearner(**OWN),
    "pairwise": lambda: PairwiseNaiveBayesLearner(pairs=[("overdue", "job")], **OWN),
    "compact": lambda: CompactNaiveBayesLearner(max_lines=6, **OWN),
}


@pytest.fixture(scope="module", params=LEARNERS)
def model(request):
    return LEARNERS[request.param]()(DATA)


def shown(orange, kind, model, **settings):
    widget = orange.create_widget(kind, stored_settings=settings)
    orange.send_signal(widget.Inputs.data, DATA)
    several = [1] * (kind is not OWWeightOfEvidence)
    orange.send_signal(widget.Inputs.model, model, *several)
    return widget


def test_a_click_on_a_code_selects_its_rows(orange, model):
    widget = shown(orange, OWAttributeEffects, model, term_names=["overdue"])
    (panel,) = widget.view.panels
    ticks = {tick.get_text(): tick.get_position()[0] for tick in panel.axes.get_xticklabels()}
    widget.view.picked.emit(panel.cells((ticks["= -9"], ticks["= -9"], 0, 0)), False)
    selected = orange.output(widget.Outputs.selected_data)
    assert selected.ids.tolist() == DATA.ids[DATA.X[:, 0] == -9].tolist()


def test_the_charts_and_the_summary_name_the_code(orange, model):
    assert "-9" in model.summary()
    weights = shown(orange, OWAttributeWeights, model)
    assert "= -9" in orange.output(weights.Outputs.values).metas
    evidence = shown(orange, OWWeightOfEvidence, model)
    orange.send_signal(evidence.Inputs.data, row := DATA[np.flatnonzero(DATA.X[:, 0] == -9)[:1]])
    steps = orange.output(evidence.Outputs.evidence)
    assert steps.X[-1, 2] == pytest.approx(model(row, model.Probs).max())
    for widget in weights, evidence:
        assert orange.report(widget) and not widget.Error.active


@pytest.mark.parametrize("name", ["weighted", "refined"])
def test_nomogram_shows_the_models_probability(orange, name):
    model, nomogram = LEARNERS[name]()(DATA), orange.create_widget(OWNomogram)
    orange.send_signal(nomogram.Inputs.classifier, model)
    whole = ~np.isnan(DATA.X).any(axis=1)
    for kind in DATA.X[:, 0] == -9, DATA.X[:, 0] > 60, DATA.X[:, 2] == 1:
        row = DATA[np.flatnonzero(whole & kind)[:1]]
        orange.send_signal(nomogram.Inputs.data, row)
        (dot,) = (i for i in nomogram.scene.items() if isinstance(i, ProbabilitiesDotItem))
        points = sum(nomogram.scale_marker_values(nomogram.feature_marker_values))
        assert dot.get_probabilities(points) == pytest.approx(model(row, model.Probs)[0, 0])


def test_a_code_and_a_grouped_category_are_shown_with_the_entry_that_scores_them(orange, model):
    widget = shown(orange, OWWeightOfEvidence, model)
    widget.choose_row(np.flatnonzero((DATA.X[:, 0] == -9) & (DATA.X[:, 2] == 1))[0])
    entries = {push.name: (push.value, push.bin) for push in widget.evidence.parts}
    assert entries["overdue"] == ("-9", "= -9")
    assert entries["job"] == ("driver", "clerk, driver")
