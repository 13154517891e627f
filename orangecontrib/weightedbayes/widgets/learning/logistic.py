"""The options of the refined and the pairwise learner."""

from typing import Any

import numpy as np
from AnyQt.QtWidgets import QLabel
from Orange.data.sql.table import SqlTable
from Orange.widgets.settings import Setting

from ...features.cells import codes_of
from ..shared.options import OptionBox
from .named_values import NamedValues, among, edited
from .shared_options import TableLearnerWidget

DIRECTIONS = {0: "Free", 1: "Rising", -1: "Falling"}
LAST_CLASS = "the last class"
CLASS_TIP = "The class whose probability may only rise, or only fall."


class FittedLearnerWidget(TableLearnerWidget, openclass=True):  # type: ignore[call-arg]
    """Adds what the refined and the pairwise learner share."""

    #: What kind of model this is, since its name says naive Bayes.
    introduction: str

    regularization = Setting(1.0)
    directions: dict[str, int] = Setting({}, schema_only=True)
    #: The class that the directions speak of. Workflows of 0.2.0 have None, which is the last one.
    monotone_class: str | None = Setting(None, schema_only=True)

    def add_fitting_options(self, box: OptionBox) -> None:
        """Fill the first box."""
        box.add_number(
            "regularization",
            "Regularization:",
            (0.001, 1000.0),
            "1 suits most data. Larger values flatten the tables, which reduces overfitting; "
            "smaller ones let them follow the training rows more closely.",
        )

    def add_main_layout(self) -> None:
        """Add the boxes."""
        self.controlArea.layout().insertWidget(
            0, QLabel(self.introduction, wordWrap=True, margin=4)
        )
        self.add_fitting_options(OptionBox(self, "Fitting"))
        box = OptionBox(self, "Monotone effects", self._class_chosen)
        self.class_combo = box.add_names("monotone_class", "Probability of:", CLASS_TIP)
        self.class_combo.setPlaceholderText("Choose a class")
        self.class_label = box.labelForField(self.class_combo)
        self.directions_label = box.add_note()
        self.directions_view = NamedValues(DIRECTIONS, self._direction_changed)
        box.addRow(self.directions_view)
        super().add_main_layout()

    def show_names(self, *_: object) -> None:
        """Fill the tables of values by name."""
        names, classes = self._numeric_names(), self._occurring_classes()
        self.directions_view.show_names(names, self.directions)
        if among(self.directions, names) and self.monotone_class is None:
            # From now on the workflow means this class, whatever order other data has.
            self.monotone_class = self._chosen_class()
        chosen = self._chosen_class() or (LAST_CLASS if self.data is None else "")
        classes = classes or [chosen]
        self.class_combo.offer_names(
            classes, "", classes.index(chosen) if chosen in classes else -1
        )
        self.class_combo.setEnabled(self.data is not None)
        for control in self.class_label, self.class_combo, self.directions_view:
            control.setVisible(bool(names))
        if names and self._lacks_class():
            text = (
                f"The data has no class '{self.monotone_class}'. Choose a class, so that these "
                "directions apply:"
            )
        elif names:
            text = "As an attribute rises, that probability is:"
        elif self.data is None:
            text = "Connect Data to give numeric attributes a direction."
        else:
            text = "Monotone effects need numeric attributes and two classes."
        self.directions_label.say(text)
        super().show_names()

    def unused_names(self) -> list[str]:
        """Return the names that have a value, but are not in the data."""
        names = set(self._numeric_names())
        unused = [name for name in self.directions if name not in names or self._lacks_class()]
        return unused + super().unused_names()

    def _chosen_class(self) -> str | None:
        """Return the class of the directions as the data spells it, or None if it has none such."""
        if not (classes := self._occurring_classes()):
            return self.monotone_class
        if self.monotone_class is not None:
            (index,) = codes_of([self.monotone_class], classes)
            if not np.isnan(index):
                return classes[int(index)]
            if among(self.directions, self._numeric_names()):
                return None  # a guess could reverse them
        return classes[-1]

    def _lacks_class(self) -> bool:
        return self.data is not None and self._chosen_class() is None

    def _class_chosen(self) -> None:
        self.show_names()
        self.settings_changed()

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
        kinds = {v.name: "number" for v in self.data.domain.attributes if v.is_continuous}
        kinds |= self.column_types
        return [name for name in self.column_names() if kinds.get(name) in ("number", "time")]

    def _direction_changed(self, name: str, direction: int) -> None:
        self.monotone_class = self._chosen_class() or self.monotone_class
        self.directions = edited(self.directions, name, direction, 0, self._numeric_names())
        if not self._lacks_class():
            self.Warning.unused_names.clear()
        self.settings_changed()

    def named_arguments(self) -> dict[str, Any]:
        """Return the learner's arguments that depend on the data's names."""
        directions = None if self._lacks_class() else among(self.directions, self._numeric_names())
        chosen = self._chosen_class() if directions else None
        return super().named_arguments() | {"monotone": directions, "monotone_class": chosen}

    def get_learner_parameters(self) -> dict[str, Any]:
        """Return the options for the report."""
        directions = self.named_arguments()["monotone"] or {}
        each = ", ".join(f"{n}: {DIRECTIONS[d].lower()}" for n, d in directions.items())
        chosen = self._chosen_class() or LAST_CLASS
        return {
            **super().get_learner_parameters(),
            "Monotone": bool(each) and f"{each} (the probability of {chosen})",
        }
