"""Inputs of the core, without a learner around them."""

from dataclasses import replace

import numpy as np
import scipy.sparse as sp
from scipy.special import softmax

from orangecontrib.weightedbayes.common.blocks import no_progress
from orangecontrib.weightedbayes.common.coding import Coding
from orangecontrib.weightedbayes.fit.binning import map_numeric
from orangecontrib.weightedbayes.fit.counts import count
from orangecontrib.weightedbayes.fit.refinement.additive import SHUT, AdditiveFit
from orangecontrib.weightedbayes.fit.refinement.fine_bins import fit_grid
from orangecontrib.weightedbayes.fit.refinement.pair_basis import make_axis, propose
from orangecontrib.weightedbayes.fit.sample import NUMERIC, Sample
from tests.tables import mixed

N_VALUES = np.array([4, 4, 4, NUMERIC, NUMERIC, NUMERIC])


def sample_of(n_rows=120, weighted=False, sparse=False, two_classes=False):
    data = mixed(n_rows)
    weights = np.random.RandomState(1).uniform(0.2, 3, n_rows) if weighted else None
    labels = data.Y.clip(0, 1) if two_classes else data.Y
    return Sample(sp.csr_array(data.X) if sparse else data.X, labels, N_VALUES, weights)


def objective_of(sample, pair=None):
    """The refined fit's objective at its first variances, from an even prior."""
    grids = map_numeric(sample, fit_grid)
    coding = Coding(sample.n_values, {i: grid.cuts for i, grid in grids.items()})
    counts = count(sample, coding)
    fit = AdditiveFit(sample, counts, grids, np.zeros(sample.n_classes), {})
    if pair:
        axes = [make_axis(sample, counts, i, grids.get(i)) for i in pair]
        fit.add_pairs([propose(*axes, *fit.derivatives()).basis], no_progress)
    # A jump on trial is held at 0, which no peer's numerics could follow.
    variances = fit.point.objective.variances
    return replace(fit.point.objective, variances=np.where(variances == SHUT, 1.0, variances))


def predicted(fitted, X):
    """The probabilities of a `Fitted`, by looking each row up in its tables."""
    slots = fitted.counts.coding.slots(X)
    scores = fitted.log_prior + fitted.table[slots].sum(axis=1)
    values = slots - fitted.counts.coding.starts
    for pair in fitted.pairs:
        scores += pair.scores[tuple(values[:, pair.attributes].T)]
    return softmax(scores, axis=1)
