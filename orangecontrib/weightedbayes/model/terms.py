"""A scorecard's terms, and its record of how they were fitted."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import Any, NamedTuple, Self

import numpy as np

from ..common.messages import require
from ..features import Feature

TIMES = " × "
#: Sums of a million such scores stay finite.
LARGEST_SCORE = 1e300
#: A standard error is itself an estimate, so JSON holds only so many of its digits.
ERROR_DIGITS = 3

#: From numbers (rows,) to their scores (rows, classes).
Curve = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True, eq=False)
class Term:
    """A table of scores over one feature, or over two for a pairwise interaction.

    Its arrays are read-only. They have an axis per feature, whose last entry is for missing
    values, and then one for the classes. A term that is no table is a subclass with a `curve`.

    Attributes
    ----------
    features : tuple of str
    scores : array
        Natural logarithms, which add up. A score of -inf vetoes its class.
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

    def __post_init__(self) -> None:
        own = vars(self)
        own["features"] = tuple(self.features)
        for key in "scores", "counts", "errors":
            if not _is_read_only(own[key]):
                own[key] = read_only(own[key], f"the {key} of {list(self.features)}")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and same(self.json_state(), other.json_state())

    def __reduce__(self) -> tuple:
        # A copy of an array can be written to, so a copy of the term is made anew.
        return type(self), tuple(vars(self).values())

    def _replace(self, **changes: Any) -> Self:
        """Return a copy with some fields changed, as the scorecard's other parts do."""
        return replace(self, **changes)

    @property
    def name(self) -> str:
        """The feature's name, or "a × b"."""
        return TIMES.join(self.features)

    @property
    def curve(self) -> Curve | None:
        """What scores a number in place of its bin's line of `scores`. A table has none."""
        return None

    @property
    def parameters(self) -> dict[str, np.ndarray]:
        """The figures that define the `curve`, by name, each with one value per class."""
        return {}

    @property
    def size(self) -> int:
        """The number of scores that it stores."""
        return self.scores.size

    def training_scores(self) -> tuple[np.ndarray, np.ndarray | None]:
        """Return the scores that the training rows got, and in the same shape their counts.

        The term's average and its importance are means over these.
        """
        return self.scores, self.counts

    def check(self, features: Sequence[Feature], n_classes: int) -> None:
        """Raise a ValueError unless the term fits its features. See also `check_terms`."""
        shape = (*[feature.size + 1 for feature in features], n_classes)
        require(self.scores is not None, "a term has no scores")
        for key in "scores", "counts", "errors":
            if (array := getattr(self, key)) is not None and array.shape != shape:
                check_shape(array, shape, f"the {key} of {list(self.features)}")
        if not 0 <= self.weight < math.inf:
            raise ValueError(f"the weight of {list(self.features)} is impossible")

    def state(self) -> dict[str, Any]:
        """Return the fields that are known, as a pickle holds them."""
        known = {key: value for key, value in vars(self).items() if value is not None}
        return {"features": self.features, "weight": self.weight} | known

    def json_state(self) -> dict[str, Any]:
        """Return the `state` without the digits that say nothing. The scores keep all theirs."""
        state, counts = self.state(), self.counts
        if counts is not None and counts.max() < 2**53 and (counts == counts.round()).all():
            state["counts"] = counts.astype(np.int64)
        if self.errors is not None:
            rounded = [float(f"{error:.{ERROR_DIGITS}g}") for error in self.errors.ravel().tolist()]
            state["errors"] = np.reshape(rounded, self.errors.shape)
        return state


def check_terms(terms: Sequence[Term], features: Sequence[Feature], n_classes: int) -> None:
    """Check that the terms follow the features, and that each one is possible."""
    named = {feature.name: feature for feature in features}
    for term in terms:
        if not all(map(named.__contains__, term.features)):
            raise ValueError(f"the term {list(term.features)} has an unknown feature")
    singles, pairs = terms[: len(named)], terms[len(named) :]
    require(
        [term.features for term in singles] == [(name,) for name in named]
        and all(len(term.features) == len(set(term.features)) == 2 for term in pairs),
        "the terms are not one for each feature, in order, and then the pairs",
    )
    require(len({frozenset(term.features) for term in pairs}) == len(pairs), "a pair has two terms")
    for term in terms:
        term.check([named[name] for name in term.features], n_classes)
    for key, least in ("scores", -math.inf), ("counts", 0), ("errors", 0):
        arrays = [array for term in terms if (array := getattr(term, key)) is not None]
        # Thousands of small tables are checked as one.
        if arrays and not is_within(np.concatenate(arrays, axis=None), least):
            wrong = next(term for term in terms if not is_within(getattr(term, key), least))
            raise ValueError(f"the {key} of {list(wrong.features)} hold an impossible number")


def check_shape(array: np.ndarray, shape: tuple[int, ...], what: str) -> None:
    """Raise a ValueError unless an array has this shape."""
    require(np.shape(array) == shape, f"{what} have the shape {np.shape(array)}, not {shape}")


def is_within(array: np.ndarray | None, least: float) -> bool:
    """Tell whether all numbers lie from `least` to the largest score. NaN does not."""
    return array is None or bool(((array >= least) & (array <= LARGEST_SCORE)).all())


def read_only(value: Any, what: str) -> Any:
    """Return an array of floats that cannot be written to; a copy, if the given one can."""
    if _is_read_only(value):
        return value
    try:
        array = np.array(value, dtype=float)
    except (ValueError, TypeError):
        raise ValueError(f"{what} are no table of numbers") from None
    array.flags.writeable = False
    return array


def _is_read_only(value: Any) -> bool:
    # A view changes with the array that it looks at.
    while type(value) is np.ndarray and not value.flags.writeable and value.dtype.char == "d":
        value = value.base
    return value is None


def same(ours: Any, theirs: Any) -> bool:
    """Compare by value, and take a list for the tuple that it was before it went through JSON."""
    if isinstance(ours, np.ndarray) or isinstance(theirs, np.ndarray):
        return np.array_equal(ours, theirs)
    if isinstance(ours, tuple | list) and isinstance(theirs, tuple | list):
        return len(ours) == len(theirs) and all(map(same, ours, theirs))
    if hasattr(ours, "keys") and hasattr(theirs, "keys"):
        return ours.keys() == theirs.keys() and all(same(ours[k], theirs[k]) for k in ours)
    return ours is theirs or bool(ours == theirs)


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
