"""The learners that choose naive Bayes' structure: its attributes, or their parents."""

from ..estimators import SelectiveNB, TreeAugmentedNB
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
