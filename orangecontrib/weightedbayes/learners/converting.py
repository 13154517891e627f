"""The columns of an Orange table as cells, and variables that read them as a feature does."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd
import scipy.sparse as sp
from Orange.data import Domain, Table, Variable
from Orange.data.util import SharedComputeValue

from ..features import FIRST_SECOND, LAST_SECOND, Feature, is_unseen
from ..features.text import all_words

#: A numeric variable cannot hold a level, such as "<0.5". Its cell is therefore a NaN whose last
#: bits are the level's index: Orange's preprocessors and views see a missing value.
_FIRST_LEVEL = 0x7FFA_0000_0000_0000


@dataclass(frozen=True)
class Converted:
    """Computes a variable from the column of the feature's name, as the scorecard reads it.

    It holds its source `variable` only if that must be computed too: a raw one would put the names
    of pooled categories into a saved model.
    """

    feature: Feature
    variable: Variable | None = None

    def __call__(self, data: Table) -> np.ndarray:
        if self.variable is not None:
            data = data.transform(Domain([], metas=[self.variable]))
        if self.feature.name not in data.domain:
            return np.full(len(data), np.nan)
        values = self.feature.read(series_of(data, self.feature.name))
        if self.variable is not None and self.variable.is_discrete:
            unseen = is_unseen(before := data.get_column(self.variable))
            values[unseen] = self.feature.size - 1 if self.feature.other else before[unseen]
        return hide_levels(values, self.feature)


def feature_with_levels(variable: Variable) -> Feature | None:
    """Return the feature that a numeric variable is read as, if that has levels."""
    step = variable.compute_value
    return step.feature if isinstance(step, Converted) and step.feature.levels else None


def hide_levels(values: np.ndarray, feature: Feature) -> np.ndarray:
    """Turn a feature's values into the cells of its variable."""
    for index, code in enumerate(feature.codes[len(feature.special) :]):
        values = np.where(values == code, np.int64(_FIRST_LEVEL + index).view(float), values)
    return values


def level_indices(cells: np.ndarray, feature: Feature) -> np.ndarray:
    """Return the index of each cell's level, or -1 if it holds none."""
    indices = np.ascontiguousarray(cells, dtype=float).view(np.int64) - _FIRST_LEVEL
    return np.where((indices >= 0) & (indices < len(feature.levels)), indices, -1)


def show_levels(cells: np.ndarray, feature: Feature) -> np.ndarray:
    """Undo `hide_levels`."""
    indices, codes = level_indices(cells, feature), feature.codes[len(feature.special) :]
    return np.where(indices < 0, cells, np.take(codes, indices))


@dataclass(frozen=True)
class SplitText:
    """Splits a text column once for all its words."""

    name: str
    rule: str

    def __call__(self, data: Table) -> tuple[dict[str, int], sp.csc_array | None]:
        if self.name not in data.domain:
            return {}, None
        numbers, counts = all_words(series_of(data, self.name), self.rule)
        return numbers, counts.tocsc()


#: Orange shares the work among columns only if they name the very same object.
_splitter = lru_cache(SplitText)


@dataclass(frozen=True)
class WordColumn(SharedComputeValue):
    """Computes how often a text column has the feature's word."""

    feature: Feature
    variable: None = None

    @property
    def compute_shared(self) -> SplitText:
        """The work that Orange does once for all words of the column."""
        return _splitter(str(self.feature.source), str(getattr(self.feature, "rule", None)))

    def compute(self, data: Table, split: tuple[dict[str, int], sp.csc_array | None]) -> np.ndarray:
        """Return the word's count in each row; unknown if there is no text."""
        numbers, counts = split
        column = np.full(len(data), np.nan if counts is None else 0.0)
        if counts is not None and (i := numbers.get(str(self.feature.word))) is not None:
            own = slice(counts.indptr[i], counts.indptr[i + 1])
            column[counts.indices[own]] = counts.data[own]
        return column


class WordCount(WordColumn, Converted):
    """The count of a word that is a model's own feature."""

    InheritEq = True  # the feature says all


def is_dated(variable: Variable) -> bool:
    """Tell a date or a time of day from a time variable that holds plain numbers."""
    return bool(variable.is_time and (variable.have_date or variable.have_time))


def column_names(domain: Domain) -> list[str]:
    """Name all columns, whatever their roles."""
    return [variable.name for variable in domain.variables + domain.metas]


def series_of(data: Table, key: str | Variable) -> pd.Series:
    """Return a column with the type that its variable declares. It may be a derived variable."""
    variable = data.domain[key] if isinstance(key, str) else key
    name, column = variable.name, data.get_column(variable)
    if variable.is_discrete:
        codes = np.where((column >= 0) & (column < len(variable.values)), column, -1)
        return pd.Series(pd.Categorical.from_codes(codes.astype(int), variable.values), name=name)
    series = pd.Series(column, name=name)
    if is_dated(variable):
        seconds = np.clip(column, FIRST_SECOND, LAST_SECOND + 366 * 86400)
        series = pd.Series(np.round(seconds * 1e6).astype("datetime64[us]"), name=name)
    if feature := feature_with_levels(variable):
        indices = level_indices(column, feature)
        return series.astype(object).where(indices < 0, np.take(feature.levels, indices))
    return series
