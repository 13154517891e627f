"""Writes out a row's values as the user knows them, with the bins that they fall into."""

from typing import Any

import numpy as np
import scipy.sparse as sp
from Orange.data import Domain, Table, Variable
from Orange.preprocess import ReplaceUnknowns

from ...learners.model import ScorecardModel

MISSING = "?"


def column_named(data: Table, name: str) -> Variable | None:
    """Return the data's column of this name, whatever its role."""
    return data.domain[name] if name in data.domain else None  # noqa: SIM401 (a Domain has no get)


def dense_row(X: Any, row: int) -> np.ndarray:
    """Return a row of a dense or a sparse matrix."""
    return X[row : row + 1].toarray()[0] if sp.issparse(X) else X[row]


def _text(variable: Variable, value: Any) -> str:
    if variable.is_string:
        return variable.str_val(value)
    if variable.is_discrete:
        return variable.values[int(value)] if 0 <= value < len(variable.values) else MISSING
    return MISSING if np.isnan(value) else variable.str_val(value)


class Values:
    """Reads the data's own columns, so that a category that is new to the model keeps its name.

    Whatever takes a step for each of thousands of columns is done here, once for all rows.

    Attributes
    ----------
    features : array of shape (attributes,)
        The feature of the same name as each of the model's attributes, or -1.
    is_word : array of shape (attributes,)
    """

    def __init__(self, model: ScorecardModel, data: Table) -> None:
        self._data, self._card = data, model.scorecard
        card, attributes = model.scorecard, model.attributes
        self.features = np.array([card.positions.get(v.name, -1) for v in attributes], dtype=int)
        self.is_word = np.array([f.kind == "word" for f in card.features] + [False])[self.features]
        # A word has no bins worth naming, and those of a rescaled number are in other units.
        self._labels: dict[int, tuple[str, ...]] = {}
        self._in_x: dict[int, int] = {}
        self._elsewhere: dict[int, Variable] = {}
        for i in np.flatnonzero(~self.is_word).tolist():
            attribute, own = attributes[i], int(self.features[i])
            if own >= 0 and card.features[own].cuts and _same_units(model, own, attribute):
                self._labels[own] = card.features[own].labels
            column = column_named(data, attribute.name)
            if attribute.compute_value is not None and column != attribute:
                self._elsewhere[i] = attribute
            elif column is not None:
                if 0 <= (place := data.domain.index(column.name)) < len(data.domain.attributes):
                    self._in_x[i] = place
                else:
                    self._elsewhere[i] = column
        self._others = Domain([], metas=list(self._elsewhere.values()))
        variables = data.domain.attributes
        self._zeros = {i: _text(variables[place], 0.0) for i, place in self._in_x.items()}

    def texts(self, row: int, matched: np.ndarray, attributes: np.ndarray) -> list[str]:
        """Write a row's values of some attributes. `matched` is the row as the model read it."""
        cells, variables = dense_row(self._data.X, row).tolist(), self._data.domain.attributes
        others = {}
        if self._elsewhere:
            metas = self._data[row : row + 1].transform(self._others).metas
            others = dict(zip(self._elsewhere, dense_row(metas, 0), strict=True))

        def text(i: int) -> str:
            if (place := self._in_x.get(i)) is not None:
                return _text(variables[place], cells[place]) if cells[place] else self._zeros[i]
            if i in others:
                return _text(self._elsewhere[i], others[i])
            own = self.features[i]
            if self.is_word[i]:
                return f"{matched[own]:.4g}"
            # The column is absent, or was found under another spelling.
            if own < 0 or self._card.preprocessed or np.isnan(matched[own]):
                return MISSING
            return self._card.features[own].text(matched[own])

        return list(map(text, attributes.tolist()))

    def bins(self, matched: np.ndarray) -> dict[int, str]:
        """Name the bin of each feature that is cut and known in the row."""
        coding = self._card.scoring.coding
        entries = (coding.slots(matched[None])[0] - coding.starts).tolist() if self._labels else []
        return {i: own[entries[i]] for i, own in self._labels.items() if entries[i] < len(own)}


def _same_units(model: ScorecardModel, feature: int, attribute: Variable) -> bool:
    if not model.scorecard.preprocessed:
        return True
    column = model.domain.attributes[feature].compute_value.variable
    return column == attribute or isinstance(column.compute_value, ReplaceUnknowns)
