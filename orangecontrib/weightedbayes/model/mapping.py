"""A scorecard over other features: ones that stand for its own, or its own with fewer bins."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..features import Feature
from .card import Card, Made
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


class Part(NamedTuple):
    """A term, and its features with only the cut points at which its scores change."""

    term: Term
    features: tuple[Feature, ...]


def merged(card: Card, term: Term) -> Part:
    """Return a term as it is listed and exported: neighbouring bins of equal scores are one."""
    features, (own,) = _without_idle_cuts(map(card.feature, term.features), (term,))
    return Part(own, features)


def with_bins_merged(card: Made) -> Made:
    """Drop the cut points at which no term's scores change. Every prediction stays as it is.

    This is not for the counting learners, whose smoothing depends on the number of bins.
    """
    if card.points is not None:  # it has only the cut points that its lines name
        return card
    features, terms = _without_idle_cuts(card.features, card.terms)
    return card if features == card.features else replace(card, features=features, terms=terms)


def _without_idle_cuts(
    features: Iterable[Feature], terms: tuple[Term, ...]
) -> tuple[tuple[Feature, ...], tuple[Term, ...]]:
    """Return some terms and their features, with only the cut points where one of them changes."""
    named = {feature.name: feature for feature in features}
    changes = {name: np.zeros(len(f.cuts), bool) for name, f in named.items() if f.cuts}
    for term in terms:
        for axis, name in enumerate(term.features):
            if name in changes:
                bins = np.moveaxis(term.scores, axis, 0)[: len(changes[name]) + 1]
                changes[name] |= (bins[1:] != bins[:-1]).reshape(len(bins) - 1, -1).any(axis=1)
                changes[name] |= term.curve is not None
    starts = {}
    for name, kept in changes.items():
        feature = named[name]
        # The labels of a word take its first cut point to lie between absent and present.
        kept[0] |= feature.is_count
        if not kept.all():
            starts[name] = np.flatnonzero([True, *kept, *[True] * (feature.size - len(kept))])
            cuts = tuple(np.compress(kept, feature.cuts or ()).tolist())
            named[name] = feature.replace(cuts=cuts)
    return tuple(named.values()), tuple(_merged_term(term, starts) for term in terms)


def _merged_term(term: Term, starts: Mapping[str, np.ndarray]) -> Term:
    """Add up the counts of merged bins, and keep the largest of their errors."""
    scores, counts, errors = term.scores, term.counts, term.errors
    for axis, name in enumerate(term.features):
        if name in starts:
            scores = scores.take(starts[name], axis)
            counts = None if counts is None else np.add.reduceat(counts, starts[name], axis)
            errors = None if errors is None else np.maximum.reduceat(errors, starts[name], axis)
    return term._replace(scores=scores, counts=counts, errors=errors)
