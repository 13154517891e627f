"""Finds a model's features among the columns of new rows."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp

from ..common.matrices import Matrix, as_matrix
from ..common.messages import caution, listing
from .base import Feature

MOST_NAMED = 20


class MismatchError(ValueError):
    """New rows cannot be read as the model's features."""


class Columns(NamedTuple):
    """New rows, from whatever kind of table."""

    names: Sequence[str]
    series: Callable[[str], pd.Series]
    #: Columns that need no conversion, so that wide and sparse tables are taken whole.
    ready: Matrix
    places: Mapping[str, int]


def columns_of(frame: pd.DataFrame, features: Sequence[Feature]) -> Columns:
    """Offer a DataFrame's columns for matching."""
    names = [str(name) for name in frame.columns]
    wanted = {feature.name: feature.kind for feature in features}
    if twice := [name for name, n in Counter(names).items() if n > 1 and name in wanted]:
        raise MismatchError(f"The data has more than one column named {listing(twice)}.")
    plain = [
        i
        for i, (name, dtype) in enumerate(zip(names, frame.dtypes, strict=True))
        if wanted.get(name) in ("number", "word") and _needs_no_conversion(dtype, wanted[name])
    ]
    block = frame.iloc[:, plain]
    if plain and all(isinstance(d, pd.SparseDtype) and d.fill_value == 0 for d in block.dtypes):
        ready = as_matrix(block.sparse.to_coo().astype(float))
    else:
        ready = block.to_numpy(dtype=float, na_value=np.nan)
    index = {name: i for i, name in enumerate(names)}
    places = {names[i]: place for place, i in enumerate(plain)}
    return Columns(names, lambda name: frame.iloc[:, index[name]], ready, places)


def _needs_no_conversion(dtype: np.dtype, kind: str) -> bool:
    short = dtype.kind == "f" and np.dtype(getattr(dtype, "numpy_dtype", dtype.type)).itemsize < 8
    return dtype.kind in "fiub" and (kind == "word" or not short)


def find(
    features: Sequence[Feature], names: Sequence[str], idle: Collection[str]
) -> dict[str, str]:
    """Return the name of each feature's column. Only words and `idle` features may lack one."""
    given = set(names)
    found = {feature.name: feature.name for feature in features if feature.name in given}
    absent = [f.name for f in features if f.name not in found and f.is_required]
    if features and not found and not absent and given:
        caution("The data has none of the model's words, so every row gets the prior.")
    if not absent:
        return found
    spare: dict[str, list[str]] = {}
    for name in names:
        if name not in found:
            spare.setdefault(name.strip().casefold(), []).append(name)
    alike = {
        n: spare[key][0] for n in absent if len(spare.get(key := n.strip().casefold(), ())) == 1
    }
    if absent := [name for name in absent if name not in alike and name not in idle]:
        named = ", ".join(_with_near_match(name, spare) for name in absent[:MOST_NAMED])
        if len(absent) > MOST_NAMED:
            named += f" and {len(absent) - MOST_NAMED} more"
        if not found and not alike:
            raise MismatchError(f"The data has none of the model's attributes: {named}.")
        raise MismatchError(
            f"The data lacks {named}, which the model uses. To score the rows without such a "
            "column, add it with empty cells."
        )
    if alike:
        pairs = [f"'{theirs}' for '{ours}'" for ours, theirs in alike.items()][:MOST_NAMED]
        caution(
            f"Some columns have other names than in training. The model took {', '.join(pairs)}.",
            mild=True,
        )
    return found | alike


def _with_near_match(name: str, spare: Mapping[str, list[str]]) -> str:
    key = name.casefold()
    near = get_close_matches(key, spare, n=1) or [s for s in spare if key in s and len(key) > 2]
    return f"'{name}' (is it '{spare[near[0]][0]}'?)" if near else f"'{name}'"


def assembled(
    ready: Matrix, taken: Mapping[int, int], converted: Mapping[int, np.ndarray], width: int
) -> Matrix:
    """Put the columns in the features' order; the rest are zeros."""
    n_rows, sources = ready.shape[0], list(taken.values())
    if len(taken) == width and sources == list(range(ready.shape[1])):
        return ready
    if isinstance(ready, np.ndarray):
        X = np.zeros((n_rows, width), order="F")
        X[:, list(taken)] = ready[:, sources]
        for i, values in converted.items():
            X[:, i] = values
        return X
    parts = [ready[:, sources], *(sp.csr_array(values[:, None]) for values in converted.values())]
    joined, order = sp.hstack(parts, format="csr"), np.array([*taken, *converted], dtype=np.intp)
    moved = joined.data, order[joined.indices], joined.indptr
    return as_matrix(sp.csr_array(moved, shape=(n_rows, width)))
