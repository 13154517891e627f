"""Gives an Orange table or array to the reader of new rows, and then runs any preprocessors."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from Orange.data import Domain, Table, Variable
from Orange.data.table import DomainTransformationError

from ..common import limits
from ..common.matrices import Matrix, as_matrix
from ..common.messages import caution, listing
from ..features import UNSEEN, Feature, Word, is_unseen, matching
from ..model.card import Card
from ..model.new_rows import caution_if_unlike, idle_features, match, with_words
from ..model.words import without_text
from .converting import column_names, feature_with_levels, is_dated, series_of, show_levels
from .variables import (
    feature_of,
    holds,
    is_bag_word,
    is_converted,
    is_transformed,
    matrix_of,
    table_with,
)

ADVICE = "For raw values pass a Table or a DataFrame, or use an estimator."


class TableMismatchError(matching.MismatchError, DomainTransformationError):
    """New rows cannot be read as the model's attributes."""


def same_columns(ours: Sequence[Variable], theirs: Sequence[Variable]) -> bool:
    """Compare variables and their categories; Orange's equality overlooks the categories."""
    if ours is theirs:
        return True
    return len(ours) == len(theirs) and all(
        a is b or (a == b and (not a.is_discrete or a.values == b.values))
        for a, b in zip(ours, theirs, strict=True)
    )


def reads_as_is(frame: pd.DataFrame, card: Card, prepared: Domain) -> bool:
    """Tell whether no column must be preprocessed, or come from one of another name."""
    return not card.preprocessed and all(
        v.name in frame or getattr(v.compute_value, "variable", None) is None
        for v in prepared.attributes
    )


def matched(rows: Table | pd.DataFrame, card: Card, original: Domain, prepared: Domain) -> Matrix:
    """Return the values of the scorecard's features, after any preprocessors."""
    table_card = without_text(card)
    if table_card is not card:
        prepared = Domain(prepared.attributes[: len(table_card.features)])
    if isinstance(rows, pd.DataFrame):
        table, names, series = _table_of(rows, original, table_card), list(rows), rows.__getitem__
    else:
        table, names, series = rows, column_names(rows.domain), partial(series_of, rows)
    X = _aligned(table, table_card, original, prepared)
    # Preprocessors that have just run need no check that they have.
    caution_if_unlike(table_card, X, may_be_raw=not any(map(is_transformed, prepared.attributes)))
    return with_words(card, X, names, series)


def _aligned(data: Table, card: Card, original: Domain, prepared: Domain) -> Matrix:
    """Convert to the `original` attributes, and on to those that preprocessors `prepared`."""
    if (X := _picked(prepared.attributes, data)) is not None:
        return X
    if not card.preprocessed:
        original = prepared  # the columns that the fit left out are not needed
    words = has_words(card)
    as_counted = all(v.compute_value is None or is_bag_word(v) for v in original.attributes)
    if words and as_counted and same_columns(prepared.attributes, original.attributes):
        return _read(original.attributes, _with_words(data, original), card)
    needed = _needed(original.attributes, data.domain)
    # A scorecard from JSON has no preprocessors to run, so it takes their output by name.
    takes_output = card.preprocessed and not any(map(is_transformed, prepared.attributes))
    if not (takes_output or words):
        _refuse_other_preprocessing(needed, data.domain)
    computed = [v for v in needed if v not in data.domain and not _is_raw(v)]
    if computed and (not words or hasattr(data, "text_features")):
        # Columns made of several, or of a corpus's texts, know for themselves what they need.
        if not words:
            _read(_inputs([v for v in needed if v not in data.domain or _is_raw(v)]), data, card)
        return _prepared(data, original, prepared)
    X = _read(needed, data, card)
    if same_columns(needed, prepared.attributes):
        return X
    made = _prepared(table_with(Domain(needed), X), original, prepared)
    if card.preprocessed or not isinstance(X, np.ndarray) or made.shape != X.shape:
        return made
    # Each column came from one, and Orange's steps have turned what is unseen into missing values.
    return np.where(is_unseen(X), [f.size - 1 if f.other else UNSEEN for f in card.features], made)


def _picked(variables: Sequence[Variable], data: Table) -> Matrix | None:
    """Return these very columns if they are among the attributes, as in cross-validation."""
    if same_columns(variables, data.domain.attributes):
        return matrix_of(data)
    places = {id(variable): i for i, variable in enumerate(data.domain.attributes)}
    if not all(id(variable) in places for variable in variables):
        return None
    return matrix_of(data)[:, [places[id(variable)] for variable in variables]]


def _with_words(data: Table, original: Domain) -> Table:
    """Count the words of a corpus that has no bag of words, as those of training were counted."""
    if not hasattr(data, "text_features") or any(map(is_bag_word, data.domain.attributes)):
        return data
    # One call makes all the columns. `transform` would then copy them out one by one, for minutes.
    counters = (getattr(v.compute_value, "compute_shared", None) for v in original.attributes)
    counter = next(filter(None, counters), None)
    return counter(data) if counter else data


def _table_of(frame: pd.DataFrame, original: Domain, card: Card) -> Table:
    """Return the columns from which the `original` attributes are computed."""
    inputs = _inputs(original.attributes)
    features = list(map(feature_of, inputs))
    X = match(features, matching.columns_of(frame, features), _idle(inputs, card))
    return table_with(Domain(inputs), X)


