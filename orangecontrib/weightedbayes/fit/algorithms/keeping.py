"""The lines that `keep` holds: which they are, and where they lie among new rows' entries."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...common.matrices import as_matrix
from ...common.messages import listing
from ...features import OTHER, Feature
from ...features.cells import is_unseen
from ...features.numeric import level_code
from ...model.card import Card
from ...model.points import Line
from ..compact import Rule
from ..dataset import Dataset, column_of, with_columns


def checked(keep: Any) -> Card | None:
    """Accept None, a compact scorecard, or a model or an estimator that has one."""
    card = getattr(keep, "scorecard_", getattr(keep, "scorecard", keep))
    if keep is not None and not (isinstance(card, Card) and card.points is not None):
        given = "that of another learner" if isinstance(card, Card) else repr(keep)
        raise ValueError(
            "keep must be the scorecard of a compact model, such as model.scorecard or "
            f"Scorecard.load(path), not {given}."
        )
    return card


def aligned(data: Dataset, kept: Mapping[str, Feature]) -> Dataset:
    """Give columns the card's categories, groups and levels, so that its lines stay whole."""
    places = {feature.name: i for i, feature in enumerate(data.features)}
    if absent := [name for name in kept if name not in places]:
        raise ValueError(
            f"The kept card has lines for {listing(absent)}, which the data does not have as "
            "attributes. Add the column, or give a meta its type. To drop those lines, set the "
            "column's type to ignore."
        )
    features, X, columns = list(data.features), as_matrix(data.X), {}
    for name, old in kept.items():
        i = places[name]
        new, values = features[i], column_of(X, i)
        if new.categories is None and old.categories is None:
            features[i], columns[i] = _with_levels(new, old, values)
            continue
        if new.categories is None:
            distinct, codes = np.unique(values, return_inverse=True)
            cells = [None if np.isnan(value) else new.text(value) for value in distinct]
        else:
            cells, codes = [*new.categories, None], new.name_places(values)
        read = old.read(pd.Series(cells, dtype=object))
        features[i] = old.unbinned().replace(source=new.source)
        if len(unseen := np.flatnonzero(is_unseen(read))):
            names = tuple(str(cells[k]) for k in unseen)
            if old.categories is None:
                raise ValueError(
                    f"In the kept card, '{name}' holds {old.holds}, but the data has "
                    f"{listing(names)} there. Set its type, so that its lines are fitted again."
                )
            # New categories are in no line, and so add nothing.
            read[unseen] = old.size + np.arange(len(unseen))
            groups = old.groups and (*old.groups, *((value,) for value in names))
            features[i] = features[i].replace(categories=(*old.names, *names), groups=groups)
        columns[i] = read[codes]
    return data._replace(X=with_columns(X, columns), features=tuple(features))


def _with_levels(new: Feature, old: Feature, values: np.ndarray) -> tuple[Feature, np.ndarray]:
    """Pool the levels that the card lacks. They are in no line, and may be private notes."""
    added = [level_code(level) for level in new.levels if level not in old.levels]
    feature = new.with_names(old.levels, pooled=bool(added) and not old.is_pooled)
    return feature, np.where(np.isin(values, added), level_code(OTHER), values)


def rules_of(lines: Sequence[Line], kept: Mapping[str, Feature], data: Dataset) -> Iterator[Rule]:
    """Return the lines over the entries that the fit has for `aligned` columns."""
    places = {feature.name: i for i, feature in enumerate(data.features)}

    def entries(name: str) -> list[int]:
        old, new = kept[name], data.features[places[name]]
        if old.categories is not None:
            # The fit sees the missing values of an indicator as its second category.
            return [*range(old.size), 1 if name in data.finals else new.size]
        codes = [old.n_bins + new.special.index(code) for code in old.codes]
        return [*range(old.n_bins), *codes, old.n_bins + len(new.special)]

    for line in lines:
        yield tuple(
            (places[name], tuple(sorted(np.take(entries(name), own).tolist())))
            for name, own in line.conditions
        )
