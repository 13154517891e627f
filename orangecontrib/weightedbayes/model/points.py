"""A compact model's lines of whole points. The terms are made from them, and do the scoring."""

import math
from collections.abc import Sequence
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from ..common.messages import require
from ..features import Feature
from .terms import Term

#: Totals of such points are exact in a float, and fit any database's integers.
MOST_POINTS = 10**6


class Condition(NamedTuple):
    """Holds for the rows that fall in some entries of a feature's axis; missing is last.

    It never holds for a value that the model does not know, unless the feature has "(other)".
    """

    feature: str
    entries: tuple[int, ...]


class Line(NamedTuple):
    """Points for the rows that meet all its conditions, which are on different features."""

    conditions: tuple[Condition, ...]
    points: tuple[int, ...]  # for each of `Points.classes`
    counts: tuple[float, ...]  # the weight of its training rows, in each of the card's classes

    @property
    def features(self) -> tuple[str, ...]:
        """The names of the features that it tests."""
        return tuple(condition.feature for condition in self.conditions)


class Trial(NamedTuple):
    """How a card of at most so many lines did on rows that were held out."""

    lines: int
    auc: float  # with more classes, the mean of each against the rest
    log_loss: float
    accuracy: float


class Points(NamedTuple):
    """A base and lines, whose sum is a row's total.

    Attributes
    ----------
    classes : tuple of int
        The classes that get points: the later of two that have rows, or all of more.
    base : tuple of int
        The intercept in whole points, for each of those. Class weights, or a base that is the
        prior, can leave a fraction of a point over, which stays in the intercept.
    lines : tuple of Line
    worth : float
        What a point adds to its class's score; with two classes, to the log odds.
    curve : tuple of Trial
        From no lines up. Empty if there were too few rows to hold some out.
    conventional : bool
        Whether at most one plain line of an attribute holds, and its points average about 0.
    """

    classes: tuple[int, ...]
    base: tuple[int, ...]
    lines: tuple[Line, ...]
    worth: float
    curve: tuple[Trial, ...] = ()
    conventional: bool = False


def scored_classes(intercept: np.ndarray) -> tuple[int, ...]:
    """Return the classes that get points in a card with this intercept."""
    possible = np.flatnonzero(np.isfinite(intercept)).tolist()
    return tuple(possible if len(possible) > 2 else possible[-1:])


def intercept_in_points(intercept: np.ndarray, worth: float) -> np.ndarray:
    """Return the scored classes' intercepts in points, over that of the first possible class."""
    first = intercept[np.isfinite(intercept)][0]
    return (intercept[list(scored_classes(intercept))] - first) / worth


def left_over(points: Points, intercept: np.ndarray) -> np.ndarray:
    """Return the fraction of a point by which each scored class's intercept passes its base."""
    base = np.array(points.base) - (points.base[0] if len(points.base) > 1 else 0)
    return intercept_in_points(intercept, points.worth) - base


def point_tables(
    points: Points, features: Sequence[Feature], terms: Sequence[tuple[str, ...]]
) -> list[np.ndarray]:
    """Add up the lines into a table of whole points for each term, given by its features' names.

    A table has the shape of the term's scores, but its last axis is over `points.classes`.
    """
    sizes = {feature.name: feature.size + 1 for feature in features}
    tables = [np.zeros((*map(sizes.__getitem__, t), len(points.classes)), int) for t in terms]
    places = {frozenset(names): i for i, names in enumerate(terms)}
    for line in points.lines:
        place = places.get(frozenset(line.features), -1)
        require(place >= 0, f"no term holds the line over {list(line.features)}")
        entries = dict(line.conditions)
        tables[place][np.ix_(*(entries[name] for name in terms[place]))] += line.points
    return tables


def frozen(points: Points) -> Points:
    """Return the same made of tuples and plain numbers, which nothing can edit."""
    lines = tuple(
        Line(
            tuple(Condition(name, _whole(entries, "entries")) for name, entries in conditions),
            _whole(given, "points"),
            tuple(map(float, counts)),
        )
        for conditions, given, counts in points.lines
    )
    curve = tuple(Trial(*_whole([n], "sizes"), *map(float, rest)) for n, *rest in points.curve)
    classes, base = _whole(points.classes, "classes"), _whole(points.base, "base points")
    return Points(classes, base, lines, float(points.worth), curve, bool(points.conventional))


def _whole(values: Any, what: str) -> tuple[int, ...]:
    whole = all(isinstance(v, Integral) and not isinstance(v, bool) for v in values)
    require(whole, f"the {what} of the lines are not whole numbers")
    return tuple(map(int, values))


def check_points(
    points: Points, intercept: np.ndarray, features: Sequence[Feature], terms: Sequence[Term]
) -> None:
    """Check that the lines say just what the terms score."""
    require(points.classes == scored_classes(intercept), "the points are for the wrong classes")
    require(0 < points.worth < math.inf, "the worth of a point is impossible")
    require(np.isfinite(points.curve).all(), "the curve holds an impossible number")
    for given in points.base, *(line.points for line in points.lines):
        require(len(given) == len(points.classes), "the points are not one for each class")
        require(max(map(abs, given)) <= MOST_POINTS, "a line has too many points")
    sizes = {feature.name: feature.size + 1 for feature in features}
    for line in points.lines:
        _check_line(line, sizes, len(intercept))

    over = left_over(points, intercept)
    require(np.abs(over).max() <= 0.5 + 1e-6, "the base differs from the intercept")
    tables = point_tables(points, features, [term.features for term in terms])
    for term, table in zip(terms, tables, strict=True):
        scores = np.zeros(term.scores.shape)
        scores[..., points.classes] = table * points.worth
        agree = np.abs(term.scores - scores).max() <= 1e-6 * points.worth
        require(agree, f"the scores of {list(term.features)} differ from the points of the lines")


def _check_line(line: Line, sizes: dict[str, int], n_classes: int) -> None:
    names = list(line.features)
    require(0 < len(names) == len(set(names)), f"the line over {names} is impossible")
    for name, entries in line.conditions:
        require(name in sizes, f"the line over {names} has an unknown feature")
        rising = entries and list(entries) == sorted(set(entries))
        require(
            rising and entries[0] >= 0 and entries[-1] < sizes[name],
            f"a line has entries that '{name}' has not",
        )
    counted = len(line.counts) == n_classes and all(0 <= n < math.inf for n in line.counts)
    require(counted, f"the counts of the line over {names} are impossible")
