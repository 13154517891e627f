"""Weighted, selective and refined naive Bayes for Orange, and Weka's ARFF files."""

from . import arff  # noqa: F401 (registers the file format)
from .learners import (
    DataWarning,
    RefinedNaiveBayesLearner,
    SelectiveNaiveBayesLearner,
    WeightedNaiveBayesLearner,
    WeightedNaiveBayesModel,
)

__all__ = [
    "DataWarning",
    "RefinedNaiveBayesLearner",
    "SelectiveNaiveBayesLearner",
    "WeightedNaiveBayesLearner",
    "WeightedNaiveBayesModel",
]
