"""Orange learners on top of the core's algorithms, their model, and its result tables."""

from ..common.messages import DataWarning
from ..fit.algorithms.arguments import DISCRETIZATIONS, MISSING, ROW_WEIGHTS, SCORINGS
from ..fit.weighting import SCALINGS, SCHEMES
from .compact import CompactNaiveBayesLearner
from .model import ScorecardModel, WeightedNaiveBayesModel
from .pairwise import PairwiseNaiveBayesLearner
from .refined import RefinedNaiveBayesLearner
from .selective import SelectiveNaiveBayesLearner
from .stability import resampled_weights
from .text import TextNaiveBayesLearner
from .tree_augmented import TreeAugmentedNaiveBayesLearner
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
