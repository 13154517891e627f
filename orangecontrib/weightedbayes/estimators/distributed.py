"""Dask's DataFrames and arrays. This module is imported only when one of them is given."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import partial
from typing import Any

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd

from ..common.blocks import Progress, no_progress
from ..common.messages import warn
from ..features import Numeric
from ..features.inference import checked_types, infer
from ..features.profiles import Profile
from . import inputs
from .partitions import Combine, Part, Partitions, Work


def reduce_in_tree(
    parts: list[Any], work: Work, combine: Combine, columns: Sequence[str], progress: Progress
) -> Any:
    """Work on delayed `Part`s, and let only the last result come to this process.

    It runs on whatever scheduler Dask has: a `distributed` client's cluster, or threads.
    """
    # As nodes of their own, the functions and the grids in them travel to a worker once.
    shared_work, shared_combine = (dask.delayed([f], traverse=False) for f in (work, combine))
    call = dask.delayed(_call)
    results = [call(shared_work, part) for part in parts]
    while len(results) > 1:
        pairs = zip(results[::2], results[1::2], strict=False)
        odd = results[len(results) // 2 * 2 :]
        results = [call(shared_combine, *pair) for pair in pairs] + odd
    result = results[0].compute()
    progress(1)
    return result


def _call(function: list[Callable], *arguments: Any) -> Any:
    return function[0](*arguments)


def source_of(X: Any, y: Any, sample_weight: Any, types: Mapping[str, str] | None) -> Partitions:
    """Take the arguments of `fit`. `y` and `sample_weight` may be names of X's columns."""
    if not inputs.is_dask(X):
        raise ValueError("y is a Dask collection, so X must be one too.")
    X, others = _frame(X), []
    for name, given in ("y", y), ("sample_weight", sample_weight):
        if isinstance(given, str) and given in X.columns:
            X, given = X.drop(columns=given), X[given]
        elif given is None and name == "sample_weight":
            continue
        elif not inputs.is_dask(given) or given.ndim != 1:
            raise ValueError(
                f"X is a Dask collection, so {name} must be a Dask Series with the same "
                "partitions, or the name of one of X's columns."
            )
        others.append(given if isinstance(given, dd.Series) else dd.from_dask_array(given))
        if others[-1].npartitions != X.npartitions:
            raise ValueError(
                f"X has {X.npartitions} partitions, but {name} has {others[-1].npartitions}. "
                "Take both from the same Dask DataFrame."
            )
    empty = X._meta
    if empty.columns.map(str).has_duplicates:
        raise ValueError("X has more than one column of the same name.")
    # One collection, so that X and y are read together and the optimizer keeps them in step.
    meta = _side_by_side(empty, *(other._meta for other in others))
    joined = dd.map_partitions(
        _side_by_side, X, *others, meta=meta, align_dataframes=False, enforce_metadata=False
    )
    parts = [dask.delayed(_part)(frame, list(empty.columns)) for frame in joined.to_delayed()]
    names = list(map(str, empty.columns))
    target = inputs.target_of(others[0], [Numeric(name) for name in names])
    types = checked_types({k: v for k, v in (types or {}).items() if k != target}, names)
    profiles = {name: Profile.of(empty.iloc[:, i]) for i, name in enumerate(names)}
    # Text shows its kind only in its cells, which takes a pass of its own.
    untold = [
        i
        for i, dtype in enumerate(empty.dtypes)
        if dtype.kind in "OUb" and types.get(names[i]) != "ignore"
        if dtype != "category" or names[i] in types
    ]
    if untold:
        found = reduce_in_tree(parts, partial(_profiles, untold), _merged, [], no_progress)
        profiles |= {names[i]: profile for i, profile in zip(untold, found, strict=True)}
    features, notes = infer(profiles, types)
    for text in notes:
        warn(text)
    return Partitions(features, target, partial(reduce_in_tree, parts))


def lazily(estimator: Any, method: str, X: Any) -> Any:
    """Return a Dask array that calls `predict` or `predict_proba` on each partition."""
    empty = np.empty((0, len(estimator.classes_)))
    meta = estimator.classes_[:0] if method == "predict" else empty
    light = copy(estimator)  # also safe from a later fit
    light.__dict__.pop("_running", None)
    work = partial(_predicted, light, method, meta)
    if isinstance(X, dd.DataFrame):
        return X.map_partitions(work, meta=meta)
    X = X.rechunk({1: -1})
    if method == "predict":
        return X.map_blocks(work, drop_axis=1, meta=meta)
    return X.map_blocks(work, chunks=(X.chunks[0], (empty.shape[1],)), meta=meta)


def _predicted(estimator: Any, method: str, empty: np.ndarray, rows: Any) -> np.ndarray:
    return getattr(estimator, method)(rows) if rows.shape[0] else empty


def _frame(X: Any) -> dd.DataFrame:
    if X.ndim != 2:
        raise ValueError("X must be a Dask DataFrame or a two-dimensional Dask array.")
    if isinstance(X, dd.DataFrame):
        return X
    return dd.from_dask_array(X.rechunk({1: -1}), columns=inputs.default_names(X.shape[1]))


def _side_by_side(X: pd.DataFrame, *others: pd.Series) -> pd.DataFrame:
    for other in others:
        inputs.check_lengths(len(X), len(other))
    joined = pd.concat([part.reset_index(drop=True) for part in (X, *others)], axis=1)
    return joined.set_axis(range(joined.shape[1]), axis=1)


def _part(joined: pd.DataFrame, names: list[Any]) -> Part:
    others = [joined[i] for i in range(len(names), joined.shape[1])]
    return Part(joined.iloc[:, : len(names)].set_axis(names, axis=1), *others)


def _profiles(columns: Sequence[int], part: Part) -> list[Profile]:
    labelled = part.X[part.y.notna().to_numpy()]
    return [Profile.of(labelled.iloc[:, i]) for i in columns]


def _merged(ours: list[Profile], theirs: list[Profile]) -> list[Profile]:
    return list(map(Profile.plus, ours, theirs))
