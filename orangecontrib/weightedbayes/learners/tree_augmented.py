"""Tree-augmented naive Bayes."""

from ..estimators import TreeAugmentedNB
from .base import BayesLearner


class TreeAugmentedNaiveBayesLearner(BayesLearner):
    """Naive Bayes in which each attribute may also depend on one other, its parent (TAN).

    Each edge is one of the scorecard's `pairs`, with the features (parent, child).
    `backoff=0, scaling="none"` is the textbook's model.

    Examples
    --------
    >>> from Orange.data import Table
    >>> model = TreeAugmentedNaiveBayesLearner()(Table("titanic"))
    >>> [edge.features for edge in model.scorecard.pairs]
    [('sex', 'status'), ('status', 'age')]
    """

    name = "tree-augmented naive bayes"
    _estimator = TreeAugmentedNB
