"""What every method finds, as arrays over slots and the classes that have rows."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from .counts import Counts
from .densities import Density


class Pair(NamedTuple):
    """A table over two attributes. Its arrays are (values + 1, values + 1, classes)."""

    attributes: tuple[int, int]
    scores: np.ndarray
    weight: float
    counts: np.ndarray
    errors: np.ndarray | None = None


class Fitted(NamedTuple):
    """A prior and tables of scores, in natural logarithms, which add up.

    An error is the standard error of a score less the mean of its value's scores over the classes.
    """

    counts: Counts
    log_prior: np.ndarray  # (classes,)
    table: np.ndarray  # (slots, classes)
    weights: np.ndarray  # (attributes,)
    errors: np.ndarray | None = None  # (slots, classes)
    pairs: tuple[Pair, ...] = ()
    converged: bool = True
    #: The monotone attributes whose direction the rows clearly contradict.
    contradicted: tuple[int, ...] = ()
    #: What the tables add to rows that were held out, (rows, classes), and those rows' weights.
    held_out: tuple[np.ndarray, np.ndarray] | None = None
    #: The attributes that score a number by a density. Their bins' lines are not used.
    densities: Mapping[int, Density] = MappingProxyType({})
