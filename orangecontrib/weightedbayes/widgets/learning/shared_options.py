"""The options that the learners share: column types, weights, missing values and own bins."""

from collections.abc import Sequence
from inspect import signature
from typing import Any

from AnyQt.QtWidgets import QWidget
from Orange.widgets.settings import Setting
from Orange.widgets.utils.owlearnerwidget import OWBaseLearner
from Orange.widgets.widget import Input, Msg

from ...common.messages import listing
from ...features import KINDS
from ...learners import ScorecardModel
from ...learners.variables import feature_of
from ..bins.edits import Bins
from ..shared.messages import say
from ..shared.options import Choice, FoldingBox, Note
from .base import BayesLearnerWidget
from .column_types import AUTOMATIC, HELP, TypesButton
from .named_values import NamedValues, among, edited

CLASS_WEIGHTS = {
    "equal": Choice("Equal", "Predict the most probable class."),
    "balanced": Choice("Balanced", "Predict as if all classes were equally common."),
    "costs": Choice("By cost", "Enter the cost of misclassifying a row of each class."),
}
ROW_WEIGHTS = {
    "auto": Choice(
        "Automatic", "Whole numbers are taken as counts, and other numbers as relative weights."
    ),
    "counts": Choice("Counts", "A row of weight 3 is three identical rows."),
    "relative": Choice(
        "Relative", "Only the ratios of the row weights matter, as with survey weights."
    ),
}
COSTS = "The cost of misclassifying a row of each class:"
MISSING = {
    "ignore": Choice("Ignore", "A missing value is left out of the calculation."),
    "learn": Choice("Learn", "A missing value is a value of its own, with its own scores."),
}


