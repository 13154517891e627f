"""The Selective Bayesian Classifier."""

from typing import Any

import numpy as np
from Orange.base import Learner
from Orange.data import Domain, Table

from ..common.blocks import Progress, stage
from ..core.sample import Sample
from ..core.scores import Scores
from ..core.selection import select
from . import arguments
from .base import CountingLearner, varied
from .model import Fit
from .results import SearchTrace, Step

SCORINGS = ("leave-one-out", "training")


class SelectiveNaiveBayesLearner(CountingLearner):
    """Naive Bayes on attributes added one at a time, for as long as accuracy does not fall.

    Parameters
    ----------
    scoring : {"leave-one-out", "training"}
        How accuracy is measured. "training" is Langley and Sage's way; an identifier fools it.
    max_attributes : int, optional
        The most attributes to add.
    alpha, discretization, n_bins, preprocessors
        As in `WeightedNaiveBayesLearner`.

    Examples
    --------
    >>> model = SelectiveNaiveBayesLearner(max_attributes=1)(Table("titanic"))
    >>> [(name, round(accuracy, 3)) for name, accuracy in model.search_trace.steps]
    [('sex', 0.776)]
    """

    name = "selective naive bayes"

    def __init__(
        self,
        scoring: str = "leave-one-out",
        max_attributes: int | None = None,
        alpha: float = 1.0,
        discretization: str = "mdl",
        n_bins: int = 4,
        preprocessors: Any = None,
    ) -> None:
        self.scoring, self.max_attributes = scoring, max_attributes
        super().__init__(alpha, discretization, n_bins, preprocessors)

    def _check_arguments(self) -> None:
        super()._check_arguments()
        arguments.one_of("scoring", self.scoring, SCORINGS)
        if self.max_attributes is not None:
            self.max_attributes = arguments.whole("max_attributes", self.max_attributes, 1)

    @property
    def fitted_parameters(self) -> list[Learner.FittedParameter]:
        """What Parameter Fitter may vary."""
        most = varied("max_attributes", "Most attributes", most=max(100, self.max_attributes or 0))
        return [most, *super().fitted_parameters]

    def _fit(self, sample: Sample, data: Table, original: Domain, progress: Progress) -> Fit:
        likelihoods = self._likelihoods(sample, stage(progress, 0, 0.3))
        leave_one_out = self.scoring == "leave-one-out"
        search = select(
            sample, likelihoods, leave_one_out, self.max_attributes, stage(progress, 0.3, 1)
        )
        weights = np.zeros(len(sample.n_values))
        weights[[attribute for attribute, _ in search.steps]] = 1

        def named(attribute: int, accuracy: float) -> Step:
            return Step(data.domain[attribute].name, accuracy)

        trace = SearchTrace(
            search.baseline,
            tuple(named(*step) for step in search.steps),
            search.stop.value,
            named(*search.rejected) if search.rejected else None,
        )
        meaning = "1 if the search selected the attribute, and 0 if not."
        scores = Scores.weighted(likelihoods, weights)
        return Fit(likelihoods.counts, scores, weights, meaning, trace)
