"""A part of X and y as a batch, whose columns are read as the same kinds as in the other parts."""

from collections.abc import Hashable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp

from ..columns import cells
from ..columns.features import DAY, Feature
from ..common.messages import listing
from ..core.recipes.dataset import check_weights
from ..core.sources import Batch
from . import inputs


class Part(NamedTuple):
    """Some rows, as the arguments of `fit`."""

    X: Any
    y: Any
    weights: Any = None


def batch_of(part: Part, features: Sequence[Feature]) -> Batch:
    """Read a DataFrame's columns by name, and a matrix's by position."""
    X, n_rows = part.X, part.X.shape[0]
    labels, classes = inputs.labels_of(part.y)
    inputs.check_lengths(n_rows, len(labels))
    weights = inputs.weights_of(part.weights, n_rows)
    check_weights(weights)
    if isinstance(X, pd.DataFrame):
        named = {str(name): column for name, column in X.items()}
        columns = [named.get(feature.name) for feature in features]
    else:
        columns = sp.csc_array(X) if sp.issparse(X) else X
    codes = np.nan_to_num(labels, nan=-1).astype(np.intp)
    return Batch(partial(_read, columns, features), len(features), codes, list(classes), weights)


def sorted_classes(labels: Sequence[Hashable]) -> np.ndarray:
    """Return the labels as `classes_` has them."""
    return inputs.labels_of(pd.Series(list(labels), dtype=object))[1]


def _read(columns: Any, features: Sequence[Feature], i: int) -> tuple[Feature, np.ndarray]:
    if isinstance(columns, list):
        return read_column(columns[i], features[i])
    values = columns[:, [i]].toarray().ravel() if sp.issparse(columns) else columns[:, i]
    return read_column(pd.Series(values), features[i])


def read_column(column: pd.Series, feature: Feature) -> tuple[Feature, np.ndarray]:
    """Return a column as numbers or codes, and its feature with the categories that it has."""
    if feature.categories is not None:
        return _categories(column, feature)
    if (
        isinstance(column.dtype, np.dtype)
        and column.dtype.kind == "f"
        and column.dtype.itemsize > 2
    ):
        return feature, column.to_numpy()
    values, n_unknown, examples = cells.read(column, feature)
    if n_unknown:
        held = "dates" if feature.kind == "time" else "numbers"
        raise ValueError(
            f"'{feature.name}' was read as {held} from the first rows, but later holds "
            f"{listing(examples)}. Correct these cells, or declare the column categorical."
        )
    if feature.form == "date" and (values % DAY > 0).any():
        feature = feature._replace(form="date and time")
    return feature, values


def _categories(column: pd.Series, feature: Feature) -> tuple[Feature, np.ndarray]:
    if isinstance(column.dtype, pd.CategoricalDtype):
        places, found = column.cat.codes.to_numpy(), list(column.cat.categories)
        names = inputs.categorical(feature.name, found).labels
    else:
        places, distinct = pd.factorize(column)
        found = list(distinct.to_numpy() if cells.is_number(column) else distinct)
        if cells.is_number(column):
            # pandas reads the codes 1 and 2 as 1.0 and 2.0 in a batch that has a blank.
            known = cells.codes_of(found, feature.labels)
            found = [
                cell if np.isnan(code) else feature.labels[int(code)]
                for cell, code in zip(found, known, strict=True)
            ]
        names = inputs.categorical(feature.name, sorted(found, key=str)).labels
    codes = np.nan_to_num(cells.codes_of(found, names), nan=-1).astype(np.int32)
    same = np.array_equal(codes, np.arange(len(codes)))
    return feature._replace(categories=names), places if same else np.append(codes, -1)[places]
