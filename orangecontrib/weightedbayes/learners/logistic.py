"""The learners of logistic models in the form of naive Bayes."""

from ..estimators import CompactNB, PairwiseNB, RefinedNB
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


class CompactNaiveBayesLearner(BayesLearner):
    """A logistic model in the form of naive Bayes, with a few lines of whole points.

    Its points card has lines such as "age < 30: +5", which can be added up by hand.

    Examples
    --------
    >>> from Orange.data import Table
    >>> model = CompactNaiveBayesLearner(max_lines=2)(Table("titanic"))
    >>> model.scorecard.points_frame()["rule"].tolist()
    ['base', 'sex is female', 'sex is male']
    """

    name = "compact naive bayes"
    _estimator = CompactNB
