"""The textbook's term for a number: a normal density for each class."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import ndtri

from ..common.messages import require
from ..features import Feature
from .terms import LARGEST_SCORE, Curve, Term, check_shape, is_within, read_only

#: A number that is this many standard deviations beyond every class is scored as if it were there.
#: Further out, rounding would hide which of two equally wide classes is nearer.
FURTHEST = 1e6
#: In standard deviations. The squares of a million such distances add up to a finite number.
LARGEST_DISTANCE = 1e100
#: Where even the best class's log density is lower, all are raised alike. That changes no
#: probability, and keeps the other terms' evidence from being lost in rounding.
LOWEST_BEST = -700.0
#: Equally likely values of a standard normal, which have exactly its variance.
_QUANTILES = ndtri((np.arange(100) + 0.5) / 100)
_QUANTILES /= _QUANTILES.std()
_BY_CLASS = ("means", "sds", "shares")


@dataclass(frozen=True, eq=False)
class GaussianTerm(Term):
    """Scores a number x with `weight * ln(share * N(x; mean, sd))`. Make one with `of`.

    Its feature has bins for the `counts`. Their lines of `scores` only sketch the curve, at each
    bin's middle. The lines of special codes, levels and missing values score as in any table.

    Attributes
    ----------
    means, sds : arrays of shape (classes,)
    shares : array of shape (classes,)
        The probability that a value is a number, and not a special code or a level.
    n_bins : int
    """

    means: Any = None
    sds: Any = None
    shares: Any = None
    n_bins: int = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        for key in _BY_CLASS:
            vars(self)[key] = read_only(vars(self)[key], f"the {key} of '{self.name}'")

    @classmethod
    def of(
        cls,
        feature: Feature,
        means: Any,
        sds: Any,
        weight: float = 1.0,
        *,
        counts: Any = None,
        code_scores: Any = 0.0,
        shares: Any = None,
    ) -> "GaussianTerm":
        """Make the term of a numeric feature.

        Parameters
        ----------
        feature : Feature
        means, sds : arrays of shape (classes,)
            A class without numbers should have those of all rows.
        weight : float
            The exponent of the density.
        counts : array of shape (entries, classes), optional
        code_scores : array of shape (entries after the bins, classes), optional
            The scores, already weighted, of the special codes, the levels and the missing value.
            By default these give no evidence.
        shares : array of shape (classes,), optional
            By default 1.

        Examples
        --------
        >>> from orangecontrib.weightedbayes.scorecard import Numeric
        >>> term = GaussianTerm.of(Numeric("temperature", cuts=()), [73, 74.6], [6.2, 7.9])
        >>> np.exp(term.curve(np.array([66.0]))).round(4).tolist()
        [[0.034, 0.0279]]
        """
        n_bins, n_classes = feature.n_bins, len(means)
        shares = np.ones(n_classes) if shares is None else shares
        scores = np.zeros((feature.size + 1, n_classes))
        scores[n_bins:] = code_scores
        term = cls((feature.name,), scores, counts, None, weight, means, sds, shares, n_bins)
        term.check([feature], n_classes)
        low, high = feature.span or ((term.means - term.sds).min(), (term.means + term.sds).max())
        cuts = feature.cuts or ()
        edges = np.array([min([low, *cuts]), *cuts, max([high, *cuts])])
        scores[:n_bins] = term.curve(edges[:-1] / 2 + edges[1:] / 2)
        return term._replace(scores=scores)

    @property
    def curve(self) -> Curve:
        """The weighted logarithms of the classes' densities."""
        return self._scores_at

    @property
    def parameters(self) -> dict[str, np.ndarray]:
        """Each class's mean and standard deviation."""
        return {"mean": self.means, "std. dev.": self.sds}

    def _scores_at(self, numbers: np.ndarray) -> np.ndarray:
        reach = FURTHEST * self.sds
        numbers = np.clip(numbers, (self.means - reach).min(), (self.means + reach).max())
        # NumPy works through a few long lines far faster than through many short ones.
        with np.errstate(over="ignore"):
            distances = (numbers - self.means[:, None]) / self.sds[:, None]
        distances.clip(-LARGEST_DISTANCE, LARGEST_DISTANCE, out=distances)
        peaks = np.log(self.shares) - np.log(self.sds) - math.log(2 * math.pi) / 2
        logs = peaks[:, None] - distances**2 / 2
        best = logs.max(axis=0)
        if (far := best < LOWEST_BEST).any():
            logs[:, far] = logs[:, far] - best[far] + LOWEST_BEST
        logs *= self.weight
        return logs.T

    def training_scores(self) -> tuple[np.ndarray, np.ndarray | None]:
        """Spread each class's numbers over quantiles of its density.

        A score is quadratic, so its average over these is that over the rows themselves.
        """
        if self.counts is None:
            return self.scores, None
        n_numbers = self.counts[: self.n_bins].sum(axis=0)
        # A sample's standard deviation divides by n - 1, and the rows' own spread by n.
        spreads = self.sds * np.sqrt(1 - 1 / np.maximum(n_numbers, 1))
        numbers = self.means[:, None] + spreads[:, None] * _QUANTILES
        counts = np.repeat(np.diag(n_numbers / len(_QUANTILES)), len(_QUANTILES), axis=0)
        return (
            np.vstack([self.curve(numbers.ravel()), self.scores[self.n_bins :]]),
            np.vstack([counts, self.counts[self.n_bins :]]),
        )

    def check(self, features: Sequence[Feature], n_classes: int) -> None:
        """Also check that the feature is one number, and that each class has a density."""
        super().check(features, n_classes)
        fits = len(features) == 1 and features[0].has_axis and features[0].n_bins == self.n_bins
        require(fits and type(self.n_bins) is int, f"'{self.name}' cannot have a normal density")
        for key, least in zip(_BY_CLASS, (-LARGEST_SCORE, math.ulp(0), math.ulp(0)), strict=True):
            what, values = f"the {key} of '{self.name}'", getattr(self, key)
            check_shape(values, (n_classes,), what)
            require(is_within(values, least), f"{what} hold an impossible number")
        require(self.weight * LARGEST_DISTANCE**2 < LARGEST_SCORE, "a weight is too large")

    def state(self) -> dict[str, Any]:
        """Return the fields after the kind, which a table does not need to state."""
        return {"kind": "gaussian"} | super().state()
