"""The learners as scikit-learn estimators, for DataFrames, arrays and sparse matrices."""

from .base import ScorecardClassifier
from .compact import CompactNB
from .counting import SelectiveNB, TreeAugmentedNB, WeightedNB
from .fitted import PairwiseNB, RefinedNB
from .text import TextNB

__all__ = [
    "CompactNB",
    "PairwiseNB",
    "RefinedNB",
    "ScorecardClassifier",
    "SelectiveNB",
    "TextNB",
    "TreeAugmentedNB",
    "WeightedNB",
]
