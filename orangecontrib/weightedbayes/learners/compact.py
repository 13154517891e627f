"""A model on one page: a few lines of whole points."""

from ..estimators import CompactNB
from ..fit.recipes import Compact
from .base import BayesLearner


class CompactNaiveBayesLearner(BayesLearner):
    """A points card: a logistic model of a few lines, such as "age < 30: +5", to add up by hand.

    Parameters
    ----------
    max_lines : int
        The maximum number of lines, besides the base. There are fewer if more would not help.
    max_conditions : {1, 2}
        With 2, up to four lines may join two attributes.
    keep : Scorecard, optional
        A compact card whose lines stay, while their points are fitted again. Attributes of which
        `bins`, `special` or `types` say something new get new lines.
    preprocessors, class_weight, row_weights, missing, monotone, monotone_class
        As in `RefinedNaiveBayesLearner`, but missing values are learnt by default.

    Examples
    --------
    >>> model = CompactNaiveBayesLearner(max_lines=2)(Table("titanic"))
    >>> model.scorecard.points_frame()["rule"].tolist()
    ['base', 'sex is female', 'sex is male']
    """

    name = "compact naive bayes"
    _recipe_type, _estimator = Compact, CompactNB
    _varied = ("max_lines", "max_conditions")
