"""Selected cells as a workflow stores them, so that they never come to mean other values."""

from collections.abc import Iterable
from typing import TypeAlias

from ...model.terms import Term
from ...scorecard import Scorecard
from ...views.effects import Cell, entry_labels

#: For each attribute of a cell, the index and the label of its value or bin.
Stored: TypeAlias = dict[str, tuple[int, str]]


def stored(card: Scorecard, term: Term, cells: Iterable[Cell]) -> list[Stored]:
    """Put a term's cells in the form that is stored."""
    labels = {name: entry_labels(card.feature(name)) for name in term.features}
    return [{n: (i, labels[n][i]) for n, i in zip(labels, cell, strict=True)} for cell in cells]


def restored(card: Scorecard, term: Term, selection: Iterable[Stored]) -> list[Cell]:
    """Return the cells that the term still has, under the same labels."""
    entries = {name: set(enumerate(entry_labels(card.feature(name)))) for name in term.features}
    return [
        tuple(cell[name][0] for name in entries)
        for cell in selection
        if all(cell.get(name) in own for name, own in entries.items())
    ]
