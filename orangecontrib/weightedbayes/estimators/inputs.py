"""What scikit-learn's users pass, as an algorithm's arrays."""

import inspect
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp
from sklearn.utils import check_array, column_or_1d

from ..common.matrices import Matrix, as_matrix
from ..common.messages import warn
from ..features import Feature, Numeric
from ..features.cells import as_shown
from ..features.frames import as_frame, as_series
from ..features.inference import checked_types, schema_of
from ..features.labels import Labels

#: scikit-learn 1.6 renamed the argument.
FINITE = next(name for name in inspect.signature(check_array).parameters if "all_finite" in name)


def is_dask(value: Any) -> bool:
    """Tell a Dask collection, without importing Dask."""
    return hasattr(type(value), "__dask_graph__")


def rows_of(X: Any) -> pd.DataFrame | Matrix:
    """Return a matrix of numbers, or a DataFrame for anything else."""
    if (frame := as_frame(X)) is not None:
        return frame
    if isinstance(X, list | tuple) and np.asarray(X).dtype.kind in "US":
        X = np.array(X, dtype=object)  # keeps the numbers beside the texts
    checked = check_array(X, accept_sparse="csr", dtype=None, **{FINITE: False})
    if checked.dtype.kind in "fiub":
        if isinstance(checked, np.ndarray):
            return as_shown(checked)
        cells = as_shown(checked.data), checked.indices, checked.indptr
        return as_matrix(sp.csr_array(cells, shape=checked.shape))
    return pd.DataFrame(checked, columns=default_names(checked.shape[1]))


def default_names(n_columns: int) -> list[str]:
    """Name columns as scikit-learn does."""
    return [f"x{i}" for i in range(n_columns)]


def names_of(X: Any) -> list[Any] | None:
    """Return the names of a table's columns, or None for an array."""
    for member in "column_names", "columns":  # Arrow's `columns` are the columns themselves
        if hasattr(X, member):
            return list(getattr(X, member))
    frame = as_frame(X)
    return None if frame is None else list(frame.columns)


def framed(rows: pd.DataFrame | Matrix, types: Mapping[str, str] | None) -> pd.DataFrame | Matrix:
    """Make a DataFrame of a matrix some of whose columns are to be read as other than numbers."""
    if isinstance(rows, pd.DataFrame) or set((types or {}).values()) <= {"number", "ignore"}:
        return rows
    dense = rows if isinstance(rows, np.ndarray) else rows.toarray()
    return pd.DataFrame(dense, columns=default_names(rows.shape[1]))


def features_of(
    X: pd.DataFrame | Matrix,
    types: Mapping[str, str] | None = None,
    target: str | None = None,
    finds_text: bool = False,
) -> tuple[Feature, ...]:
    """Decide the columns' kinds and formats, and warn of what is doubtful in them.

    `types` may also name the `target`.
    """
    types = {name: kind for name, kind in (types or {}).items() if name != target}
    if not isinstance(X := framed(X, types), pd.DataFrame):
        names = default_names(X.shape[1])
        checked_types(types, names)
        return tuple(Numeric(name) for name in names)
    features, notes = schema_of(X, types, finds_text=finds_text)
    for text in notes:
        warn(text)
    return features


def labels_of(y: Any) -> Labels:
    """Read labels from any kind of sequence."""
    if y is None:
        raise ValueError("fit requires y to be passed, but the target y is None.")
    if isinstance(y, list | tuple):
        y = np.array(y, dtype=object)  # else a NaN among texts would become the label "nan"
    y = as_series(y)
    labels = Labels.of(y if isinstance(y, pd.Series) else pd.Series(column_or_1d(y, warn=True)))
    if isinstance(y, np.ndarray) and y.dtype != object:
        return labels._replace(classes=labels.classes.astype(y.dtype))
    return labels


def targets_of(
    y: Any, sample_weight: Any, n_rows: int
) -> tuple[Labels, np.ndarray | None, np.ndarray]:
    """Return the labels, any weights, and which rows teach nothing, such as notes and totals."""
    labels = labels_of(y)
    check_lengths(n_rows, len(labels.codes))
    if sample_weight is None:
        return labels, None, np.isnan(labels.codes)
    weights = np.asarray(as_series(sample_weight), dtype=float)
    if weights.ndim and weights.shape != (n_rows,):
        raise ValueError(f"sample_weight has the shape {weights.shape}, but X has {n_rows} rows.")
    weights = np.broadcast_to(weights, n_rows).copy()
    return labels, weights, np.isnan(labels.codes) | (weights == 0)


def target_of(y: Any, features: Sequence[Feature]) -> str:
    """Name the class's column after y, unless a feature has that name."""
    target = getattr(y, "name", None)
    if isinstance(target, str) and all(target != f.name for f in features):
        return target
    return "class" if all(f.name != "class" for f in features) else "predicted class"


def check_lengths(n_rows: int, n_labels: int) -> None:
    """Raise a ValueError unless there is a label for each row."""
    if n_rows != n_labels:
        raise ValueError(
            f"Found inconsistent numbers of samples: X has {n_rows} rows, and y has {n_labels}."
        )
