"""Weighted, selective and refined naive Bayes for Orange, and Weka's ARFF files."""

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
