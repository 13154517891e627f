"""Naive Bayes' form, a table of scores for each attribute and some pairs, fitted to predict well.

Each table is a sum of basis functions. Their coefficients minimise log loss under a penalty, and
the penalty of each table is learnt from the same rows, so that there is nothing to tune.

The modules, in the order of the work:

fine_bins, basis      bins, and the functions of which a single table is made
optimiser             those functions at the rows, the penalised log loss, and Newton's method
curvature             its preconditioner, which also gives the degrees of freedom
variances             the penalties, from those degrees of freedom
additive              runs the optimiser and the variances in turn, and finds where finer bins pay
laplace, jumps        the evidence for new functions, and which MDL cut points earn a step
pair_search           the search for pairs; pair_basis judges each one
purification          from coefficients to the scores that people read

doc/methods.md has the formulas. A row's *residual* and *Hessian weight* are the first and second
derivative of its loss in its score.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from ...common import limits
from ...common.blocks import Progress, no_progress, stage
from ...common.coding import Coding
from ..binning import map_numeric
from ..blas import single_threaded_blas
from ..counts import Counts, count
from ..fitted import Fitted
from ..likelihoods import Likelihoods
from ..sample import Sample
from .additive import AdditiveFit, finer_grids
from .basis import supported_slots
from .fine_bins import BinGrid, fit_grid
from .pair_search import add_best_pairs, add_given_pairs
from .purification import tables

#: Updates of the variances. Each costs a fit, and they change little after the first few.
N_ROUNDS = 5
#: The most probable coefficients lie nearer to 0 than the mean ones; wider priors make up for it.
WIDENING = 1.2


@single_threaded_blas()
def refine(
    sample: Sample,
    regularization: float = 1.0,
    max_pairs: int | None = 0,
    monotone: Mapping[int, int] | None = None,
    progress: Progress = no_progress,
    pairs: Sequence[tuple[int, int]] = (),
) -> Fitted:
    """Fit the tables.

    Parameters
    ----------
    sample : Sample
    regularization : float
        Multiplies the penalty of the last fit.
    max_pairs : int or None
        The most pairs; with None the data decide.
    monotone : mapping, optional
        From a numeric attribute's index to +1 or -1: the direction in which it moves the last of
        two classes. Such an attribute joins no pair.
    progress : callable
    pairs : sequence of (int, int)
        Pairs to take whatever the evidence, in place of a search.
    """
    limits.FITTED_ROWS_BY_CLASSES.check(sample.n_rows, sample.n_classes)
    cells = limits.FITTED_SPARSE_CELLS if sample.is_sparse else limits.FITTED_CELLS
    cells.check(sample.n_rows, round(sample.cells_per_row))
    monotone = monotone or {}
    singles = stage(progress, 0, 0.75 if max_pairs == 0 and not pairs else 0.3)
    grids = map_numeric(sample, fit_grid, stage(singles, 0, 0.1))
    counts = _count(sample, grids, stage(singles, 0.1, 0.15))
    log_prior = Likelihoods(counts, alpha=1.0).log_prior
    if not supported_slots(counts).any():
        nothing = np.zeros_like(counts.table)
        return Fitted(counts, log_prior, nothing, np.zeros(len(sample.n_values)), nothing)

    def start(counts: Counts, progress: Progress) -> AdditiveFit:
        fit = AdditiveFit(sample, counts, grids, log_prior, monotone)
        fit.improve(N_ROUNDS, progress)
        return fit

    fit = start(counts, stage(singles, 0.15, 0.7))
    if finer := finer_grids(fit, stage(singles, 0.7, 0.75)):
        del fit  # frees its design
        grids |= finer
        fit = start(_count(sample, grids, stage(singles, 0.75, 0.8)), stage(singles, 0.8, 1))
    if pairs:
        add_given_pairs(fit, pairs, stage(progress, 0.3, 0.75))
    elif max_pairs != 0:
        add_best_pairs(fit, max_pairs, monotone, stage(progress, 0.3, 0.75))
    curvature = fit.finish(WIDENING / regularization, stage(progress, 0.75, 0.97))
    return tables(fit, curvature, stage(progress, 0.97, 1))


def _count(sample: Sample, grids: Mapping[int, BinGrid], progress: Progress) -> Counts:
    cuts = {attribute: grid.cuts for attribute, grid in grids.items()}
    coding = Coding(sample.n_values, cuts, sample.special)
    limits.FITTED_VALUES_BY_CLASSES.check(np.maximum(coding.sizes, 1).sum(), sample.n_classes)
    return count(sample, coding, progress)
