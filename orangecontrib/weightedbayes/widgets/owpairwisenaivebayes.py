"""The Pairwise Naive Bayes widget."""

from typing import Any

from Orange.widgets.settings import Setting

from ..common.messages import counted, listing
from ..learners import PairwiseNaiveBayesLearner, ScorecardModel
from .learning.fitted import FittedLearnerWidget
from .learning.options import OptionBox


class OWPairwiseNaiveBayes(FittedLearnerWidget):
    """Fits tables of scores for the attributes, and for the pairs that act together."""

    name = "Pairwise Naive Bayes"
    description = "Tables of scores for attributes, and for the pairs of them that act together."
    icon = "icons/PairwiseNaiveBayes.svg"
    priority = 32
    keywords = "pairwise naive bayes, pairs, interactions, additive, gam, ga2m, ebm, monotone"

    LEARNER = PairwiseNaiveBayesLearner

    missing = Setting("learn")
    limit_pairs = Setting(False)
    max_pairs = Setting(10)

    def add_fitting_options(self, box: OptionBox) -> None:
        """Fill the first box."""
        box.add_limit(
            "limit_pairs",
            "max_pairs",
            "Most pairs:",
            (0, 10_000),
            "Without a limit the data decide. Fewer pairs are quicker to read.",
        )
        self.pairs_note = box.add_note()
        super().add_fitting_options(box)

    def set_model(self, model: ScorecardModel | None) -> None:
        """Keep a model, and say how many pairs it took."""
        super().set_model(model)
        if model is None:
            self.pairs_note.withdraw(for_now=self.data is not None)
        elif names := [pair.name for pair in model.scorecard.pairs]:
            self.pairs_note.say(f"Took {counted(len(names), 'pair')}: {listing(names, 2)}.")
        else:
            self.pairs_note.say("Took no pairs, so each attribute acts alone.")

    def create_learner(self) -> PairwiseNaiveBayesLearner:
        """Return a learner with the current options."""
        most = self.max_pairs if self.limit_pairs else None
        return self.LEARNER(most, self.regularization, **self.shared_arguments())

    def get_learner_parameters(self) -> dict[str, Any]:
        """Return the options for the report."""
        most = self.limit_pairs and str(self.max_pairs)
        return {"Most pairs": most, **super().get_learner_parameters()}

    def send_report(self) -> None:
        """Report the options, the data and the pairs."""
        super().send_report()
        if self.model:
            pairs = ", ".join(pair.name for pair in self.model.scorecard.pairs)
            self.report_text_items("Model", {"Pairs": pairs or "None"})
