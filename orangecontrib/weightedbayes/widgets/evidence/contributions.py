"""What each attribute and each pair adds in one row, with its value and a remark."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...features import MISSING_LABEL, is_unseen
from ...report.parts import Entry, entry_of, strongest_first
from .scored import ScoredRows
from .values import dense_row

NO_EVIDENCE, NO_POINTS = "no evidence", "no points"


class Contribution(NamedTuple):
    """One part of the log odds of a class. `remark` says what it is, or why it is 0."""

    name: str
    value: str
    size: float
    remark: str = ""
    is_attribute: bool = True
    bin: str = ""


def term_contributions(
    scored: ScoredRows, row: int, names: Sequence[str], scores: np.ndarray, sizes: np.ndarray
) -> tuple[list[Contribution], np.ndarray]:
    """Return the parts from the strongest down, and the index of each in `scores`.

    `names`, `scores` (parts, classes) and `sizes` are those of the row's explanation.
    The words that a document lacks add nothing, and are left out.
    """
    card, values, attributes = scored.model.scorecard, scored.values, scored.values.attributes
    matched, adds = dense_row(scored.X, row), np.asarray(scores.any(axis=1))
    readings, cells = np.append(matched, 0)[values.features], values.cells(row)
    shown = np.flatnonzero(~values.is_word | (readings > 0) | adds[: len(attributes)])

    parts, nothing = [], NO_EVIDENCE if card.points is None else NO_POINTS
    for i in shown.tolist():
        name = attributes[i].name
        entry = Entry(cells.get(name, MISSING_LABEL))
        if values.as_given[i]:
            entry = entry_of(card, card.terms[values.features[i]], matched, cells, values.binned)
        is_missing = name not in cells and not values.is_word[i]
        if card.preprocessed and adds[i] and is_missing and not np.isnan(readings[i]):
            entry = entry._replace(value=f"{MISSING_LABEL}, imputed")
        remark = "" if adds[i] else _why_nothing(scored.unused.get(name), readings[i], nothing)
        parts.append(Contribution(name, entry.value, float(sizes[i]), remark, True, entry.bin))
    n_singles = len(names) - len(card.pairs) - (card.class_shift is not None)
    for i in range(len(attributes), n_singles):  # the words of the row's texts
        count, remark = matched[card.positions[names[i]]], "" if adds[i] else NO_EVIDENCE
        parts.append(Contribution(names[i], f"{count:g}", float(sizes[i]), remark))
    for i, pair in enumerate(card.pairs, start=n_singles):
        value, label = entry_of(card, pair, matched, cells, values.binned)
        remark = "" if adds[i] else nothing
        parts.append(Contribution(pair.name, value, float(sizes[i]), remark, True, label))

    places = np.r_[shown, len(attributes) : n_singles + len(card.pairs)]
    order = strongest_first(sizes[places])
    return [parts[i] for i in order.tolist()], places[order]


def _why_nothing(unused: str | None, reading: float, nothing: str) -> str:
    if unused is not None:
        return f"weight 0: {unused}" if unused else "weight 0"
    return f"unseen: {nothing}" if is_unseen(reading) else nothing
