"""The estimators whose tables are smoothed counts."""

from ..fit.algorithms import Selective, TreeAugmented, Weighted
from .base import ScorecardClassifier
from .incremental import IncrementalClassifier


class WeightedNB(IncrementalClassifier):
    """Naive Bayes in which each attribute counts by its weight; by default Lee's KL weight.

    A weight is the exponent of P(a | c). `weighting="uniform"` gives plain naive Bayes.

    Examples
    --------
    >>> import pandas as pd
    >>> X = pd.DataFrame({"sky": ["sun", "sun", "rain", "rain"]})
    >>> WeightedNB().fit(X, ["out", "out", "in", "in"]).predict(X[1:3]).tolist()
    ['out', 'in']
    """

    _algorithm_type = Weighted


class SelectiveNB(ScorecardClassifier):
    """Naive Bayes on attributes added one at a time, for as long as accuracy does not fall.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True, as_frame=True)
    >>> model = SelectiveNB(max_attributes=1).fit(X, y)
    >>> model.scorecard_.search_frame()["attribute"].tolist()
    ['petal width (cm)']
    """

    _algorithm_type = Selective


class TreeAugmentedNB(ScorecardClassifier):
    """Naive Bayes in which each attribute may also depend on one other, its parent (TAN).

    `backoff=0, scaling="none"` is the textbook's model.

    Examples
    --------
    >>> import pandas as pd
    >>> X = pd.DataFrame({"left": list("aabb") * 5, "right": list("abab") * 5})
    >>> y = ["same", "other", "other", "same"] * 5
    >>> TreeAugmentedNB().fit(X, y).predict(X[:4]).tolist()
    ['same', 'other', 'other', 'same']
    """

    _algorithm_type = TreeAugmented
