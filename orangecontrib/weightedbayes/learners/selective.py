"""The Selective Bayesian Classifier."""

from ..estimators import SelectiveNB
from .base import BayesLearner


class SelectiveNaiveBayesLearner(BayesLearner):
    """Naive Bayes on attributes added one at a time, for as long as accuracy does not fall.

    Examples
    --------
    >>> from Orange.data import Table
    >>> model = SelectiveNaiveBayesLearner(max_attributes=1)(Table("titanic"))
    >>> [(name, round(accuracy, 3)) for name, accuracy in model.search_trace.steps]
    [('sex', 0.776)]
    """

    name = "selective naive bayes"
    _estimator = SelectiveNB
