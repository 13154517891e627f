"""The Refined Naive Bayes widget."""

from Orange.widgets.settings import Setting

from ..learners import RefinedNaiveBayesLearner
from .learning.fitted import FittedLearnerWidget


class OWRefinedNaiveBayes(FittedLearnerWidget):
    """Fits naive Bayes' tables of scores to predict well."""

    name = "Refined Naive Bayes"
    description = "One table of scores per attribute, as in naive Bayes, fitted to predict well."
    icon = "icons/RefinedNaiveBayes.svg"
    priority = 30
    keywords = "refined naive bayes, discriminative, additive, gam, monotone"

    LEARNER = RefinedNaiveBayesLearner

    missing = Setting("ignore")

    def create_learner(self) -> RefinedNaiveBayesLearner:
        """Return a learner with the current options."""
        return self.LEARNER(self.regularization, **self.shared_arguments())
