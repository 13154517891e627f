"""Selected cells as a workflow stores them, so that they never come to mean other values."""

import math
from collections.abc import Iterable
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from ...features import Datetime, Feature
from ...model.terms import Term
from ...report.effects import Cell, entry_labels
from ...scorecard import Scorecard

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


def with_rounded_cuts(card: Scorecard, selection: Iterable[Stored]) -> list[Stored]:
    """Rename the bins that release 0.2.0 stored, whose cuts were not yet rounded."""
    return [
        {
            name: _renamed(card.feature(name), *entry) if name in card.positions else entry
            for name, entry in cell.items()
        }
        for cell in selection
    ]


def _renamed(feature: Feature, index: int, label: str) -> tuple[int, str]:
    """Return the bin whose ends are nearly those in a label; without one, the entry as it was."""
    if isinstance(feature, Datetime) or not feature.cuts or not feature.span:
        return index, label
    written = f"{label[2:]} - inf" if label.startswith("≥") else label.replace("< ", "-inf - ")
    try:
        low, high = map(float, written.split(" - "))
    except ValueError:  # missing values, or the only bin
        return index, label
    ends = np.array([-math.inf, *feature.cuts, math.inf])
    for i, bounds in enumerate(pairwise(ends)):
        width = np.ptp(np.clip(bounds, *feature.span))
        if np.allclose(bounds, (low, high), rtol=0, atol=width / 4):
            return i, feature.labels[i]
    return index, label
