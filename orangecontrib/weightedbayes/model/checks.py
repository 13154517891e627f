"""What must hold of a scorecard's parts. Each check raises a ValueError that says what does not."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..common.messages import require
from ..features import Feature
from ..features.base import check_distinct
from .terms import Term

#: Sums of a million such scores stay finite.
LARGEST_SCORE = 1e300


def read_only(value: Any, what: str) -> Any:
    """Return an array of floats that cannot be written to; a copy, if the given one can."""
    if value is None or _is_read_only(value):
        return value
    try:
        array = np.array(value, dtype=float)
    except (ValueError, TypeError):
        raise ValueError(f"{what} are no table of numbers") from None
    array.flags.writeable = False
    return array


def _is_read_only(value: Any) -> bool:
    if type(value) is not np.ndarray or value.flags.writeable or value.dtype != float:
        return False
    # A view changes with the array that it looks at.
    return value.base is None or (type(value.base) is np.ndarray and _is_read_only(value.base))


def read_only_term(term: Term) -> Term:
    """Return a term whose arrays are read-only."""
    names, scores, counts, errors, weight = term
    if type(names) is tuple and all(a is None or _is_read_only(a) for a in term[1:4]):
        return term
    return Term(
        tuple(names),
        read_only(scores, f"the scores of {list(names)}"),
        read_only(counts, f"the counts of {list(names)}"),
        read_only(errors, f"the errors of {list(names)}"),
        weight,
    )


def check_classes(
    classes: Sequence[str], intercept: np.ndarray, counts: Any, shift: np.ndarray | None
) -> None:
    """Check what a scorecard holds for each class."""
    check_distinct(classes, "the classes")
    for what, array, least in (
        ("the intercept's scores", intercept, -math.inf),
        ("the class_counts", counts, 0),
        ("the class_shift", shift, -LARGEST_SCORE),
    ):
        if array is not None:
            _check_shape(array, (len(classes),), what)
            require(_within(array, least), f"{what} hold an impossible number")
    require(np.isfinite(intercept).any(), "no class is possible")


def check_features(features: Sequence[Feature]) -> None:
    """Check that names differ, that words come last, and each feature."""
    check_distinct([feature.name for feature in features], "the features")
    of_text = [feature.word is not None for feature in features]
    require(of_text == sorted(of_text), "the words of a text are not the last features")
    # Words share a few sets of cut points, so a vocabulary is checked in a moment.
    alike = {(type(f), *list(vars(f).values())[1:]): f for f in features}
    for feature in alike.values():
        feature.check()


def check_terms(terms: Sequence[Term], features: Sequence[Feature], n_classes: int) -> None:
    """Check that the terms follow the features, and that their arrays fit them."""
    sizes = {feature.name: feature.size + 1 for feature in features}
    for term in terms:
        if not all(map(sizes.__contains__, term.features)):
            raise ValueError(f"the term {list(term.features)} has an unknown feature")
    require(
        [term.features for term in terms[: len(sizes)]] == [(name,) for name in sizes]
        and all(len(t.features) == len(set(t.features)) == 2 for t in terms[len(sizes) :]),
        "the terms are not one for each feature, in order, and then the pairs",
    )
    pairs = {frozenset(term.features) for term in terms[len(sizes) :]}
    require(len(pairs) == len(terms) - len(sizes), "a pair has two terms")
    for term in terms:
        if not 0 <= term.weight < math.inf:
            raise ValueError(f"the weight of {list(term.features)} is impossible")
    shapes = [(*map(sizes.__getitem__, term.features), n_classes) for term in terms]
    for field, least in ("scores", -LARGEST_SCORE), ("counts", 0), ("errors", 0):
        arrays = [getattr(term, field) for term in terms]
        for term, array, shape in zip(terms, arrays, shapes, strict=True):
            if (array is not None or field == "scores") and np.shape(array) != shape:
                _check_shape(array, shape, f"the {field} of {list(term.features)}")
        given = [array for array in arrays if array is not None]
        # Thousands of small tables are checked as one.
        if given and not _within(np.concatenate(given, axis=None), least):
            each = zip(terms, arrays, strict=True)
            wrong = next(t for t, a in each if a is not None and not _within(a, least))
            raise ValueError(f"the {field} of {list(wrong.features)} hold an impossible number")


def _check_shape(array: np.ndarray, shape: tuple[int, ...], what: str) -> None:
    require(np.shape(array) == shape, f"{what} have the shape {np.shape(array)}, not {shape}")


def _within(array: np.ndarray, least: float) -> bool:
    return bool(array.min(initial=0) >= least and array.max(initial=0) <= LARGEST_SCORE)
