"""The control area of Attribute Weights."""

from collections.abc import Callable
from typing import Any

from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QWidget
from Orange.widgets import gui
from Orange.widgets.widget import OWWidget

from ..charts.widget import add_combo, list_names
from .comparison import Comparison

#: Saved workflows hold these numbers. They are Rank's.
SELECT_NONE, SELECT_ALL, SELECT_MANUAL, SELECT_BEST = range(4)
MOST = 1_000_000
SPIN = {"alignment": Qt.AlignRight, "controlWidth": 70, "keyboardTracking": False}
#: By setting: the label and the tooltip of its control.
TEXTS = {
    "n_shown": (
        "Only the top:",
        "Draw only the attributes with the longest bars. The outputs do not change.",
    ),
    "show_chance": ("Weight by chance", "Mark the weight that a shuffled column would get."),
    "show_derivation": ("Show calculation", "Show the selected bar's figures, or its effect."),
    "by_class": (
        "Table by class",
        "Show only the rows and P(a | c), or the bins behind a density.",
    ),
    "show_whiskers": ("Error bars (resampling)", "Refit each model on random parts of its rows."),
    "n_resamples": ("Refits:", "More refits give steadier error bars, and take longer."),
}


def add_controls(widget: OWWidget) -> None:
    """Fill the widget's control area."""

    def add(control: Callable, box: QWidget, name: str, callback: Callable, **options: Any) -> None:
        label, tooltip = TEXTS[name]
        control(box, widget, name, label=label, callback=callback, tooltip=tooltip, **options)

    tooltip = (
        "This model orders the bars. It is also explained below them, and gives the output Values."
    )
    widget.model_combo = add_combo(
        gui.vBox(widget.controlArea, "Sort and Explain By"), widget.set_lead_model, tooltip
    )
    tooltip = "Rank the words by their weight, or by how much they speak for one class."
    widget.class_combo = add_combo(
        gui.vBox(widget.controlArea, "Strongest Words For"), widget.set_word_class, tooltip
    )

    box = gui.vBox(widget.controlArea, "Display")
    limit = {"checked": "limit_shown", "checkCallback": widget.redraw}
    add(gui.spin, box, "n_shown", widget.redraw, minv=1, maxv=MOST, **limit, **SPIN)
    add(gui.checkBox, box, "show_chance", widget.redraw)
    add(gui.checkBox, box, "show_derivation", widget.show_selection)
    add(gui.checkBox, gui.indentedBox(box), "by_class", widget.show_selection)

    box = gui.vBox(widget.controlArea, "Stability")
    add(gui.checkBox, box, "show_whiskers", widget.update_error_bars)
    add(gui.spin, box, "n_resamples", widget.restart_error_bars, minv=5, maxv=1000, step=5, **SPIN)
    widget.cancel_button = gui.button(box, widget, "Cancel", autoDefault=False, tooltip="Stop.")
    widget.cancel_button.clicked.connect(lambda: widget.controls.show_whiskers.setChecked(False))

    _add_selection(widget)
    gui.rubber(widget.controlArea)
    gui.auto_send(widget.buttonsArea, widget, "auto_commit")


def list_choices(widget: OWWidget, comparison: Comparison | None) -> None:
    """Offer the models and the classes, where there is a choice."""
    labels = comparison.labels if comparison else []
    widget.model_combo.clear()
    widget.model_combo.addItems(labels)
    widget.model_combo.setCurrentIndex(comparison.lead_index if comparison else 0)
    widget.model_combo.parent().setVisible(len(labels) > 1)
    classes = comparison.word_classes if comparison else []
    chosen = comparison.word_class if comparison else ""
    list_names(widget.class_combo, classes, chosen, "(All classes)")
    widget.class_combo.parent().setVisible(len(classes) > 1)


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
