"""Validation on an Orange table, whose rows' ids tell which of them the model was fitted on."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from Orange.base import Model
from Orange.data import DiscreteVariable, Table, Variable
from Orange.data.sql.table import SqlTable

from ..common.messages import collecting_cautions, counted
from ..common.names import find
from ..report.validation import Validation, Validator, classes_in, per_row
from ..scorecard import Scorecard
from .converting import column_names, series_of
from .sql import in_memory


def training_rows(model: Model, data: Table) -> np.ndarray:
    """Tell for each row whether the model was fitted on it, as far as the ids show."""
    training = _training_table(model)
    if training is None or isinstance(data, SqlTable):
        return np.zeros(len(data), dtype=bool)
    # A row without a class taught nothing.
    return np.isin(data.ids, training.ids[~np.isnan(training.Y)])


def _training_table(model: Model) -> Table | None:
    """A model that was loaded has none, and the rows of a database have no lasting ids."""
    training = getattr(model, "original_data", None)
    return None if isinstance(training, SqlTable) else training


def validate_table(
    model: Model,
    card: Scorecard,
    data: Table,
    *,
    y: Any = None,
    by: Any = None,
    sample_weight: Any = None,
    name: str = "",
) -> Validation:
    """Validate `card`, which is the model's but for the cut-off. Training rows are left out.

    If there are no others, the result is on the training rows, and says so. The keywords are those
    of `Scorecard.validate`.
    """
    data, notes = in_memory(data), []
    labels = _labels(model.domain.class_var, data) if y is None else column_of(data, y, "labels")
    if sample_weight is None and data.has_weights():
        sample_weight = data.W
    columns = [labels, column_of(data, sample_weight, "row weights"), column_of(data, by, "groups")]
    seen = training_rows(model, data)
    if seen.any() and not seen.all():
        notes.append(f"Left out: {counted(int(seen.sum()), 'row')} that the model was fitted on.")
        data = data[~seen]
        columns = [None if column is None else column[~seen] for column in columns]
    validator, domain, (labels, weights, groups) = Validator(card), data.domain, columns
    with collecting_cautions() as cautions:
        X = model.match(data)
    validator.add(X, labels, weights, by=groups)
    # Preprocessors make their columns from others, so none of those is absent.
    names = None if card.preprocessed else column_names(domain)
    known = bool(len(seen) and seen.all())
    found = validator.result(name or table_name(data), names, [*notes, *cautions], known)
    held_out = not found.in_training and _is_split_from(_training_table(model), data)
    return replace(found, held_out=held_out)


def validate_frame(
    model: Model,
    frame: pd.DataFrame,
    y: Any,
    by: Any = None,
    sample_weight: Any = None,
    name: str = "",
) -> Validation:
    """Validate on a DataFrame that goes through preprocessors. A name means a column as given."""
    validator, target = Validator(model.scorecard), model.scorecard.target
    labels = classes_in(frame, target) if y is None else per_row(frame, y, "labels")
    weights, groups = per_row(frame, sample_weight, "row weights"), per_row(frame, by, "groups")
    with collecting_cautions() as cautions:
        validator.add(model.match(frame), labels, weights, by=groups)
    return validator.result(name, None, cautions)


def table_name(data: Table) -> str:
    """Return the name, unless it is Orange's for a table that has none."""
    return "" if data.name == "untitled" else data.name


def _is_split_from(training: Table | None, data: Table) -> bool:
    """Tell whether both are parts of one table, whose rows were numbered in one run."""
    if training is None or training.name != data.name:
        return False
    return bool(data.ids.min() < training.ids.max() and training.ids.min() < data.ids.max())


def _labels(target: DiscreteVariable, data: Table) -> pd.Series | None:
    """Return the rows' classes by name, as the data may order them otherwise."""
    name = find(target.name, column_names(data.domain))
    own = None if name is None else data.domain[name]
    derived = target.compute_value is not None and own != target
    if derived and not np.isnan(data.get_column(target)).all():
        own = target
    return None if own is None else series_of(data, own)


def column_of(data: Table, given: Any, what: str) -> pd.Series | None:
    """Return the column that is named, or the values that are given."""
    if isinstance(given, str | Variable) and given in data.domain:
        return series_of(data, data.domain[given])
    return per_row(pd.DataFrame(index=range(len(data))), given, what)
