"""The learners as scikit-learn estimators, for DataFrames, arrays and sparse matrices."""

from .base import ScorecardClassifier
from .counting import SelectiveNB, WeightedNB
from .fitted import PairwiseNB, RefinedNB
from .text import TextNB

__all__ = ["PairwiseNB", "RefinedNB", "ScorecardClassifier", "SelectiveNB", "TextNB", "WeightedNB"]
