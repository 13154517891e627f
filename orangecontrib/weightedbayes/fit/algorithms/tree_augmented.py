"""Tree-augmented naive Bayes, from arguments to a scorecard whose pairs are (parent, child)."""

from dataclasses import dataclass, replace

import numpy as np

from ...common import limits
from ...common.blocks import Progress, stage
from ...model.card import Card
from ...model.terms import About
from ..dataset import Dataset
from ..fitted import Fitted
from ..information import effect_sizes, ratio
from ..sample import Sample
from ..sampling import sample_size
from ..tan.edges import DECIMALS, Edge, best_factor, dependences, spanning_forest
from . import arguments
from .counting import ZERO_COUNT, Counting, salts_of, weighted

SCALINGS = ("fitted", "none")
MEANING = (
    "The term's mean effect, scaled so that the largest is 1. An attribute's scores are "
    "{0}ln P(a | c). An edge, named parent × child, adds {0}ln (P(a | parent, c) / P(a | c))."
)


@dataclass(kw_only=True)
class TreeAugmented(Counting):
    """Naive Bayes in which each attribute may depend on one other."""

    name = "tree-augmented"

    # The inherited ones are repeated, since this is the order of the learner's arguments.
    alpha: float = 1.0
    backoff: float = 5.0
    scaling: str = "fitted"
    discretization: str = "mdl"
    n_bins: int = 4

    def __post_init__(self) -> None:
        super().__post_init__()
        self.backoff = float(arguments.not_negative("backoff", self.backoff))
        arguments.one_of("scaling", self.scaling, SCALINGS)

    def _fit(self, sample: Sample, data: Dataset, progress: Progress) -> tuple[Fitted, About]:
        n_attributes, scales = len(data.features), self.scaling == "fitted"
        n_judged = min(sample.n_rows, sample_size(n_attributes)) if scales else 0
        limits.TREE_ATTRIBUTES.check(n_attributes)
        limits.DENSE_CELLS.check(sample.n_rows, n_attributes)
        limits.FITTED_ROWS_BY_CLASSES.check(n_judged, sample.n_classes)
        salts = salts_of(sample, data) if scales else None
        likelihoods = self._likelihoods(sample, stage(progress, 0, 0.4), salts)
        counts, coding = likelihoods.counts, likelihoods.counts.coding
        most = coding.sizes.max(initial=0) + 1
        limits.TREE_TABLES.check(most, max(coding.n_slots - most, 0), sample.n_classes)

        every = np.arange(n_attributes)
        entries = coding.entries(sample.rows(), every)
        statistics, freedoms = dependences(entries, sample, counts, stage(progress, 0.4, 0.95))
        # Between independent attributes, G is about half its degrees of freedom.
        gains = statistics - freedoms / 2 if self.backoff else statistics
        edges = [
            Edge(ends, entries, sample, likelihoods, self.backoff)
            for ends in spanning_forest(gains, counts, whole_tree=not self.backoff)
        ]
        factor = 1.0
        if scales:
            rows = sample.sampled(counts.hashes)
            factor = best_factor(
                rows, coding.entries(rows.X, every), likelihoods.finite(ZERO_COUNT), edges
            )
        fitted = weighted(likelihoods, factor * counts.informative)
        about = About(
            weight_meaning=MEANING.format("" if factor == 1 else f"{factor:g} × "),
            scaling=self.scaling,
            factor=factor if scales else None,
        )
        return fitted._replace(pairs=tuple(edge.pair(factor) for edge in edges)), about

    def _finished(self, card: Card) -> Card:
        """Give each term its importance. The factor is the same for all, and would rank nothing."""
        effects = effect_sizes(card.training.scores[:, np.isfinite(card.intercept)])
        sizes = card.training.means(effects).round(DECIMALS)
        shares = ratio(sizes, sizes.max(initial=0)).tolist()
        terms = (term._replace(weight=w) for term, w in zip(card.terms, shares, strict=True))
        return replace(card, terms=tuple(terms))
