"""Naive Bayes for texts, and for counts of their words."""

from collections.abc import Mapping

from Orange.data import Table

from ..common.matrices import as_matrix
from ..estimators import TextNB
from ..fit.recipes import Text
from ..fit.recipes.text import holds_counts
from .base import BayesLearner
from .schema import text_variables
from .variables import feature_of


class TextNaiveBayesLearner(BayesLearner):
    """Naive Bayes on the words that a document has, each with a weight.

    Parameters
    ----------
    weighting : {"auto", "kl", "uniform"}
        Weights that the data decide, the paper's, or none.
    types : mapping or None
        The columns set to "text" are the texts. By default those are the columns of sentences,
        metas included, unless the table holds counts of words already.
    preprocessors, class_weight, row_weights
        As in `WeightedNaiveBayesLearner`.
    """

    name = "text naive bayes"
    _recipe_type, _estimator = Text, TextNB


def texts_used(data: Table, types: Mapping[str, str]) -> list[str]:
    """Name the columns whose words the learner would count."""
    names = [variable.name for variable in text_variables(data, types, finds_text=True)]
    if not names or "text" in types.values():
        return names
    unused = {*names, *(name for name, kind in types.items() if kind == "ignore")}
    others = {
        i: feature_of(v) for i, v in enumerate(data.domain.attributes) if v.name not in unused
    }
    return [] if holds_counts(as_matrix(data.X)[:, list(others)], [*others.values()]) else names
