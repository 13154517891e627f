"""Which columns of an Orange table are learnt from: its attributes, as `types` changes them."""

import re
from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd
from Orange.data import Domain, Table, Variable

from ..common.messages import listing
from ..features import Categorical
from ..features.inference import checked_types, schema_of
from ..features.profiles import Profile
from ..features.text import is_free_text, is_prose
from ..fit.screening import hardly_repeat
from .converting import column_names, series_of
from .variables import converted, counted_text, feature_of, is_bag_word

#: These first rows are enough for a hint.
ROWS_READ = 500
#: How that hint starts. The widgets show it as information.
UNUSED_METAS = "The model does not use these text metas:"


def named_types(domain: Domain, types: Mapping[str, str] | None) -> dict[str, str]:
    """Return the types under the domain's own names."""
    if not types:
        return {}
    return checked_types(types, column_names(domain))


def wanted_types(domain: Domain, types: Mapping[str, str] | None) -> dict[str, str]:
    """Return the types that change something: a kind, or a column's role."""
    return {
        name: kind
        for name, kind in named_types(domain, types).items()
        if domain[name] not in domain.class_vars
        and kind != (feature_of(domain[name]).kind if domain.index(name) >= 0 else "ignore")
    }


def typed(
    data: Table, types: Mapping[str, str] | None, texts: Collection[str] = ()
) -> tuple[Table, list[str]]:
    """Return a table whose attributes are the columns to learn from, and what to tell the user.

    Counts of the words of `texts` are dropped, since the fit counts those in its own rows.
    """
    domain, wanted = data.domain, wanted_types(data.domain, types)
    kept = [v for v in domain.attributes if not texts or counted_text(v) not in texts]
    if not wanted and len(kept) == len(domain.attributes):
        return data, []
    kinds = {name: kind for name, kind in wanted.items() if kind not in ("ignore", "text")}
    frame = pd.DataFrame({name: _labelled(data, name) for name in kinds})
    features, notes = schema_of(frame, kinds)
    read = {f.name: converted(domain[f.name], f.learn(frame[f.name])[0]) for f in features}
    attributes = [read.get(v.name, v) for v in kept if v.name in read or v.name not in wanted]
    attributes += [read[v.name] for v in domain.metas if v.name in read]
    metas = [variable for variable in domain.metas if variable.name not in read]
    metas += [variable for variable in kept if wanted.get(variable.name) == "text"]
    return data.transform(Domain(attributes, domain.class_vars, metas)), list(notes)


def text_variables(
    data: Table, types: Mapping[str, str] | None, finds_text: bool
) -> list[Variable]:
    """Return the columns whose words count: those that `types` names, or else those of words."""
    domain, types = data.domain, named_types(data.domain, types)
    if not finds_text or "text" in types.values():
        return [domain[name] for name, kind in types.items() if kind == "text"]
    columns = domain.attributes
    if counted := set(map(counted_text, columns)) - {None}:
        return [v for v in domain.metas if v.name in counted and v.name not in types]
    if _is_bag_of_words(data):
        return []
    if texts := getattr(data, "text_features", None):  # those that a corpus has chosen
        return [variable for variable in texts if variable.name not in types]
    # The File widget makes categories of messages that repeat.
    found = [v for v in columns if v.is_discrete] + [v for v in domain.metas if v.is_string]
    found = [variable for variable in found if variable.name not in types]
    alone = len(found) == 1 and not columns
    return [v for v in found if alone or is_free_text(Profile.of(_labelled(data, v.name)))]


def unused_metas(data: Table, types: Mapping[str, str] | None, takes_text: bool) -> list[str]:
    """Say which text metas could be switched on. The File widget makes them without asking."""
    named = named_types(data.domain, types)
    metas = [v.name for v in data.domain.metas if v.is_string and v.name not in named]
    if not metas or _is_bag_of_words(data):
        return []
    names = [name for name in metas if _could_teach(data.get_column(name), takes_text)]
    if not names:
        return []
    kinds = "number, time, category or text" if takes_text else "number, time or category"
    return [
        f"{UNUSED_METAS} {listing(names, 20)}. To use one, set its type to {kinds}. "
        "To hide this message, set it to ignore."
    ]


def _could_teach(cells: np.ndarray, takes_text: bool) -> bool:
    """Tell amounts, dates, categories and comments from names and other identifiers."""
    filled = cells[cells != ""]
    n_distinct = int(np.count_nonzero(pd.notna(pd.unique(filled))))
    if n_distinct < 2:
        return False
    if len(filled) > n_distinct and not hardly_repeat(n_distinct, len(filled)):
        return True
    if not takes_text and not re.search(r"\d", "".join(map(str, cells[:ROWS_READ]))):
        return False
    first = pd.Series(cells[:ROWS_READ], name="meta")
    try:
        (feature,), _ = schema_of(first.to_frame())
    except ValueError:  # two formats fit, so these are numbers or dates
        return True
    return not isinstance(feature, Categorical) or (takes_text and is_prose(Profile.of(first)))


def _is_bag_of_words(data: Table) -> bool:
    columns = data.domain.attributes
    return bool(columns and data.is_sparse()) or any(map(is_bag_word, columns))


def _labelled(data: Table, name: str) -> pd.Series:
    """Return a column's cells in the rows with a class, which count from 1."""
    column, target = series_of(data, name), data.domain.class_var
    column.index = pd.RangeIndex(1, len(column) + 1)
    return column[~np.isnan(data.get_column(target))] if isinstance(target, Variable) else column
