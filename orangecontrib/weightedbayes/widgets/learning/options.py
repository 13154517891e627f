"""The learner widgets' controls."""

from collections.abc import Mapping
from typing import NamedTuple

from AnyQt.QtCore import QModelIndex, Qt
from AnyQt.QtWidgets import QComboBox, QFormLayout, QLabel, QToolButton, QWidget
from Orange.widgets import gui
from Orange.widgets.utils.itemmodels import PyListModel

from .base import BayesLearnerWidget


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


class OptionBox:
    """A titled box of labelled controls, each bound to a setting of the widget."""

    def __init__(self, widget: BayesLearnerWidget, title: str | bool) -> None:
        self._widget = widget
        self.form = QFormLayout(fieldGrowthPolicy=QFormLayout.AllNonFixedFieldsGrow)
        # Narrower, and the window would cut its title and its status bar short.
        self.frame = gui.widgetBox(widget.controlArea, title, self.form, minimumWidth=250)

    def add_choice(
        self, setting: str, label: str, choices: Mapping[str, Choice], tooltip: str
    ) -> QComboBox:
        """Add a drop-down list."""
        widget = self._widget
        model = _ChoiceModel(choices, widget)
        combo = gui.comboBox(None, widget, setting, model=model, callback=widget.settings_changed)
        combo.setMaximumContentsLength(40)  # Orange's 25 would cut "plain naive Bayes" short
        widget.reported[label.rstrip(":")] = combo, combo.currentText
        return self.add(label, combo, tooltip)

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
        name = label if isinstance(label, str) else label.text()
        widget.reported[name.rstrip(":")] = spin, lambda: f"{spin.value():g}"
        return self.add(label, spin, tooltip)

    def add_limit(
        self, switch: str, setting: str, label: str, span: tuple[int, int], tooltip: str
    ) -> None:
        """Add a spin box that counts only while the check box `switch` is checked."""
        widget = self._widget
        check = gui.checkBox(None, widget, switch, label, callback=widget.settings_changed)
        spin = self.add_number(setting, check, span, tooltip)
        spin.setEnabled(check.isChecked())
        check.toggled.connect(spin.setEnabled)

    def add_note(self) -> "Note":
        """Add a line for what the fit found."""
        self.form.addRow(note := Note())
        return note

    def add(self, label: str | QWidget, control: QWidget, tooltip: str) -> QWidget:
        """Add any control."""
        caption = QLabel(label) if isinstance(label, str) else label
        for part in (caption, control):
            part.setToolTip(_wrapped(tooltip))
        self.form.addRow(caption, control)
        return control


class FoldingBox(OptionBox):
    """Options behind a button. Those that are not at their defaults stay in sight."""

    def __init__(self, widget: BayesLearnerWidget, title: str) -> None:
        self.button = QToolButton(text=title, checkable=True, autoRaise=True)
        self.button.setToolButtonStyle(Qt.ToolButtonTextBesideIcon)
        widget.controlArea.layout().addWidget(self.button)
        super().__init__(widget, True)

    def show_rows(self, is_set: Mapping[QWidget, bool]) -> None:
        """Show all these controls if the box is open, and otherwise those that are set."""
        is_open = self.button.isChecked()
        self.button.setArrowType(Qt.DownArrow if is_open else Qt.RightArrow)
        for control, own in is_set.items():
            for part in control, self.form.labelForField(control):
                part.setVisible(is_open or own)
        self.frame.setVisible(is_open or any(is_set.values()))
