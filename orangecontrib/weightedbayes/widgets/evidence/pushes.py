"""What each attribute and each pair adds in one row, with its value and a remark."""

from typing import NamedTuple

import numpy as np

from ...columns.features import BLANK
from ...model.terms import TIMES
from .scored import ScoredRows
from .values import MISSING, dense_row


class Push(NamedTuple):
    """One part of the log odds of a class. `remark` says what it is, or why it is 0."""

    name: str
    value: str
    size: float
    remark: str = ""
    is_attribute: bool = True
    bin: str = ""


def term_pushes(
    scored: ScoredRows, row: int, scores: np.ndarray, sizes: np.ndarray
) -> tuple[list[Push], np.ndarray]:
    """Return the pushes from the strongest down, and the index of each in `scores`.

    `scores` (parts, classes) and `sizes` are those of the model's attributes, then of its pairs.
    The words that a document lacks add nothing, and are left out.
    """
    card, values, attributes = scored.model.scorecard, scored.values, scored.model.attributes
    matched, adds = dense_row(scored.X, row), np.asarray(scores.any(axis=1))
    cells = np.append(matched, 0)[values.features]
    shown = np.flatnonzero(~values.is_word | (cells > 0) | adds[: len(attributes)])
    texts, bins = values.texts(row, matched, shown), values.bins(matched)

    pushes = []
    columns = shown, values.features[shown], sizes[shown], adds[shown], np.isnan(cells[shown])
    for text, (i, own, size, added, blank) in zip(
        texts, zip(*(column.tolist() for column in columns), strict=True), strict=True
    ):
        name, remark, label = attributes[i].name, "", bins.get(own, "")
        if not added:
            remark = _why_nothing(scored.unused.get(name), text)
        elif blank:
            text, label = (BLANK, "") if text == MISSING else (text, "as a blank")
        elif text == MISSING and card.preprocessed:
            text = f"{MISSING} (imputed)"
        pushes.append(Push(name, text, size, remark, True, label))

    written = {push.name: push.value for push in pushes} if card.pairs else {}
    for i, pair in enumerate(card.pairs, start=len(attributes)):
        places = [card.positions[name] for name in pair.features]
        both = [
            written.get(name) or card.features[place].text(matched[place])
            for name, place in zip(pair.features, places, strict=True)
        ]
        labels = [bins.get(place, text) for place, text in zip(places, both, strict=True)]
        label = TIMES.join(labels) if labels != both else ""
        remark = "" if adds[i] else "no evidence"
        pushes.append(Push(pair.name, TIMES.join(both), float(sizes[i]), remark, True, label))

    parts = np.r_[shown, len(attributes) + np.arange(len(card.pairs))]
    order = np.argsort(-np.abs(sizes[parts]), kind="stable")
    return [pushes[i] for i in order.tolist()], parts[order]


def _why_nothing(unused: str | None, value: str) -> str:
    if unused is None:
        return "missing" if value == MISSING else "no evidence"
    return f"weight 0: {unused}" if unused else "weight 0"
