"""The refined fit's numerical parts, against scikit-learn, SciPy and explicit matrices."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime, minimize
from sklearn.linear_model import LogisticRegression

from orangecontrib.weightedbayes.common.blocks import no_progress
from orangecontrib.weightedbayes.fit.refinement.curvature import Block, Curvature, ScoreVariance
from orangecontrib.weightedbayes.fit.refinement.optimiser import Point, minimise
from tests.fit.samples import objective_of, sample_of

each_form = pytest.mark.parametrize("sparse", [False, True], ids=["dense", "sparse"])


def written_out(objective):
    units = np.eye(objective.design.n_functions)
    return objective.design.scores(np.hstack([units, -units]))[:, : len(units)]


def somewhere(objective, seed):
    shape = objective.design.n_functions, objective.sample.n_classes
    coefficients = 0.2 * np.random.RandomState(seed).randn(*shape)
    return coefficients - coefficients.mean(axis=1, keepdims=True)


def curvature_at(point):
    design, weights = point.objective.design, point.objective.sample.row_weights
    block = Block(design, np.zeros(design.n_single, dtype=bool), weights)
    return Curvature(point, block, ScoreVariance(), no_progress)


def optimum(objective, signs):
    start = Point(objective, 0 * somewhere(objective, 0))
    point, converged = minimise(start, curvature_at(start).solve, signs, 1e-13, no_progress)
    assert converged
    return point


@each_form
def test_the_gradient_and_hessian_are_those_of_finite_differences(sparse):
    objective = objective_of(sample_of(weighted=True, sparse=sparse), pair=(0, 3))
    at, direction, step = somewhere(objective, 0), somewhere(objective, 1), 1e-5

    def value(x):
        x = x.reshape(at.shape)
        return Point(objective, x - x.mean(axis=1, keepdims=True)).value

    point = Point(objective, at)
    assert_allclose(point.gradient.ravel(), approx_fprime(at.ravel(), value, 1e-7), atol=1e-4)
    ahead, behind = (Point(objective, at + sign * step * direction).gradient for sign in (1, -1))
    assert_allclose(point.hessian_times(direction), (ahead - behind) / (2 * step), atol=1e-5)


@each_form
def test_newtons_method_finds_scikit_learns_optimum(sparse):
    objective = objective_of(sample_of(weighted=True, sparse=sparse), pair=(0, 3))
    sample, deviations = objective.sample, np.sqrt(objective.variances)
    # In units of their priors' deviations, the coefficients pay scikit-learn's penalty at C = 1.
    reference = LogisticRegression(fit_intercept=False, tol=1e-10, max_iter=5000)
    reference.fit(written_out(objective) * deviations, sample.y, sample.weights)
    found = optimum(objective, np.zeros(len(deviations))).coefficients
    assert_allclose(found, reference.coef_.T * deviations[:, None], atol=1e-4)


def test_with_bounds_it_finds_scipys_optimum():
    objective = objective_of(sample_of(two_classes=True))
    signs = np.resize([1, -1, 0], objective.design.n_functions)

    def value_and_slopes(x):
        point = Point(objective, np.outer(x, [-1, 1]))
        return point.value, 2 * point.gradient[:, 1]

    bounds = [(0 if sign > 0 else None, 0 if sign < 0 else None) for sign in signs]
    reference = minimize(value_and_slopes, 0 * signs, jac=True, bounds=bounds, tol=1e-13)
    assert (reference.x == 0).sum() > 5
    assert_allclose(optimum(objective, signs).coefficients[:, 1], reference.x, atol=1e-4)


@pytest.mark.parametrize("n_rows", [20, 200], ids=["fewer rows than functions", "more rows"])
@each_form
def test_two_class_curvature_inverts_the_hessian(n_rows, sparse):
    objective = objective_of(sample_of(n_rows, weighted=True, sparse=sparse, two_classes=True))
    assert (n_rows < objective.design.n_functions) == (n_rows == 20)
    point, direction = Point(objective, somewhere(objective, 0)), somewhere(objective, 1)
    found = curvature_at(point)
    assert_allclose(found.solve(point.hessian_times(direction)), direction, atol=1e-7)

    basis_values, variances = written_out(objective), objective.variances
    hessian_weights = 4 * point.probs.prod(axis=1) * objective.sample.weights
    posterior = np.linalg.inv(
        (basis_values.T * hessian_weights) @ basis_values + np.diag(2 / variances)
    )
    assert_allclose(found.degrees_of_freedom, 1 - 2 * posterior.diagonal() / variances, atol=1e-7)
    basis = objective.design.basis.toarray()
    errors = np.sqrt((basis @ posterior @ basis.T).diagonal())
    assert_allclose(found.single_errors(), np.c_[errors, errors], atol=1e-7)
