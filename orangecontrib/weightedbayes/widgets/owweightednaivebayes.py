"""The Weighted Naive Bayes widget."""

from contextlib import suppress
from html import escape
from typing import Any

from Orange.data import Table
from Orange.preprocess.score import Scorer
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Input, Msg

from ..learners import SCHEMES, WeightedNaiveBayesLearner, weights_from_table
from ..learners.weighted import weight_column
from .learning.counting import CountingLearnerWidget
from .shared.messages import say
from .shared.options import Choice, OptionBox

WEIGHTINGS = {key: Choice(s.label, escape(s.description)) for key, s in SCHEMES.items()}
SCALINGS = {
    "auto": Choice(
        "Automatic",
        "Kullback-Leibler weights and a scorer's weights get the scaling 'Fitted'. Other weights "
        "are not scaled.",
    ),
    "fitted": Choice(
        "Fitted",
        "The weights are raised to a power and multiplied by a factor, both chosen to give the "
        "best probabilities. The power makes the weights more alike. The factor corrects for "
        "related attributes, whose evidence would count twice.",
    ),
    "max": Choice("Largest is 1", "No attribute counts more than in plain naive Bayes."),
    "mean": Choice("Average is 1", "The weights have the same sum as in plain naive Bayes."),
    "none": Choice("None", "The weights as the scheme gives them."),
}
#: Own weights are not scaled, and Rank's scores are often far below this.
SMALL_WEIGHT = 0.5


class OWWeightedNaiveBayes(CountingLearnerWidget):
    """Weighs attributes by a scheme, by a table of weights, or by a scorer."""

    name = "Weighted Naive Bayes"
    description = "Naive Bayes in which each attribute counts by its weight."
    icon = "icons/WeightedNaiveBayes.svg"
    priority = 10
    keywords = (
        "weighted naive bayes, plain naive bayes, equal weights, laplace, kullback-leibler, kl, "
        "gain ratio, wanbia, wnb, gaussian, kernel density"
    )

    LEARNER = WeightedNaiveBayesLearner

    weighting = Setting("kl")
    scaling = Setting("auto")
    numeric = Setting("discretize")
    weights: Table | None = None
    scorer: Scorer | None = None

    class Inputs(CountingLearnerWidget.Inputs):
        # Explicit, so that a link from a data widget goes to Data without a question.
        weights = Input("Weights", Table, explicit=True)
        scorer = Input("Scorer", Scorer)

    class Error(CountingLearnerWidget.Error):
        bad_weights = Msg("{}")

    class Warning(CountingLearnerWidget.Warning):
        small_weights = Msg(
            "No weight is above {:.2g}, so the prior may outweigh the attributes. "
            "Consider the scaling 'Fitted'."
        )

    class Information(CountingLearnerWidget.Information):
        scorer_ignored = Msg("The scorer is ignored while weights are connected.")

    def add_main_layout(self) -> None:
        """Add the options."""
        box = OptionBox(self, "Weights")
        box.add_choice(
            "weighting",
            "Scheme:",
            WEIGHTINGS,
            "How the attributes' weights are found. A connected Weights or Scorer replaces it.",
        )
        self.source_label = box.add_note()
        box.add_choice(
            "scaling",
            "Scaling:",
            SCALINGS,
            "Scaling changes the size of the weights, and keeps their order. Larger weights make "
            "the attributes count more against the prior, and the probabilities more extreme.",
        )
        super().add_main_layout()

    @Inputs.weights
    def set_weights(self, weights: Table | None) -> None:
        """Take a table with a row per attribute: its name and its weight."""
        self.weights = weights
        self._source_changed()

    @Inputs.scorer
    def set_scorer(self, scorer: Scorer | None) -> None:
        """Take a scorer, such as Logistic Regression or Random Forest."""
        self.scorer = scorer
        self._source_changed()

    def _source_changed(self) -> None:
        self.learner = self.model = None  # so that handleNewSignals makes new ones
        source = self._connected_source()
        self.controls.weighting.setEnabled(source is None)
        self.source_label.say(f"Replaced by {source}." if source else "")
        self.Information.scorer_ignored(shown=self.weights is not None and self.scorer is not None)

    def _connected_source(self) -> str | None:
        if self.weights is not None:
            with suppress(ValueError):  # create_learner shows that error
                return (
                    f"the column '{weight_column(self.weights.domain).name}' of the Weights input"
                )
            return "the table on the Weights input"
        if self.scorer is not None:
            return f"the scores of {getattr(self.scorer, 'name', type(self.scorer).__name__)}"
        return None

    def create_learner(self, **_: Any) -> WeightedNaiveBayesLearner | None:
        """Return the learner, or None if the table of weights is unusable."""
        self.Error.bad_weights.clear()
        self.Warning.small_weights.clear()
        weighting = self.weighting if self.scorer is None else self.scorer
        if self.weights is not None:
            try:
                weighting = weights_from_table(self.weights)
            except ValueError as error:
                say(self.Error.bad_weights, error)
                return None
            largest = max(weighting.values(), default=0)
            if self.scaling == "auto" and 0 < largest < SMALL_WEIGHT:
                self.Warning.small_weights(largest)
        return super().create_learner(weighting=weighting)

    def get_learner_parameters(self) -> dict[str, Any]:
        """Add to the report what replaces the scheme."""
        return {"Weights": self._connected_source()} | super().get_learner_parameters()
