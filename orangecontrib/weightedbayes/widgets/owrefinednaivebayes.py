"""The Refined Naive Bayes widget."""

from Orange.widgets.settings import Setting

from ..learners import RefinedNaiveBayesLearner
from .learning.logistic import FittedLearnerWidget


class OWRefinedNaiveBayes(FittedLearnerWidget):
    """Fits naive Bayes' tables of scores to predict well."""

    name = "Refined Naive Bayes"
    description = "An additive logistic model (GAM) in the form of naive Bayes."
    icon = "icons/RefinedNaiveBayes.svg"
    priority = 30
    keywords = "refined naive bayes, logistic regression, discriminative, additive, gam, monotone"

    introduction = (
        "A logistic model in the form of naive Bayes (GAM): a table of scores for each attribute. "
        "The tables are fitted together, and not estimated from counts."
    )

    LEARNER = RefinedNaiveBayesLearner

    missing = Setting("ignore")
