"""The user's own groups of categories, which the fit sees as categories."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...common.matrices import as_matrix
from ...common.messages import listing
from ...features import OTHER, Feature
from ...features.cells import codes_of
from ...model.card import Card
from ..dataset import Dataset, column_of, with_columns

#: A group is named after this many of its values.
MOST_NAMED = 6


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
