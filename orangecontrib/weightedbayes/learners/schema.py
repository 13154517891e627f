"""An Orange table through the schema's one step: its domain stands, but for `types` and text."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from Orange.data import ContinuousVariable, Domain, Table, TimeVariable, Variable
from Orange.data.io_util import MISSING_VALUES, guess_data_type

from ..common.messages import listing
from ..common.names import find
from ..features import Feature
from ..features.inference import checked_types, schema_of
from ..features.numbers import is_number
from ..features.profiles import Profile
from ..features.screening import MANY_CATEGORIES, is_identifier, pooled
from ..features.text import is_free_text, is_prose
from .converting import series_of
from .variables import converted, feature_of, is_bag_word

#: These first rows are enough for a hint.
ROWS_READ = 500


def wanted_types(domain: Domain, types: Mapping[str, str] | None) -> dict[str, str]:
    """Return the types that change something: a kind, or a column's role."""
    names = [variable.name for variable in (*domain.variables, *domain.metas)]
    kinds = checked_types(types, names) if types else {}
    return {
        name: kind
        for name, kind in kinds.items()
        if domain[name] not in domain.class_vars
        and (kind != feature_of(domain[name]).kind if domain.index(name) >= 0 else kind != "ignore")
    }


def typed(
    data: Table, types: Mapping[str, str] | None, reads_metas: bool
) -> tuple[Table, list[str]]:
    """Return a table whose attributes are the columns to learn from, and what to tell the user."""
    domain, wanted = data.domain, wanted_types(data.domain, types)
    features, notes = _declared(data, wanted)
    if reads_metas and not data.is_sparse() and not any(map(is_bag_word, domain.attributes[:1])):
        texts = [v.name for v in domain.metas if v.is_string and v.name not in (types or {})]
        found = {name: feature for name in texts if (feature := _unread_by_orange(data, name))}
        features |= found
        notes += [
            f"Used the text metas {listing(found, 20)}, which hold numbers, dates or categories. "
            "To leave one out, set its type to ignore."
        ] * bool(found)
    if not features and not wanted:
        return data, notes
    attributes = [
        converted(variable, features[variable.name]) if variable.name in features else variable
        for variable in (*domain.attributes, *(v for v in domain.metas if v.name in features))
        if wanted.get(variable.name) not in ("ignore", "text")
    ]
    metas = [variable for variable in domain.metas if variable.name not in features]
    metas += [variable for variable in domain.attributes if wanted.get(variable.name) == "text"]
    return data.transform(Domain(attributes, domain.class_vars, metas)), notes


def text_variables(
    data: Table, types: Mapping[str, str] | None, finds_text: bool
) -> list[Variable]:
    """Return the columns whose words count: those that `types` names, or else the sentences."""
    domain = data.domain
    types = (
        checked_types(types, [v.name for v in (*domain.variables, *domain.metas)]) if types else {}
    )
    if not finds_text or "text" in types.values():
        return [domain[name] for name, kind in types.items() if kind == "text"]
    columns = domain.attributes
    if (columns and data.is_sparse()) or any(map(is_bag_word, columns)):
        return []  # counted already
    if texts := getattr(data, "text_features", None):  # those that a corpus has chosen
        return [variable for variable in texts if variable.name not in types]
    # The File widget makes categories of messages that repeat.
    found = [
        v for v in (*columns, *domain.metas) if v.is_string or (v.is_discrete and v in columns)
    ]
    found = [variable for variable in found if variable.name not in types]
    alone = len(found) == 1 and not columns
    return [v for v in found if alone or is_free_text(Profile.of(_labelled(data, v.name)))]


def unused_prose(data: Table, types: Mapping[str, str] | None) -> list[str]:
    """Say how to keep the comments among the metas, where the File widget puts them unasked."""
    given = list(types or ())
    metas = [v.name for v in data.domain.metas if v.is_string and not find(v.name, given)]
    if not metas or data.is_sparse() or any(map(is_bag_word, data.domain.attributes[:1])):
        return []
    names = [name for name in metas if is_prose(Profile.of(series_of(data[:ROWS_READ], name)))]
    return [
        f"Left out the free text in {listing(names, 20)}, since it may hold names. To use a "
        "column's words, set its type to text; to hear no more of it, to ignore."
    ] * bool(names)


def _declared(data: Table, wanted: Mapping[str, str]) -> tuple[dict[str, Feature], list[str]]:
    types = {name: kind for name, kind in wanted.items() if kind not in ("ignore", "text")}
    if not types:
        return {}, []
    frame = pd.DataFrame({name: _labelled(data, name) for name in types})
    features, notes = schema_of(frame, types)
    return {f.name: f.learn(frame[f.name])[0] for f in features}, list(notes)


def _unread_by_orange(data: Table, name: str) -> Feature | None:
    """Return the feature of a text meta that Orange's readers had no other type for.

    Those are amounts and dates in a spelling that they do not know, and some categories.
    Plain numbers, ISO dates and other categories are text only because someone said so.
    """
    column = _labelled(data, name)
    try:
        (feature,), _ = schema_of(column.to_frame())
        feature, values = feature.learn(column)
    except (ValueError, TypeError):
        return None
    if feature.categories is not None:
        return feature if _are_unread_categories(feature, values) else None
    cells = [str(cell).strip() for cell in Profile.of(column).cells]
    kind = guess_data_type(cells)[2]
    # Of two or three numbers Orange makes categories.
    plain = kind in (ContinuousVariable, TimeVariable) or set(cells) <= {*"012", *MISSING_VALUES}
    return None if feature.kind == "ignore" or plain else feature


def _are_unread_categories(feature: Feature, codes: np.ndarray) -> bool:
    """Tell categories that are worth keeping, and that Orange's readers may have taken for text.

    They do so if there are many, or if the first cells are numbers or blank, as in 3, 5, ">20".
    """
    rows = np.bincount(codes[codes >= 0], minlength=feature.size)
    if is_identifier(feature.size, rows.sum()) or not pooled(feature, rows):
        return False
    many = feature.size > min(MANY_CATEGORIES, round(len(codes) ** 0.7))
    mixed = len(set(map(is_number, feature.labels))) == 2
    return many or mixed or (feature.size > 3 and rows.sum() < len(codes) / 2)


def _labelled(data: Table, name: str) -> pd.Series:
    """Return a column's cells in the rows with a class, which count from 1."""
    column, target = series_of(data, name), data.domain.class_var
    column.index = pd.RangeIndex(1, len(column) + 1)
    return column[~np.isnan(data.get_column(target))] if isinstance(target, Variable) else column
