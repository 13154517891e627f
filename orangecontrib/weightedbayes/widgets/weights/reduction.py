"""The Reduced Data output."""

from collections.abc import Sequence

import numpy as np
import scipy.sparse as sp
from Orange.data import Domain, Table, Variable


def reduced(
    data: Table, attributes: Sequence[Variable], among: Sequence[Variable]
) -> tuple[Table | None, list[str]]:
    """Keep these attributes of the data, its target and its metas; also name those that it lacks.

    The data's own columns are kept as they are, whatever categories the model knew. The learners
    read categories, numbers and dates from text metas too, so such a meta goes if it is `among`
    the attributes on offer and was not chosen.
    """
    domain, kept, lacking = data.domain, [], []
    as_metas = {meta.name for meta in domain.metas if meta.is_string}
    as_metas &= {v.name for v in among if v.is_primitive()}
    texts = {v.name for v in attributes if v.is_string or v.name in as_metas}
    texts &= {meta.name for meta in domain.metas}
    targets = {variable.name for variable in domain.class_vars}
    for attribute in attributes:
        if attribute.name in texts:
            continue  # it stays among the metas
        if attribute.name in domain and domain[attribute.name].is_primitive():
            kept.append(domain[attribute.name])
        elif attribute.name not in domain and _computable(data, attribute):
            kept.append(attribute)
        else:
            lacking.append(attribute.name)
    if not kept and not texts:
        return None, lacking
    names = {variable.name for variable in kept} | (as_metas - texts)
    metas = [meta for meta in domain.metas if meta.name not in names]
    kept = [variable for variable in kept if variable.name not in targets]
    return _transformed(data, Domain(kept, domain.class_vars, metas)), lacking


def _transformed(data: Table, domain: Domain) -> Table:
    """Do as `transform` does, which would take a sparse table's columns one by one."""
    places = {variable.name: i for i, variable in enumerate(data.domain.attributes)}
    if not sp.issparse(data.X) or any(v.name not in places for v in domain.attributes):
        return data.transform(domain)
    table = data.transform(Domain([], domain.class_vars, domain.metas))
    with table.unlocked_reference():
        table.domain = domain
        table.X = data.X.tocsr()[:, [places[v.name] for v in domain.attributes]]
    return table


def _computable(data: Table, attribute: Variable) -> bool:
    """Tell whether a preprocessor's column, such as a principal component, can be derived."""
    if attribute.compute_value is None:
        return False
    return not len(data) or not np.isnan(data[:100].get_column(attribute)).all()
