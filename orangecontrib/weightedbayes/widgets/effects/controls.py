"""The controls of Attribute Effects, and the line of help under its plot."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from AnyQt.QtWidgets import QComboBox, QLabel, QLineEdit, QWidget
from Orange.widgets import gui

from ...views.plotting import Panel
from .term_list import term_view

if TYPE_CHECKING:
    from ..owattributeeffects import OWAttributeEffects


def _combo(box: QWidget, chosen: Callable[[int], None], tooltip: str) -> QComboBox:
    combo = QComboBox(
        toolTip=tooltip,
        minimumContentsLength=16,
        sizeAdjustPolicy=QComboBox.AdjustToMinimumContentsLengthWithIcon,
    )
    combo.activated.connect(chosen)
    box.layout().addWidget(combo)
    return combo


def add_controls(widget: "OWAttributeEffects") -> None:
    """Fill the widget's control area and its main area."""
    area = widget.controlArea
    widget.model_box = gui.vBox(area, "Leading model")
    widget.model_combo = _combo(
        widget.model_box,
        widget.set_lead_model,
        "Its terms are listed, its rows are drawn, and its bins are selected.",
    )
    box = gui.vBox(area, "Effect on")
    widget.class_combo = _combo(box, widget.set_class, "A positive effect speaks for this class.")
    gui.checkBox(box, widget, "show_intervals", "Show 95% intervals", callback=widget.redraw)

    box = gui.vBox(area, "Attributes and pairs")
    widget.search = QLineEdit(placeholderText="Filter...", clearButtonEnabled=True)
    widget.search.textChanged.connect(lambda _: widget.list_terms())
    widget.term_view = term_view(widget.terms)
    widget.term_view.selectionModel().selectionChanged.connect(widget.choose_row)
    box.layout().addWidget(widget.search)
    box.layout().addWidget(widget.term_view)
    gui.auto_send(widget.buttonsArea, widget, "auto_commit")

    widget.view.setMinimumSize(600, 420)  # the overview needs that much
    widget.hint_label = QLabel(wordWrap=True)
    widget.mainArea.layout().addWidget(widget.view, 1)
    widget.mainArea.layout().addWidget(widget.hint_label)


def hint(panels: Sequence[Panel], overview: bool, has_data: bool) -> str:
    """Say what a click does."""
    if not panels:
        return ""
    if overview:
        return "Click on a term to see it in full."
    if not panels[0].scales:
        return "Choose one class to see the pair's rows and intervals, and to select cells."
    if not has_data:
        return "Connect Data to send out the rows that you select."
    return "Click or drag to select rows. Ctrl or Shift adds to the selection."
