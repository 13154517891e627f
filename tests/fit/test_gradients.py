"""Analytic derivatives against finite differences."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from orangecontrib.weightedbayes.fit.binning import fit_coding
from orangecontrib.weightedbayes.fit.counts import count
from orangecontrib.weightedbayes.fit.likelihoods import Likelihoods
from orangecontrib.weightedbayes.fit.weighting.likelihood import objective
from tests.fit.samples import sample_of

each_sample = pytest.mark.parametrize(
    "sample",
    [sample_of(), sample_of(weighted=True), sample_of(weighted=True, sparse=True)],
    ids=["plain", "weighted", "sparse"],
)


@each_sample
def test_the_likelihood_schemes_gradient(sample):
    function = objective(sample, Likelihoods(count(sample, fit_coding(sample)), alpha=1.0))
    at = np.random.RandomState(0).rand(len(sample.n_values))
    slopes = approx_fprime(at, lambda weights: function(weights)[0], 1e-7)
    assert np.abs(slopes).max() > 1
    np.testing.assert_allclose(function(at)[1], slopes, atol=1e-4)


@each_sample
def test_the_likelihood_scheme_gives_the_same_in_blocks(sample, monkeypatch):
    likelihoods = Likelihoods(count(sample, fit_coding(sample)), alpha=1.0)
    at = np.random.RandomState(0).rand(len(sample.n_values))
    whole = np.hstack(objective(sample, likelihoods)(at))
    monkeypatch.setattr(f"{objective.__module__}.BLOCK_CELLS", 10)
    np.testing.assert_allclose(np.hstack(objective(sample, likelihoods)(at)), whole, atol=1e-9)
