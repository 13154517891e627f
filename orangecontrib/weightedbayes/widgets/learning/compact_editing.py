"""Takes a line out of a card, which `keep` then fits again."""

from dataclasses import replace

import numpy as np

from ...model.card import Made
from ...model.points import Condition, Line, point_tables
from ...report.points import PointsCard


def without_line(card: Made, index: int) -> Made:
    """Delete a line. The values of a bin or a group join the neighbour with the nearest points.

    In no line they would get 0, and so pass for the average case, whatever they are.
    """
    points = PointsCard(card).points
    lines = list(points.lines)
    gone = lines.pop(index)
    if (place := _heir(card, gone, lines) if points.conventional else None) is not None:
        (name, entries), heir = gone.conditions[0], lines[place]
        joined = tuple(sorted(entries + heir.conditions[0].entries))
        lines[place] = heir._replace(conditions=(Condition(name, joined),))
        is_alone = sum(line.features == (name,) for line in lines) == 1
        if is_alone and set(joined) >= _shared(card, name):  # it would tell no values apart
            del lines[place]
    points = points._replace(lines=tuple(lines), curve=())
    tables = point_tables(points, card.features, [term.features for term in card.terms])
    terms = []
    for term, table in zip(card.terms, tables, strict=True):
        scores = np.zeros(term.scores.shape)
        scores[..., points.classes] = table * points.worth
        terms.append(term._replace(scores=scores))
    return replace(card, terms=tuple(terms), points=points)


def _shared(card: Made, name: str) -> set[int]:
    """Return the entries of which several may share a line: the bins, or the categories."""
    feature = card.feature(name)
    return set(range(feature.n_bins if feature.categories is None else feature.size))


def _heir(card: Made, gone: Line, lines: list[Line]) -> int | None:
    """Find the line that takes over a deleted one's values, or None if they are to be in none."""
    name, entries = gone.conditions[0]
    shared = _shared(card, name)
    own = shared.intersection(entries)
    if len(gone.conditions) > 1 or not own:
        return None
    beside = shared - own
    if card.feature(name).categories is None:
        beside &= {min(own) - 1, max(own) + 1}
    plain = [(i, line) for i, line in enumerate(lines) if line.features == (name,)]
    holders = {entry: i for i, line in plain for entry in line.conditions[0].entries}

    def distance(place: int | None) -> int:
        return np.abs(np.subtract(gone.points, 0 if place is None else lines[place].points)).sum()

    return min((holders.get(entry) for entry in sorted(beside)), key=distance, default=None)
