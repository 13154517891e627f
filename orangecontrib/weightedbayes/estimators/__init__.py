"""The learners as scikit-learn estimators, for DataFrames, arrays and sparse matrices."""

from .base import ScorecardClassifier
from .counting import SelectiveNB, TreeAugmentedNB, WeightedNB
from .fitted import CompactNB, PairwiseNB, RefinedNB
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
