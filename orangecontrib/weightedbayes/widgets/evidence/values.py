"""Reads a row's cells as the data writes them, which may be more than the model knows."""

from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp
from Orange.data import Domain, Table, Variable
from Orange.preprocess import ReplaceUnknowns

from ...common.names import find
from ...features import Word
from ...features.cells import name_of
from ...learners.converting import Converted, column_names, series_of
from ...learners.folding import only_binned
from ...learners.model import ScorecardModel
from ...learners.variables import Bins


def column_named(data: Table, name: str) -> Variable | None:
    """Return the data's column of this name, whatever its role."""
    return data.domain[name] if name in data.domain else None  # noqa: SIM401 (a Domain has no get)


def dense_row(X: Any, row: int) -> np.ndarray:
    """Return a row of a dense or a sparse matrix."""
    return X[row : row + 1].toarray()[0] if sp.issparse(X) else X[row]


def _text(variable: Variable, value: Any) -> str:
    """Write a cell; "" if it is missing."""
    if variable.is_string:
        return value if isinstance(value, str) and value.strip() else ""
    if variable.is_discrete:
        return variable.values[int(value)] if 0 <= value < len(variable.values) else ""
    return "" if np.isnan(value) else variable.str_val(value)


class Values:
    """Reads the data's own columns, so that a category that is new to the model keeps its name.

    Whatever takes a step for each of thousands of columns is done here, once for all rows.

    Attributes
    ----------
    attributes : tuple of Variable
        The model's, but for its text columns.
    features : array of shape (attributes,)
        The feature of the same name as each of the model's attributes, or -1.
    is_word : array of shape (attributes,)
    as_given : array of shape (attributes,)
        Whether that feature holds the attribute's own values, and not rescaled or recoded ones.
    binned : set of str
        The numbers of which the data has only the bin, as it comes from Discretize.
    """

    def __init__(self, model: ScorecardModel, data: Table) -> None:
        self._data = data
        card, attributes = model.scorecard, model.table_attributes
        self.attributes = attributes
        self.features = np.array([card.positions.get(v.name, -1) for v in attributes], dtype=int)
        self.is_word = np.array([isinstance(f, Word) for f in card.features] + [False])[
            self.features
        ]
        self.as_given = self.features >= 0
        self.binned = only_binned(model.domain, data.domain)
        self._in_x: dict[str, int] = {}
        self._elsewhere: dict[str, Variable] = {}
        names = column_names(data.domain)
        for i in np.flatnonzero(~self.is_word).tolist():
            attribute, name = attributes[i], attributes[i].name
            if self.as_given[i] and card.preprocessed:
                self.as_given[i] = _same_units(model, self.features[i], attribute)
            column = column_named(data, name if name in data.domain else find(name, names) or name)
            if column != attribute and _is_derived(attribute):
                self._elsewhere[name] = attribute
            elif column is not None:
                if 0 <= (place := data.domain.index(column.name)) < len(data.domain.attributes):
                    self._in_x[name] = place
                else:
                    self._elsewhere[name] = column
        self._others = Domain([], metas=list(self._elsewhere.values()))
        variables = data.domain.attributes
        self._zeros = {name: _text(variables[place], 0.0) for name, place in self._in_x.items()}

    def text(self, name: str, row: int) -> str:
        """Return a row's cell of a text column; "" if it is missing or the data has only counts."""
        names = column_names(self._data.domain)
        if (found := find(name, names)) is None:
            return ""
        cell = series_of(self._data[row : row + 1], found).iloc[0]
        return cell if isinstance(cell, str) else "" if pd.isna(cell) else name_of(cell)

    def cells(self, row: int) -> dict[str, str]:
        """Write a row's filled cells, by the names of the model's attributes; but not its words."""
        cells, variables = dense_row(self._data.X, row).tolist(), self._data.domain.attributes
        texts = {
            name: _text(variables[place], cells[place]) if cells[place] else self._zeros[name]
            for name, place in self._in_x.items()
        }
        if self._elsewhere:
            metas = dense_row(self._data[row : row + 1].transform(self._others).metas, 0)
            for (name, variable), cell in zip(self._elsewhere.items(), metas, strict=True):
                texts[name] = _text(variable, cell)
        return {name: text for name, text in texts.items() if text}


def _is_derived(attribute: Variable) -> bool:
    """Tell a preprocessor's column from one that the learner only read as another kind."""
    made = attribute.compute_value
    return made is not None and not (isinstance(made, Converted) and made.variable is None)


def _same_units(model: ScorecardModel, feature: int, attribute: Variable) -> bool:
    column = model.domain.attributes[feature]
    if isinstance(column.compute_value, Bins):
        column = column.compute_value.variable
    return column == attribute or isinstance(column.compute_value, ReplaceUnknowns)
