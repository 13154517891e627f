"""The control area of Weight of Evidence."""

from collections.abc import Sequence

from AnyQt.QtCore import Qt, QTimer
from AnyQt.QtWidgets import QComboBox, QLineEdit
from Orange.widgets import gui
from Orange.widgets.widget import OWWidget

from ..charts.window import add_combo
from .row_list import RowList, RowView

SPIN = {"alignment": Qt.AlignRight, "controlWidth": 70, "keyboardTracking": False}
#: Milliseconds after the last key, so that a long list is not searched for each letter.
TYPING_PAUSE = 200


def add_controls(widget: OWWidget, rows: RowList) -> None:
    """Fill the widget's control area."""
    _add_rows(widget, rows)
    _add_classes(widget)
    box = gui.vBox(widget.controlArea, "Display and Output")
    gui.checkBox(
        box,
        widget,
        "show_sum",
        "Textbook sum: w × ln P(a | c) for every class",
        callback=widget.redraw,
        tooltip="A table in place of the waterfall. Only weighted and selective models have one.",
    )
    gui.spin(
        box,
        widget,
        "n_shown",
        1,
        1_000_000,
        label="Draw only the strongest:",
        checked="limit_shown",
        callback=widget.redraw,
        checkCallback=widget.redraw,
        tooltip="Draw the other attributes as one bar. The Evidence output lists them all.",
        **SPIN,
    )
    gui.spin(
        box,
        widget,
        "n_reasons",
        1,
        20,
        label="Reasons for each row:",
        callback=lambda: widget.commit.deferred(),
        tooltip="How many reasons the Reasons output gives for the class under For.",
        **SPIN,
    )
    gui.checkBox(
        box,
        widget,
        "by_attribute",
        "Give reasons by attribute only",
        callback=lambda: widget.commit.deferred(),
        tooltip="In the Reasons output, each attribute gets half of its interactions.",
    )
    gui.auto_send(widget.buttonsArea, widget, "auto_commit")


def list_classes(widget: OWWidget, classes: Sequence[str]) -> None:
    """Offer these classes under For and Against."""
    for combo, default, chosen in (
        (widget.for_combo, "(Predicted class)", widget.for_class),
        (widget.against_combo, "(True or runner-up)", widget.against_class),
    ):
        combo.clear()
        combo.addItem(default, "")
        for name in classes:
            combo.addItem(name, name)
        combo.setCurrentIndex(max(0, combo.findData(chosen)))


def _add_rows(widget: OWWidget, rows: RowList) -> None:
    widget.search_edit = edit = QLineEdit(
        placeholderText="Search by name, class or row number", clearButtonEnabled=True
    )
    timer = QTimer(edit, singleShot=True, interval=TYPING_PAUSE)
    timer.timeout.connect(lambda: rows.search(edit.text()))
    edit.textChanged.connect(lambda: timer.start())
    widget.row_view = RowView(rows)
    widget.row_view.chosen.connect(widget.choose_row)
    layout = gui.vBox(widget.controlArea, "Row").layout()
    layout.addWidget(edit)
    layout.addWidget(widget.row_view)


def _add_classes(widget: OWWidget) -> None:
    box = gui.vBox(widget.controlArea, "Evidence")

    def class_combo(label: str, setting: str, tooltip: str) -> QComboBox:
        def chosen(index: int) -> None:
            setattr(widget, setting, combo.itemData(index))
            widget.classes_changed()

        gui.widgetLabel(row := gui.hBox(box), label, labelWidth=70)
        combo = add_combo(row, chosen, tooltip)
        return combo

    widget.for_combo = class_combo(
        "For:", "for_class", "The class whose probability is drawn and listed, with its reasons."
    )
    widget.against_combo = class_combo(
        "Against:", "against_class", "By default the true class, or else the likeliest other."
    )
