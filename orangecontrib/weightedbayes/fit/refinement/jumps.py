"""Which of a numeric attribute's MDL cut points deserve a jump.

MDL finds a cut in any slope, at the place where noise happens to look most like a step. The same
rows would then vouch for a jump there. So a jump is kept only if it raises the evidence beside the
smooth curve, and by more than the choice of its place explains.
"""

from typing import NamedTuple

import numpy as np

from .basis import Kind
from .laplace import JITTER, grams, log_evidence, rounded
from .variances import LEAST_FOR_OFFSET

#: With a jump the curve may straighten, and without one it may bend. So the curved functions'
#: variances are tried at these multiples, and each side of the test takes its best.
CURVE_SCALES = np.array([0.01, 0.1, 1.0, 10.0])
#: The kinds that can imitate a jump.
CURVED = (Kind.PARABOLA, Kind.COSINE, Kind.STAIR)
#: A sharp edge is worth drawing if it moves the score by about 1.
JUMP_VARIANCE = 1.0
#: In log evidence. MDL picks its place among all rows, which is a wider choice than among the bins.
MARGIN = 1.0
#: Beside a greater sum of Hessian weights the priors would be lost in rounding.
MOST_WEIGHT = 1e8


class Curve(NamedTuple):
    """An attribute's table as it is fitted so far, with the loss's derivatives in its scores."""

    basis_values: np.ndarray  # (bins + 1, functions)
    kinds: np.ndarray  # (functions,)
    variances: np.ndarray  # (functions,)
    coefficients: np.ndarray  # (functions, k)
    gradients: np.ndarray  # (bins + 1, k)
    hessian_weights: np.ndarray  # (bins + 1, k)


def earned_jumps(curve: Curve, on_trial: np.ndarray) -> np.ndarray:
    """Return the indices of the jumps that stay, of those that the mask `on_trial` marks.

    All start in the table, since the two sides of a spike are worth nothing alone. The weakest is
    dropped again and again, and the best of these tables wins.
    """
    cost = np.log(len(curve.basis_values) - 2) + MARGIN
    posterior, kept = _Posterior(curve, on_trial), np.flatnonzero(on_trial)
    best, earned = posterior.evidence.max() - cost * len(kept), kept
    while len(kept):
        weakest = rounded(posterior.evidence.max() - posterior.without(kept).max(axis=0)).argmin()
        posterior.drop(kept[weakest])
        kept = np.delete(kept, weakest)
        if (net := posterior.evidence.max() - cost * len(kept)) >= best:
            best, earned = net, kept
    return earned


class _Posterior:
    """The coefficients under a quadratic loss, in units of their priors' deviations.

    The arrays' shapes start with (scales, k). `evidence` is each scale's log evidence.
    """

    def __init__(self, curve: Curve, on_trial: np.ndarray) -> None:
        variances = np.where(on_trial, JUMP_VARIANCE, curve.variances)
        variances = variances * np.where(np.isin(curve.kinds, CURVED), CURVE_SCALES[:, None], 1)
        # A constant stands for the offset, which would follow any change of the table.
        values = np.c_[curve.basis_values, np.ones(len(curve.basis_values))]
        deviations = np.sqrt(np.c_[variances, np.full(len(variances), LEAST_FOR_OFFSET)])[:, None]
        unit, scale = np.eye(values.shape[1]), 1 / max(1, curve.hessian_weights.sum() / MOST_WEIGHT)
        hessians = grams(values, curve.hessian_weights * scale) * deviations[..., None]
        hessians = hessians * deviations[:, :, None] * (1 + JITTER * unit) + unit
        table = curve.basis_values @ curve.coefficients
        gradients_at_zero = (curve.gradients - curve.hessian_weights * table).T @ values
        gradients_at_zero = gradients_at_zero * deviations * scale

        self._k, self._covariances = table.shape[1], np.linalg.inv(hessians)
        self._means = (self._covariances @ gradients_at_zero[..., None])[..., 0]
        fits = np.sum(self._means * gradients_at_zero, axis=2)
        self.evidence = log_evidence(fits, np.linalg.slogdet(hessians)[1], self._k).sum(axis=1)

    def without(self, functions: np.ndarray) -> np.ndarray:
        """Return the evidence were each of these dropped alone, by Savage and Dickey's ratio."""
        variances = self._variances(functions)
        losses = log_evidence(
            self._means[..., functions] ** 2 / variances, -np.log(variances), self._k
        )
        return self.evidence[:, None] - losses.sum(axis=1)

    def drop(self, function: int) -> None:
        """Condition on this coefficient being 0."""
        which = np.array([function])
        self.evidence = self.without(which)[:, 0]
        column = self._covariances[..., function].copy()
        slopes = column / self._variances(which)
        self._means -= slopes * self._means[..., which]
        self._covariances -= slopes[..., None] * column[..., None, :]

    def _variances(self, functions: np.ndarray) -> np.ndarray:
        return self._covariances[..., functions, functions]
