"""Orange learners on top of the core, their one model, and its result tables."""

from ..common.messages import DataWarning
from ..core.weighting import SCALINGS, SCHEMES
from .arguments import DISCRETIZATIONS
from .given_weights import weights_from_table
from .model import WeightedNaiveBayesModel
from .refined import RefinedNaiveBayesLearner
from .selective import SCORINGS, SelectiveNaiveBayesLearner
from .stability import resampled_weights
from .weighted import WeightedNaiveBayesLearner

__all__ = [
    "DISCRETIZATIONS",
    "SCALINGS",
    "SCHEMES",
    "SCORINGS",
    "DataWarning",
    "RefinedNaiveBayesLearner",
    "SelectiveNaiveBayesLearner",
    "WeightedNaiveBayesLearner",
    "WeightedNaiveBayesModel",
    "resampled_weights",
    "weights_from_table",
]
