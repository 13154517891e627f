"""The refined fit, with tables for pairs of attributes."""

from ..estimators import PairwiseNB
from .base import BayesLearner


class PairwiseNaiveBayesLearner(BayesLearner):
    """An additive logistic model with pairwise interactions (GA2M), in the form of naive Bayes.

    Each attribute has a table of scores, and so have some pairs of attributes.

    Examples
    --------
    >>> from Orange.data import Table
    >>> model = PairwiseNaiveBayesLearner(max_pairs=1)(Table("titanic"))
    >>> [term.name for term in model.scorecard.pairs]
    ['status × sex']
    """

    name = "pairwise naive bayes"
    _estimator = PairwiseNB
