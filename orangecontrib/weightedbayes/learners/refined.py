"""Naive Bayes' form, fitted to predict well."""

from ..estimators import RefinedNB
from ..fit.recipes import Refined
from .base import BayesLearner


class RefinedNaiveBayesLearner(BayesLearner):
    """An additive logistic model (GAM) in the form of naive Bayes: a table for each attribute.

    Parameters
    ----------
    regularization : float
        Multiplies the penalty that the learner finds for itself. Above 1 the tables are flatter
        and predictions nearer to the prior; below 1 they follow the training rows more closely.
    preprocessors : list of Orange preprocessors, optional
    class_weight, row_weights, missing
        As in `WeightedNaiveBayesLearner`.
    monotone : mapping, optional
        From a numeric attribute's name to +1 or -1: as it rises, the probability of
        `monotone_class` may only rise, or only fall.
    monotone_class : str, optional
        One of the two classes; by default the last.

    Examples
    --------
    >>> data = Table("iris")
    >>> model = RefinedNaiveBayesLearner()(data)
    >>> bool((model(data) == data.Y).mean() > 0.95)
    True
    """

    name = "refined naive bayes"
    _recipe_type, _estimator = Refined, RefinedNB
    _varied = ("regularization",)
