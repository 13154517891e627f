"""A scorecard's tables, and its record of how they were fitted."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

TIMES = " × "


class Term(NamedTuple):
    """A table over one feature or two.

    Its arrays have an axis per feature, whose last entry is for missing, and then the classes.

    Attributes
    ----------
    features : tuple of str
    scores : array
        Natural logarithms, which add up.
    counts : array or None
        The weight of the training rows.
    errors : array or None
        The standard error of each score, less the mean of its entry's scores over the classes.
    weight : float
        What the learner makes of the term; see `About.weight_meaning`.
    """

    features: tuple[str, ...]
    scores: np.ndarray
    counts: np.ndarray | None = None
    errors: np.ndarray | None = None
    weight: float = 0.0

    @property
    def name(self) -> str:
        """The feature's name, or "a × b"."""
        return TIMES.join(self.features)


class ScoreBands(NamedTuple):
    """The weight of the training rows in bands of a number or the score, to measure drift against.

    For the score of two classes `cuts` are probabilities of the second. With more there are
    none, and the bands are the classes: a row is in that of its likeliest one.
    """

    cuts: tuple[float, ...]
    counts: tuple[float, ...]


class About(NamedTuple):
    """What was fitted on what. None of it changes a prediction."""

    learner: str = ""
    settings: Mapping[str, Any] = MappingProxyType({})  # the learner's arguments
    data: str = ""  # the table's name
    rows: int | None = None  # those with a known class and a weight
    weight_meaning: str = ""
    scheme: str | None = None
    scaling: str = "none"
    search: Mapping[str, Any] | None = None  # the fields of a SearchTrace
    warnings: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()  # columns that are no features, such as identifiers
    factor: float | None = None  # what the scaling "fitted" multiplied the weights by
    text_weights: Mapping[str, float] | None = None  # of each text column's words together
    score_bands: ScoreBands | None = None
    deciles: Mapping[str, ScoreBands] | None = None  # of each number, without its codes
    cross_validation: Mapping[str, Any] | None = None  # the figures, and no rows
    power: float | None = None  # "fitted" gives factor * (the scheme's value / largest) ** power
    largest: float | None = None
