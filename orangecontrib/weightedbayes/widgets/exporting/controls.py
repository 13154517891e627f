"""Export Model's controls for the cut-off, the credit points and the subgroups."""

from collections.abc import Callable

from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QComboBox, QFormLayout, QLabel, QWidget
from Orange.widgets import gui
from Orange.widgets.widget import OWWidget

from ...model.card import Card
from ...report.credit import evident_good_class
from ...report.effects import known_classes
from ..charts.widget import add_name_combo, list_names

SPIN = {"alignment": Qt.AlignRight, "keyboardTracking": False}


def decision_box(widget: OWWidget) -> QWidget:
    """Make the controls of the cut-off, above a line that says how the files will decide."""
    box, changed = gui.vBox(None, "Decision"), widget.settings_changed
    gui.checkBox(
        box,
        widget,
        "has_cutoff",
        "Set a cut-off",
        callback=changed,
        tooltip="Moves the decision between two classes, and leaves the probabilities as they are.",
    )
    widget.cutoff_row = row = gui.hBox(box)
    gui.widgetLabel(row, "Predict")
    widget.cutoff_combo = _class_combo(
        widget,
        row,
        "cutoff_class",
        "The class that is predicted when its probability reaches the cut-off.",
    )
    gui.widgetLabel(row, "from")
    spin = gui.doubleSpin(row, widget, "cutoff_percent", 0, 100, 1, callback=changed, **SPIN)
    spin.setDecimals(2)
    spin.setSuffix(" %")
    gui.widgetLabel(row, "up")
    widget.rule_label = QLabel(textFormat=Qt.PlainText, wordWrap=True)
    box.layout().addWidget(widget.rule_label)
    return box


def credit_box(widget: OWWidget, changed: Callable[[], None], switch: str, label: str) -> QWidget:
    """Make the controls of a credit scale, under the check box of the setting `switch`."""
    form = QFormLayout()
    form.setFieldGrowthPolicy(QFormLayout.AllNonFixedFieldsGrow)
    box = gui.widgetBox(None, "Credit points", orientation=form)
    good = gui.hBox(None)
    tip = "More points mean that this class is more probable."
    widget.good_combo = add_name_combo(widget, good, "good_class", changed, tip)
    widget.good_combo.setMinimumContentsLength(8)
    scale = gui.hBox(None)
    gui.spin(scale, widget, "points", -100_000, 100_000, 10, callback=changed, **SPIN)
    gui.widgetLabel(scale, "at odds of")
    gui.spin(scale, widget, "odds", 1, 100_000, callback=changed, **SPIN).setSuffix(" : 1")
    to_double = gui.spin(None, widget, "points_to_double", 1, 100_000, callback=changed, **SPIN)
    tip = "Express the log odds as points, as a credit scorecard does."
    form.addRow(gui.checkBox(None, widget, switch, label, callback=changed, tooltip=tip))
    widget.controls.points.setToolTip("The points of a case that has the odds on the right.")
    widget.controls.odds.setToolTip("The odds of the good class at those points.")
    to_double.setToolTip("This many more points mean twice the odds.")
    form.addRow("Good class:", good)
    form.addRow("Points:", scale)
    form.addRow("To double the odds:", to_double)
    return box


def list_good_classes(widget: OWWidget, card: Card | None) -> None:
    """Offer a model's classes as the good one, after the one that it makes evident."""
    classes = [card.classes[i] for i in known_classes(card)] if card else []
    good = evident_good_class(card) if card and len(classes) == 2 else None
    default = f"{card.classes[good]} (automatic)" if card and good is not None else "(Choose)"
    list_names(widget.good_combo, classes, widget.good_class, default)
    for row in range(widget.good_combo.count()):
        widget.good_combo.setItemData(row, widget.good_combo.toolTip(), Qt.ToolTipRole)


def subgroups_row(widget: OWWidget) -> QWidget:
    """Make the choice of the column whose groups are measured one by one."""
    row = gui.hBox(None)
    gui.widgetLabel(row, "Subgroups by:")
    widget.by_combo = _class_combo(
        widget, row, "by", "You can choose any column, even one that the model does not use."
    )
    return row


def _class_combo(widget: OWWidget, box: QWidget, setting: str, tooltip: str) -> QComboBox:
    combo = add_name_combo(widget, box, setting, widget.settings_changed, tooltip)
    combo.setMinimumContentsLength(8)
    return combo
