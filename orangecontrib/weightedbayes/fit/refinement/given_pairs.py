"""Pairs that the user names. They get a table whatever the evidence, which only sets its detail."""

from collections.abc import Sequence

from ...common.blocks import Progress, stage
from .axes import make_axis
from .basis import supported_slots
from .fit import AdditiveFit
from .pair_basis import propose
from .screening import MOST_ROWS_BY_PAIRS, MOST_SCORES, MOST_SCORES_IN_ALL


class PairTooLarge(ValueError):
    """Has the indices of the two attributes as its arguments."""


def add_given_pairs(fit: AdditiveFit, pairs: Sequence[tuple[int, int]], progress: Progress) -> None:
    """Add the pairs, but not one with an attribute from which nothing can be learnt."""
    sample, counts = fit.sample, fit.counts
    usable = counts.coding.sum_by_attribute(supported_slots(counts)) > 0
    residuals, hessian_weights = fit.derivatives()
    bases, room = [], MOST_SCORES_IN_ALL
    for done, pair in enumerate(pairs):
        progress(done / len(pairs) / 2)
        if not usable[list(pair)].all():
            continue
        n_scores = (counts.coding.sizes[list(pair)] + 1).prod() * sample.n_classes
        if n_scores > min(MOST_SCORES, room) or (done + 1) * sample.n_rows > MOST_ROWS_BY_PAIRS:
            raise PairTooLarge(*pair)
        first, second = (make_axis(sample, counts, i, fit.grids.get(i)) for i in pair)
        proposal = propose(first, second, residuals, hessian_weights)
        if proposal is None:
            raise PairTooLarge(*pair)
        bases.append(proposal.basis)
        room -= n_scores
        residuals = residuals + hessian_weights * proposal.scores[proposal.basis.row_cells]
    if bases:
        fit.add_pairs(bases, stage(progress, 0.5, 1))
