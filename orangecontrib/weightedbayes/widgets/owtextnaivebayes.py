"""The Text Naive Bayes widget."""

from typing import Any

from Orange.widgets.settings import Setting

from ..learners import TextNaiveBayesLearner
from .learning.options import Choice, OptionBox
from .learning.steering import SteeredWidget

WEIGHTINGS = {
    "auto": Choice("Automatic", "The weights that predict best on the training documents."),
    "kl": Choice("Kullback-Leibler", "The paper's weight of each word's presence."),
    "uniform": Choice("Uniform", "Every word counts the same."),
}


class OWTextNaiveBayes(SteeredWidget):
    """Fits naive Bayes on word counts."""

    name = "Text Naive Bayes"
    description = "Naive Bayes on the words that a document has, each with a weight."
    icon = "icons/TextNaiveBayes.svg"
    priority = 34
    keywords = "text naive bayes, multinomial, bag of words, documents, spam, tf-idf"

    LEARNER = TextNaiveBayesLearner

    weighting = Setting("auto")

    def add_main_layout(self) -> None:
        """Add the options."""
        OptionBox(self, "Words").add_choice(
            "weighting", "Weights:", WEIGHTINGS, "How much each word counts."
        )
        super().add_main_layout()

    def create_learner(self) -> TextNaiveBayesLearner:
        """Return a learner with the current options."""
        return self.LEARNER(self.weighting, **self.shared_arguments())

    def get_learner_parameters(self) -> dict[str, Any]:
        """Return the options for the report."""
        return {"Weights": WEIGHTINGS[self.weighting].label, **super().get_learner_parameters()}
