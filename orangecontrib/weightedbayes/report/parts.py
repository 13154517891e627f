"""How the parts of a row's prediction are written: in reasons, in notebooks and on the canvas."""

from collections.abc import Container, Mapping
from typing import NamedTuple

import numpy as np

from ..common.matrices import Matrix
from ..common.messages import counted
from ..features import Feature
from ..model.card import Card
from ..model.terms import TIMES, Term

#: The parts that are no terms.
PRIOR, CLASS_WEIGHTS = "(prior)", "(class weights)"


class Entry(NamedTuple):
    """A row's value in a term, and the bin or group that scores it, where that reads otherwise."""

    value: str
    bin: str = ""


def value_texts(
    card: Card, term: Term, X: Matrix, rows: np.ndarray, binned: Container[str] = ()
) -> np.ndarray:
    """Write the values that some matched rows have in a term.

    Of the `binned` features the rows gave only the bin, so their numbers are mere stand-ins.
    """
    first, *second = (
        _texts(card.feature(name), X[rows, np.full_like(rows, card.positions[name])], binned)
        for name in term.features
    )
    return first + TIMES + second[0] if second else first


def entry_of(
    card: Card, term: Term, row: np.ndarray, cells: Mapping[str, str], binned: Container[str] = ()
) -> Entry:
    """Write a matched row's entry in a term.

    `cells` has the filled cells as the data writes them. It names what matching has lost: a
    value that the model does not know, or knows only as one of a group or of the rare ones.
    `binned` is as in `value_texts`.
    """
    entries = [
        _entry(card.feature(name), float(row[card.positions[name]]), cells.get(name), binned)
        for name in term.features
    ]
    if term.curve is not None:  # it scores the number itself, and not its bin
        return Entry(entries[0].value)
    values = TIMES.join(entry.value for entry in entries)
    bins = TIMES.join(entry.bin or entry.value for entry in entries)
    return Entry(values, bins if bins != values else "")


def strongest_first(sizes: np.ndarray) -> np.ndarray:
    """Order parts by how far they move a prediction, in either direction."""
    return np.argsort(-np.abs(sizes), kind="stable")


def rest_name(count: int, noun: str) -> str:
    """Name the weaker parts, when they are shown as one."""
    return counted(count, f"more {noun}")


def signed(size: float) -> str:
    """Write what a part adds."""
    return f"{size:+.3f}".replace("-", "−").replace("inf", "∞") if size else "0"


def _entry(feature: Feature, value: float, cell: str | None, binned: Container[str]) -> Entry:
    text = feature.text(value)
    if np.isnan(value):
        return Entry(cell or text)
    is_pooled = feature.is_pooled and feature.entry(value) == feature.size - 1
    if is_pooled or (feature.groups and len(feature.groups[int(value)]) > 1):
        return Entry(cell or text, text)
    if feature.name in binned:
        return Entry(feature.labels[feature.entry(value)])
    if feature.has_axis and feature.size > 1:
        return Entry(text, feature.labels[feature.entry(value)])
    return Entry(text)


def _texts(feature: Feature, values: np.ndarray, binned: Container[str]) -> np.ndarray:
    values = np.asarray(values, dtype=float).ravel()
    # By their bits, as a missing and an unseen value are both NaN.
    distinct, places = np.unique(values.view(np.uint64), return_inverse=True)
    numbers = distinct.view(float).tolist()
    if feature.name in binned:
        texts = [_entry(feature, value, None, binned).value for value in numbers]
    else:
        texts = list(map(feature.text, numbers))
    return np.array(texts, dtype=object)[places]
