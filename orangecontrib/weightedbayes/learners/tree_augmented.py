"""Tree-augmented naive Bayes."""

from ..estimators import TreeAugmentedNB
from ..fit.recipes import TreeAugmented
from .base import BayesLearner


class TreeAugmentedNaiveBayesLearner(BayesLearner):
    """Naive Bayes in which each attribute may also depend on one other, its parent (TAN).

    Each edge is one of the scorecard's `pairs`, with the features (parent, child).
    `backoff=0, scaling="none"` is the textbook's model.

    Parameters
    ----------
    alpha : float
        Laplace smoothing of P(c) and P(a | c).
    backoff : float
        The number of imagined rows that draw P(a | parent, c) towards P(a | c). Edges that are
        no stronger than chance are left out. With 0 there is one spanning tree, and `alpha`
        smooths its tables too.
    scaling : {"fitted", "none"}
        Whether all scores are multiplied by the one factor that gives the best probabilities.
    discretization, n_bins, preprocessors, class_weight, row_weights, missing, types, bins, special
        As in `WeightedNaiveBayesLearner`.

    Examples
    --------
    >>> model = TreeAugmentedNaiveBayesLearner()(Table("titanic"))
    >>> [edge.features for edge in model.scorecard.pairs]
    [('sex', 'status'), ('status', 'age')]
    """

    name = "tree-augmented naive bayes"
    _recipe_type, _estimator = TreeAugmented, TreeAugmentedNB
    _varied = ("backoff", "n_bins", "alpha")
