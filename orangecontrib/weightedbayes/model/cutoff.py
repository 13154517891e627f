"""A cut-off, which moves the decision between two classes and leaves the probabilities true."""

import math
from collections.abc import Sequence
from numbers import Real
from typing import NamedTuple

import numpy as np

from ..common.messages import counted, listing, require

#: In log odds. Sums of the same scores in another order differ by far less.
ROUNDING = 1e-11


class Cutoff(NamedTuple):
    """The class `target` is predicted from this probability up, and the other class below it."""

    target: str
    probability: float

    @property
    def lenient(self) -> float:
        """The probability less a rounding error, for programs that add up in their own order.

        A cut-off that was tuned on some rows is exactly the probability of one of them.
        """
        p = self.probability
        return max(p - ROUNDING * p * (1 - p) - 2 * math.ulp(p), 0.0)

    @property
    def rule(self) -> str:
        """The cut-off in a sentence."""
        return f"'{self.target}' is predicted if P({self.target}) ≥ {self.text}."

    @property
    def text(self) -> str:
        """The probability, with more digits the nearer it is to 1."""
        nines = -math.floor(math.log10(1 - self.probability)) - 1 if self.probability < 1 else 0
        return f"{self.probability:.{4 + max(nines, 0)}g}"


def checked_cutoff(cutoff: Cutoff, classes: Sequence[str], intercept: np.ndarray) -> Cutoff:
    """Return a cut-off of plain values, or raise a ValueError if it does not suit the classes."""
    target, probability = cutoff
    possible = [name for name, score in zip(classes, intercept, strict=True) if score > -math.inf]
    has = counted(len(possible), "class")
    require(len(possible) == 2, f"a cut-off needs two classes, and the model has {has}")
    require(target in possible, f"the cut-off's class {target!r} is none of {listing(possible)}")
    is_number = isinstance(probability, Real) and not isinstance(probability, bool)
    require(
        is_number and 0 <= probability <= 1,
        f"the cut-off must be a probability from 0 to 1, such as 0.2, not {probability!r}",
    )
    return Cutoff(target, float(probability))
