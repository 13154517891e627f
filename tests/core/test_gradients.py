"""Analytic derivatives against finite differences."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from orangecontrib.weightedbayes.core.binning import fit_coding
from orangecontrib.weightedbayes.core.counts import count
from orangecontrib.weightedbayes.core.likelihoods import Likelihoods
from orangecontrib.weightedbayes.core.refinement.loss import Point
from orangecontrib.weightedbayes.core.weighting.likelihood import objective
from tests.core.samples import loss_of, sample_of

each_sample = pytest.mark.parametrize(
    "sample",
    [sample_of(), sample_of(weighted=True), sample_of(weighted=True, sparse=True)],
    ids=["plain", "weighted", "sparse"],
)


def somewhere(loss, seed):
    return 0.3 * np.random.RandomState(seed).randn(loss.design.n_shapes, loss.sample.n_classes)


@each_sample
def test_the_refined_gradient(sample):
    loss = loss_of(sample)
    at = somewhere(loss, 0)
    slopes = approx_fprime(at.ravel(), lambda x: Point(loss, x.reshape(at.shape)).value, 1e-7)
    np.testing.assert_allclose(Point(loss, at).gradient.ravel(), slopes, atol=1e-4)


@each_sample
def test_the_refined_hessian(sample):
    loss = loss_of(sample)
    at, direction, step = somewhere(loss, 0), somewhere(loss, 1), 1e-5
    ahead, behind = (Point(loss, at + sign * step * direction).gradient for sign in (1, -1))
    change = (ahead - behind) / (2 * step)
    np.testing.assert_allclose(Point(loss, at).hessian_times(direction), change, atol=1e-5)


@each_sample
def test_the_likelihood_schemes_gradient(sample):
    function = objective(sample, Likelihoods(count(sample, fit_coding(sample)), alpha=1.0))
    at = np.random.RandomState(0).rand(len(sample.n_values))
    slopes = approx_fprime(at, lambda weights: function(weights)[0], 1e-7)
    assert np.abs(slopes).max() > 1
    np.testing.assert_allclose(function(at)[1], slopes, atol=1e-4)
