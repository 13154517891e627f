"""The control for a learner's `types`: one button, and the list of columns that it opens."""

from collections.abc import Callable, Collection, Mapping, Sequence

from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QLabel

from ...common.messages import listing
from ...features import TYPES
from ..shared.controls import DialogButton, search_field
from .named_values import NamedValues

AUTOMATIC = ""
HELP = (
    "Identifiers and metas are left out of the model. To use one, choose its type. "
    "To leave any other column out, choose Ignore."
)


class TypesButton(DialogButton):
    """Says how many columns have a type. Its dialog calls `changed(name, type)` at each edit."""

    def __init__(self, changed: Callable[[str, str], None], takes_text: bool) -> None:
        self._names: Sequence[str] = ()
        self._types: Mapping[str, str] = {}
        self._left_out: Collection[str] = ()
        labels = {kind: kind.capitalize() for kind in TYPES if takes_text or kind != "text"}
        self.view = NamedValues({AUTOMATIC: "Automatic"} | labels, changed, shown_rows=12)
        self.search = search_field(self._list)
        self.note = QLabel(textFormat=Qt.PlainText, wordWrap=True)
        parts = QLabel(HELP, wordWrap=True), self.search, self.view, self.note
        super().__init__("Column types", parts)
        self.pressed.connect(self._list)

    def show_names(self, names: Sequence[str], types: Mapping[str, str]) -> None:
        """Take the columns and their types. The list stays as it is under the hand that edits."""
        is_new = list(names) != list(self._names)
        self._names, self._types = names, types
        n_set = len(types.keys() & set(names))
        self.setText(f"{n_set:,} set..." if n_set else "Automatic...")
        if is_new and self.dialog.isVisible():
            self._list()
        self.show_left_out(self._left_out)

    def show_left_out(self, names: Collection[str]) -> None:
        """Say which columns the last fit left out."""
        self._left_out = names
        note = f"Left out of the model: {listing(names)}." if names else ""
        self.note.setText(note if self._names else "Connect Data to list its columns.")

    def _list(self) -> None:
        searched, first = self.search.text().strip().casefold(), {*self._types, *self._left_out}
        names = [name for name in self._names if searched in name.casefold()]
        self.view.show_names(sorted(names, key=lambda name: name not in first), self._types)
