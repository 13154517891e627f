"""Naive Bayes' form, fitted to predict well."""

from typing import Any

from Orange.base import Learner
from Orange.data import Domain, Table

from ..common.blocks import Progress
from ..core.refinement import refine
from ..core.sample import Sample
from ..core.scores import Scores
from . import arguments
from .base import BayesLearner, varied
from .model import Fit

MEANING = (
    "The mean size of what the attribute adds to the scores of the training rows. "
    "Scaled so that the largest is 1."
)


class RefinedNaiveBayesLearner(BayesLearner):
    """One table of scores per attribute, as in naive Bayes, but fitted discriminatively.

    Parameters
    ----------
    regularization : float
        Multiplies the penalty that the learner finds for itself. Above 1 the tables are flatter
        and predictions nearer to the prior; below 1 they follow the training rows more closely.
    preprocessors : list of Orange preprocessors, optional

    Examples
    --------
    >>> data = Table("iris")
    >>> model = RefinedNaiveBayesLearner()(data)
    >>> bool((model(data) == data.Y).mean() > 0.95)
    True
    """

    name = "refined naive bayes"

    def __init__(self, regularization: float = 1.0, preprocessors: Any = None) -> None:
        self.regularization = regularization
        super().__init__(preprocessors)

    def _check_arguments(self) -> None:
        arguments.positive("regularization", self.regularization)

    @property
    def fitted_parameters(self) -> list[Learner.FittedParameter]:
        """What Parameter Fitter may vary."""
        return [varied("regularization", "Regularization")]

    def _fit(self, sample: Sample, data: Table, original: Domain, progress: Progress) -> Fit:
        fitted = refine(sample, float(self.regularization), progress=progress)
        scores = Scores(fitted.counts.coding, fitted.log_prior, fitted.table)
        return Fit(fitted.counts, scores, fitted.weights, MEANING, scaling="max")
