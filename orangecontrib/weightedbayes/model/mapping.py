"""A scorecard over other features, whose entries each stand for one of its own."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..features import Feature
from .card import Made
from .points import Condition, Line
from .terms import Term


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

    `count` gives the training rows of a table over the new features; without it, entries must
    match one to one.
    """
    ways = {f.name: Reading(f, np.arange(f.size + 1)) for f in card.features} | dict(readings)
    terms = []
    for term in card.terms:
        if readings.keys() & term.features:
            own = [ways[name] for name in term.features]
            term = _read_term(term, own)
            if count:
                term = term._replace(counts=count([way.feature for way in own]))
        terms.append(term)
    points = card.points
    if points is not None:
        lines = (_read_line(line, ways) for line in points.lines)
        points = points._replace(lines=tuple(line for line in lines if line))
    features = tuple(way.feature for way in ways.values())
    return replace(card, features=features, terms=tuple(terms), points=points)


def _read_term(term: Term, own: Sequence[Reading]) -> Term:
    index = np.ix_(*(way.entries for way in own))
    arrays = {key: getattr(term, key) for key in ("scores", "counts", "errors")}
    read = {key: array[index] for key, array in arrays.items() if array is not None}
    return term._replace(features=tuple(way.feature.name for way in own), **read)


def _read_line(line: Line, ways: Mapping[str, Reading]) -> Line | None:
    conditions = []
    for name, entries in line.conditions:
        feature, old = ways[name]
        held = np.flatnonzero(np.isin(old, entries))
        conditions.append(Condition(feature.name, tuple(held.tolist())))
    possible = all(condition.entries for condition in conditions)
    return line._replace(conditions=tuple(conditions)) if possible else None
