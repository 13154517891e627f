"""Finds a scorecard's features among the columns of new rows, and says what does not fit."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp

from ..common.matrices import Matrix, as_matrix
from ..common.messages import caution, counted, listing
from . import cells
from .features import Feature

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
        if wanted.get(name) in ("number", "word") and dtype.kind in "fiub"
    ]
    block = frame.iloc[:, plain]
    if plain and all(isinstance(d, pd.SparseDtype) and d.fill_value == 0 for d in block.dtypes):
        ready = as_matrix(block.sparse.to_coo().astype(float))
    else:
        ready = block.to_numpy(dtype=float, na_value=np.nan)
    index = {name: i for i, name in enumerate(names)}
    places = {names[i]: place for place, i in enumerate(plain)}
    return Columns(names, lambda name: frame.iloc[:, index[name]], ready, places)


def match(
    features: Sequence[Feature],
    columns: Columns,
    blank_is_evidence: Callable[[str], bool] = lambda name: False,
) -> Matrix:
    """Return a matrix of shape (rows, features); sparse if the `ready` columns are.

    What cannot be found or read is missing, with a DataWarning, but an absent word is 0.
    """
    found = _find(features, columns.names)
    taken = {i: columns.places[f.name] for i, f in enumerate(features) if f.name in columns.places}
    converted, doubts = {}, []
    for i, feature in enumerate(features):
        if i in taken:
            continue
        if feature.name in found:
            column = columns.series(found[feature.name])
            reading = cells.read(column, feature)
            converted[i] = reading.values
            doubts += _doubts(feature, column, reading, blank_is_evidence(feature.name))
        elif feature.kind != "word":
            converted[i] = np.full(columns.ready.shape[0], np.nan)
    if doubts:
        caution(" ".join(doubts[:MOST_NAMED]))
    return _assembled(columns.ready, taken, converted, len(features))


def _find(features: Sequence[Feature], names: Sequence[str]) -> dict[str, str]:
    """Return the name of each feature's column, for those that have one."""
    given = set(names)
    found = {feature.name: feature.name for feature in features if feature.name in given}
    absent = [f.name for f in features if f.name not in found and f.kind != "word"]
    if features and not found and not absent and given:
        caution("The data has none of the model's words, so every row gets the prior.")
    if not absent:
        return found
    spare: dict[str, list[str]] = {}
    for name in names:
        if name not in found:
            spare.setdefault(name.strip().casefold(), []).append(name)
    respelt = {
        n: spare[key][0] for n in absent if len(spare.get(key := n.strip().casefold(), ())) == 1
    }
    if respelt:
        pairs = [f"'{theirs}' for '{ours}'" for ours, theirs in respelt.items()]
        caution(
            f"Columns are spelt otherwise than in training: took {', '.join(pairs[:MOST_NAMED])}."
        )
    if absent := [name for name in absent if name not in respelt]:
        named = ", ".join(_with_near_match(name, spare) for name in absent[:MOST_NAMED])
        named += f" and {len(absent) - MOST_NAMED} more" * (len(absent) > MOST_NAMED)
        if not found and not respelt:
            raise MismatchError(f"The data has none of the model's attributes: {named}.")
        caution(f"The data lacks {named}. Every row is scored as if blank there.")
    return found | respelt


def _with_near_match(name: str, spare: Mapping[str, list[str]]) -> str:
    key = name.casefold()
    near = get_close_matches(key, spare, n=1) or [s for s in spare if key in s and len(key) > 2]
    return f"'{name}' (is it '{spare[near[0]][0]}'?)" if near else f"'{name}'"


def _doubts(
    feature: Feature, column: pd.Series, reading: cells.Reading, blank_is_evidence: bool
) -> list[str]:
    """Say what is doubtful in a column, or raise a MismatchError if it is of another type."""
    name, n_known = feature.name, int(np.count_nonzero(~np.isnan(reading.values)))
    if feature.kind == "time" and cells.is_number(column) and outside_span(feature, reading.values):
        return [f"'{name}' holds numbers and not dates. They were read as seconds since 1970."]
    if not reading.n_unknown:
        return []
    such = f"{counted(reading.n_unknown, 'cell')}, such as {listing(reading.examples)}"
    if feature.categories is None:
        wanted = (
            "dates written like 2024-12-31" if feature.kind == "time" else "numbers like 1234.5"
        )
        if not n_known:
            raise MismatchError(f"'{name}' must hold {wanted}, not {listing(reading.examples)}.")
        return [f"'{name}' must hold {wanted}. Scored as blank: {such}."]
    known = listing(feature.categories, 3)
    if feature.categories and cells.is_number(column) and not cells.has_numbers(feature.categories):
        raise MismatchError(f"'{name}' holds numbers, but in training it held {known}.")
    if reading.n_unknown > n_known or blank_is_evidence:
        return [f"'{name}' has values that the model does not know. Scored as blank: {such}."]
    return []


def outside_span(feature: Feature, values: np.ndarray) -> bool:
    """Tell whether most values lie outside those of training."""
    if feature.span is None:
        return False
    low, high = feature.span
    outside = (values < low) | (values > high)
    return bool(2 * outside.sum() > (~np.isnan(values)).sum())


def _assembled(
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
