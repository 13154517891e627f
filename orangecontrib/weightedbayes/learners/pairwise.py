"""The refined fit, with tables for pairs of attributes."""

from ..estimators import PairwiseNB
from ..fit.recipes import Pairwise
from .base import BayesLearner


class PairwiseNaiveBayesLearner(BayesLearner):
    """An additive logistic model with pairwise interactions (GA2M), in the form of naive Bayes.

    Parameters
    ----------
    max_pairs : int, optional
        The maximum number of pairs. By default the data decide.
    regularization, preprocessors, class_weight, row_weights, missing, monotone
        As in `RefinedNaiveBayesLearner`, but missing values are learnt by default.
    pairs : list of (str, str), optional
        Exactly these pairs, whatever the evidence; [] takes none.

    Examples
    --------
    >>> model = PairwiseNaiveBayesLearner(max_pairs=1)(Table("titanic"))
    >>> [term.name for term in model.scorecard.pairs]
    ['status × sex']
    """

    name = "pairwise naive bayes"
    _recipe_type, _estimator = Pairwise, PairwiseNB
    _varied = ("max_pairs", "regularization")
