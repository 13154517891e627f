"""The options of the learners that count values in bins."""

from typing import Any

from Orange.widgets.settings import Setting

from ...core.recipes.arguments import MAX_BINS
from .options import Choice, OptionBox
from .steering import SteeredWidget

BINNINGS = {
    "mdl": Choice(
        "Entropy (MDL)",
        "Cut where the classes change, for as long as a cut pays for itself. "
        "An attribute with no cut has weight 0.",
    ),
    "equal-frequency": Choice("Equal frequency", "Bins that hold equally many rows."),
    "equal-width": Choice("Equal width", "Bins that span equally long intervals."),
}


class CountingLearnerWidget(SteeredWidget, openclass=True):  # type: ignore[call-arg]
    """Adds the options for binning and smoothing."""

    alpha = Setting(1.0)
    discretization = Setting("mdl")
    n_bins = Setting(4)
    missing = Setting("ignore")

    def add_main_layout(self) -> None:
        """Add the box of options. Subclasses put theirs above it."""
        box = OptionBox(self, "Counting")
        binning = box.add_choice(
            "discretization",
            "Numeric attributes:",
            BINNINGS,
            "How numeric and time attributes are cut into bins. "
            "Cross-validation finds the cuts on each fold's training rows.",
        )
        bins = box.add_number(
            "n_bins", "Number of bins:", (2, MAX_BINS), "For bins of equal frequency or width."
        )
        box.add_number(
            "alpha",
            "Smoothing (α):",
            (0.001, 1000.0),
            "Added to every count, so that no value rules a class out. 1 is Laplace's rule.",
        )

        def enable_bins() -> None:
            bins.setEnabled(binning.model()[binning.currentIndex()] != "mdl")

        binning.currentIndexChanged.connect(enable_bins)
        enable_bins()
        super().add_main_layout()

    def counting_arguments(self) -> dict[str, Any]:
        """Return the arguments that both learners take."""
        names = ("alpha", "discretization", "n_bins")
        return {name: getattr(self, name) for name in names} | self.shared_arguments()

    def get_learner_parameters(self) -> dict[str, Any]:
        """Return the options for the report."""
        return {
            "Numeric attributes": BINNINGS[self.discretization].label,
            "Number of bins": self.discretization != "mdl" and self.n_bins,
            "Smoothing": f"{self.alpha:g}",
            **super().get_learner_parameters(),
        }
