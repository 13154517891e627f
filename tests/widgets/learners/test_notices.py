"""What a model says about new rows, on Orange's own widgets in a running workflow."""

import pytest
from AnyQt.QtTest import QTest
from Orange.canvas.config import Config
from Orange.data import DiscreteVariable, Domain, Table

from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.common.messages import caution
from scripts.running import Workflow, registry

pytestmark = pytest.mark.filterwarnings("ignore::orangecontrib.weightedbayes.DataWarning")

TITANIC = Table("titanic")[::10]
SOURCE = "Orange.widgets.data.owpythonscript.OWPythonScript"
PREDICTIONS = "Orange.widgets.evaluate.owpredictions.OWPredictions"
TEST_AND_SCORE = "Orange.widgets.evaluate.owtestandscore.OWTestAndScore"


def translated():
    """The same rows, with words for sex that the model does not know."""
    status, age, _ = TITANIC.domain.attributes
    attributes = [status, age, DiscreteVariable("sex", ("<b>Frau</b>", "Mann"))]
    return Table.from_numpy(Domain(attributes, TITANIC.domain.class_var), TITANIC.X, TITANIC.Y)


def running(kinds, links):
    """Run widgets by title. A link is (source, output, sink, input); a source is a script."""
    widgets, scheme = registry(), Config.workflow_constructor()
    kinds = {source: SOURCE for source, *_ in links} | kinds
    nodes = {title: scheme.new_node(widgets.widget(kind), title) for title, kind in kinds.items()}
    for source, output, sink, name in links:
        start, end = nodes[source], nodes[sink]
        scheme.new_link(start, start.output_channel(output), end, end.input_channel(name))
    return Workflow(scheme)


def send(workflow, title, output, value):
    getattr(workflow[title].Outputs, output).send(value)
    workflow.settle()


def notice(widget, group="Warning"):
    message = getattr(getattr(widget, group), "scored_rows", None)
    return str(message) if message is not None and message.is_shown() else ""


def test_a_notice_stays_on_its_own_widget_until_the_rows_are_mended():
    links = [
        ("model", "Classifier", "one", "Predictors"),
        ("rival", "Classifier", "one", "Predictors"),
        ("model", "Classifier", "two", "Predictors"),
        ("odd", "Data", "one", "Data"),
        ("sound", "Data", "two", "Data"),
    ]
    with running({"one": PREDICTIONS, "two": PREDICTIONS}, links) as flow:
        send(flow, "model", "classifier", WeightedNaiveBayesLearner()(TITANIC))
        send(flow, "odd", "data", translated())
        send(flow, "sound", "data", TITANIC)
        first_line, rest = notice(flow["one"]).split("\n", 1)
        assert "<b>" not in first_line and "'sex'" in rest and not notice(flow["two"])

        send(flow, "rival", "classifier", None)  # Predictions does not score again
        assert "'sex'" in notice(flow["one"])
        for mended in TITANIC, None:
            send(flow, "odd", "data", mended)
            assert not notice(flow["one"])
            send(flow, "odd", "data", translated())
            assert notice(flow["one"])
        send(flow, "model", "classifier", None)
        assert not notice(flow["one"])


def test_a_mild_notice_hides_no_other():
    model = WeightedNaiveBayesLearner()(TITANIC)
    predict = model.predict_storage

    def doubting(data):
        caution("A name is spelt otherwise.", mild=True)
        caution("A column is blank.")
        return predict(data)

    model.predict_storage = doubting
    links = [("source", "Classifier", "scores", "Predictors"), ("source", "Data", "scores", "Data")]
    with running({"scores": PREDICTIONS}, links) as flow:
        send(flow, "source", "classifier", model)
        send(flow, "source", "data", TITANIC)
        assert flow["scores"].message_bar.summarize().text.startswith("A column is blank.")
        assert notice(flow["scores"], "Information") == "A name is spelt otherwise."


def test_rows_scored_in_the_background_are_traced_to_their_widget():
    links = [
        ("train", "Data", "held out", "Data"),
        ("train", "Learner", "held out", "Learner"),
        ("test", "Data", "held out", "Test Data"),
        ("train", "Data", "folds", "Data"),
        ("train", "Learner", "folds", "Learner"),
    ]
    with running({"held out": TEST_AND_SCORE, "folds": TEST_AND_SCORE}, links) as flow:
        widget = flow["held out"]
        choices = widget.controls.resampling.buttons
        choices[widget.TestOnTest].click()
        send(flow, "train", "data", TITANIC)
        send(flow, "test", "data", translated())
        send(flow, "train", "learner", WeightedNaiveBayesLearner())
        assert "'sex'" in notice(widget) and not notice(flow["folds"])
        send(flow, "test", "data", TITANIC)
        assert not notice(widget)
        send(flow, "test", "data", translated())
        assert notice(widget)
        choices[widget.TestOnTrain].click()
        QTest.qWait(0)
        flow.settle()
        assert not notice(widget)
