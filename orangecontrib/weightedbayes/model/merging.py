"""Makes one bin of neighbours that a scorecard does not tell apart."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..features import Feature
from .card import Card, Made
from .terms import Term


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
        # The labels of a word take its first cut to lie between absent and present.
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
