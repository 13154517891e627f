"""A tree-augmented model as a Bayesian network. All of it is read from the scorecard."""

import numpy as np
from scipy.special import rel_entr

from ..model.card import Card
from ..model.terms import Term
from .conditionals import smoothing, value_counts


class Network:
    """The attributes' parents, beside the class, and their conditional probability tables.

    Attributes
    ----------
    edges : dict
        From a child's name to its pair, whose features are (parent, child).
    """

    def __init__(self, card: Card) -> None:
        self.card = card
        self.edges: dict[str, Term] = {pair.features[1]: pair for pair in card.pairs}
        self._counts = value_counts(card)

    def parent(self, name: str) -> str | None:
        """Name the attribute on which this one depends, if there is one."""
        return self.edges[name].features[0] if name in self.edges else None

    def is_used(self, name: str) -> bool:
        """Tell whether an attribute counts, which takes two values and two classes."""
        return bool(self.card.terms[self.card.positions[name]].scores.any())

    def seen(self, name: str) -> np.ndarray:
        """Return the entries of an attribute that the model has counted."""
        return np.flatnonzero(self._own_counts(name).any(axis=1))

    def counts(self, name: str) -> np.ndarray:
        """Return the rows by `seen` entries: (the parent's or 1, the attribute's, classes)."""
        if (parent := self.parent(name)) is None:
            return self._own_counts(name)[None, self.seen(name)]
        return np.asarray(self.edges[name].counts)[np.ix_(self.seen(parent), self.seen(name))]

    def probabilities(self, name: str) -> np.ndarray:
        """Return P(a | parent, c) in the shape of `counts`, for an attribute that is used."""
        term, seen = self.card.terms[self.card.positions[name]], self.seen(name)
        scores = term.scores[None, seen]
        if (parent := self.parent(name)) is not None:
            scores = scores + self.edges[name].scores[np.ix_(self.seen(parent), seen)]
        return np.exp(scores / (self.card.about.factor or 1))

    def denominators(self, name: str, entry: int) -> np.ndarray | None:
        """Return N(parent, c) for the parent's entry, smoothed; None if P(a | c) is used there."""
        pair, own = self.edges[name], self._own_counts(name)
        totals = np.asarray(pair.counts)[entry, self.seen(name)].sum(axis=0)
        if not totals.any() or entry not in self.seen(pair.features[0]):
            return None
        n_values = len(own) - 1 + own[-1].any()
        return totals + (self.card.about.settings["backoff"] or smoothing(self.card) * n_values)

    def information(self, name: str) -> float:
        """Return I(attribute; parent | class) in bits, from the rows in which both are known."""
        joint = self.counts(name)
        shares = joint / (joint.sum() or 1)
        of_classes = shares.sum(axis=(0, 1))
        given_class = shares.sum(axis=0) / np.where(of_classes > 0, of_classes, 1)
        nats = rel_entr(shares, shares.sum(axis=1, keepdims=True) * given_class).sum()
        return max(float(nats / np.log(2)), 0.0)

    def _own_counts(self, name: str) -> np.ndarray:
        coding, i = self.card.scoring.coding, self.card.positions[name]
        return self._counts[coding.starts[i] : coding.missing[i] + 1]
