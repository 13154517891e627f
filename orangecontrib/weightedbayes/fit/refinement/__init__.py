"""Naive Bayes' form, a table of scores for each attribute and some pairs, fitted to predict well.

Each table is a sum of basis functions. Their coefficients minimise log loss under a penalty, and
the penalty of each table is learnt from the same rows, so that there is nothing to tune.

The modules, in the order of the work:

grid, basis           bins, and the functions of which a single table is made
design, objective     those functions at the rows, and the penalised log loss with its derivatives
optimiser             Newton's method, preconditioned by curvature (with block and inverses)
variances             the penalties, from the curvature's degrees of freedom
fit                   runs the last two in turn
jumps                 which MDL cuts earn a step
resolution            finer bins, where they pay
axes, screening       the search for pairs; pair_basis, quadrants and evidence judge each one
given_pairs           the pairs that a user names
tables                from coefficients to the scores that people read

doc/methods.md has the formulas. A row's *residual* and *Hessian weight* are the first and second
derivative of its loss in its score.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import scipy.sparse as sp

from ...common import limits
from ...common.blocks import Progress, no_progress, stage
from ...common.coding import Coding
from ..binning import map_numeric
from ..blas import single_threaded_blas
from ..counts import Counts, count
from ..fitted import Fitted
from ..likelihoods import Likelihoods
from ..sample import Sample
from .basis import supported_slots
from .evidence import rounded
from .fit import AdditiveFit
from .given_pairs import add_given_pairs
from .grid import BinGrid, fit_grid
from .resolution import finer_grids
from .screening import MOST_ROWS_BY_PAIRS, PairSearch
from .tables import tables

#: Updates of the variances. Each costs a fit, and they change little after the first few.
N_ROUNDS = 5
#: The most pairs that each search adds before all tables are fitted again. The first pairs are
#: the strongest, and leave the residuals most out of date.
BATCHES = (8, 24, 48, 48)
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
    cells = (
        limits.FITTED_SPARSE_CELLS if sp.issparse(sample.rows(slice(1))) else limits.FITTED_CELLS
    )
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
        fit = AdditiveFit(
            sample, counts, grids, counts.coding.one_hot(sample.rows()), log_prior, monotone
        )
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
        _add_pairs(fit, max_pairs or sum(BATCHES), monotone, stage(progress, 0.3, 0.75))
    curvature = fit.finish(WIDENING / regularization, stage(progress, 0.75, 0.97))
    return tables(fit, curvature, stage(progress, 0.97, 1))


def _count(sample: Sample, grids: Mapping[int, BinGrid], progress: Progress) -> Counts:
    cuts = {attribute: grid.cuts for attribute, grid in grids.items()}
    coding = Coding(sample.n_values, cuts, sample.special)
    limits.FITTED_VALUES_BY_CLASSES.check(np.maximum(coding.sizes, 1).sum(), sample.n_classes)
    return count(sample, coding, progress)


def _add_pairs(
    fit: AdditiveFit, most: int, monotone: Mapping[int, int], progress: Progress
) -> None:
    usable = fit.counts.coding.sum_by_attribute(supported_slots(fit.counts)) > 0
    usable[list(monotone)] = False
    strongest = np.argsort(-rounded(fit.effects()), kind="stable")
    attributes = strongest[usable[strongest]]
    search = PairSearch(fit.sample, fit.counts, fit.grids, attributes, stage(progress, 0, 0.04))
    most = min(most, MOST_ROWS_BY_PAIRS // fit.sample.n_rows)
    edges = np.linspace(0.04, 1, len(BATCHES) + 1)
    for batch, start, end in zip(BATCHES, edges, edges[1:], strict=False):
        part, room = stage(progress, start, end), min(batch, most - len(fit.design.pairs))
        pairs = search.take(room, *fit.derivatives(), stage(part, 0, 0.3)) if room else []
        if not pairs:
            break
        fit.add_pairs(pairs, stage(part, 0.3, 1))
        if 8 * len(pairs) < batch:  # another search would hardly repay its time
            break
