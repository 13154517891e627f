"""The classes of rows, by whatever route the labels came.

Labels that a script gives, or that a file declares, are classes as they stand. The cells of an
undeclared column become labels first, by the rules for categories.
"""

import re
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..common.messages import listing
from .base import Feature
from .categorical import Categorical
from .cells import EMPTY, MISSING, is_declared, name_of
from .inference import categorical, category_notes
from .numbers import is_number, number_formats
from .profiles import Profile

#: The cells of a file that are no class. Words such as NA and NULL may be one.
NO_LABEL = EMPTY | {"NaN", "#N/A", r"\N"}
#: More numbers than this are classes only if they count up from 0 or 1.
MOST_NUMBERED_CLASSES = 30
#: More declared classes than this are an identifier, if there are `TARGET_SHARE` for each row.
MOST_DECLARED_CLASSES, TARGET_SHARE = 100, 0.7
_INTEGER = re.compile(r"0|-?[1-9]\d{0,17}")


class Labels(NamedTuple):
    """The class of each row."""

    codes: np.ndarray  # (rows,): indices of the classes; NaN where missing
    classes: np.ndarray  # the labels that occur, sorted, with their own type
    declared: bool  # whether their type shows that they are no amounts

    @classmethod
    def of(cls, column: pd.Series) -> "Labels":
        """Take labels as they are given. Only None, NaN and an empty text are missing."""
        places, found = pd.factorize(column)
        labels = np.asarray(found, dtype=object).tolist()
        if any(isinstance(label, complex) or label in (np.inf, -np.inf) for label in labels):
            raise ValueError("Unknown label type: y holds an infinity or a complex number.")
        classes = united_labels(label for label in labels if class_name(label).strip())
        indices = np.append(places_of_labels(labels, classes), -1)
        declared = is_declared(column) or any(isinstance(label, str) for label in classes)
        return cls(np.where(indices < 0, np.nan, indices)[places], classes, declared)


def class_name(label: Hashable) -> str:
    """Name a class in a model: a text as it is, and 1.0 as "1"."""
    return str(label) if isinstance(label, str) else name_of(label)


def united_labels(*parts: Iterable[Hashable]) -> np.ndarray:
    """Return one label for each class of several batches, sorted. 1, 1.0 and "1" are one class."""
    distinct = dict.fromkeys(_as_key(label) for part in parts for label in part)
    by_name = {class_name(label): label for label in reversed(distinct)}
    classes = np.asarray(pd.Series(list(by_name.values()), dtype=object).infer_objects())
    return classes[np.argsort(pd.factorize(classes, sort=True)[0])]


def places_of_labels(labels: Iterable[Hashable], classes: Iterable[Hashable]) -> np.ndarray:
    """Return each label's index among the classes, or -1."""
    places = {_as_key(label): i for i, label in enumerate(classes)}
    by_name = {class_name(label): i for label, i in places.items()}
    found = [
        places.get(label, by_name.get(class_name(label), -1)) for label in map(_as_key, labels)
    ]
    return np.array(found, dtype=np.intp)


def _as_key(label: Hashable) -> Hashable:
    """Give a time the type of pandas. In older NumPy, an equal one of its own has another hash."""
    if isinstance(label, np.datetime64):
        return pd.Timestamp(label)
    return pd.Timedelta(label) if isinstance(label, np.timedelta64) else label


def target_feature(name: str, profile: Profile, declared: bool = False) -> Categorical:
    """Decide how a file's cells become labels. NA and NULL are classes, except among numbers."""
    feature = categorical(name, profile, declared or profile.declared)
    words = set(map(name_of, profile.cells))
    others = words - MISSING
    if not feature.as_written and len(others) > 1 and all(map(is_number, others)):
        return feature
    named = words & (MISSING - (EMPTY if feature.as_written else NO_LABEL))
    return feature.replace(categories=tuple(sorted({*feature.categories, *named})))


def target_notes(target: Categorical, profile: Profile) -> list[str]:
    """Say which of the target's cells are merged, and which classes look like missing values."""
    if target.as_written:
        return []
    doubtful = [name for name in target.categories if name in MISSING]
    notes = category_notes(target, profile)
    if doubtful:
        notes.append(
            f"In '{target.name}', {listing(doubtful)} is read as a class. "
            "If the class of those rows is not known, leave their cells empty."
        )
    return notes


def read_labels(column: pd.Series, target: Feature) -> pd.Series:
    """Return a file's labels as a categorical Series. Whole numbers keep their own order."""
    found, codes = target.learn(column)
    labels = pd.Categorical.from_codes(codes, pd.Index(found.labels, dtype=object))
    if not is_declared(column) and are_integers(found.labels):
        labels = labels.reorder_categories(sorted(found.labels, key=int))
    return pd.Series(labels, column.index, name=target.name)


def are_integers(labels: Iterable[str]) -> bool:
    """Tell whether all labels are whole numbers, written plainly."""
    return all(map(_INTEGER.fullmatch, labels))


def check_target(name: str, classes: Sequence[str], n_rows: float, declared: bool = False) -> None:
    """Refuse a target that is plainly an amount or an identifier, before any work is done.

    `classes` are those that occur. Numbers that were `declared` categorical are classes.
    """
    advice = "Choose a categorical target, or discretize this one into a few classes."
    if not declared and _are_amounts(classes):
        raise ValueError(
            f"The target '{name}' is numeric, and must be categorical. {advice} If its values "
            # The words by which scikit-learn and its users know this error.
            "are codes, set its type to category. (Unknown label type: continuous.)"
        )
    most = MOST_DECLARED_CLASSES if declared else MOST_NUMBERED_CLASSES
    if len(classes) > max(most, TARGET_SHARE * n_rows):
        raise ValueError(f"Most rows have their own value of the target '{name}'. {advice}")


def _are_amounts(classes: Sequence[str]) -> bool:
    """Tell fractions, and many numbers that do not count up. A few such as 5% are classes."""
    cells, many = np.array(classes, dtype=object), len(classes) > MOST_NUMBERED_CLASSES
    for own in number_formats(cells, np.ones(len(cells)), None) if len(cells) else ():
        if np.isfinite(numbers := own.parse(cells)).all():
            has_fractions = bool((numbers % 1).any())
            if not many:
                return has_fractions and not own.units and "%" not in "".join(classes)
            counts_up = numbers.min() in (0, 1) and numbers.max() <= 1.1 * len(numbers)
            return has_fractions or not counts_up
    return False
