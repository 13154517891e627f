"""Brings the table to be predicted into the columns and category order of training."""

from collections.abc import Sequence

import numpy as np
from Orange.data import DiscreteVariable, Domain, Table, Variable
from Orange.data.table import DomainTransformationError

from ..common.messages import listing


def same_columns(ours: Sequence[Variable], theirs: Sequence[Variable]) -> bool:
    """Compare variables and their categories; Orange's equality overlooks the categories."""
    return len(ours) == len(theirs) and all(
        a is b or (a == b and (not a.is_discrete or a.values == b.values))
        for a, b in zip(ours, theirs, strict=True)
    )


def aligned(data: Table, original: Domain, prepared: Domain) -> Table:
    """Convert to the `original` attributes, and on to those that preprocessors `prepared`."""
    if same_columns(prepared.attributes, data.domain.attributes):
        return data
    if not same_columns(original.attributes, data.domain.attributes):
        data = convertible(data, original).transform(Domain(original.attributes))
    if same_columns(prepared.attributes, original.attributes):
        return data
    return data.transform(Domain(prepared.attributes))


def convertible(data: Table, domain: Domain) -> Table:
    """Return the data fit for `transform(domain)`, which takes what it lacks as missing, silently.

    Raises a DomainTransformationError if a column is there in another form, or if none is.
    """
    needed = list(dict.fromkeys(_needed(v, data.domain) for v in domain.attributes))
    lost = [v for v in needed if v not in data.domain and v.compute_value is None]
    namesakes = {v: data.domain[v.name] for v in lost if v.name in data.domain}
    # Orange reads categories that hardly repeat as text, and an empty column as any type.
    as_text = [v for v, namesake in namesakes.items() if v.is_discrete and namesake.is_string]
    clashes = [v.name for v in namesakes if v not in as_text and not _is_empty(data, v.name)]
    if clashes:
        raise DomainTransformationError(
            f"The type or the preprocessing of {listing(clashes)} differs from the training data's."
        )
    if lost and len(lost) == len(needed) and not namesakes:
        raise DomainTransformationError(
            f"The data has none of the model's attributes ({listing([v.name for v in lost])})."
        )
    return _with_categories(data, as_text) if as_text else data


def _needed(variable: Variable, available: Domain) -> Variable:
    """Follow a derived variable back to one that is available, or as far as it goes."""
    while variable not in available:
        source = getattr(variable.compute_value, "variable", None)
        if not isinstance(source, Variable):
            break
        variable = source
    return variable


def _is_empty(data: Table, name: str) -> bool:
    column = data.get_column(name)
    return bool(np.all(column == "" if data.domain[name].is_string else np.isnan(column)))


def _with_categories(data: Table, variables: list[DiscreteVariable]) -> Table:
    """Replace the text columns of these names by the variables; a new text becomes missing."""
    names = {variable.name for variable in variables}
    others = [meta for meta in data.domain.metas if meta.name not in names]
    domain = Domain(data.domain.attributes, data.domain.class_vars, others + variables)
    converted = data.transform(domain).copy()
    with converted.unlocked():
        for variable in variables:
            codes = {value: float(code) for code, value in enumerate(variable.values)}
            texts = data.get_column(variable.name)
            converted.set_column(variable, [codes.get(text, np.nan) for text in texts])
    return converted
