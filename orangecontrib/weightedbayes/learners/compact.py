"""A model on one page: a few lines of whole points."""

from ..estimators import CompactNB
from ..fit.recipes import Compact
from .base import BayesLearner


class CompactNaiveBayesLearner(BayesLearner):
    """A logistic model of a few lines, such as "age < 30: +5", whose total gives the probability.

    Parameters
    ----------
    max_lines : int
        The maximum number of lines, besides the base. There are fewer if more would not help.
    max_conditions : {1, 2}
        The maximum number of conditions in a line. A range, such as "30 ≤ age < 50", is two.
    preprocessors, class_weight, row_weights, missing, monotone, monotone_class
        As in `RefinedNaiveBayesLearner`, but missing values are learnt by default.

    Examples
    --------
    >>> model = CompactNaiveBayesLearner(max_lines=1)(Table("titanic"))
    >>> len(model.scorecard.points_frame())
    2
    """

    name = "compact naive bayes"
    _recipe_type, _estimator = Compact, CompactNB
    _varied = ("max_lines", "max_conditions")
