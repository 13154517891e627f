"""The way back from a preprocessor's columns to the user's attributes."""

from collections.abc import Sequence

import numpy as np
from Orange.data import Variable

from ..report.explanation import Explanation
from .variables import is_converted


class Sources:
    """Traces a model's columns back through preprocessors to the user's attributes.

    Attributes
    ----------
    attributes : tuple of Variable
        The original attributes. A column made of several, such as a principal component, stands
        for itself; originals without a column of their own are then left out, not called useless.
    names : list of str
        The name of each column's source.
    """

    def __init__(self, columns: Sequence[Variable], originals: Sequence[Variable]) -> None:
        by_name = {original.name: original for original in originals}
        traced = [_source(column, by_name) for column in columns]
        own = [column for column, source in zip(columns, traced, strict=True) if source is None]
        if own:
            used = {source.name for source in traced if source is not None}
            originals = [original for original in originals if original.name in used]
        self.attributes = (*originals, *own)
        self.names = [(source or v).name for v, source in zip(columns, traced, strict=True)]

    def largest(self, weights: np.ndarray) -> dict[str, float]:
        """Give each attribute the largest of its columns' weights, and 0 if it has no column."""
        found = {attribute.name: 0.0 for attribute in self.attributes}
        for name, weight in zip(self.names, weights.tolist(), strict=True):
            found[name] = max(found[name], weight)
        return found

    def merged(self, parts: Explanation, n_columns: int, names: list[str]) -> Explanation:
        """Add up the first columns' contributions by their attributes, which have these `names`."""
        if parts.attributes[:n_columns] == names:
            return parts
        others, positions = parts.attributes[n_columns:], {name: i for i, name in enumerate(names)}
        places = [positions[name] for name in self.names[:n_columns]]
        places += range(len(names), len(names) + len(others))
        merged = np.zeros((len(parts.contributions), len(names) + len(others), len(parts.classes)))
        np.add.at(merged.swapaxes(0, 1), places, parts.contributions.swapaxes(0, 1))
        return parts._replace(contributions=merged, attributes=names + others)


def _source(column: Variable | None, originals: dict[str, Variable]) -> Variable | None:
    while isinstance(column, Variable):
        original = originals.get(column.name)
        if original is column or original == column:
            return original
        if is_converted(column) and column.compute_value.variable is None:
            return original or originals.get(column.compute_value.feature.source)
        column = getattr(column.compute_value, "variable", None)
    return None
