"""Naive Bayes for word counts."""

from ..core.recipes import Text
from ..estimators import TextNB
from .base import BayesLearner
from .model import ScorecardModel


class TextNaiveBayesLearner(BayesLearner):
    """Naive Bayes on the words that a document has, each with a weight.

    Parameters
    ----------
    weighting : {"auto", "kl", "uniform"}
        Weights that the data decide, the paper's, or none.
    preprocessors, class_weight, row_weights
        As in `WeightedNaiveBayesLearner`.
    """

    __returns__ = ScorecardModel
    name = "text naive bayes"
    _recipe_type, _estimator = Text, TextNB
