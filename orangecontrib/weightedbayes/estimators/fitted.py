"""The estimators whose tables are fitted discriminatively."""

from ..fit.recipes import Pairwise, Refined
from .base import ScorecardClassifier


class RefinedNB(ScorecardClassifier):
    """One table of scores per attribute, as in naive Bayes, but fitted discriminatively.

    The arguments are those of `RefinedNaiveBayesLearner`, less `preprocessors`.
    """

    _recipe_type = Refined


class PairwiseNB(ScorecardClassifier):
    """An additive model with a table per attribute and per chosen pair.

    The arguments are those of `PairwiseNaiveBayesLearner`, less `preprocessors`.
    """

    _recipe_type = Pairwise
