"""The estimators whose tables are smoothed counts."""

from ..fit.recipes import Selective, TreeAugmented, Weighted
from .base import ScorecardClassifier
from .incremental import IncrementalClassifier


class WeightedNB(IncrementalClassifier):
    """Naive Bayes whose attributes count by their weights; by default Lee's KL weights.

    The arguments are those of `WeightedNaiveBayesLearner`, less `preprocessors`.

    Examples
    --------
    >>> import pandas as pd
    >>> X = pd.DataFrame({"sky": ["sun", "sun", "rain", "rain"]})
    >>> WeightedNB().fit(X, ["out", "out", "in", "in"]).predict(X[1:3]).tolist()
    ['out', 'in']
    """

    _recipe_type = Weighted


class SelectiveNB(ScorecardClassifier):
    """Naive Bayes on attributes added one at a time, for as long as accuracy does not fall.

    The arguments are those of `SelectiveNaiveBayesLearner`, less `preprocessors`.
    """

    _recipe_type = Selective


class TreeAugmentedNB(ScorecardClassifier):
    """Naive Bayes in which each attribute may also depend on one other, its parent (TAN).

    The arguments are those of `TreeAugmentedNaiveBayesLearner`, less `preprocessors`.

    Examples
    --------
    >>> import pandas as pd
    >>> X = pd.DataFrame({"left": list("aabb") * 5, "right": list("abab") * 5})
    >>> y = ["same", "other", "other", "same"] * 5
    >>> TreeAugmentedNB().fit(X, y).predict(X[:4]).tolist()
    ['same', 'other', 'other', 'same']
    """

    _recipe_type = TreeAugmented
