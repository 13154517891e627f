"""The learner widgets' controls, and the options of the two that count values in bins."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from AnyQt.QtCore import QModelIndex, Qt
from AnyQt.QtWidgets import QComboBox, QFormLayout, QLabel, QWidget
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.itemmodels import PyListModel

from ..core.recipes.arguments import MAX_BINS
from .learner_base import BayesLearnerWidget


class Choice(NamedTuple):
    """How a value of a learner's argument is shown in a drop-down list."""

    label: str
    tooltip: str


BINNINGS = {
    "mdl": Choice(
        "Entropy (MDL)",
        "Cut where the classes change, for as long as a cut pays for itself. "
        "An attribute with no cut has weight 0.",
    ),
    "equal-frequency": Choice("Equal frequency", "Bins that hold equally many rows."),
    "equal-width": Choice("Equal width", "Bins that span equally long intervals."),
}


class _ChoiceModel(PyListModel):
    """Shows labels, while the setting holds the key: saved workflows outlive new labels."""

    def __init__(self, choices: Mapping[str, Choice], parent: QWidget) -> None:
        super().__init__(list(choices), parent)
        self._choices = choices

    def data(self, index: QModelIndex, role: int = Qt.DisplayRole) -> str | None:
        if not index.isValid():
            return None
        choice = self._choices[self[index.row()]]
        return {Qt.DisplayRole: choice.label, Qt.ToolTipRole: _wrapped(choice.tooltip)}.get(role)


def _wrapped(tooltip: str) -> str:
    # Qt breaks a tooltip into lines only if it is HTML.
    return f"<p>{tooltip}</p>"


class OptionBox:
    """A titled box of labelled controls, each bound to a setting of the widget."""

    def __init__(self, widget: BayesLearnerWidget, title: str) -> None:
        self._widget = widget
        self.form = QFormLayout(fieldGrowthPolicy=QFormLayout.AllNonFixedFieldsGrow)
        # Narrower, and the window would cut its title and its status bar short.
        gui.widgetBox(widget.controlArea, title, orientation=self.form, minimumWidth=250)

    def add_choice(
        self, setting: str, label: str, choices: Mapping[str, Choice], tooltip: str
    ) -> QComboBox:
        """Add a drop-down list."""
        widget = self._widget
        model = _ChoiceModel(choices, widget)
        combo = gui.comboBox(None, widget, setting, model=model, callback=widget.settings_changed)
        return self._add(label, combo, tooltip)

    def add_number(
        self, setting: str, label: str | QWidget, span: tuple[float, float], tooltip: str
    ) -> QWidget:
        """Add a spin box, with decimals if the span's ends have them."""
        widget = self._widget
        kind = {"spinType": float, "decimals": 3, "step": 0.1} if isinstance(span[0], float) else {}
        spin = gui.spin(
            None,
            widget,
            setting,
            *span,
            alignment=Qt.AlignRight,
            callback=widget.settings_changed,
            **kind,
        )
        return self._add(label, spin, tooltip)

    def _add(self, label: str | QWidget, control: QWidget, tooltip: str) -> QWidget:
        caption = QLabel(label) if isinstance(label, str) else label
        for part in (caption, control):
            part.setToolTip(_wrapped(tooltip))
        self.form.addRow(caption, control)
        return control


class CountingLearnerWidget(BayesLearnerWidget, openclass=True):  # type: ignore[call-arg]
    """Adds the options for binning and smoothing."""

    alpha = Setting(1.0)
    discretization = Setting("mdl")
    n_bins = Setting(4)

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

    def counting_arguments(self) -> dict[str, Any]:
        """Return the arguments that both learners take."""
        names = ("alpha", "discretization", "n_bins", "preprocessors")
        return {name: getattr(self, name) for name in names}

    def get_learner_parameters(self) -> dict[str, Any]:
        """Return the options for the report."""
        return {
            "Numeric attributes": BINNINGS[self.discretization].label,
            "Number of bins": self.discretization != "mdl" and self.n_bins,
            "Smoothing": f"{self.alpha:g}",
        }
