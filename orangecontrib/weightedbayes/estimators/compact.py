"""The estimator of a model that fits on a page."""

from ..fit.algorithms import Compact
from .base import ScorecardClassifier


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
