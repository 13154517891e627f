"""Validation on an Orange table, whose rows' ids tell which of them the model was fitted on."""

import numpy as np
import pandas as pd
from Orange.base import Model
from Orange.data import DiscreteVariable, Table
from Orange.data.sql.table import SqlTable

from ..common.blocks import Progress, no_progress
from ..common.messages import collecting_cautions, counted
from ..common.names import find
from ..report.validation import Validation, Validator
from ..scorecard import Scorecard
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
    model: Model, card: Scorecard, data: Table, progress: Progress = no_progress
) -> Validation:
    """Validate `card`, which is the model's but for the cut-off. Training rows are left out.

    If there are no others, the result is on the training rows, and says so.
    """
    data, notes = in_memory(data), []
    seen = training_rows(model, data)
    if seen.any() and not seen.all():
        notes.append(f"Left out: {counted(int(seen.sum()), 'row')} that the model was fitted on.")
        data = data[~seen]
    validator, domain = Validator(card), data.domain
    with collecting_cautions() as cautions:
        X = model.match(data)
    weights = data.W if data.has_weights() else None
    validator.add(X, _labels(model.domain.class_var, data), weights, progress)
    # Preprocessors make their columns from others, so none of those is absent.
    columns = None if card.preprocessed else [v.name for v in (*domain.variables, *domain.metas)]
    known = bool(len(seen) and seen.all())
    return validator.result(_name(model, data, known), columns, [*notes, *cautions], known)


def _name(model: Model, data: Table, in_training: bool) -> str:
    """Name the rows, and say so if they were split from the same table as the training rows."""
    name, training = "" if data.name == "untitled" else data.name, _training_table(model)
    if not name or in_training or training is None or training.name != name or not len(data):
        return name
    # A table's rows are numbered in one run when it is loaded.
    among = data.ids.min() < training.ids.max() and training.ids.min() < data.ids.max()
    return f"{name} that were held out from training" if among else name


def _labels(target: DiscreteVariable, data: Table) -> pd.Series | None:
    """Return the rows' classes by name, as the data may order them otherwise."""
    names = [variable.name for variable in (*data.domain.variables, *data.domain.metas)]
    name = find(target.name, names)
    own = None if name is None else data.domain[name]
    derived = target.compute_value is not None and own != target
    if derived and not np.isnan(values := data.get_column(target)).all():
        own = target
    elif own is None:
        return None
    else:
        values = data.get_column(own)
    if not own.is_discrete:
        return pd.Series(values)
    codes = np.where((values >= 0) & (values < len(own.values)), values, -1).astype(int)
    return pd.Series(pd.Categorical.from_codes(codes, own.values))
