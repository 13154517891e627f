"""The estimators whose tables are fitted discriminatively."""

from ..fit.algorithms import Compact, Pairwise, Refined
from .base import ScorecardClassifier


class RefinedNB(ScorecardClassifier):
    """An additive logistic model (GAM) in the form of naive Bayes.

    Each attribute has a table of scores. The tables are fitted together, and not estimated from
    counts, so they do not assume conditional independence.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True, as_frame=True)
    >>> RefinedNB().fit(X, y).predict(X[::50]).tolist()
    [0, 1, 2]
    """

    _algorithm_type = Refined


class PairwiseNB(ScorecardClassifier):
    """An additive logistic model with pairwise interactions (GA2M), in the form of naive Bayes.

    Each attribute has a table of scores, and so have some pairs of attributes.

    Examples
    --------
    >>> import pandas as pd
    >>> X = pd.DataFrame({"left": list("aabb") * 25, "right": list("abab") * 25})
    >>> model = PairwiseNB().fit(X, ["same", "other", "other", "same"] * 25)
    >>> [pair.name for pair in model.scorecard_.pairs]
    ['left × right']
    """

    _algorithm_type = Pairwise


class CompactNB(ScorecardClassifier):
    """A logistic model in the form of naive Bayes, with a few lines of whole points.

    The lines, such as "age < 30: +5", are in `scorecard_.points_frame()`.

    Examples
    --------
    >>> import pandas as pd
    >>> X = pd.DataFrame({"rain": [i / 10 for i in range(100)]})
    >>> model = CompactNB().fit(X, ["go"] * 60 + ["stay"] * 40)
    >>> model.predict(pd.DataFrame({"rain": [2, 8]})).tolist()
    ['go', 'stay']
    """

    _algorithm_type = Compact
