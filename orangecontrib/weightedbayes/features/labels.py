"""The target's column in a file: which cells are classes, and in what order."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from .base import Feature
from .categorical import Categorical
from .cells import EMPTY, MISSING, is_declared, name_of
from .inference import categorical
from .numbers import is_number
from .profiles import Profile

#: With this share of the rows, NA is more likely a class than a gap.
COMMON_NA = 0.1
_ANSWER = re.compile(r"(?i)y(es)?|no?|t(rue)?|f(alse)?|good|bad|pos(itive)?|neg(ative)?|ja|nein")
_INTEGER = re.compile(r"0|-?[1-9]\d{0,17}")


def target_feature(name: str, profile: Profile, declared: bool = False) -> Categorical:
    """Decide which words are classes. NA is one unless it is rare or beside a yes and a no."""
    feature = categorical(name, profile, declared or profile.declared)
    words = np.array(list(map(name_of, profile.cells)), dtype=object)
    if feature.as_written:
        return feature.replace(categories=tuple(sorted(set(words) & (MISSING - EMPTY))))
    others, n_na = set(words) - MISSING, profile.rows[words == "NA"].sum()
    answers = all(_ANSWER.fullmatch(word) or is_number(word) for word in others)
    if n_na and (len(others) == 1 or (n_na >= COMMON_NA * profile.rows.sum() and not answers)):
        return feature.replace(categories=tuple(sorted({*feature.labels, "NA"})))
    return feature


def are_integers(labels: Iterable[str]) -> bool:
    """Tell whether all labels are whole numbers, written plainly."""
    return all(map(_INTEGER.fullmatch, labels))


def read_labels(column: pd.Series, target: Feature) -> pd.Series:
    """Return a column's classes as a categorical Series. Whole numbers keep their own order."""
    found, codes = target.learn(column)
    labels = pd.Categorical.from_codes(codes, pd.Index(found.labels, dtype=object))
    if not is_declared(column) and are_integers(found.labels):
        labels = labels.reorder_categories(sorted(found.labels, key=int))
    return pd.Series(labels, column.index, name=target.name)
