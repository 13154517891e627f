"""The user's own cut points, special codes and groups of categories.

A column is recoded for the fit, and the tables are then read back.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...common.matrices import as_matrix
from ...common.messages import listing
from ...features import OTHER, Categorical, Datetime, Feature, Numeric, is_level
from ...features.cells import codes_of
from ...model.card import Card
from ...model.mapping import NOTHING, Reading, mapped
from ...model.scoring import coding_of
from ..dataset import Dataset, column_of, with_columns
from ..summary import Column

#: Finds the cuts of a column, or gives None if it is to stay a number.
Binning = Callable[[Column], np.ndarray | None]
#: A group is named after this many of its values.
MOST_NAMED = 6


class OwnBins:
    """Recodes the columns that have own cuts or special codes; `data` is what the fit is to see.

    With a `binning`, as the counting learners have, such a column becomes categorical: one
    category for each bin and each code. Otherwise it stays a number, so that it keeps its order:
    the number of its own bin, if it has those. It keeps its codes too, unless the method needs
    `codes_apart`: then they are blank in it, and have a categorical column to themselves.
    """

    def __init__(
        self,
        data: Dataset,
        counts: np.ndarray | None,
        bins: Mapping[str, Sequence[Any]],
        special: Mapping[str, Sequence[Any]],
        binning: Binning | None,
        learns_blanks: bool,
        codes_apart: bool,
    ) -> None:
        X, features = as_matrix(data.X), list(data.features)
        self._usable = ~np.isnan(data.labels) & (True if counts is None else counts > 0)
        self._y, self._n_classes = data.labels[self._usable].astype(np.intp), len(data.classes)
        self._counts = None if counts is None else counts[self._usable]
        self._raw, self._as_categories, self._learns_blanks = data, bool(binning), learns_blanks
        self._codes_apart = codes_apart
        #: The recoded features as the scorecard will have them, less any cuts that the fit finds.
        self._own: dict[str, Feature] = {}
        columns: dict[int, np.ndarray] = {}
        for i, feature in enumerate(data.features):
            if feature.categories is None and (
                feature.name in bins or special.get(feature.name) or feature.levels
            ):
                values = column_of(X, i)
                own = self._feature(feature, values, bins.get(feature.name), special, binning)
                self._own[own.name] = own
                features[i], columns[i] = self._recoded(own, values)
                if own.codes and codes_apart:
                    columns[len(features)] = self._codes(own, values)
                    names = ("number", *map(str, own.codes), "blank")
                    features.append(Categorical(_codes_name(own), names))
        self.data = data._replace(X=with_columns(X, columns), features=tuple(features))

    def _feature(
        self,
        feature: Feature,
        values: np.ndarray,
        cuts: Sequence[Any] | None,
        special: Mapping[str, Sequence[Any]],
        binning: Binning | None,
    ) -> Feature:
        codes = _numbers(special.get(feature.name, ()), feature, "special code")
        values = values[self._usable]
        ordinary = ~np.isnan(values) & ~np.isin(values, codes) & ~is_level(values)
        finite = values[ordinary & np.isfinite(values)]
        feature = feature.replace(special=codes, span=None)
        if len(finite) and isinstance(feature, Numeric):
            feature = feature.with_span(float(finite.min()), float(finite.max()))
        if cuts is not None:
            return feature.replace(cuts=_numbers(cuts, feature, "cut"))
        if binning is None:
            return feature
        weights = None if self._counts is None else self._counts[ordinary]
        column = Column(values[ordinary], self._y[ordinary], weights, isinstance(feature, Datetime))
        found = binning(column)
        return feature if found is None else feature.replace(cuts=tuple(found.tolist()))

    def _recoded(self, own: Feature, values: np.ndarray) -> tuple[Feature, np.ndarray]:
        plain = own.unbinned().replace(levels=())
        if own.cuts is None and self._codes_apart:
            return plain, np.where(np.isin(values, own.codes), np.nan, values)
        if own.cuts is None:
            return plain.replace(special=own.codes), values
        entries = _entries(own, values)
        if self._as_categories:
            names = tuple(map(str, range(own.size)))
            categorical = Categorical(own.name, names, source=own.source)
            return categorical, np.where(entries < own.size, entries, np.nan)
        end = own.n_bins if self._codes_apart else own.size
        codes = tuple(map(float, range(own.n_bins, end)))
        numbered = Numeric(own.name, special=codes, source=own.source)
        return numbered, np.where(entries < end, entries, np.nan)

    def _codes(self, own: Feature, values: np.ndarray) -> np.ndarray:
        entries = _entries(own.replace(cuts=()), values).astype(float)
        return entries if self._learns_blanks else np.where(np.isnan(values), np.nan, entries)

    def read_back(self, card: Card) -> Card:
        """Return the scorecard of the columns as the user has them."""
        readings: dict[str, Reading] = {}
        for name, own in self._own.items():
            fitted = card.feature(name)
            if self._as_categories and own.cuts is not None:
                readings[name] = Reading(own, np.arange(own.size + 1))
                continue
            if own.cuts is None:
                own, bins = own.replace(cuts=fitted.cuts), np.arange(fitted.n_bins)
            else:
                bins = _entries(fitted.replace(special=()), np.arange(own.n_bins, dtype=float))
            if not (own.codes and self._codes_apart):
                readings[name] = Reading(own, np.r_[bins, fitted.n_bins : fitted.size + 1])
                continue
            # What the fit learnt of "blank" from the codes' rows alone says nothing of real blanks.
            blanks = self._learns_blanks and np.isnan(self._values(name)).any()
            codes = np.arange(len(own.codes))
            entries = np.r_[
                bins, np.full_like(codes, fitted.size), fitted.size if blanks else NOTHING
            ]
            readings[name] = Reading(own, entries)
            entries = np.r_[np.zeros_like(bins), codes + 1, len(codes) + 1 if blanks else NOTHING]
            readings[_codes_name(own)] = Reading(own, entries)
        if not readings:
            return card
        card = mapped(card, readings, self._count)
        return _reweighed(card) if len(readings) > len(self._own) else card

    def _values(self, name: str) -> np.ndarray:
        index = [feature.name for feature in self._raw.features].index(name)
        return column_of(as_matrix(self._raw.X), index)[self._usable]

    def _count(self, features: Sequence[Feature]) -> np.ndarray:
        shape = *(feature.size + 1 for feature in features), self._n_classes
        entries = [_entries(feature, self._values(feature.name)) for feature in features]
        cells = np.ravel_multi_index((*entries, self._y), shape)
        return np.bincount(cells, self._counts, np.prod(shape)).reshape(shape)


def _codes_name(feature: Feature) -> str:
    return f"{feature.name} (special codes)"


def _entries(feature: Feature, values: np.ndarray) -> np.ndarray:
    return coding_of([feature]).slots(values[:, None])[:, 0]


def _numbers(given: Sequence[Any], feature: Feature, what: str) -> tuple[float, ...]:
    """Read cuts or codes, which for a time may be dates."""
    found = []
    for value in given:
        if isinstance(value, list):
            raise ValueError(f"'{feature.name}' is not categorical, so it has cuts and no groups.")
        number = value
        if isinstance(value, str):
            (number,) = feature.read(pd.Series([value]))
        if not np.isfinite(number):
            wanted = "date like 2024-12-31" if isinstance(feature, Datetime) else "finite number"
            raise ValueError(f"The {what} {value!r} of '{feature.name}' is no {wanted}.")
        found.append(float(number))
    return tuple(sorted(set(found)))


def _reweighed(card: Card) -> Card:
    """Weigh the terms by the mean size of their scores again, now that some are sums."""
    known, sizes = np.isfinite(card.intercept), []
    for term, average in zip(card.terms, card.training.averages, strict=True):
        scores = (term.scores - average)[..., known]
        spread = np.abs(scores - scores.mean(axis=-1, keepdims=True)).mean(axis=-1)
        sizes.append(float(np.sum(spread * np.sum(term.counts, axis=-1))))  # type: ignore[arg-type]
    largest = max(sizes) or 1
    terms = (t._replace(weight=size / largest) for t, size in zip(card.terms, sizes, strict=True))
    return replace(card, terms=tuple(terms))


def grouped(data: Dataset, bins: Mapping[str, Sequence[Any]]) -> tuple[Dataset, dict[str, Feature]]:
    """Return the rows with each group as one category, and the features that say which they are."""
    features, X, columns, found = list(data.features), as_matrix(data.X), {}, {}
    for i, feature in enumerate(data.features):
        if feature.categories is not None and bins.get(feature.name):
            found[feature.name] = merged = merged_feature(feature, bins[feature.name])
            features[i] = merged.replace(groups=())
            codes = np.array([*map(merged.members.__getitem__, feature.categories), np.nan])
            old = column_of(X, i)
            columns[i] = codes[np.where((old >= 0) & (old < feature.size), old, -1).astype(np.intp)]
    return data._replace(X=with_columns(X, columns), features=tuple(features)), found


def with_groups(card: Card, merged: Mapping[str, Feature]) -> Card:
    """Tell the fitted features which values their categories stand for."""

    def told(feature: Feature) -> Feature:
        if feature.name not in merged:
            return feature
        groups = dict(zip(merged[feature.name].labels, merged[feature.name].groups, strict=True))
        return feature.replace(groups=tuple(groups.get(c, (OTHER,)) for c in feature.labels))

    return replace(card, features=tuple(map(told, card.features))) if merged else card


def merged_feature(feature: Feature, groups: Sequence[Any]) -> Feature:
    name, categories = feature.name, feature.labels
    if not all(isinstance(group, list) for group in groups):
        raise ValueError(f"'{name}' is categorical, so its bins are groups: [['a', 'b'], ['c']].")
    leaders = dict[int, int]()  # the first category of each one's group
    for group in filter(None, groups):
        codes = codes_of(group, categories)
        if unknown := [value for value, code in zip(group, codes, strict=True) if np.isnan(code)]:
            raise ValueError(
                f"A group of '{name}' names {listing(unknown)}, but its categories are "
                f"{listing(categories, 12)}."
            )
        if twice := [categories[code] for code in sorted(set(map(int, codes)) & leaders.keys())]:
            raise ValueError(f"The groups of '{name}' overlap in {listing(twice)}.")
        leaders |= dict.fromkeys(map(int, codes), int(codes.min()))
    members: dict[int, list[str]] = {}
    for code, category in enumerate(categories):
        members.setdefault(leaders.get(code, code), []).append(category)
    labels: list[str] = []
    for values in members.values():
        label = ", ".join(values[:MOST_NAMED])
        label += f" and {len(values) - MOST_NAMED} more" * (len(values) > MOST_NAMED)
        while len(values) > 1 and (label in categories or label in labels):
            label += " (group)"
        labels.append(label)
    return feature.replace(categories=tuple(labels), groups=tuple(map(tuple, members.values())))
