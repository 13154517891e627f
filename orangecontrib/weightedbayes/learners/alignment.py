"""Brings the table to be predicted into the columns and category order of training."""

from collections.abc import Sequence

import numpy as np
from Orange.data import Domain, Table, Variable
from Orange.data.table import DomainTransformationError

from .arguments import listing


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
        _check_convertible(data, original)
        data = data.transform(Domain(original.attributes))
    if same_columns(prepared.attributes, original.attributes):
        return data
    return data.transform(Domain(prepared.attributes))


def _check_convertible(data: Table, original: Domain) -> None:
    """Refuse where Orange would silently take whole columns as missing."""
    lost = [v for v in original.attributes if v not in data.domain and v.compute_value is None]
    namesakes = [data.domain[v.name] for v in lost if v.name in data.domain]
    # A column of new identifiers is read as text, and an empty one as any type.
    clashes = [
        v.name for v in namesakes if v.is_primitive() and not np.isnan(data.get_column(v)).all()
    ]
    if clashes:
        raise DomainTransformationError(
            f"The type or the preprocessing of {listing(clashes)} differs from the training data's."
        )
    if lost and len(lost) == len(original.attributes) and not namesakes:
        raise DomainTransformationError(
            f"The data has none of the model's attributes ({listing([v.name for v in lost])})."
        )
