"""The Pairwise Naive Bayes widget."""

from typing import Any

from Orange.widgets.settings import Setting
from Orange.widgets.widget import Msg

from ..common.messages import counted, listing
from ..learners import PairwiseNaiveBayesLearner, ScorecardModel
from ..model.terms import TIMES
from .learning.logistic import FittedLearnerWidget
from .learning.pairs import HELP, Pairs, PairsButton
from .shared.messages import report_texts, say
from .shared.options import OptionBox


class OWPairwiseNaiveBayes(FittedLearnerWidget):
    """Fits tables of scores for the attributes, and for the pairs that act together."""

    name = "Pairwise Naive Bayes"
    description = "An additive logistic model with pairwise interactions (GA2M)."
    icon = "icons/PairwiseNaiveBayes.svg"
    priority = 32
    keywords = "pairwise naive bayes, pairs, interactions, additive, gam, ga2m, ebm, monotone"

    introduction = (
        "A logistic model in the form of naive Bayes, with pairwise interactions (GA2M): "
        "a table of scores for each attribute, and for some pairs of attributes."
    )

    LEARNER = PairwiseNaiveBayesLearner

    missing = Setting("learn")
    limit_pairs = Setting(False)
    max_pairs = Setting(10)
    #: Exactly these pairs, by name; with None the data decide.
    chosen_pairs: Pairs | None = Setting(None, schema_only=True)

    class Warning(FittedLearnerWidget.Warning):
        monotone_pairs = Msg("A pair could reverse a monotone effect, so these are left out: {}.")

    def add_fitting_options(self, box: OptionBox) -> None:
        """Fill the first box."""
        self.pairs_button = box.add("Pairwise interactions:", PairsButton(self.choose_pairs), HELP)
        box.add_limit(
            "limit_pairs",
            "max_pairs",
            "Maximum number of pairs:",
            (0, 10_000),
            "Without a limit, the learner keeps every pair that helps. A model with fewer pairs "
            "is easier to read.",
        )
        self.pairs_note = box.add_note()
        super().add_fitting_options(box)

    def choose_pairs(self, pairs: Pairs | None) -> None:
        """Take exactly these pairs, or with None let the data decide."""
        self.chosen_pairs = pairs
        self.show_names()
        self.settings_changed()

    def _pairable_names(self) -> list[str]:
        if self.data is None:
            return list(dict.fromkeys(name for pair in self.chosen_pairs or () for name in pair))
        return self.used_names()

    def _pairs_in_data(self) -> Pairs:
        names = set(self._pairable_names())
        return [pair for pair in self.chosen_pairs or () if names.issuperset(pair)]

    def _show_pairs(self) -> None:
        is_automatic, pairs = self.chosen_pairs is None, self.named_arguments()["pairs"]
        fitted = None
        if self.model and self.model.learner.pairs is None:
            fitted = [pair.features for pair in self.model.scorecard.pairs]
        chosen = None if is_automatic else self._pairs_in_data()
        self.pairs_button.show_pairs(self._pairable_names(), chosen, fitted)
        self.controls.limit_pairs.setEnabled(is_automatic)
        self.controls.max_pairs.setEnabled(is_automatic and self.limit_pairs)
        lost = [TIMES.join(pair) for pair in chosen or () if pair not in pairs]
        say(self.Warning.monotone_pairs, listing(lost))

    def show_names(self, *_: object) -> None:
        """Fill the tables of values by name, and the list of pairs."""
        super().show_names()
        self._show_pairs()

    def settings_changed(self, *_: object) -> None:
        """Ask for a new fit. A new direction may rule out a pair."""
        self._show_pairs()
        super().settings_changed()

    def unused_names(self) -> list[str]:
        """Return the names that have a value, but are not in the data."""
        known = self._pairs_in_data()
        unused = [TIMES.join(pair) for pair in self.chosen_pairs or () if pair not in known]
        return super().unused_names() + unused

    def named_arguments(self) -> dict[str, Any]:
        """Return the learner's arguments that depend on the data's names."""
        arguments = super().named_arguments()
        monotone = set(arguments["monotone"] or ())
        pairs = [pair for pair in self._pairs_in_data() if monotone.isdisjoint(pair)]
        return arguments | {"pairs": None if self.chosen_pairs is None else pairs}

    def set_model(self, model: ScorecardModel | None) -> None:
        """Keep a model, and say how many pairs it took."""
        super().set_model(model)
        self._show_pairs()
        if model is None:
            self.pairs_note.withdraw(for_now=self.data is not None)
        elif names := [pair.name for pair in model.scorecard.pairs]:
            self.pairs_note.say(
                f"The model has {counted(len(names), 'pair')}: {listing(names, 2)}."
            )
        else:
            self.pairs_note.say("The model has no pairs, so each attribute acts alone.")

    def create_learner(self, **_: Any) -> PairwiseNaiveBayesLearner:
        """Return a learner with the current options."""
        most = self.max_pairs if self.limit_pairs and self.chosen_pairs is None else None
        return super().create_learner(max_pairs=most)

    def get_learner_parameters(self) -> dict[str, Any]:
        """Add the user's pairs to the report."""
        pairs = self.named_arguments()["pairs"]
        chosen = pairs is not None and (", ".join(map(TIMES.join, pairs)) or "None")
        return {"Chosen pairs": chosen} | super().get_learner_parameters()

    def send_report(self) -> None:
        """Report the options, the data and the pairs."""
        super().send_report()
        if self.model:
            pairs = ", ".join(pair.name for pair in self.model.scorecard.pairs)
            report_texts(self, "Model", {"Pairs": pairs or "None"})
