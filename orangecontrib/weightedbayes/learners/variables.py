"""Orange variables for bins, and the way back from a preprocessor's columns to the user's."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import scipy.sparse as sp
from Orange.data import ContinuousVariable, DiscreteVariable, Variable
from Orange.preprocess.discretize import Discretizer


class Bins(Discretizer):
    """Orange's discretizer, but right for the zeros and missing values of a sparse column."""

    InheritEq = True

    def transform(self, c: np.ndarray) -> np.ndarray:
        """Return the bin of each value."""
        return super().transform(sp.coo_array(c).toarray().ravel() if sp.issparse(c) else c)


def binned(variable: ContinuousVariable, cuts: np.ndarray) -> DiscreteVariable:
    """Return the variable cut into bins. Orange's own way rounds the cuts to fit their labels."""
    points = cuts.tolist()
    texts = _distinct_texts(variable, points)
    labels = ["any value"]
    if texts:
        inner = [f"{low} - {high}" for low, high in pairwise(texts)]
        labels = [f"< {texts[0]}", *inner, f"≥ {texts[-1]}"]
    return DiscreteVariable(variable.name, labels, compute_value=Bins(variable, points))


def _distinct_texts(variable: ContinuousVariable, points: list[float]) -> list[str]:
    """Write cuts with as many digits as it takes to tell them apart."""
    largest = max((abs(point) for point in points if math.isfinite(point)), default=0)
    is_dated = variable.is_time and (variable.have_date or variable.have_time)
    if is_dated and all(map(math.isfinite, points)) and largest < 1e10:
        # A whole day or second is below a cut exactly if it is below the cut rounded up.
        unit = 1 if variable.have_time else 24 * 60 * 60
        for shown in [math.ceil(point / unit) * unit for point in points], points:
            texts = [variable.str_val(point) for point in shown]
            if len(set(texts)) == len(texts):
                return texts
    fewest = max(6, len(f"{largest:.0f}") + 1) if largest < 1e15 else 6
    for digits in range(fewest, 18):
        texts = [f"{point:.{digits}g}" for point in points]
        if len(set(texts)) == len(texts):
            break
    return texts


class Sources:
    """Traces a model's columns back through preprocessors to the user's attributes.

    Attributes
    ----------
    attributes : tuple of Variable
        The original attributes. A column made of several, such as a principal component, stands
        for itself; originals without a column of their own are then left out, not called useless.
    index : array of shape (columns,)
        The position in `attributes` of each column's source.
    """

    def __init__(self, columns: Sequence[Variable], originals: Sequence[Variable]) -> None:
        by_name = {original.name: original for original in originals}
        traced = [_source(column, by_name) for column in columns]
        own = [column for column, source in zip(columns, traced, strict=True) if source is None]
        if own:
            used = {source.name for source in traced if source is not None}
            originals = [original for original in originals if original.name in used]
        self.attributes = (*originals, *own)
        positions = {attribute.name: i for i, attribute in enumerate(self.attributes)}
        names = [(source or column).name for column, source in zip(columns, traced, strict=True)]
        self.index = np.array([positions[name] for name in names], dtype=np.intp)


def _source(column: Variable | None, originals: dict[str, Variable]) -> Variable | None:
    while isinstance(column, Variable):
        original = originals.get(column.name)
        if original is column or original == column:
            return original
        column = getattr(column.compute_value, "variable", None)
    return None
