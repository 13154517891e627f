"""A scorecard over other features, whose entries each stand for one of its own."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..features import Feature
from .card import Made
from .points import Condition, Line
from .terms import Term

#: In place of an entry: no evidence.
NOTHING = -1


class Reading(NamedTuple):
    """How an old feature is read off a new one: its entry for each of the new one's."""

    feature: Feature
    entries: np.ndarray


def mapped(
    card: Made,
    readings: Mapping[str, Reading],
    count: Callable[[Sequence[Feature]], np.ndarray] | None = None,
) -> Made:
    """Return a scorecard that scores the new features as this one does the old, given by name.

    Several old features may be read off one new one, whose table is then their sum. `count` gives
    the training rows of a table over new features; without it, entries must match one to one.
    """
    ways = {f.name: Reading(f, np.arange(f.size + 1)) for f in card.features} | dict(readings)
    features = {way.feature.name: way.feature for way in ways.values()}
    terms: dict[frozenset[str], Term] = {}
    for term in card.terms:
        new = _read_term(term, ways) if readings.keys() & term.features else term
        if count and readings.keys() & term.features:
            new = new._replace(counts=count([features[name] for name in new.features]))
        earlier = terms.get(key := frozenset(new.features))
        terms[key] = new if earlier is None else _sum(earlier, new)
    points = card.points
    if points is not None:
        lines = (_read_line(line, ways) for line in points.lines)
        points = points._replace(lines=tuple(line for line in lines if line))
    return replace(
        card, features=tuple(features.values()), terms=tuple(terms.values()), points=points
    )


def _read_term(term: Term, ways: Mapping[str, Reading]) -> Term:
    own = [ways[name] for name in term.features]
    names = tuple(dict.fromkeys(way.feature.name for way in own))
    entries = tuple(way.entries for way in own)
    # Two old features of one new one move together, so their table is read along a diagonal.
    index = np.ix_(*entries) if len(names) == len(own) else entries

    def read(array: np.ndarray | None) -> np.ndarray | None:
        return None if array is None else np.pad(array, [(0, 1)] * len(own) + [(0, 0)])[index]

    arrays = {key: read(getattr(term, key)) for key in ("scores", "counts", "errors")}
    return term._replace(features=names, **arrays)


def _sum(ours: Term, theirs: Term) -> Term:
    def turned(array: np.ndarray) -> np.ndarray:
        return array if ours.features == theirs.features else array.swapaxes(0, 1)

    errors = None
    if ours.errors is not None and theirs.errors is not None:
        errors = np.hypot(ours.errors, turned(theirs.errors))
    return ours._replace(scores=ours.scores + turned(theirs.scores), errors=errors)


def _read_line(line: Line, ways: Mapping[str, Reading]) -> Line | None:
    held: dict[str, np.ndarray] = {}
    for name, entries in line.conditions:
        feature, old = ways[name]
        held[feature.name] = np.isin(old, entries) & held.get(feature.name, True)
    conditions = tuple(Condition(n, tuple(np.flatnonzero(h).tolist())) for n, h in held.items())
    return line._replace(conditions=conditions) if all(c.entries for c in conditions) else None
