"""The Selective Bayesian Classifier."""

from Orange.base import Learner

from ..estimators import SelectiveNB
from ..fit.recipes import Selective
from .base import CountingLearner, varied


class SelectiveNaiveBayesLearner(CountingLearner):
    """Naive Bayes on attributes added one at a time, for as long as accuracy does not fall.

    Parameters
    ----------
    scoring : {"leave-one-out", "training"}
        How accuracy is measured. "training" is Langley and Sage's way; an identifier fools it.
    max_attributes : int, optional
        The maximum number of attributes.
    alpha, discretization, n_bins, preprocessors, class_weight, row_weights, missing, numeric
        As in `WeightedNaiveBayesLearner`.

    Examples
    --------
    >>> model = SelectiveNaiveBayesLearner(max_attributes=1)(Table("titanic"))
    >>> [(name, round(accuracy, 3)) for name, accuracy in model.search_trace.steps]
    [('sex', 0.776)]
    """

    name = "selective naive bayes"
    _recipe_type, _estimator = Selective, SelectiveNB

    @property
    def fitted_parameters(self) -> list[Learner.FittedParameter]:
        """What Parameter Fitter may vary."""
        most = varied(
            "max_attributes",
            "Maximum number of attributes",
            most=max(100, self.max_attributes or 0),
        )
        return [most, *super().fitted_parameters]
