"""The control for a learner's `pairs`: one button, and the list of pairs that it opens."""

from collections.abc import Callable, Sequence

from AnyQt.QtWidgets import QDialogButtonBox, QLabel, QListWidget
from orangewidget.utils.combobox import ComboBoxSearch

from ...model.terms import TIMES
from ..shared.controls import DialogButton, button, side_by_side

Pairs = list[tuple[str, ...]]
HELP = (
    "The learner chooses the pairs. Once you drop or add one, the model has exactly the listed "
    "pairs."
)
CHOSEN = "The model has exactly these pairs."


class PairsButton(DialogButton):
    """Its dialog calls `changed(pairs)` at each edit, where None lets the data decide."""

    def __init__(self, changed: Callable[[Pairs | None], None]) -> None:
        self._changed = changed
        self._names: Sequence[str] = ()
        self._pairs: Pairs = []
        self._is_known = True
        self.note = QLabel(wordWrap=True)
        self.view = QListWidget(selectionMode=QListWidget.ExtendedSelection)
        self.first, self.second = ComboBoxSearch(), ComboBoxSearch()
        self.drop_button = button("Drop", "Take the selected pairs out.", self._drop)
        self.add_button = button("Add", "Add the pair of these two attributes.", self._add)
        self.automatic_button = button("Let the Data Decide", HELP, lambda: changed(None))
        adding = side_by_side(self.first, TIMES.strip(), self.second, self.add_button)
        super().__init__("Pairs", [self.note, self.view, adding])
        self.buttons.addButton(self.drop_button, QDialogButtonBox.ResetRole)
        self.buttons.addButton(self.automatic_button, QDialogButtonBox.ResetRole)
        self.view.itemSelectionChanged.connect(self._enable)
        for combo in self.first, self.second:
            combo.setToolTip("One of the two attributes of a pair to add.")
            combo.setMinimumContentsLength(14)
            combo.setSizeAdjustPolicy(combo.AdjustToMinimumContentsLengthWithIcon)
            combo.currentIndexChanged.connect(self._enable)

    def show_pairs(self, names: Sequence[str], chosen: Pairs | None, fitted: Pairs | None) -> None:
        """List the user's pairs, or else the fit's. `fitted` is None while there is no such fit."""
        self._pairs = (fitted or []) if chosen is None else chosen
        self._is_known = chosen is not None or fitted is not None
        self.setText("Automatic..." if chosen is None else f"{len(chosen):,} chosen...")
        text = HELP if chosen is None else CHOSEN
        self.note.setText(text if names else "Connect Data to list its attributes.")
        self.automatic_button.setEnabled(chosen is not None)
        self.view.clear()
        self.view.addItems(list(map(TIMES.join, self._pairs)))
        if list(names) != list(self._names):
            self._names = names
            for i, combo in enumerate([self.first, self.second]):
                combo.clear()
                combo.addItems(names)
                combo.setCurrentIndex(i)
        self._enable()

    def _enable(self) -> None:
        pair = {self.first.currentText(), self.second.currentText()} - {""}
        is_new = len(pair) == 2 and pair not in map(set, self._pairs)
        self.add_button.setEnabled(is_new and self._is_known)
        self.drop_button.setEnabled(bool(self.view.selectedItems()))

    def _add(self) -> None:
        self._changed([*self._pairs, (self.first.currentText(), self.second.currentText())])

    def _drop(self) -> None:
        dropped = {index.row() for index in self.view.selectedIndexes()}
        self._changed([pair for i, pair in enumerate(self._pairs) if i not in dropped])
