"""The options of the learners that count values in bins."""

from Orange.widgets.settings import Setting
from Orange.widgets.widget import Msg

from ...common.messages import listing
from ...fit.algorithms.arguments import MAX_BINS
from ...learners import ScorecardModel
from ..shared.messages import say
from ..shared.options import Choice, OptionBox
from ..shared.unused import can_be_cut
from .shared_options import TableLearnerWidget

BINNINGS = {
    "mdl": Choice(
        "Entropy (MDL)",
        "Put cut points where the classes change. "
        "An attribute that is discretized to one interval has weight 0.",
    ),
    "equal-frequency": Choice("Equal frequency", "Bins that hold equally many rows."),
    "equal-width": Choice("Equal width", "Bins that span equally long intervals."),
}
NUMERICS = {
    "discretize": Choice(
        "Discretize", "Divide each numeric attribute into bins, and count the rows in each bin."
    ),
    "gaussian": Choice(
        "Normal density", "A mean and a standard deviation for each class, as in the textbooks."
    ),
    "kernel": Choice(
        "Kernel density", "A smooth curve for each class, which may be skewed or have many peaks."
    ),
}
#: In fewer rows than this, MDL turns down even cut points that are plain to see.
FEW_ROWS = 100


class CountingLearnerWidget(TableLearnerWidget, openclass=True):  # type: ignore[call-arg]
    """Adds the options for binning and smoothing, and with the setting `numeric` for densities."""

    alpha = Setting(1.0)
    discretization = Setting("mdl")
    n_bins = Setting(4)
    missing = Setting("ignore")

    class Information(TableLearnerWidget.Information):
        no_cuts = Msg(
            "Entropy (MDL) finds no cut point in {}, so the model ignores them. "
            "To use every attribute, set Discretization to Equal frequency."
        )

    def add_main_layout(self) -> None:
        """Add the box of options. Subclasses put theirs above it."""
        box = OptionBox(self, "Estimation")
        if hasattr(self, "numeric"):
            box.add_choice(
                "numeric",
                "Numeric attributes:",
                NUMERICS,
                "How P(a | c) is estimated for numbers and times. With a density, the bins below "
                "serve only the weighting schemes that count rows, such as Kullback-Leibler.",
            )
        binning = box.add_choice(
            "discretization",
            "Discretization:",
            BINNINGS,
            "How numeric and time attributes are discretized. "
            "Cross-validation finds the cut points on each fold's training rows.",
        )
        self.uncut_note = box.add_note()
        bins = box.add_number(
            "n_bins",
            "Number of bins:",
            (2, MAX_BINS),
            "This applies to bins of equal frequency or equal width.",
        )
        box.add_number(
            "alpha",
            "Laplace smoothing (α):",
            (0.0, 1000.0),
            "This number is added to every count. With 0, one count of 0 rules a class out (the "
            "zero-frequency problem).",
        )

        def enable_bins() -> None:
            bins.setEnabled(binning.model()[binning.currentIndex()] != "mdl")

        binning.currentIndexChanged.connect(enable_bins)
        enable_bins()
        super().add_main_layout()

    def set_model(self, model: ScorecardModel | None) -> None:
        """Keep a model, and say which attributes MDL dropped."""
        super().set_model(model)
        if model is None:
            self.uncut_note.withdraw(for_now=self.data is not None)
            self.Information.no_cuts.clear()
            return
        card = model.scorecard
        fixed = self.named_arguments()["bins"] or ()
        names = [f.name for f in card.features if f.span and can_be_cut(card, f.name)]
        names = [name for name in names if name not in fixed and not card.feature(name).special]
        self.uncut_note.say(f"Discretized to one interval: {listing(names, 3)}." if names else "")
        # Most tables have a few weak attributes, whose loss does not matter.
        is_starved = (card.about.rows or 0) < FEW_ROWS or 2 * len(names) >= len(card.features)
        say(self.Information.no_cuts, listing(names) if is_starved else "")
