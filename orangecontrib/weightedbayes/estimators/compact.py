"""The estimator of a model that fits on a page."""

from ..fit.recipes import Compact
from .base import ScorecardClassifier


class CompactNB(ScorecardClassifier):
    """A base and a few lines of whole points; see `scorecard_.points_frame()`.

    The arguments are those of `CompactNaiveBayesLearner`, less `preprocessors`.
    """

    _recipe_type = Compact
