"""The Refined Naive Bayes widget."""

from typing import Any

from Orange.widgets.settings import Setting

from ..learners import RefinedNaiveBayesLearner
from .learner_base import BayesLearnerWidget
from .learner_options import OptionBox


class OWRefinedNaiveBayes(BayesLearnerWidget):
    """Fits naive Bayes' tables of scores to predict well."""

    name = "Refined Naive Bayes"
    description = "One table of scores per attribute, as in naive Bayes, fitted to predict well."
    icon = "icons/RefinedNaiveBayes.svg"
    priority = 30
    keywords = "refined naive bayes, discriminative, additive, gam"

    LEARNER = RefinedNaiveBayesLearner

    regularization = Setting(1.0)

    def add_main_layout(self) -> None:
        """Add the one option."""
        OptionBox(self, "Fitting").add_number(
            "regularization",
            "Regularization:",
            (0.001, 1000.0),
            "1 suits most data. Larger values flatten the tables, which tempers predictions; "
            "smaller ones let them follow the training rows more closely.",
        )

    def create_learner(self) -> RefinedNaiveBayesLearner:
        """Return a learner with the current option."""
        return self.LEARNER(self.regularization, self.preprocessors)

    def get_learner_parameters(self) -> dict[str, Any]:
        """Return the option for the report."""
        return {"Regularization": f"{self.regularization:g}"}
