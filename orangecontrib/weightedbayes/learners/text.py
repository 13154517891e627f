"""Naive Bayes for texts, and for counts of their words."""

from collections.abc import Mapping

from Orange.data import Table

from ..estimators import TextNB
from ..fit.recipes import Text
from .base import BayesLearner
from .schema import text_variables


class TextNaiveBayesLearner(BayesLearner):
    """Naive Bayes on the words that a document has, each with a weight.

    Parameters
    ----------
    weighting : {"auto", "kl", "uniform"}
        Weights that the data decide, the paper's, or none.
    types : mapping or None
        The columns set to "text" are the texts. By default those are all columns of words,
        text metas included, unless the table is a bag of words.
    preprocessors, class_weight, row_weights
        As in `WeightedNaiveBayesLearner`.
    """

    name = "text naive bayes"
    _recipe_type, _estimator = Text, TextNB


def texts_used(data: Table, types: Mapping[str, str]) -> list[str]:
    """Name the columns whose words the learner would count."""
    return [variable.name for variable in text_variables(data, types, finds_text=True)]
