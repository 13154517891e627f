"""Naive Bayes' form, fitted to predict well."""

from collections.abc import Mapping
from typing import Any

from Orange.base import Learner

from ..core.recipes import Refined
from ..estimators import RefinedNB
from .base import BayesLearner, varied


class RefinedNaiveBayesLearner(BayesLearner):
    """One table of scores per attribute, as in naive Bayes, but fitted discriminatively.

    Parameters
    ----------
    regularization : float
        Multiplies the penalty that the learner finds for itself. Above 1 the tables are flatter
        and predictions nearer to the prior; below 1 they follow the training rows more closely.
    preprocessors : list of Orange preprocessors, optional
    class_weight, row_weights, missing
        As in `WeightedNaiveBayesLearner`.
    monotone : mapping, optional
        From a numeric attribute's name to +1 or -1: as it rises, the probability of the last of
        two classes may only rise, or only fall.

    Examples
    --------
    >>> data = Table("iris")
    >>> model = RefinedNaiveBayesLearner()(data)
    >>> bool((model(data) == data.Y).mean() > 0.95)
    True
    """

    name = "refined naive bayes"
    _recipe_type, _estimator = Refined, RefinedNB
    monotone: Mapping[str, int] | None = None  # learners that 0.1.0 pickled lack it

    def __init__(
        self,
        regularization: float = 1.0,
        preprocessors: Any = None,
        class_weight: str | Mapping[Any, float] | None = None,
        row_weights: str = "auto",
        missing: str = "ignore",
        monotone: Mapping[str, int] | None = None,
    ) -> None:
        self.regularization, self.monotone = regularization, monotone
        self.class_weight, self.row_weights, self.missing = class_weight, row_weights, missing
        super().__init__(preprocessors)

    @property
    def fitted_parameters(self) -> list[Learner.FittedParameter]:
        """What Parameter Fitter may vary."""
        return [varied("regularization", "Regularization")]
