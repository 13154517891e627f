"""A model on one page: a few lines of whole points."""

from ..estimators import CompactNB
from .base import BayesLearner


class CompactNaiveBayesLearner(BayesLearner):
    """A logistic model in the form of naive Bayes, with a few lines of whole points.

    Its points card has lines such as "age < 30: +5", which can be added up by hand.

    Examples
    --------
    >>> from Orange.data import Table
    >>> model = CompactNaiveBayesLearner(max_lines=2)(Table("titanic"))
    >>> model.scorecard.points_frame()["rule"].tolist()
    ['base', 'sex is female', 'sex is male']
    """

    name = "compact naive bayes"
    _estimator = CompactNB
