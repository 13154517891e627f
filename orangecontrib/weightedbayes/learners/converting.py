"""An Orange column that is read as a feature of another kind, or with other categories."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy.sparse as sp
from Orange.data import Domain, Table, Variable
from Orange.data.util import SharedComputeValue

from ..features import FIRST_SECOND, LAST_SECOND, Feature, is_unseen
from ..features.text import all_words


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
        return values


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


class WordCount(Converted, SharedComputeValue):
    """Computes how often a text column has the feature's word."""

    InheritEq = True  # the feature says all
    __call__ = SharedComputeValue.__call__

    @property
    def compute_shared(self) -> SplitText:
        """The work that Orange does once for all words of the column."""
        return SplitText(str(self.feature.source), str(getattr(self.feature, "rule", None)))

    def compute(self, data: Table, split: tuple[dict[str, int], sp.csc_array | None]) -> np.ndarray:
        """Return the word's count in each row; unknown if there is no text."""
        numbers, counts = split
        column = np.full(len(data), np.nan if counts is None else 0.0)
        if counts is not None and (i := numbers.get(str(self.feature.word))) is not None:
            own = slice(counts.indptr[i], counts.indptr[i + 1])
            column[counts.indices[own]] = counts.data[own]
        return column


def is_dated(variable: Variable) -> bool:
    """Tell a date or a time of day from a time variable that holds plain numbers."""
    return bool(variable.is_time and (variable.have_date or variable.have_time))


def series_of(data: Table, name: str) -> pd.Series:
    """Return a table's column with the type that its variable declares."""
    variable, column = data.domain[name], data.get_column(name)
    if variable.is_discrete:
        codes = np.where((column >= 0) & (column < len(variable.values)), column, -1)
        return pd.Series(pd.Categorical.from_codes(codes.astype(int), variable.values), name=name)
    if is_dated(variable):
        seconds = np.clip(column, FIRST_SECOND, LAST_SECOND + 366 * 86400)
        return pd.Series(np.round(seconds * 1e6).astype("datetime64[us]"), name=name)
    return pd.Series(column, name=name)
