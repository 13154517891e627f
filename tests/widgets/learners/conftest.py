"""Orange's own test harness for widgets, as fixtures."""

import threading

import pytest
from Orange.preprocess import Preprocess
from Orange.widgets.tests import base

from orangecontrib.weightedbayes.widgets.owrefinednaivebayes import OWRefinedNaiveBayes
from orangecontrib.weightedbayes.widgets.owselectivenaivebayes import OWSelectiveNaiveBayes
from orangecontrib.weightedbayes.widgets.owweightednaivebayes import OWWeightedNaiveBayes

PATIENCE = 60_000  # milliseconds; reached only if a widget hangs


class Harness(base.WidgetTest):
    def output(self, signal):
        return self.get_output(signal, signal.widget, PATIENCE)

    def fit(self, widget, data):
        self.send_signal(widget.Inputs.data, data)
        return self.output(widget.Outputs.model)

    def messages(self, widget):
        return [str(message) for group in widget.message_groups for message in group.active]

    def report(self, widget):
        widget.create_report_html()
        return widget.report_html


class Gate(Preprocess):
    """Holds every fit until it is opened."""

    def __init__(self):
        self.reached, self.opened = threading.Event(), threading.Event()

    def __call__(self, data):
        self.reached.set()
        assert self.opened.wait(PATIENCE / 1000)
        return data


@pytest.fixture
def orange():
    Harness.setUpClass()
    harness = Harness()
    yield harness
    harness.tearDown()
    Harness.tearDownClass()


@pytest.fixture(
    params=[OWWeightedNaiveBayes, OWSelectiveNaiveBayes, OWRefinedNaiveBayes],
    ids=["weighted", "selective", "refined"],
)
def widget(request, orange):
    """Each learner widget in turn."""
    return orange.create_widget(request.param)


@pytest.fixture
def gate(orange, widget):
    gate = Gate()
    orange.send_signal(widget.Inputs.preprocessor, gate)
    yield gate
    gate.opened.set()