def _prepared(data: Table, original: Domain, prepared: Domain) -> Matrix:
    data = data.transform(Domain(original.attributes))
    if not same_columns(prepared.attributes, original.attributes):
        data = data.transform(Domain(prepared.attributes))
    return matrix_of(data)


def _needed(variables: Sequence[Variable], available: Domain) -> list[Variable]:
    """Follow each derived variable back to one that is available, or as far as it goes."""
    found = []
    for variable in variables:
        while variable not in available:
            source = getattr(variable.compute_value, "variable", None)
            if not isinstance(source, Variable):
                break
            variable = source
        found.append(variable)
    return list(dict.fromkeys(found))


def _inputs(variables: Sequence[Variable]) -> list[Variable]:
    """Return the raw columns behind variables, as far as they tell: a projection does."""
    found = []
    for variable in _needed(variables, Domain([])):
        shared = getattr(variable.compute_value, "compute_shared", None)
        before = getattr(getattr(shared, "projection", None), "pre_domain", None)
        if before is not None:
            found += _inputs(before.attributes)
        elif _is_raw(variable):
            found.append(variable)
    return list(dict.fromkeys(found))


def _is_raw(variable: Variable) -> bool:
    """Tell whether a variable is read from the column of its own name."""
    step = variable.compute_value
    return step is None or (is_converted(variable) and step.variable is None)


def _idle(variables: Sequence[Variable], card: Card) -> set[str]:
    """Name the variables that no prediction depends on, as far as the features tell."""
    idle, names = idle_features(card), {variable.name for variable in variables}
    used = {f.source or f.name for f in card.features if f.name not in idle and f.is_required}
    if card.preprocessed and used <= names:
        return names - used
    return idle if names <= card.positions.keys() else set()


def _refuse_other_preprocessing(needed: Sequence[Variable], given: Domain) -> None:
    namesakes = [v.name for v in needed if v not in given and v.name in given]
    if clashes := [name for name in namesakes if is_transformed(given[name])]:
        raise TableMismatchError(
            f"The type or the preprocessing of {listing(clashes)} differs from the training data's."
        )


def _read(variables: Sequence[Variable], data: Table, card: Card) -> Matrix:
    """Read the columns of these variables' names, whatever types and roles the table gives them."""
    features, domain = [_feature(variable, card) for variable in variables], data.domain
    # Numbers and dates that the table holds as such need no reading.
    wanted = {f.name: f.holds for f in features}
    places = {
        v.name: i
        for i, v in enumerate(domain.attributes)
        if v.is_continuous
        and wanted.get(v.name) == ("dates" if is_dated(v) else "numbers")
        and not feature_with_levels(v)
    }
    names = column_names(domain)
    columns = matching.Columns(names, partial(series_of, data), as_matrix(data.X), places)
    try:
        return match(features, columns, _idle(variables, card))
    except matching.MismatchError as error:
        raise TableMismatchError(str(error)) from None


def _feature(variable: Variable, card: Card) -> Feature:
    """Return the scorecard's own feature if the variable holds it, as that knows its format."""
    if variable.name in card.positions:
        own = card.feature(variable.name)
        if isinstance(own, Word) or (not card.preprocessed and holds(variable, own)):
            return own
    return feature_of(variable)


def has_words(card: Card) -> bool:
    """Tell whether a model counts words. Its domain then has plain numbers, and no bins."""
    return bool(card.features) and isinstance(card.features[-1], Word)


def values_of_array(card: Card, array: Any) -> Matrix:
    """Return rows in the model's domain as the scorecard reads them."""
    X, width = as_matrix(array), len(card.features)
    if X.ndim != 2 or X.shape[1] != width:
        raise ValueError(f"Expected an array of {width} columns, not of shape {X.shape}.")
    if has_words(card):
        return X
    if not isinstance(X, np.ndarray):
        limits.DENSE_CELLS.check(*X.shape)
        X = X.toarray()
    coding = card.scoring.coding
    # A number that has a density is no index, and stays as it is.
    numbers, X = X, np.where(np.isin(range(width), list(card.scoring.curves)), np.nan, X)
    if (outside := ((X < 0) | (coding.sizes - 1 < X)).any(axis=0)).any():
        names = listing([card.features[i].name for i in np.flatnonzero(outside)])
        raise ValueError(
            f"An array must hold the indices of categories and bins, as in model.domain, and the "
            f"columns {names} do not. {ADVICE}"
        )
    # SHAP puts a column's mean where a value is missing.
    if (fractions := np.floor(X) < X).any():
        caution(
            f"The array must hold indices of bins, so its fractions were read as missing. {ADVICE}"
        )
    values = np.where(fractions, np.nan, X)
    for i, cuts in coding.cuts.items():
        standing = np.r_[least_values(cuts, coding.special.get(i, ())), np.nan]
        values[:, i] = standing[np.nan_to_num(values[:, i], nan=-1).astype(int)]
    for i in card.scoring.curves:
        feature = card.features[i]
        values[:, i] = show_levels(numbers[:, i], feature) if feature.levels else numbers[:, i]
    return values


def least_values(cuts: Any, special: Any = ()) -> np.ndarray:
    """Return a value that falls in each bin, and then the special codes."""
    # Orange would take -inf for a missing value.
    least = np.r_[np.nextafter(cuts[0], -np.inf) if len(cuts) else 0, cuts]
    inwards = np.nextafter(least, np.where(np.arange(len(least)), np.inf, -np.inf))
    return np.r_[np.where(np.isin(least, special), inwards, least), special]
