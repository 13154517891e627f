"""Folds Orange's Discretize, and Edit Domain's merged categories, into a scorecard of raw rows."""

from dataclasses import dataclass, replace

import numpy as np
from Orange.data import Domain, Table, Variable
from Orange.preprocess.discretize import Discretizer
from Orange.preprocess.transformation import Identity, Lookup

from ..features import OTHER, Feature, Word
from ..model.mapping import Reading, mapped
from ..scorecard import Scorecard
from .alignment import least_values
from .converting import Converted
from .variables import Bins, feature_of, is_transformed, table_with, variable_of


@dataclass(frozen=True)
class Unbinned:
    """Gives the `raw` number if a table has it, and else one that falls in the `variable`'s bin."""

    variable: Variable
    raw: Variable
    standing: tuple[float, ...]

    def __call__(self, data: Table) -> np.ndarray:
        if self.raw in data.domain:
            return data.get_column(self.raw)
        codes = data.transform(Domain([self.variable])).get_column(self.variable)
        return np.r_[self.standing, np.nan][np.nan_to_num(codes, nan=-1).astype(int)]


def only_binned(columns: Domain, given: Domain) -> set[str]:
    """Name those of a model's `columns` whose numbers the `given` rows hold only as bins."""
    found = set()
    for column in columns.attributes:
        step = column.compute_value
        step = step.variable.compute_value if isinstance(step, Bins) else step
        if isinstance(step, Unbinned) and step.raw not in given:
            found.add(column.name)
    return found


def folded(card: Scorecard, prepared: Domain) -> tuple[Scorecard, Domain]:
    """Return the scorecard over the raw columns and its domain, if every step can be folded."""
    readings, columns = {}, list(prepared.attributes)
    for i, (variable, feature) in enumerate(zip(columns, card.features, strict=True)):
        if variable.compute_value is None or isinstance(feature, Word):
            continue
        raw, cuts, recodes = _traced(variable)
        if is_transformed(raw):
            return card, prepared
        if not recodes:
            continue
        reading = (
            _groups(variable, feature, raw) if cuts is None else _bins(variable, feature, raw, cuts)
        )
        if reading is None:
            return replace(card, preprocessed=True), prepared
        readings[feature.name] = reading
        if cuts is not None:
            standing = least_values(reading.feature.cuts)[np.argsort(reading.entries[:-1])]
            columns[i] = variable_of(reading.feature, Unbinned(variable, raw, tuple(standing)))
    if not readings:
        return card, prepared
    names = {readings[f.name].feature.name if f.name in readings else f.name for f in card.features}
    if len(names) < len(card.features):  # two columns were made of one
        return replace(card, preprocessed=True), prepared
    return replace(mapped(card, readings), preprocessed=False), Domain(columns, prepared.class_vars)


def _traced(variable: Variable) -> tuple[Variable, list[float] | None, bool]:
    """Go back through the steps that can be folded; also say whether any recodes its column."""
    cuts, recodes = None, False
    while cuts is None and isinstance(
        step := variable.compute_value, Identity | Lookup | Discretizer | Converted
    ):
        if step.variable is None or (isinstance(step, Lookup) and not variable.is_discrete):
            break
        recodes = recodes or isinstance(step, Lookup | Discretizer)
        cuts = list(map(float, step.points)) if isinstance(step, Discretizer) else None
        variable = step.variable
    return variable, cuts, recodes


def _entries(variable: Variable, raw: Variable, values: np.ndarray) -> np.ndarray | None:
    """Let Orange compute the variable of some raw values. None if it fills in a missing value."""
    table = table_with(Domain([raw]), np.r_[values, np.nan][:, None])
    codes = table.transform(Domain([variable])).get_column(variable)
    return codes[:-1] if np.isnan(codes[-1]) else None


def _groups(variable: Variable, feature: Feature, raw: Variable) -> Reading | None:
    codes = _entries(variable, raw, np.arange(len(raw.values))) if raw.is_discrete else None
    if codes is None:
        return None
    groups = [tuple(raw.values[i] for i in np.flatnonzero(codes == k)) for k in range(feature.size)]
    if feature.other:
        groups[-1] = (OTHER,)
    same = groups == [(category,) for category in feature.labels]
    feature = feature.replace(groups=() if same else tuple(groups), source=None)
    return Reading(feature, np.arange(feature.size + 1))


def _bins(variable: Variable, feature: Feature, raw: Variable, cuts: list[float]) -> Reading | None:
    points = np.unique(cuts)
    codes = _entries(
        variable, raw, np.r_[points[:1] - 1 - abs(points[:1]), points] if cuts else np.zeros(1)
    )
    if codes is None or np.isnan(codes).any() or feature_of(raw).levels:
        return None
    starts = np.flatnonzero(np.diff(codes, prepend=-1))
    if len(starts) != feature.size or len(set(codes)) != feature.size:
        return None  # bins that are no neighbours were merged
    number = feature_of(raw).replace(name=feature.name, cuts=tuple(points[starts[1:] - 1].tolist()))
    return Reading(number, np.r_[codes[starts], feature.size].astype(np.intp))
