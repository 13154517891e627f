"""Naive Bayes' form, fitted to predict well."""

from ..estimators import RefinedNB
from .base import BayesLearner


class RefinedNaiveBayesLearner(BayesLearner):
    """An additive logistic model (GAM) in the form of naive Bayes.

    Each attribute has a table of scores. The tables are fitted together, and not estimated from
    counts, so they do not assume conditional independence.

    Examples
    --------
    >>> from Orange.data import Table
    >>> data = Table("iris")
    >>> model = RefinedNaiveBayesLearner()(data)
    >>> bool((model(data) == data.Y).mean() > 0.95)
    True
    """

    name = "refined naive bayes"
    _estimator = RefinedNB
