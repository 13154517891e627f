"""The control area of Attribute Weights."""

from Orange.widgets import gui
from Orange.widgets.widget import OWWidget

from ..shared.controls import SPIN
from ..shared.options import OptionBox

#: Saved workflows hold these numbers. They are Rank's.
SELECT_NONE, SELECT_ALL, SELECT_MANUAL, SELECT_BEST = range(4)
MOST = 1_000_000


def add_controls(widget: OWWidget) -> None:
    """Fill the widget's control area."""
    tooltip = "This model orders the bars, is explained below them, and gives the output Values."
    widget.add_model_combo("Sort and Explain By", widget.lead_changed, tooltip)
    tooltip = "Rank the words by their weight, or by how much they speak for one class."
    box = OptionBox(widget, "Strongest Words For", widget.class_changed)
    widget.class_combo = box.add_names("word_class", "", tooltip)

    box = OptionBox(widget, "Display", widget.redraw)
    tooltip = "Draw only the attributes with the longest bars. The outputs do not change."
    box.add_limit("limit_shown", "n_shown", "Only the top:", (1, MOST), tooltip)
    tooltip = "Mark the weight that a shuffled column would get."
    box.add_check("show_chance", "Weight by chance", tooltip)
    box.changed = widget.show_selection
    tooltip = "Show the selected bar's figures, or its effect."
    box.add_check("show_derivation", "Show calculation", tooltip)
    tooltip = "Show only the rows and P(a | c), or the bins behind a density."
    box.add_check("by_class", "Table by class", tooltip)

    box = OptionBox(widget, "Stability", widget.update_error_bars)
    tooltip = "Refit each model on random parts of its rows. Untick this to cancel the refits."
    box.add_check("show_whiskers", "Error bars (resampling)", tooltip)
    box.changed = widget.restart_error_bars
    tooltip = "More refits give steadier error bars, and take longer."
    box.add_number("n_resamples", "Refits:", (5, 1000), tooltip).setSingleStep(5)

    _add_selection(widget)
    gui.rubber(widget.controlArea)
    gui.auto_send(widget.buttonsArea, widget, "auto_commit")


def _add_selection(widget: OWWidget) -> None:
    def select_best() -> None:
        widget.selection_method = SELECT_BEST
        widget.selection_changed()

    buttons = gui.radioButtons(
        widget.controlArea,
        widget,
        "selection_method",
        ["None", "All", "Manual"],
        tooltips=[
            "Select no attribute.",
            "Select every attribute, drawn or not.",
            "Click or drag over the bars; Ctrl and Shift add to the selection.",
        ],
        box="Select Attributes",
        callback=widget.selection_changed,
    )
    row = gui.hBox(buttons)
    tooltip = "Select the attributes with the longest bars."
    gui.appendRadioButton(buttons, "Best ranked:", insertInto=row, tooltip=tooltip)
    gui.spin(row, widget, "n_best", 1, MOST, callback=select_best, tooltip=tooltip, **SPIN)
