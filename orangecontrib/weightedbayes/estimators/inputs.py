"""What scikit-learn's users pass, as a recipe's arrays."""

import inspect
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types
from sklearn.utils import check_array, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from ..columns import cells
from ..columns.features import DAY, Feature
from ..common.matrices import Matrix, as_matrix

#: scikit-learn 1.6 renamed the argument.
FINITE = next(name for name in inspect.signature(check_array).parameters if "all_finite" in name)
NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal", "empty")
TIMES = ("datetime64", "datetime", "date")
DATE = re.compile(r"\d{4}-[01]\d-[0-3]\d([ T]\d\d:\d\d.*)?")
#: Texts that are blank even in training. Any other, such as "NA", may be a category.
BLANKS = ("", "?")


def is_dask(value: Any) -> bool:
    """Tell a Dask collection, without importing Dask."""
    return hasattr(type(value), "__dask_graph__")


def rows_of(X: Any) -> pd.DataFrame | Matrix:
    """Return a matrix of numbers, or a DataFrame for anything else."""
    if isinstance(X, pd.DataFrame):
        return X
    if isinstance(X, list | tuple) and np.asarray(X).dtype.kind in "US":
        X = np.array(X, dtype=object)  # keeps the numbers beside the texts
    checked = check_array(X, accept_sparse="csr", dtype=None, **{FINITE: False})
    if checked.dtype.kind in "fiub":
        return as_matrix(checked.astype(float, copy=False))
    return pd.DataFrame(checked, columns=default_names(checked.shape[1]))


def default_names(n_columns: int) -> list[str]:
    """Name columns as scikit-learn does."""
    return [f"x{i}" for i in range(n_columns)]


def features_of(X: pd.DataFrame | Matrix) -> tuple[Feature, ...]:
    """Tell each column's kind from its type, or for objects from what they are."""
    if not isinstance(X, pd.DataFrame):
        return tuple(Feature(name, "number") for name in default_names(X.shape[1]))
    return tuple(
        Feature(str(name), "number")
        if dtype.kind in "fium" and dtype != "category"
        else _feature(str(name), X.iloc[:, i])
        for i, (name, dtype) in enumerate(X.dtypes.items())
    )


def _feature(name: str, column: pd.Series) -> Feature:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return categorical(name, column.cat.categories)
    content = types.infer_dtype(column, skipna=True)
    if content in TIMES:
        return _time(name, column)
    if content == "time":
        return Feature(name, "time", form="time of day")
    if content in NUMBERS:
        return Feature(name, "number")
    if content == "complex":
        raise ValueError(f"Complex data not supported: '{name}'.")
    try:
        distinct = pd.unique(column.dropna())
    except TypeError as error:
        raise TypeError(
            f"Each cell of the argument must be a string, a date or a number. In '{name}': {error}."
        ) from None
    feature = categorical(name, sorted(distinct, key=str))
    if feature.labels and all(map(DATE.fullmatch, feature.labels)):
        return _time(name, column)
    return Feature(name, "number") if content != "boolean" and _are_amounts(feature) else feature


def _time(name: str, column: pd.Series) -> Feature:
    seconds = cells.read(column, Feature(name, "time")).values
    return Feature(name, "time", form="date and time" if (seconds % DAY > 0).any() else "date")


def categorical(name: str, values: Sequence[Any]) -> Feature:
    """Make a feature of these values in their order, less those that are blank."""
    texts = (text for text in map(str, values) if text.strip() not in BLANKS)
    return Feature(name, "category", tuple(dict.fromkeys(texts)))


def _are_amounts(feature: Feature) -> bool:
    """Tell numbers that pandas left as text, for a blank among them, from codes such as "01"."""
    texts = [text for text in feature.labels if text.strip().casefold() not in cells.BLANKS]
    try:
        numbers = np.array(texts, dtype=float)
    except ValueError:
        return False
    padded = any(text[0] == "0" and text[1:2].isdigit() for text in texts)
    return not padded and (len(numbers) > 100 or bool((numbers % 1).any()))


def labels_of(y: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return each row's index among the sorted classes (NaN if blank), and the classes."""
    if y is None:
        raise ValueError("fit requires y to be passed, but the target y is None.")
    if isinstance(y, list | tuple):
        y = np.array(y, dtype=object)  # else a NaN among texts would become the label "nan"
    column = y if isinstance(y, pd.Series) else pd.Series(column_or_1d(y, warn=True))
    codes, found = pd.factorize(column)
    classes = np.asarray(pd.Series(np.asarray(found, dtype=object)).infer_objects())
    if isinstance(y, np.ndarray) and y.dtype != object:
        classes = classes.astype(y.dtype)
    if classes.dtype.kind in "fc" and len(classes):
        check_classification_targets(classes)
    ranks, _ = pd.factorize(classes, sort=True)
    return np.append(ranks, np.nan)[codes], classes[np.argsort(ranks)]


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


def weights_of(sample_weight: Any, n_rows: int) -> np.ndarray | None:
    """Return a weight for each row, or None."""
    if sample_weight is None:
        return None
    weights = np.asarray(sample_weight, dtype=float)
    if weights.ndim and weights.shape != (n_rows,):
        raise ValueError(f"sample_weight has the shape {weights.shape}, but X has {n_rows} rows.")
    return np.broadcast_to(weights, n_rows).copy()
