"""An unwrapped model decides as Orange's wrappers do."""

import numpy as np
import pytest
from Orange.classification import CalibratedLearner, NaiveBayesLearner, ThresholdLearner
from Orange.classification.calibration import ThresholdClassifier
from Orange.data import Table

from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.learners.calibration import unwrap

HEART, KL = Table("heart_disease"), WeightedNaiveBayesLearner()
SIGMOID, ISOTONIC = CalibratedLearner(KL), CalibratedLearner(KL, CalibratedLearner.Isotonic)
WRAPPED = {
    "bare": KL,
    "sigmoid": SIGMOID,
    "isotonic": ISOTONIC,
    "threshold": lambda data: ThresholdClassifier(KL(data), 0.2),
    "both": ThresholdLearner(ISOTONIC, ThresholdLearner.OptimizeF1),
    "twice": CalibratedLearner(ISOTONIC),
    "threshold inside": CalibratedLearner(ThresholdLearner(KL)),
}


@pytest.mark.parametrize("case", WRAPPED)
def test_the_decision_is_the_wrappers(case):
    model = WRAPPED[case](HEART)
    found = unwrap(model)
    classes, probabilities = found.decide(found.model(HEART, model.Probs))
    np.testing.assert_equal(classes, model(HEART))
    np.testing.assert_equal(probabilities, model(HEART, model.Probs))
    assert found.name == model.name
    assert found.is_wrapped == bool(found.rule) == (case != "bare")


def test_other_models_hold_no_scorecard():
    assert unwrap(None) is None
    assert unwrap(CalibratedLearner(NaiveBayesLearner())(HEART)) is None
