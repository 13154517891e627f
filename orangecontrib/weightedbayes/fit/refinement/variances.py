"""How large each group's coefficients may be, learnt from the training rows alone.

This is MacKay's evidence update: a variance is the coefficients' summed squares over their
effective degrees of freedom. A group with few is drawn towards the other groups of its kind.
"""

import numpy as np

from .basis import Groups, Kind

#: The first guess for each kind. It stays in the updates, with the weight of one coefficient.
GUESSES = np.ones(len(Kind))
# Most effects are nearly straight, and a monotone one adds up dozens of stairs.
GUESSES[[Kind.PARABOLA, Kind.COSINE, Kind.JUMP, Kind.STRETCH]] = 0.3
GUESSES[Kind.STAIR] = 0.03
#: Separable classes would let variances grow for ever.
LARGEST = 1e3
#: The offset stands in for a free intercept, which must not be held back.
LEAST_FOR_OFFSET = 10.0


def first_variances(groups: Groups) -> np.ndarray:
    """Return a variance for each basis function."""
    return _per_function(groups, GUESSES[groups.kinds] * groups.relevance)


def next_variances(groups: Groups, coefficients: np.ndarray, dof: np.ndarray) -> np.ndarray:
    """Update them from coefficients (functions, classes) and their degrees of freedom."""
    _, kinds, relevance = groups
    squares = groups.sums(np.sum(coefficients**2, axis=1))
    # A stretch counts twice, since the same rows also chose its ends.
    numbers = groups.sums(dof) * np.where(kinds == Kind.STRETCH, 2, 1)
    typical = (np.bincount(kinds, squares / relevance, len(Kind)) + GUESSES) / (
        np.bincount(kinds, numbers, len(Kind)) + 1
    )
    return _per_function(groups, (squares + typical[kinds] * relevance) / (numbers + 1))


def _per_function(groups: Groups, variances: np.ndarray) -> np.ndarray:
    least = np.where(groups.kinds == Kind.OFFSET, LEAST_FOR_OFFSET, 0)
    return groups.per_function(variances.clip(least, LARGEST))
