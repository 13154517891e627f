"""Finds our model inside those of Orange's Calibrated Learner, with the rule that they add."""

from typing import NamedTuple

import numpy as np
from Orange.base import Model
from Orange.classification.calibration import CalibratedClassifier, ThresholdClassifier

from ..model.cutoff import Cutoff
from ..scorecard import Scorecard
from .model import ScorecardModel


class Unwrapped(NamedTuple):
    """A scorecard's model, and what turns its probabilities into the decision that is made.

    Attributes
    ----------
    model : ScorecardModel
    name : str
        That of the outermost model, which is the one that the user named.
    calibrations : tuple of CalibratedClassifier
        In the order in which they apply.
    threshold : float or None
        The second of two classes is chosen from this calibrated probability up. With None, the
        likeliest class is.
    """

    model: ScorecardModel
    name: str
    calibrations: tuple[CalibratedClassifier, ...] = ()
    threshold: float | None = None

    @property
    def is_wrapped(self) -> bool:
        """Whether probabilities or decisions can differ from the scorecard's own."""
        return bool(self.calibrations) or self.threshold is not None

    @property
    def cutoff(self) -> Cutoff | None:
        """Where the decision changes, on the final probabilities; None if the likeliest wins."""
        card = self.model.scorecard
        if self.threshold is not None:
            return Cutoff(card.classes[1], self.threshold)
        return None if self.calibrations else card.cutoff

    def as_scorecard(self) -> Scorecard | None:
        """Return the scorecard that answers as the whole model does; None if it is calibrated."""
        card = self.model.scorecard
        if self.calibrations:
            return None
        return card if self.threshold is None else card.with_cutoff(card.classes[1], self.threshold)

    @property
    def rule(self) -> str:
        """What is added to the sum of scores, in a sentence or two; empty if nothing is."""
        sentences = ["The probabilities are calibrated."] if self.calibrations else []
        return " ".join(sentences + ([self.cutoff.rule] if self.cutoff else []))

    def decide(self, probabilities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Turn the scorecard's probabilities (rows, classes) into classes and final ones."""
        if not self.is_wrapped:
            return self.model.scorecard.decide(probabilities), probabilities
        for calibration in self.calibrations if len(probabilities) else ():
            probabilities = calibration.calibrated_probs(probabilities)
        if self.threshold is None:
            return probabilities.argmax(axis=1), probabilities
        return (probabilities[:, 1] >= self.threshold).astype(np.intp), probabilities


def unwrap(model: Model | None) -> Unwrapped | None:
    """Take a model apart, be it wrapped or not. Returns None if it holds no scorecard."""
    name = getattr(model, "name", "") or type(model).__name__
    # A wrapper asks only for probabilities, so a threshold further in has no effect.
    threshold = float(model.threshold) if isinstance(model, ThresholdClassifier) else None
    calibrations: tuple[CalibratedClassifier, ...] = ()
    while isinstance(model, CalibratedClassifier | ThresholdClassifier):
        if isinstance(model, CalibratedClassifier):
            calibrations = (model, *calibrations)
        model = model.base_model
    if not isinstance(model, ScorecardModel):
        return None
    return Unwrapped(model, name, calibrations, threshold)
