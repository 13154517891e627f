"""Readable classifiers of the naive Bayes family for Orange, and Weka's ARFF files."""

from . import arff  # noqa: F401 (registers the file format)
from .learners import (
    DataWarning,
    PairwiseNaiveBayesLearner,
    RefinedNaiveBayesLearner,
    ScorecardModel,
    SelectiveNaiveBayesLearner,
    TextNaiveBayesLearner,
    WeightedNaiveBayesLearner,
    WeightedNaiveBayesModel,
)
from .scorecard import Scorecard

__all__ = [
    "DataWarning",
    "PairwiseNaiveBayesLearner",
    "RefinedNaiveBayesLearner",
    "Scorecard",
    "ScorecardModel",
    "SelectiveNaiveBayesLearner",
    "TextNaiveBayesLearner",
    "WeightedNaiveBayesLearner",
    "WeightedNaiveBayesModel",
]
