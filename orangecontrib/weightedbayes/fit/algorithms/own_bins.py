"""The user's own cut points, special codes and groups of categories.

A column is recoded for the fit, and the tables are then read back.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...common.matrices import as_matrix
from ...common.messages import listing
from ...features import OTHER, Categorical, Datetime, Feature, Numeric, is_level
from ...features.cells import codes_of
from ...model.card import Card
from ...model.mapping import Reading, mapped
from ...model.scoring import coding_of
from ..counts import crosstab
from ..dataset import Dataset, column_of, with_columns
from ..sample import Column, usable_rows

#: Finds the cut points of a column, or gives None if it is to stay a number.
Binning = Callable[[Column], np.ndarray | None]
#: A group is named after this many of its values.
MOST_NAMED = 6


class OwnBins:
    """Recodes the columns that have own cuts or special codes; `data` is what the fit is to see.

    With a `binning`, as the counting learners have, such a column becomes categorical: one
    category for each bin and each code. Otherwise it stays a number, so that it keeps its order:
    the number of its own bin, if it has those. Missing values that the user has put into a bin or
    a group are fitted as part of it, and then get its scores.
    """

    def __init__(
        self,
        data: Dataset,
        counts: np.ndarray | None,
        bins: Mapping[str, Sequence[Any]],
        special: Mapping[str, Sequence[Any]],
        binning: Binning | None,
        groups: Mapping[str, Feature],
    ) -> None:
        X, features = as_matrix(data.X), list(data.features)
        self._usable = usable_rows(data.labels, counts)
        self._counts = None if counts is None else counts[self._usable]
        self._raw, self._as_categories = data, bool(binning)
        #: The recoded features as the scorecard will have them, less any cuts that the fit finds.
        self._own: dict[str, Feature] = {}
        #: The entry that a feature's missing values share.
        self._homes: dict[str, int] = {}
        columns: dict[int, np.ndarray] = {}
        for i, feature in enumerate(data.features):
            name, given = feature.name, bins.get(feature.name)
            if given is None and not special.get(name) and not feature.levels:
                continue
            if feature.categories is None:
                values = column_of(X, i)
                own = self._own[name] = self._feature(feature, values, given, special, binning)
                features[i], columns[i] = self._recoded(own, values)
                home = _bin_of_missing(own, given or ())
            elif (home := _group_of_missing(feature, groups.get(name), given or ())) is not None:
                values = column_of(X, i)
                self._own[name], columns[i] = feature, np.where(values >= 0, values, np.nan)
            if home is not None:
                self._homes[name], columns[i] = home, np.nan_to_num(columns[i], nan=home)
        self.data = data._replace(X=with_columns(X, columns), features=tuple(features))

    @cached_property
    def _y(self) -> np.ndarray:
        return self._raw.labels[self._usable].astype(np.intp)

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
            given = [cut for cut in cuts if cut is not None]
            return feature.replace(cuts=_numbers(given, feature, "cut point"))
        if binning is None:
            return feature
        weights = None if self._counts is None else self._counts[ordinary]
        column = Column(values[ordinary], self._y[ordinary], weights, isinstance(feature, Datetime))
        found = binning(column)
        return feature if found is None else feature.replace(cuts=tuple(found.tolist()))

    def _recoded(self, own: Feature, values: np.ndarray) -> tuple[Feature, np.ndarray]:
        plain = own.unbinned().replace(levels=())
        if own.cuts is None:
            return plain.replace(special=own.codes), values
        entries = _entries(own, values)
        recoded = np.where(entries < own.size, entries, np.nan)
        if self._as_categories:
            names = tuple(map(str, range(own.size)))
            return Categorical(own.name, names, source=own.source), recoded
        codes = tuple(map(float, range(own.n_bins, own.size)))
        return Numeric(own.name, special=codes, source=own.source), recoded

    def read_back(self, card: Card) -> Card:
        """Return the scorecard of the columns as the user has them."""
        readings: dict[str, Reading] = {}
        for name, own in self._own.items():
            fitted = card.feature(name)
            if fitted.categories is not None:
                entries = np.arange(own.size + 1)
            elif own.cuts is None:
                own, entries = own.replace(cuts=fitted.cuts), np.arange(fitted.size + 1)
            else:
                bins = _entries(fitted.replace(special=()), np.arange(own.n_bins, dtype=float))
                entries = np.r_[bins, fitted.n_bins : fitted.size + 1]
            entries[-1] = entries[self._homes.get(name, -1)]
            readings[name] = Reading(own, entries)
        return mapped(card, readings, self._count) if readings else card

    def _values(self, name: str) -> np.ndarray:
        index = [feature.name for feature in self._raw.features].index(name)
        return column_of(as_matrix(self._raw.X), index)[self._usable]

    def _count(self, features: Sequence[Feature]) -> np.ndarray:
        shape = *(feature.size + 1 for feature in features), len(self._raw.classes)
        entries = [_entries(feature, self._values(feature.name)) for feature in features]
        return crosstab([*entries, self._y], shape, self._counts)


def _bin_of_missing(feature: Feature, cuts: Sequence[Any]) -> int | None:
    """Return the bin in which a None stands among the cut points, if one does."""
    if None not in cuts:
        return None
    if cuts.count(None) > 1:
        raise ValueError(f"The missing values of '{feature.name}' can be in only one bin.")
    before = _numbers(cuts[: cuts.index(None)][-1:], feature, "cut point")
    return (feature.cuts or ()).index(before[0]) + 1 if before else 0


def _group_of_missing(fitted: Feature, merged: Feature | None, groups: Sequence[Any]) -> int | None:
    """Return the category of the group that holds a None, if one does."""
    homes = [group for group in groups if None in group]
    if len(homes) > 1:
        raise ValueError(f"The missing values of '{fitted.name}' can be in only one group.")
    values = [value for group in homes for value in group if value is not None]
    if merged is None or not values:
        return None
    members = merged.members
    label = merged.labels[list(members.values())[int(codes_of(values, list(members))[0])]]
    return fitted.members.get(label, fitted.members.get(OTHER))


def _entries(feature: Feature, values: np.ndarray) -> np.ndarray:
    return coding_of([feature]).slots(values[:, None])[:, 0]


def _numbers(given: Sequence[Any], feature: Feature, what: str) -> tuple[float, ...]:
    """Read cut points or codes, which for a time may be dates."""
    found = []
    for value in given:
        if isinstance(value, list):
            raise ValueError(
                f"'{feature.name}' is not categorical, so its bins are given by cut points, and "
                "not by groups."
            )
        number = value
        if isinstance(value, str):
            (number,) = feature.read(pd.Series([value]))
        if not np.isfinite(number):
            wanted = "date like 2024-12-31" if isinstance(feature, Datetime) else "finite number"
            raise ValueError(f"The {what} {value!r} of '{feature.name}' is not a {wanted}.")
        found.append(float(number))
    return tuple(sorted(set(found)))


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
    for group in filter(None, ([v for v in group if v is not None] for group in groups)):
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