class OptionsWidget(BayesLearnerWidget, openclass=True):  # type: ignore[call-arg]
    """Adds the box "More options". A subclass with the setting `missing` gets it there too.

    Values by name stay in the workflow whatever the data, since a learner may be used with none.
    """

    learner: Any
    #: From Edit Bins, in a subclass that has that input.
    bins = Bins({})
    class_weighting = Setting("equal")
    class_costs: dict[str, float] = Setting({}, schema_only=True)
    row_weights = Setting("auto")
    column_types: dict[str, str] = Setting({}, schema_only=True)

    class Warning(BayesLearnerWidget.Warning):
        unused_names = Msg("The settings for {} do not apply to this data.")

    def add_main_layout(self) -> None:
        """Add the box. Subclasses put theirs above it."""
        self.bins_note = Note()
        self.controlArea.layout().addWidget(self.bins_note)
        box = self.more_options = FoldingBox(self, "More options")
        button = TypesButton(self._type_changed, self.LEARNER._algorithm_type.takes_text)
        self.types_button = box.add("Column types:", button, HELP)
        weighting = box.add_choice(
            "class_weighting",
            "Class weights:",
            CLASS_WEIGHTS,
            "Moves the decision towards the classes whose mistakes cost most. The tables stay as "
            "they are, and the probabilities no longer match how often the classes occur.",
        )
        self.costs_label = box.add_note()
        self.costs_view = NamedValues({}, self._cost_changed)
        box.addRow(self.costs_view)
        box.add_choice(
            "row_weights",
            "Row weights:",
            ROW_WEIGHTS,
            "What the rows' weights mean, if they have any.",
        )
        if hasattr(self, "missing"):
            box.add_choice(
                "missing", "Missing values:", MISSING, "Whether a missing value is evidence."
            )
        weighting.activated.connect(self.show_names)
        box.button.toggled.connect(self.show_names)
        self.show_names()

    def _options_set(self) -> dict[QWidget, bool]:
        """Tell for each control whether it differs from the learner's default."""
        defaults = {"class_weighting": "equal", "row_weights": "auto"}
        if hasattr(self, "missing"):
            defaults["missing"] = self.LEARNER.missing
        found = {getattr(self.controls, n): getattr(self, n) != v for n, v in defaults.items()}
        return found | {self.types_button: bool(self.column_types)}

    def handleNewSignals(self) -> None:
        """List the new data's names, and make a new learner if other values now apply."""
        self.show_names()
        if self.learner is not None and any(
            getattr(self.learner, name) != value for name, value in self.named_arguments().items()
        ):
            self.learner = self.model = None
        super().handleNewSignals()

    def show_names(self, *_: object) -> None:
        """Fill the tables of values by name."""
        self.more_options.show_rows(self._options_set())
        self.types_button.show_names(self.column_names(), self.column_types)
        by_cost, names = self.class_weighting == "costs", self.class_names()
        self.costs_view.show_names(names, self.class_costs)
        self.costs_view.setVisible(by_cost and bool(names))
        self.costs_label.say((COSTS if names else "Connect Data to set costs.") if by_cost else "")
        own = self._own_bins().edits
        self.bins_note.say(f"Own bins for {listing(own, 3)}." if own else "")
        say(self.Warning.unused_names, listing(self.unused_names()))

    def unused_names(self) -> list[str]:
        """Return the names that have a value, but are not in the data."""
        costs = self.class_costs if self.class_weighting == "costs" else {}
        given_and_known = (
            (costs, set(self.class_names())),
            (self.column_types, set(self.column_names())),
            (self.bins.edits, self._own_bins().edits),
        )
        return [name for given, known in given_and_known for name in given if name not in known]

    def _own_bins(self) -> Bins:
        if self.data is None or not self.bins.edits:
            return self.bins
        domain, features = self.data.domain, []
        for name in self.used_names():
            if name in self.bins.edits:
                feature = feature_of(domain[name])
                kind = self.column_types.get(name, feature.kind)
                features.append(feature if kind == feature.kind else KINDS[kind](name))
        return self.bins.suited(features)

    def column_names(self) -> list[str]:
        """Return the columns that can be given a type, or without data those that have one."""
        if self.data is None:
            return list(self.column_types)
        domain = self.data.domain
        return [variable.name for variable in (*domain.attributes, *domain.metas)]

    def used_names(self) -> list[str]:
        """Return the columns that the learner reads: the attributes, and metas that have a type."""
        attributes = {v.name for v in self.data.domain.attributes} if self.data is not None else ()
        kinds = dict.fromkeys(attributes, AUTOMATIC) | self.column_types
        return [name for name in self.column_names() if kinds.get(name, "ignore") != "ignore"]

    def _type_changed(self, name: str, kind: str) -> None:
        self.column_types = edited(self.column_types, name, kind, AUTOMATIC, self.column_names())
        self.show_names()
        self.settings_changed()

    def set_model(self, model: ScorecardModel | None) -> None:
        """Keep a model, and say among the types what it left out."""
        super().set_model(model)
        self.types_button.show_left_out(model.scorecard.about.left_out if model else ())

    def class_names(self) -> Sequence[str]:
        """Return the data's classes, or without data those that have a cost."""
        if self.data is None:
            return list(self.class_costs)
        return getattr(self.data.domain.class_var, "values", ())

    def _cost_changed(self, name: str, cost: float) -> None:
        self.class_costs = edited(self.class_costs, name, cost, 1, self.class_names())
        self.Warning.unused_names.clear()
        self.settings_changed()

    def named_arguments(self) -> dict[str, Any]:
        """Return the learner's arguments that depend on the data's names."""
        weights: Any = "balanced" if self.class_weighting == "balanced" else None
        if self.class_weighting == "costs":
            weights = among(self.class_costs, self.class_names())
        return {"class_weight": weights, "types": among(self.column_types, self.column_names())}

    def create_learner(self, **others: Any) -> Any:
        """Return a learner whose arguments are the settings of the same names, or `others`."""
        names = [name for name in signature(self.LEARNER).parameters if hasattr(self, name)]
        settings = {name: getattr(self, name) for name in names}
        return self.LEARNER(**settings | self.named_arguments() | others)

    def get_learner_parameters(self) -> dict[str, Any]:
        """Add the values by name to the report."""
        options, named = super().get_learner_parameters(), self.named_arguments()
        if isinstance(costs := named["class_weight"], dict):
            options["Class weights"] = ", ".join(f"{n}: {cost:g}" for n, cost in costs.items())
        if types := named["types"]:
            options["Column types"] = ", ".join(f"{n}: {kind}" for n, kind in types.items())
        if self.data is not None and not self.data.has_weights():
            del options["Row weights"]
        return options | {f"Bins of {name}": edit for name, edit in self._own_bins().edits.items()}


class TableLearnerWidget(OptionsWidget, openclass=True):  # type: ignore[call-arg]
    """Gives its learner `bins` and `special`, for the edited attributes that the data has."""

    class Inputs(OWBaseLearner.Inputs):
        bins = Input("Bins", Bins)

    @Inputs.bins
    def set_bins(self, bins: Bins | None) -> None:
        """Take the edits. `handleNewSignals` then makes a new learner."""
        self.bins = bins or Bins({})

    def named_arguments(self) -> dict[str, Any]:
        """Return the learner's arguments that depend on the data's names."""
        return super().named_arguments() | self._own_bins().arguments
