"""The options of the refined and the pairwise learner."""

from typing import Any

from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QLabel
from Orange.data.sql.table import SqlTable
from Orange.widgets.settings import Setting

from .named_values import DirectionDelegate, NamedValues, among, edited
from .options import OptionBox
from .steering import SteeredWidget


class FittedLearnerWidget(SteeredWidget, openclass=True):  # type: ignore[call-arg]
    """Adds what the refined and the pairwise learner share."""

    regularization = Setting(1.0)
    directions: dict[str, int] = Setting({}, schema_only=True)

    def add_fitting_options(self, box: OptionBox) -> None:
        """Fill the first box."""
        box.add_number(
            "regularization",
            "Regularization:",
            (0.001, 1000.0),
            "1 suits most data. Larger values flatten the tables, which tempers predictions; "
            "smaller ones let them follow the training rows more closely.",
        )

    def add_main_layout(self) -> None:
        """Add the boxes."""
        self.add_fitting_options(OptionBox(self, "Fitting"))
        box = OptionBox(self, "Monotone effects")
        self.directions_label = QLabel(textFormat=Qt.PlainText, wordWrap=True)
        self.directions_view = NamedValues(DirectionDelegate, 0, self._direction_changed)
        box.form.addRow(self.directions_label)
        box.form.addRow(self.directions_view)
        super().add_main_layout()

    def show_names(self, *_: object) -> None:
        """Fill the tables of values by name."""
        names, classes = self._numeric_names(), self._occurring_classes()
        self.directions_view.show_names(names, self.directions)
        self.directions_view.setVisible(bool(names))
        if names:
            last = f"'{classes[-1]}'" if classes else "the last class"
            text = f"The probability of {last}, as an attribute rises:"
        elif self.data is None:
            text = "Connect Data to give numeric attributes a direction."
        else:
            text = "These need numeric attributes and two classes."
        self.directions_label.setText(text)
        super().show_names()

    def unused_names(self) -> list[str]:
        """Return the names that have a value, but are not in the data."""
        names = set(self._numeric_names())
        return [name for name in self.directions if name not in names] + super().unused_names()

    def _occurring_classes(self) -> list[str]:
        if self.data is None:
            return []
        names = self.class_names()
        # Reading an SQL table's column would download it.
        if len(names) <= 2 or isinstance(self.data, SqlTable):
            return list(names)
        return [name for code, name in enumerate(names) if code in self.data.Y]

    def _numeric_names(self) -> list[str]:
        if self.data is None:
            return list(self.directions)
        if len(self._occurring_classes()) != 2:
            return []
        return [v.name for v in self.data.domain.attributes if v.is_continuous]

    def _direction_changed(self, name: str, direction: int) -> None:
        self.directions = edited(self.directions, name, direction, 0, self._numeric_names())
        self.Warning.unused_names.clear()
        self.settings_changed()

    def named_arguments(self) -> dict[str, Any]:
        """Return the learner's arguments that depend on the data's names."""
        return super().named_arguments() | {
            "monotone": among(self.directions, self._numeric_names())
        }

    def get_learner_parameters(self) -> dict[str, Any]:
        """Return the options for the report."""
        directions = self.named_arguments()["monotone"] or {}
        each = ", ".join(
            f"{n}: {DirectionDelegate.LABELS[d].lower()}" for n, d in directions.items()
        )
        last = "".join(self._occurring_classes()[-1:]) or "the last class"
        return {
            "Regularization": f"{self.regularization:g}",
            "Monotone": bool(each) and f"{each} (the probability of {last})",
            **super().get_learner_parameters(),
        }
