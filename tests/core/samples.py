"""Inputs of the core, without a learner around them."""

import numpy as np
import scipy.sparse as sp

from orangecontrib.weightedbayes.common.coding import Coding
from orangecontrib.weightedbayes.core.binning import map_numeric
from orangecontrib.weightedbayes.core.counts import count
from orangecontrib.weightedbayes.core.refinement.fit import Fit
from orangecontrib.weightedbayes.core.refinement.grid import fit_grid
from orangecontrib.weightedbayes.core.sample import NUMERIC, Sample
from tests.tables import mixed

N_VALUES = np.array([4, 4, 4, NUMERIC, NUMERIC, NUMERIC])


def sample_of(n_rows=120, weighted=False, sparse=False, two_classes=False):
    data = mixed(n_rows)
    weights = np.random.RandomState(1).uniform(0.2, 3, n_rows) if weighted else None
    labels = data.Y.clip(0, 1) if two_classes else data.Y
    return Sample(sp.csr_array(data.X) if sparse else data.X, labels, N_VALUES, weights)


def objective_of(sample):
    """The refined learner's objective at its first variances, from an even prior."""
    grids = map_numeric(sample, fit_grid)
    coding = Coding(sample.n_values, {i: grid.cuts for i, grid in grids.items()})
    rows, prior = coding.one_hot(sample.rows()), np.zeros(sample.n_classes)
    return Fit(sample, count(sample, coding), grids, rows, prior, {}).point.objective
