"""A term without the cuts that make no difference to it, as it is listed and exported."""

from typing import NamedTuple

from ..features import Feature
from ..model.card import Card
from ..model.merging import without_idle_cuts
from ..model.terms import Term


class Part(NamedTuple):
    """A term, and its features with only the cuts at which its scores change."""

    term: Term
    features: tuple[Feature, ...]


def merged(card: Card, term: Term) -> Part:
    """Make one bin of neighbours whose scores are equal. It has the largest of their errors."""
    features, (own,) = without_idle_cuts(map(card.feature, term.features), (term,))
    return Part(own, features)
