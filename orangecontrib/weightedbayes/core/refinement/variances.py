"""How large each group's coefficients may be, learnt from the training rows alone.

This is MacKay's evidence update: a variance is the coefficients' summed squares over the number of
them that the data decide. A group with few is drawn towards the other groups of its kind.
"""

import numpy as np

from .shapes import Kind, Shapes

#: The first guess for each kind. It stays in the updates, with the weight of one coefficient.
GUESSES = np.array([0.3 if k in (Kind.PARABOLA, Kind.WAVE, Kind.JUMP) else 1.0 for k in Kind])
#: An attribute that says nothing alone may still help beside others.
LEAST_RELEVANCE = 0.1
#: Separable classes would let variances grow for ever.
LARGEST = 1e3
LEAST_FOR_OFFSET = 10.0


def first_variances(shapes: Shapes) -> np.ndarray:
    """Return a variance for each shape."""
    return _per_shape(shapes, GUESSES[shapes.kinds] * (shapes.relevance + LEAST_RELEVANCE))


def next_variances(shapes: Shapes, coefficients: np.ndarray, decided: np.ndarray) -> np.ndarray:
    """Update them from coefficients (shapes, classes) and their effective numbers (shapes,)."""
    kinds, relevance = shapes.kinds, shapes.relevance + LEAST_RELEVANCE
    squares = np.bincount(shapes.groups, np.sum(coefficients**2, axis=1))
    # A jump counts twice, since the same rows also chose its place.
    numbers = np.bincount(shapes.groups, decided) * np.where(kinds == Kind.JUMP, 2, 1)
    typical = (np.bincount(kinds, squares / relevance) + GUESSES) / (
        np.bincount(kinds, numbers) + 1
    )
    return _per_shape(shapes, (squares + typical[kinds] * relevance) / (numbers + 1))


def _per_shape(shapes: Shapes, variances: np.ndarray) -> np.ndarray:
    least = np.where(shapes.kinds == Kind.OFFSET, LEAST_FOR_OFFSET, 0)
    return variances.clip(least, LARGEST)[shapes.groups]
