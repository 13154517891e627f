"""A part of X and y as a batch, whose columns are read as the same kinds as in the other parts."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp

from ..features import Feature
from ..fit.recipes.dataset import check_weights
from ..fit.sources import Batch
from . import inputs


class Part(NamedTuple):
    """Some rows, as the arguments of `fit`."""

    X: Any
    y: Any
    weights: Any = None


def batch_of(part: Part, features: Sequence[Feature]) -> Batch:
    """Read a DataFrame's columns by name, and a matrix's by position."""
    X, n_rows = part.X, part.X.shape[0]
    labels, classes, _ = inputs.labels_of(part.y)
    inputs.check_lengths(n_rows, len(labels))
    weights = inputs.weights_of(part.weights, n_rows)
    check_weights(weights)
    if isinstance(X, pd.DataFrame):
        named = {str(name): column for name, column in X.items()}
        columns = [named.get(feature.name) for feature in features]
        if (idle := np.isnan(labels) | (False if weights is None else weights == 0)).any():
            # The text of a note or a total must add no category, and be no stray cell.
            columns = [c if c is None or c.dtype.kind != "O" else c.mask(idle) for c in columns]
    else:
        columns = sp.csc_array(X) if sp.issparse(X) else X
    codes = np.nan_to_num(labels, nan=-1).astype(np.intp)
    return Batch(partial(_read, columns, features), len(features), codes, list(classes), weights)


def _read(columns: Any, features: Sequence[Feature], i: int) -> tuple[Feature, np.ndarray]:
    if isinstance(columns, list):
        return read_column(columns[i], features[i])
    values = columns[:, [i]].toarray().ravel() if sp.issparse(columns) else columns[:, i]
    return read_column(pd.Series(values), features[i])


def read_column(column: pd.Series, feature: Feature) -> tuple[Feature, np.ndarray]:
    """Return a column as numbers or codes, and its feature with the categories that it has."""
    # Floats are counted as they are, since widening a float32 would take longer than counting it.
    if feature.kind == "number" and column.dtype in (np.float32, np.float64):
        return feature, column.to_numpy()
    return feature.learn(column)
