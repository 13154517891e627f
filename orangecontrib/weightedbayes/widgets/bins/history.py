"""The edits that the workflow saves, with undo and redo."""

from collections.abc import Mapping
from typing import Any

from .edits import Edit

Edits = dict[str, Edit]


class History:
    """Each step remembers its attribute, so that undoing it can show what changed."""

    def __init__(self, saved: Mapping[str, Mapping[str, Any]]) -> None:
        self.edits: Edits = {name: Edit(**fields) for name, fields in saved.items()}
        self.done: list[tuple[str, Edits]] = []
        self.undone: list[tuple[str, Edits]] = []

    @property
    def saved(self) -> dict[str, dict[str, Any]]:
        """The edits as literals, which a workflow holds without pickling."""
        return {name: edit._asdict() for name, edit in self.edits.items()}

    def change(self, name: str, edits: Edits) -> None:
        """Take a step, unless it changes nothing."""
        if edits != self.edits:
            self.done.append((name, self.edits))
            self.edits, self.undone = edits, []

    def undo(self) -> str:
        """Take the last step back, and return its attribute."""
        return self._move(self.done, self.undone)

    def redo(self) -> str:
        """Take the last undone step again, and return its attribute."""
        return self._move(self.undone, self.done)

    def _move(self, source: list[tuple[str, Edits]], sink: list[tuple[str, Edits]]) -> str:
        name, edits = source.pop()
        sink.append((name, self.edits))
        self.edits = edits
        return name
