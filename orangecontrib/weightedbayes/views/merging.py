"""A term without the cuts that make no difference to it, as it is listed and exported."""

from typing import NamedTuple

import numpy as np

from ..columns.features import Feature
from ..model.card import Card
from ..model.terms import Term


class Part(NamedTuple):
    """A term, and its features with only the cuts at which its scores change."""

    term: Term
    features: tuple[Feature, ...]


def merged(card: Card, term: Term) -> Part:
    """Make one bin of neighbours whose scores are equal. It has the largest of their errors."""
    features, scores, counts, errors = [], term.scores, term.counts, term.errors
    for axis, feature in enumerate(map(card.feature, term.features)):
        # The labels of a word take its first cut to lie between absent and present, so it stays.
        is_word = feature.kind == "word"
        if feature.cuts and len(feature.cuts) > is_word:
            bins = np.moveaxis(scores, axis, 0).reshape(feature.size + 1, -1)[: feature.n_bins]
            changes = (bins[1:] != bins[:-1]).any(axis=1)
            changes[0] |= is_word
            starts = np.flatnonzero([True, *changes, *[True] * len(feature.special), True])
            scores = scores.take(starts, axis)
            counts = None if counts is None else np.add.reduceat(counts, starts, axis)
            errors = None if errors is None else np.maximum.reduceat(errors, starts, axis)
            feature = feature._replace(cuts=tuple(np.array(feature.cuts)[changes].tolist()))
        features.append(feature)
    return Part(term._replace(scores=scores, counts=counts, errors=errors), tuple(features))
