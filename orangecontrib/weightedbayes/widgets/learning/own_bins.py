"""The input from Edit Bins, which the learners for tables share."""

from typing import Any

from Orange.widgets.utils.owlearnerwidget import OWBaseLearner
from Orange.widgets.widget import Input

from ...common.messages import listing
from ...features import KINDS
from ...learners.variables import feature_of
from ..bins.edits import Bins
from .options import Note
from .steering import SteeredWidget


class TableLearnerWidget(SteeredWidget, openclass=True):  # type: ignore[call-arg]
    """Gives its learner `bins` and `special`, for the edited attributes that the data has."""

    class Inputs(OWBaseLearner.Inputs):
        bins = Input("Bins", Bins)

    def __init__(self) -> None:
        self.bins = Bins({})
        super().__init__()

    def add_main_layout(self) -> None:
        """Add a line that names the edited attributes."""
        self.bins_note = Note()
        self.controlArea.layout().addWidget(self.bins_note)
        super().add_main_layout()

    @Inputs.bins
    def set_bins(self, bins: Bins | None) -> None:
        """Take the edits. `handleNewSignals` then makes a new learner."""
        self.bins = bins or Bins({})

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

    def show_names(self, *_: object) -> None:
        """Fill the tables of values by name, and name the edited attributes."""
        super().show_names()
        names = self._own_bins().edits
        self.bins_note.say(f"Own bins for {listing(names, 3)}." if names else "")

    def unused_names(self) -> list[str]:
        """Return the names that have a value, but are not in the data."""
        used = self._own_bins().edits
        return super().unused_names() + [name for name in self.bins.edits if name not in used]

    def named_arguments(self) -> dict[str, Any]:
        """Return the learner's arguments that depend on the data's names."""
        return super().named_arguments() | self._own_bins().arguments

    def get_learner_parameters(self) -> dict[str, Any]:
        """Return the options for the report."""
        own = {f"Bins of {name}": str(edit) for name, edit in self._own_bins().edits.items()}
        return super().get_learner_parameters() | own
