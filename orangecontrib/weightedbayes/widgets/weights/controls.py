"""The control area of Attribute Weights."""

from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QComboBox
from Orange.widgets import gui
from Orange.widgets.widget import OWWidget

from .comparison import Comparison

#: Saved workflows hold these numbers. They are Rank's.
SELECT_NONE, SELECT_ALL, SELECT_MANUAL, SELECT_BEST = range(4)
MOST = 1_000_000
SPIN = {"alignment": Qt.AlignRight, "controlWidth": 70, "keyboardTracking": False}


def add_controls(widget: OWWidget) -> None:
    """Fill the widget's control area."""
    _add_display(widget)
    _add_stability(widget)
    _add_selection(widget)
    gui.rubber(widget.controlArea)
    gui.auto_send(widget.buttonsArea, widget, "auto_commit")


def list_choices(widget: OWWidget, comparison: Comparison | None) -> None:
    """Offer the models and the classes, where there is a choice."""
    labels = comparison.labels if comparison else []
    widget.model_combo.clear()
    widget.model_combo.addItems(labels)
    widget.model_combo.setCurrentIndex(comparison.lead_index if comparison else 0)
    widget.model_box.setVisible(len(labels) > 1)
    classes = comparison.word_classes if comparison else []
    widget.class_combo.clear()
    widget.class_combo.addItem("(All classes)", "")
    for name in classes:
        widget.class_combo.addItem(name, name)
    widget.class_combo.setCurrentIndex(max(0, widget.class_combo.findData(widget.word_class)))
    widget.class_box.setVisible(len(classes) > 1)


def _add_display(widget: OWWidget) -> None:
    widget.model_box = gui.vBox(widget.controlArea, "Sort and Explain By")
    widget.model_combo = combo = QComboBox(
        minimumContentsLength=16,
        sizeAdjustPolicy=QComboBox.AdjustToMinimumContentsLengthWithIcon,
        toolTip="The model that orders the bars, is derived below them, and gives the Values.",
    )
    combo.activated.connect(widget.set_lead_model)
    widget.model_box.layout().addWidget(combo)

    widget.class_box = gui.vBox(widget.controlArea, "Strongest Words For")
    widget.class_combo = combo = QComboBox(
        minimumContentsLength=16,
        sizeAdjustPolicy=QComboBox.AdjustToMinimumContentsLengthWithIcon,
        toolTip="Rank the words by their weight, or by how much they speak for one class.",
    )
    combo.activated.connect(widget.set_word_class)
    widget.class_box.layout().addWidget(combo)

    box = gui.vBox(widget.controlArea, "Display")
    gui.spin(
        box,
        widget,
        "n_shown",
        1,
        MOST,
        label="Only the top:",
        checked="limit_shown",
        callback=widget.redraw,
        checkCallback=widget.redraw,
        tooltip="Draw only the heaviest attributes. The outputs do not change.",
        **SPIN,
    )
    gui.checkBox(
        box,
        widget,
        "show_chance",
        "Weight by chance",
        callback=widget.redraw,
        tooltip="Mark the weight that each column would get if its cells were shuffled.",
    )
    gui.checkBox(
        box,
        widget,
        "show_derivation",
        "Derivation or effect",
        callback=widget.show_selection,
        tooltip="Show the figures behind the selected bar or, for a fitted model, its effect.",
    )
    gui.checkBox(
        gui.indentedBox(box),
        widget,
        "by_class",
        "Table by class",
        callback=widget.show_selection,
        tooltip="Show only the rows and P(a | c), which leaves room for many classes.",
    )


def _add_stability(widget: OWWidget) -> None:
    box = gui.vBox(widget.controlArea, "Stability")
    gui.checkBox(
        box,
        widget,
        "show_whiskers",
        "Whiskers from refitting",
        callback=widget.update_whiskers,
        tooltip="Refit each model on random parts of its rows, and show how its weights vary.",
    )
    gui.spin(
        box,
        widget,
        "n_resamples",
        5,
        1000,
        step=5,
        label="Refits:",
        callback=widget.restart_whiskers,
        tooltip="More refits give steadier whiskers, and take longer.",
        **SPIN,
    )
    widget.cancel_button = gui.button(
        box,
        widget,
        "Cancel",
        callback=lambda: widget.controls.show_whiskers.setChecked(False),
        autoDefault=False,
        tooltip="Stop refitting.",
    )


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
    tooltip = "Select the heaviest attributes."
    gui.appendRadioButton(buttons, "Best ranked:", insertInto=row, tooltip=tooltip)
    gui.spin(row, widget, "n_best", 1, MOST, callback=select_best, tooltip=tooltip, **SPIN)
