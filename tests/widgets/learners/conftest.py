"""The learner widgets for tables, and a way to hold their fits."""

import threading

import pytest
from Orange.preprocess import Preprocess

from orangecontrib.weightedbayes.widgets.owcompactnaivebayes import OWCompactNaiveBayes
from orangecontrib.weightedbayes.widgets.owpairwisenaivebayes import OWPairwiseNaiveBayes
from orangecontrib.weightedbayes.widgets.owrefinednaivebayes import OWRefinedNaiveBayes
from orangecontrib.weightedbayes.widgets.owselectivenaivebayes import OWSelectiveNaiveBayes
from orangecontrib.weightedbayes.widgets.owtreeaugmentednaivebayes import OWTreeAugmentedNaiveBayes
from orangecontrib.weightedbayes.widgets.owweightednaivebayes import OWWeightedNaiveBayes


class Gate(Preprocess):
    """Holds every fit until it is opened."""

    def __init__(self):
        self.reached, self.opened = threading.Event(), threading.Event()

    def __call__(self, data):
        self.reached.set()
        assert self.opened.wait(60)
        return data


@pytest.fixture(
    params=[
        OWWeightedNaiveBayes,
        OWSelectiveNaiveBayes,
        OWTreeAugmentedNaiveBayes,
        OWRefinedNaiveBayes,
        OWPairwiseNaiveBayes,
        OWCompactNaiveBayes,
    ],
    ids=["weighted", "selective", "tree-augmented", "refined", "pairwise", "compact"],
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
