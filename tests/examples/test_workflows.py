"""The shipped workflows are offered, open without a prompt, and run."""

from xml.etree import ElementTree

import numpy as np
import pytest
from Orange.canvas.config import Config
from Orange.classification import NaiveBayesLearner
from Orange.data import Table
from Orange.evaluation import CrossValidation
from orangecanvas.application import examples
from orangecanvas.scheme.readwrite import PickleFallback
from orangecanvas.utils.pickle import UnsafeUnpicklingError

from orangecontrib.weightedbayes import SelectiveNaiveBayesLearner, WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.examples import MAIN_WORKFLOW
from scripts.make_examples import WORKFLOWS, write_examples
from scripts.running import load

FOLDER = MAIN_WORKFLOW.parent


def test_the_main_example_gives_the_scripts_results(example):
    workflow, data = example(MAIN_WORKFLOW), Table("heart_disease")
    learners = [WeightedNaiveBayesLearner(), SelectiveNaiveBayesLearner(), NaiveBayesLearner()]
    expected = CrossValidation(k=10, random_state=42)(data, learners)  # Test and Score's seed
    shown = workflow["Confusion Matrix"].results
    assert shown.learner_names == ["Weighted Naive Bayes", "Selective Naive Bayes", "Naive Bayes"]
    np.testing.assert_array_equal(shown.row_indices, expected.row_indices)
    np.testing.assert_array_equal(shown.predicted, expected.predicted)
    np.testing.assert_allclose(shown.probabilities, expected.probabilities)
    chart = workflow["Attribute Weights"].weights_view.chart
    bars = dict(zip(chart.names, chart.series[0].weights, strict=True))
    assert bars == learners[0](data).attribute_weights


def test_the_help_menu_offers_them():
    offered = {workflow.abspath() for workflow in examples.workflows(Config())}
    assert len(WORKFLOWS) == 10 and {str(FOLDER / name) for name in WORKFLOWS} <= offered


@pytest.mark.parametrize("name", WORKFLOWS)
def test_each_is_annotated_and_runs_without_a_message(example, name):
    workflow = example(FOLDER / name)
    assert len(workflow.scheme.annotations) >= 2 and workflow.scheme.description
    for title, widget in workflow.widgets.items():
        assert not [str(m) for group in widget.message_groups for m in group.active], title


def test_loading_here_fails_where_the_canvas_would_prompt(example, tmp_path):
    scheme = example(MAIN_WORKFLOW).scheme
    scheme.sync_node_properties()
    with (tmp_path / "resaved.ows").open("wb") as file:
        scheme.save_to(file, pickle_fallback=PickleFallback.UNRESTRICTED)
    with pytest.raises(UnsafeUnpicklingError):
        load(tmp_path / "resaved.ows")


def outline(path):
    """Leave out the pickles, whose bytes depend on Orange's release."""
    return [
        (element.tag, element.attrib, element.text)
        for element in ElementTree.parse(path).iter()
        if element.get("format") != "pickle"
    ]


def test_the_committed_files_are_what_the_script_writes(tmp_path):
    write_examples(tmp_path)
    for name in WORKFLOWS:
        assert outline(FOLDER / name) == outline(tmp_path / name)
    written, committed = (
        {path.name: path.read_text("utf-8") for path in folder.glob("data/*.tab")}
        for folder in (tmp_path, FOLDER)
    )
    assert written == committed
