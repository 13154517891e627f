"""Makes one bin of neighbours that a scorecard does not tell apart."""

from dataclasses import replace
from typing import TypeVar

import numpy as np

from .card import Card
from .terms import Term

Made = TypeVar("Made", bound=Card)


def with_bins_merged(card: Made) -> Made:
    """Drop the cuts at which no term's scores change. Every prediction stays as it is.

    This is not for the counting learners, whose smoothing depends on the number of bins.
    """
    if card.points is not None:  # it has only the cuts that its lines name
        return card
    changes = {f.name: np.zeros(len(f.cuts), bool) for f in card.features if f.cuts}
    for term in card.terms:
        for axis, name in enumerate(term.features):
            if name in changes:
                bins = np.moveaxis(term.scores, axis, 0)[: len(changes[name]) + 1]
                changes[name] |= (bins[1:] != bins[:-1]).reshape(len(bins) - 1, -1).any(axis=1)
    features, starts = list(card.features), {}
    for name, kept in changes.items():
        feature = card.feature(name)
        # The labels of a word take its first cut to lie between absent and present.
        kept[0] |= feature.kind == "word"
        if not kept.all():
            starts[name] = np.flatnonzero([True, *kept, *[True] * (feature.size - len(kept))])
            cuts = tuple(np.compress(kept, feature.cuts or ()).tolist())
            features[card.positions[name]] = feature._replace(cuts=cuts)
    if not starts:
        return card
    terms = tuple(_merged_term(term, starts) for term in card.terms)
    return replace(card, features=tuple(features), terms=terms)


def _merged_term(term: Term, starts: dict[str, np.ndarray]) -> Term:
    """Add up the counts of merged bins, and keep the largest of their errors."""
    scores, counts, errors = term.scores, term.counts, term.errors
    for axis, name in enumerate(term.features):
        if name in starts:
            scores = scores.take(starts[name], axis)
            counts = None if counts is None else np.add.reduceat(counts, starts[name], axis)
            errors = None if errors is None else np.maximum.reduceat(errors, starts[name], axis)
    return term._replace(scores=scores, counts=counts, errors=errors)
