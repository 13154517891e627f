"""Boxes of labelled controls, each bound to a setting and with a tooltip."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from AnyQt.QtCore import QModelIndex, Qt
from AnyQt.QtWidgets import QComboBox, QFormLayout, QLabel, QToolButton, QWidget
from Orange.widgets import gui
from Orange.widgets.utils.itemmodels import PyListModel
from Orange.widgets.widget import OWWidget

from .controls import SPIN, NameCombo


class Choice(NamedTuple):
    """How a value of a learner's argument is shown in a drop-down list."""

    label: str
    tooltip: str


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


class Note(QLabel):
    """Plain text, which takes no room while there is none."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.PlainText, wordWrap=True)
        self.hide()

    def say(self, text: str) -> None:
        """Show a text, or nothing."""
        self.setText(text)
        self.setVisible(bool(text))
        self.setEnabled(True)

    def withdraw(self, for_now: bool) -> None:
        """Drop the text; or until the next fit only dim it, so that the controls stay in place."""
        if for_now:
            self.setEnabled(False)
        else:
            self.say("")


class OptionBox(QFormLayout):
    """A titled box in a widget's control area.

    Attributes
    ----------
    changed : callable
        What the controls that are added next will call; at first the widget's `settings_changed`.
    reported : dict
        By label: a control that a learner reports, and what gives its value as text.
    """

    def __init__(
        self, widget: OWWidget, title: str | bool, changed: Callable | None = None
    ) -> None:
        super().__init__(fieldGrowthPolicy=QFormLayout.AllNonFixedFieldsGrow)
        self._widget, self.changed = widget, changed or widget.settings_changed
        self.frame = gui.widgetBox(widget.controlArea, title, self)
        self.reported: dict[str, tuple[QWidget, Callable[[], str]]] = {}

    def add_check(self, setting: str, label: str, tooltip: str) -> QWidget:
        """Add a check box."""
        check = gui.checkBox(None, self._widget, setting, label, callback=self.changed)
        return self.add("", check, tooltip)

    def add_choice(
        self, setting: str, label: str, choices: Mapping[str, Choice], tooltip: str
    ) -> QComboBox:
        """Add a drop-down list of fixed choices."""
        model = _ChoiceModel(choices, self._widget)
        combo = gui.comboBox(None, self._widget, setting, model=model, callback=self.changed)
        combo.setMaximumContentsLength(40)  # Orange's 25 would cut "plain naive Bayes" short
        self.reported[label.rstrip(":")] = combo, combo.currentText
        return self.add(label, combo, tooltip)

    def add_names(self, setting: str, label: str, tooltip: str) -> NameCombo:
        """Add a drop-down list whose choices come with the inputs."""
        return self.add(label, NameCombo(self._widget, setting, self.changed), tooltip)

    def spin(self, setting: str, span: tuple[float, float], **more: object) -> QWidget:
        """Make a spin box, with decimals if the span's ends have them."""
        if isinstance(span[0], float):
            more = {"spinType": float, "decimals": 3, "step": 0.1} | more
        return gui.spin(None, self._widget, setting, *span, callback=self.changed, **SPIN, **more)

    def add_number(
        self, setting: str, label: str | QWidget, span: tuple[float, float], tooltip: str
    ) -> QWidget:
        """Add a spin box."""
        spin, name = self.spin(setting, span), label if isinstance(label, str) else label.text()
        self.reported[name.rstrip(":")] = spin, lambda: f"{spin.value():g}"
        return self.add(label, spin, tooltip)

    def add_limit(
        self, switch: str, setting: str, label: str, span: tuple[int, int], tooltip: str
    ) -> None:
        """Add a spin box that counts only while the check box `switch` is checked."""
        check = gui.checkBox(None, self._widget, switch, label, callback=self.changed)
        spin = self.add_number(setting, check, span, tooltip)
        spin.setEnabled(check.isChecked())
        check.toggled.connect(spin.setEnabled)

    def add_note(self) -> Note:
        """Add a line for what the widget found."""
        self.addRow(note := Note())
        return note

    def add(self, label: str | QWidget, control: QWidget, tooltip: str) -> QWidget:
        """Add any control. Without a label, it takes the whole width."""
        parts = (
            [QLabel(label) if isinstance(label, str) else label, control] if label else [control]
        )
        for part in parts:
            part.setToolTip(_wrapped(tooltip))
        self.addRow(*parts)
        return control


class FoldingBox(OptionBox):
    """Options behind a button. Those that are not at their defaults stay in sight."""

    def __init__(self, widget: OWWidget, title: str) -> None:
        button = QToolButton(text=title, checkable=True, autoRaise=True)
        button.setToolButtonStyle(Qt.ToolButtonTextBesideIcon)
        widget.controlArea.layout().addWidget(button)
        super().__init__(widget, True)
        self.button = button

    def show_rows(self, is_set: Mapping[QWidget, bool]) -> None:
        """Show all these controls if the box is open, and otherwise those that are set."""
        is_open = self.button.isChecked()
        self.button.setArrowType(Qt.DownArrow if is_open else Qt.RightArrow)
        for control, own in is_set.items():
            for part in control, self.labelForField(control):
                part.setVisible(is_open or own)
        self.frame.setVisible(is_open or any(is_set.values()))
