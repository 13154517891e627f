"""Orange learners on top of the core's algorithms, their model, and its result tables."""

from ..common.messages import DataWarning
from ..fit.algorithms.arguments import DISCRETIZATIONS, MISSING, ROW_WEIGHTS, SCORINGS
from ..fit.weighting import SCALINGS, SCHEMES
from .counting import SelectiveNaiveBayesLearner, TreeAugmentedNaiveBayesLearner
from .logistic import CompactNaiveBayesLearner, PairwiseNaiveBayesLearner, RefinedNaiveBayesLearner
from .model import ScorecardModel, WeightedNaiveBayesModel
from .stability import resampled_weights
from .text import TextNaiveBayesLearner
from .weighted import WeightedNaiveBayesLearner, weights_from_table

__all__ = [
    "DISCRETIZATIONS",
    "MISSING",
    "ROW_WEIGHTS",
    "SCALINGS",
    "SCHEMES",
    "SCORINGS",
    "CompactNaiveBayesLearner",
    "DataWarning",
    "PairwiseNaiveBayesLearner",
    "RefinedNaiveBayesLearner",
    "ScorecardModel",
    "SelectiveNaiveBayesLearner",
    "TextNaiveBayesLearner",
    "TreeAugmentedNaiveBayesLearner",
    "WeightedNaiveBayesLearner",
    "WeightedNaiveBayesModel",
    "resampled_weights",
    "weights_from_table",
]
