"""Applies the rules of `features.screening` to rows in memory."""

from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from ...common.matrices import Matrix, as_matrix
from ...features import BLANK, Feature, screening
from ...features.screening import FEWEST_IDENTIFIERS, MANY_CATEGORIES
from ...model.card import Card
from .dataset import Dataset, column_of, with_columns

#: The first rows rule out nearly every column, so that few are read whole.
FIRST_ROWS = 200


class _Rows:
    """The columns of the rows that teach something."""

    def __init__(self, data: Dataset) -> None:
        self.X: Matrix = as_matrix(data.X)
        self.usable = data.usable
        self._rows = slice(None) if self.usable.all() else np.flatnonzero(self.usable)
        first = slice(FIRST_ROWS) if self.usable.all() else np.flatnonzero(self.usable)[:FIRST_ROWS]
        head = self.X[first]
        self.head = head if isinstance(head, np.ndarray) else head.toarray()

    def column(self, i: int) -> np.ndarray:
        return column_of(self.X, i)[self._rows]

    def per_category(self, i: int, size: int, weights: np.ndarray | None = None) -> np.ndarray:
        codes = self.column(i)
        known = (codes >= 0) & (codes < size)
        own = None if weights is None else weights[self._rows][known]
        return np.bincount(codes[known].astype(np.intp), own, size)

    def have_blanks(self, columns: np.ndarray) -> np.ndarray:
        if isinstance(self.X, np.ndarray):
            return columns[np.isnan(self.X.min(axis=0))[columns]] if len(columns) else columns
        return np.intersect1d(columns, self.X.indices[np.isnan(self.X.data)])


def without_ignored(data: Dataset, ignored: Callable[[Feature], bool]) -> Dataset:
    """Drop the columns that the user has said to ignore."""
    return _without(data, [i for i, feature in enumerate(data.features) if ignored(feature)], False)


def with_texts_numbered(data: Dataset) -> Dataset:
    """Number each text column's cells, since rows whose texts differ are no copies."""
    texts = [(i, f.name) for i, f in enumerate(data.features) if f.kind == "text" and data.texts]
    numbers = {i: pd.factorize(data.texts[name])[0].astype(float) for i, name in texts}  # type: ignore[index]
    return data._replace(X=with_columns(as_matrix(data.X), numbers)) if numbers else data


def without_texts(data: Dataset) -> Dataset:
    """Drop the text columns, whose words are fitted apart, and so are not left out."""
    return without_ignored(data, lambda f: f.kind == "text")._replace(left_out=data.left_out)


def without_identifiers(data: Dataset, declared: Callable[[Feature], bool]) -> Dataset:
    """Drop the categories that hardly repeat and the counters, but for any that are `declared`."""
    rows, sizes = _Rows(data), data.n_values
    filled = (~np.isnan(rows.head)).sum(axis=0)
    ordered = np.sort(rows.head, axis=0)
    repeats = (ordered[1:] == ordered[:-1]).any(axis=0)
    counters = (sizes < 0) & ~repeats & ~(np.floor(rows.head) < rows.head).any(axis=0)
    names = sizes >= np.maximum(FEWEST_IDENTIFIERS, screening.IDENTIFIER_SHARE * filled)
    found = []
    for i in np.flatnonzero(counters | names).tolist():
        feature = data.features[i]
        if feature.categories is None:
            is_one = feature.kind == "number" and _is_counter(feature.name, rows.column(i))
        else:
            counts = rows.per_category(i, feature.size)
            is_one = screening.is_identifier(int(np.count_nonzero(counts)), counts.sum())
        found += [i] if is_one and not declared(feature) else []
    return _without(data, found, True)


def _is_counter(name: str, values: np.ndarray) -> bool:
    values = values[~np.isnan(values)]
    if not len(values) or not np.isfinite(values).all():
        return False
    close = screening.could_be_counter(name, len(values), values.min(), values.max())
    return close and not (values % 1).any() and len(np.unique(values)) == len(values)


def recoded(
    data: Dataset, counts: np.ndarray | None, declared: Callable[[Feature], bool]
) -> Dataset:
    """Pool the rare categories of long lists, and make the blank of a tick its other value.

    `counts` says how many rows each row stands for.
    """
    rows, sizes, features = _Rows(data), data.n_values, list(data.features)
    changed, identifiers = {}, []
    for i in np.flatnonzero(sizes > MANY_CATEGORIES).tolist():
        feature = features[i]
        kept = screening.pooled(
            feature, rows.per_category(i, feature.size, counts), declared(feature)
        )
        if kept is None:
            identifiers.append(i)
        elif kept.feature != feature:
            old, codes = (
                column_of(rows.X, i),
                np.append(np.where(kept.codes < 0, np.nan, kept.codes), np.nan),
            )
            known = (old >= 0) & (old < feature.size)
            features[i], changed[i] = kept.feature, codes[np.where(known, old, -1).astype(np.intp)]
    alike = ~(np.fmin.reduce(rows.head, axis=0) < np.fmax.reduce(rows.head, axis=0))
    for i in rows.have_blanks(np.flatnonzero(alike & (sizes <= 1))).tolist():
        values, feature = rows.column(i), features[i]
        distinct = np.unique(values[~np.isnan(values)])
        kept_numeric = feature.kind == "time" or (feature.kind == "number" and declared(feature))
        if len(distinct) == 1 and np.isnan(values).any() and not kept_numeric:
            features[i] = screening.ticked(feature, distinct[0])
            changed[i] = np.isnan(column_of(rows.X, i)).astype(float)
    data = data._replace(X=with_columns(rows.X, changed), features=tuple(features))
    return _without(data, identifiers, True)


def with_ticks_folded(card: Card) -> Card:
    """Move what the fit found for a tick's second category to its entry for blanks."""
    ticks = {f.name for f in card.features if f.categories and f.categories[1:] == (BLANK,)}
    if not ticks:
        return card
    features = [f.replace(categories=f.labels[:1]) if f.name in ticks else f for f in card.features]
    terms = []
    for term in card.terms:
        kept = tuple(slice(2 if name in ticks else None) for name in term.features)
        counts, errors = (None if a is None else a[kept] for a in (term.counts, term.errors))
        terms.append(term._replace(scores=term.scores[kept], counts=counts, errors=errors))
    return replace(card, features=tuple(features), terms=tuple(terms))


def _without(data: Dataset, columns: Collection[int], are_identifiers: bool) -> Dataset:
    if not columns:
        return data
    kept = np.setdiff1d(np.arange(len(data.features)), list(columns))
    names = tuple(data.features[i].name for i in columns)
    return data._replace(
        X=as_matrix(data.X)[:, kept],
        features=tuple(data.features[i] for i in kept),
        left_out=data.left_out + names,
        identifiers=data.identifiers + names * are_identifiers,
    )
