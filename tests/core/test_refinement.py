"""The refined learner's numerical parts, against scikit-learn and explicit matrices."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from orangecontrib.weightedbayes.common.blocks import no_progress
from orangecontrib.weightedbayes.core.refinement import curvature, design
from orangecontrib.weightedbayes.core.refinement.loss import Point, descend
from tests.core.samples import loss_of, sample_of


def written_out(loss):
    return loss.design.scores(np.eye(loss.design.n_shapes))


def curvature_at(loss, probs):
    weights = loss.sample.row_weights
    return curvature.Curvature(loss.design, probs, weights, loss.variances, no_progress)


@pytest.mark.parametrize("sparse", [False, True])
def test_newtons_method_finds_scikit_learns_optimum(sparse):
    loss = loss_of(sample_of(weighted=True, sparse=sparse))
    sample, deviations = loss.sample, np.sqrt(loss.variances)
    # In units of their priors' deviations, the coefficients pay scikit-learn's penalty at C = 1.
    reference = LogisticRegression(fit_intercept=False, tol=1e-10, max_iter=5000)
    reference.fit(written_out(loss) * deviations, sample.y, sample.weights)
    start = Point(loss, np.zeros((loss.design.n_shapes, sample.n_classes)))
    found = descend(start, curvature_at(loss, start.probs).solve, 1e-12, no_progress)
    expected = reference.coef_.T * deviations[:, None]
    np.testing.assert_allclose(found.coefficients, expected, atol=1e-4)


@pytest.mark.parametrize("n_rows", [20, 200], ids=["fewer rows than shapes", "more rows"])
@pytest.mark.parametrize("sparse", [False, True])
def test_two_class_curvature_inverts_the_hessian(n_rows, sparse):
    loss = loss_of(sample_of(n_rows, weighted=True, sparse=sparse, two_classes=True))
    assert (n_rows < loss.design.n_shapes) == (n_rows == 20)
    at, direction = 0.1 * np.random.RandomState(0).randn(2, loss.design.n_shapes, 1) * [1, -1]
    point = Point(loss, at)
    found = curvature_at(loss, point.probs)
    np.testing.assert_allclose(found.solve(point.hessian_times(direction)), direction, atol=1e-7)

    heights = written_out(loss)
    bends = 2 * point.probs.prod(axis=1) * loss.sample.weights
    posterior = np.linalg.inv((heights.T * bends) @ heights + np.diag(1 / loss.variances))
    np.testing.assert_allclose(found.decided, 1 - posterior.diagonal() / loss.variances, atol=1e-7)


def test_a_design_too_large_to_keep_gives_the_same_curvature(monkeypatch):
    sample = sample_of(sparse=True)
    probs = np.random.RandomState(0).dirichlet([2, 2, 2], sample.n_rows)
    kept = curvature_at(loss_of(sample), probs).decided
    monkeypatch.setattr(design, "KEPT_CELLS", 500)
    monkeypatch.setattr(design, "DENSE_BLOCK_CELLS", 400)
    np.testing.assert_allclose(curvature_at(loss_of(sample), probs).decided, kept, atol=1e-9)
