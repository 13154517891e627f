"""Terms that score a number by each class's density, and the textbook's: the normal one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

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


def normal_logs(numbers: np.ndarray, means: np.ndarray, sds: np.ndarray) -> np.ndarray:
    """Return ln N(x; mean, sd), which stays finite. All three are broadcast."""
    with np.errstate(over="ignore"):
        distances = (numbers - means) / sds
    distances.clip(-LARGEST_DISTANCE, LARGEST_DISTANCE, out=distances)
    return -np.log(sds) - math.log(2 * math.pi) / 2 - distances**2 / 2


@dataclass(frozen=True, eq=False)
class DensityTerm(Term):
    """Scores a number x with `weight * ln(share * density(x))`.

    Its feature has bins for the `counts`. Their lines of `scores` only sketch the curve, at each
    bin's middle. The lines of special codes, levels and missing values score as in any table.

    Attributes
    ----------
    means, sds : arrays of shape (classes,)
    shares : array of shape (classes,)
        The probability that a value is a number, and not a special code or a level.
    n_bins : int
    """

    kind: ClassVar[str]
    #: What reports call the density.
    title: ClassVar[str]
    _arrays: ClassVar[tuple[str, ...]] = ("means", "sds", "shares")

    means: Any = None
    sds: Any = None
    shares: Any = None
    n_bins: int = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        for key in self._arrays:
            vars(self)[key] = read_only(vars(self)[key], f"the {key} of '{self.name}'")

    def log_densities(self, numbers: np.ndarray) -> np.ndarray:
        """Return each class's log density at these numbers; shape (classes, rows)."""
        raise NotImplementedError

    def _typical(self, n_numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return numbers that stand for the training rows, and their counts by class."""
        raise NotImplementedError

    def _check_curve(self, n_classes: int) -> None:
        """Check the fields that a subclass adds."""

    @property
    def curve(self) -> Curve:
        """The weighted logarithms of the classes' densities."""
        return self._scores_at

    @property
    def parameters(self) -> dict[str, np.ndarray]:
        """Each class's mean and standard deviation."""
        return {"mean": self.means, "std. dev.": self.sds}

    def _scores_at(self, numbers: np.ndarray) -> np.ndarray:
        # NumPy works through a few long lines far faster than through many short ones.
        logs = self.log_densities(numbers)
        logs += np.log(self.shares)[:, None]
        logs *= self.weight
        return logs.T

    def sketched(self, feature: Feature) -> Self:
        """Return the term with the curve at the middles of this feature's bins in its `scores`."""
        low, high = feature.span or ((self.means - self.sds).min(), (self.means + self.sds).max())
        cuts = feature.cuts or ()
        edges = np.array([min([low, *cuts]), *cuts, max([high, *cuts])])
        bins = self.curve(edges[:-1] / 2 + edges[1:] / 2)
        return self._replace(scores=np.vstack([bins, self.scores[self.n_bins :]]))

    def training_scores(self) -> tuple[np.ndarray, np.ndarray | None]:
        """Spread each class's numbers over its density."""
        if self.counts is None:
            return self.scores, None
        numbers, counts = self._typical(self.counts[: self.n_bins].sum(axis=0))
        return (
            np.vstack([self.curve(numbers), self.scores[self.n_bins :]]),
            np.vstack([counts, self.counts[self.n_bins :]]),
        )

    def check(self, features: Sequence[Feature], n_classes: int) -> None:
        """Raise a ValueError unless the feature is a number, and the densities are possible."""
        super().check(features, n_classes)
        fits = len(features) == 1 and features[0].has_axis and features[0].n_bins == self.n_bins
        require(fits and type(self.n_bins) is int, f"'{self.name}' cannot have a {self.title}")
        for key, least in ("means", -LARGEST_SCORE), ("sds", math.ulp(0)), ("shares", math.ulp(0)):
            what, values = f"the {key} of '{self.name}'", getattr(self, key)
            check_shape(values, (n_classes,), what)
            require(is_within(values, least), f"{what} hold an impossible number")
        require(self.weight * LARGEST_DISTANCE**2 < LARGEST_SCORE, "a weight is too large")
        self._check_curve(n_classes)

    def state(self) -> dict[str, Any]:
        """Return the fields after the kind, which a table does not need to state."""
        return {"kind": self.kind} | super().state()


@dataclass(frozen=True, eq=False)
class GaussianTerm(DensityTerm):
    """Scores a number x with `weight * ln(share * N(x; mean, sd))`. Make one with `of`."""

    kind, title = "gaussian", "normal density"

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
        return term.sketched(feature)

    @property
    def reach(self) -> tuple[float, float]:
        """The numbers beyond which a value is scored as if it were there."""
        with np.errstate(over="ignore"):
            margins = np.minimum(FURTHEST * self.sds, LARGEST_SCORE)
        return float((self.means - margins).min()), float((self.means + margins).max())

    def log_densities(self, numbers: np.ndarray) -> np.ndarray:
        """Return each class's log density at these numbers; shape (classes, rows)."""
        logs = normal_logs(np.clip(numbers, *self.reach), self.means[:, None], self.sds[:, None])
        best = logs.max(axis=0)
        if (far := best < LOWEST_BEST).any():
            logs[:, far] = logs[:, far] - best[far] + LOWEST_BEST
        return logs

    def _typical(self, n_numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A score is quadratic, so its average over quantiles is that over the rows themselves."""
        # A sample's standard deviation divides by n - 1, and the rows' own spread by n.
        spreads = self.sds * np.sqrt(1 - 1 / np.maximum(n_numbers, 1))
        numbers = self.means[:, None] + spreads[:, None] * _QUANTILES
        counts = np.repeat(np.diag(n_numbers / len(_QUANTILES)), len(_QUANTILES), axis=0)
        return numbers.ravel(), counts


class NormalSums:
    """Adds up many Gaussian terms at once, by a matrix product for each class."""

    def __init__(self, terms: Sequence[GaussianTerm]) -> None:
        self._means, sds, shares = np.transpose(
            [(t.means, t.sds, t.shares) for t in terms], (1, 2, 0)
        )
        weights = np.array([term.weight for term in terms])
        self._peaks = (np.log(shares) - np.log(sds) - math.log(2 * math.pi) / 2) @ weights
        with np.errstate(over="ignore"):
            self._factors = weights / sds / sds / 2
        #: A row whose best sum is lower has a far number, which needs a term's own care.
        self._least = -weights[weights > 0].min(initial=1) * FURTHEST
        # In an extreme unit the squares would overflow or underflow.
        self._is_safe = bool(((sds > 1e-100) & (sds < 1e100)).all())

    def __call__(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the sums (rows, classes), and the rows with a missing or a far number.

        The sums of those rows are not to be used.
        """
        sums, squares = np.empty((len(self._means), len(X))), np.empty(X.shape)
        with np.errstate(all="ignore"):
            for own, means, factors in zip(sums, self._means, self._factors, strict=True):
                np.square(np.subtract(X, means, out=squares), out=squares)
                np.matmul(squares, -factors, out=own)
        is_plain = (sums.max(axis=0) > self._least) & self._is_safe
        return sums.T + self._peaks, np.flatnonzero(~is_plain)
