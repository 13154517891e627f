"""Naive Bayes with one weight per attribute."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from Orange.data import Domain, Table
from Orange.preprocess.score import Scorer

from ..common.blocks import Progress, stage
from ..core.sample import Sample
from ..core.scores import Scores
from ..core.weighting import SCALINGS, SCHEMES, scale
from . import arguments
from .base import CountingLearner
from .checks import teaching_rows
from .given_weights import checked_weights, weights_by_name, weights_by_scorer
from .model import Fit

SCALED = {"max": " Scaled so that the largest is 1.", "mean": " Scaled so that the average is 1."}


class WeightedNaiveBayesLearner(CountingLearner):
    """Naive Bayes whose attributes count by their weights; by default Lee's KL weights.

    Parameters
    ----------
    weighting : str, mapping or Orange scorer
        "kl", "kl-unsplit", "uniform", "tree", "svm", "correlation" or "likelihood"; a weight for
        every attribute's name; or a scorer, whose negative scores are taken as 0.
    scaling : {"auto", "max", "mean", "none"}
        Makes the largest weight 1, or the average 1. "auto" is "max" for the two KL schemes and
        for scorers, and "none" otherwise.
    alpha : float
        Added to every count; above 0.
    discretization : {"mdl", "equal-frequency", "equal-width"}
        How numeric and time attributes are binned, after the preprocessors.
    n_bins : int
        The number of bins of equal frequency or width.
    preprocessors : list of Orange preprocessors, optional

    Examples
    --------
    >>> model = WeightedNaiveBayesLearner()(Table("titanic"))
    >>> {name: round(weight, 2) for name, weight in model.attribute_weights.items()}
    {'status': 0.17, 'age': 0.12, 'sex': 1.0}
    """

    name = "weighted naive bayes"

    def __init__(
        self,
        weighting: str | Mapping[str, float] | Scorer = "kl",
        scaling: str = "auto",
        alpha: float = 1.0,
        discretization: str = "mdl",
        n_bins: int = 4,
        preprocessors: Any = None,
    ) -> None:
        self.weighting, self.scaling = weighting, scaling
        super().__init__(alpha, discretization, n_bins, preprocessors)

    def _check_arguments(self) -> None:
        super()._check_arguments()
        if isinstance(self.weighting, Mapping):
            self.weighting = checked_weights(self.weighting)
        elif not isinstance(self.weighting, Scorer):
            others = ", a mapping from attribute names to weights, or an Orange scorer"
            arguments.one_of("weighting", self.weighting, SCHEMES, others)
        arguments.one_of("scaling", self.scaling, SCALINGS)

    def _fit(self, sample: Sample, data: Table, original: Domain, progress: Progress) -> Fit:
        likelihoods = self._likelihoods(sample, stage(progress, 0, 0.6))
        informative = likelihoods.counts.informative
        weights = np.zeros(len(informative))
        if isinstance(self.weighting, str):
            scheme = SCHEMES[self.weighting]
            meaning, auto = scheme.description, scheme.scaling
            if informative.any():
                weights = scheme.weigh(sample, likelihoods, stage(progress, 0.6, 1))
        elif isinstance(self.weighting, Mapping):
            meaning, auto = "Your own weights.", "none"
            weights = weights_by_name(self.weighting, data.domain, original)
        else:
            meaning, auto = f"The scores of {type(self.weighting).__name__}.", "max"
            if informative.any():
                weights = weights_by_scorer(self.weighting, teaching_rows(data))
        scaling = auto if self.scaling == "auto" else self.scaling
        weights = scale(np.where(informative, weights, 0.0), scaling)
        scores = Scores.weighted(likelihoods, weights)
        meaning += SCALED.get(scaling, "")
        name = self.weighting if isinstance(self.weighting, str) else None
        return Fit(likelihoods.counts, scores, weights, meaning, scheme=name, scaling=scaling)
