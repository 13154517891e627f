"""Files to be written, and making their contents and their validation in the background."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from Orange.base import Model
from Orange.data import Table
from Orange.data.table import DomainTransformationError
from Orange.evaluation import Results
from Orange.widgets.utils.concurrent import TaskState

from ...common.messages import listing
from ...common.row_weights import WeightSums
from ...export.saving import Options, contents, extension_of
from ...learners.validation import column_of, table_name, training_rows, validate_table
from ...report.validation import Validation, Validator
from ...scorecard import Scorecard

#: In place of a file's name: the order to validate the model for the widget to show.
PREVIEW = ""


class Order(NamedTuple):
    """A file to be written, as the widget stood when it was asked for."""

    model: Model
    name: str  # the model's, and so its learner's
    card: Scorecard  # the model's, with the cut-off
    options: Options
    test_data: Table | None
    results: Results | None
    by: str | None
    #: Whether the user has agreed to replace whatever has the file's name.
    agreed: bool


#: A file's contents, the validation to show, or why there is none.
Made = bytes | Validation | ValueError | None


def make(orders: dict[str, Order], state: TaskState) -> dict[str, Made]:
    """Make the files' contents. Nothing is written here, so an outdated task can do no harm."""
    made: dict[str, Made] = {}
    for name, order in orders.items():
        if state.is_interruption_requested():
            break
        state.set_status("Validating…" if name == PREVIEW else "Saving…")
        try:
            if name == PREVIEW:
                made[name] = _validated(order) or Validation.recorded(order.card)
                continue
            extension = extension_of(name)
            found = _validated(order) if extension == ".html" else None
            options = order.options._replace(validation=found)
            made[name] = contents(order.card, extension, options)
        except ValueError as error:
            made[name] = error
    return made


def _validated(order: Order) -> Validation | None:
    """Validate on the Test Data, or else on the Evaluation Results, if there are any."""
    if order.test_data is not None:
        try:
            return validate_table(order.model, order.card, order.test_data, by=order.by)
        except (ValueError, DomainTransformationError) as error:
            raise ValueError(f"Test Data does not fit the model. {error}") from error
    try:
        return order.results and validate_results(order.card, order.name, order.results, order.by)
    except ValueError as error:
        raise ValueError(f"The Evaluation Results do not fit the model. {error}") from error


def validate_results(card: Scorecard, name: str, results: Results, by: str | None) -> Validation:
    """Validate the predictions of the learner that has the model's `name`."""
    data, rows, learner = results.data, results.row_indices, _learner_named(name, results)
    target = results.domain.class_var
    if data is None or (target.name, getattr(target, "values", ())) != (card.target, card.classes):
        raise ValueError(f"They must come from data that has the classes of '{card.target}'.")
    weights = data.W if data.has_weights() else np.ones(len(data))
    row_weights = card.about.settings.get("row_weights") or "auto"
    repeats = np.bincount(rows, minlength=len(data))
    n_fits = len(results.folds)
    resampling = f"{n_fits}-fold cross-validation" if n_fits > 1 else ""
    if n_fits > 1 and (repeats != 1).any():
        # Random sampling tests a row many times, which must not narrow the intervals.
        resampling = f"random sampling ({n_fits} repeats)"
        weights = weights * WeightSums.of(weights, len(data)).rows_per_unit(row_weights)
        weights, row_weights = weights / repeats.clip(1), "counts"
    in_training = False
    if n_fits == 1 and results.models is not None:
        in_training = bool(training_rows(results.models[0, learner], data).any())
    y = np.nan_to_num(results.actual, nan=len(card.classes)).astype(np.intp)
    validator, groups = Validator(card, row_weights), column_of(data, by, "groups")
    groups = None if groups is None else groups.iloc[rows]
    validator.add_predictions(results.probabilities[learner], y, weights[rows], groups)
    notes = (
        [] if resampling else ["The predictions come from the model that Test and Score fitted."]
    )
    found = validator.result(table_name(data), None, notes, in_training, resampling)
    n_rows = int(np.count_nonzero(repeats))
    return replace(found, n_rows=n_rows, n_labelled=min(found.n_labelled, n_rows))


def _learner_named(name: str, results: Results) -> int:
    """Test and Score keeps only its learners' names, and a model has its learner's."""
    names = getattr(results, "learner_names", None) or [own.name for own in results.learners or ()]
    if names.count(name) > 1:
        raise ValueError(f"Several learners are named '{name}'. Give each a name of its own.")
    if name not in names:
        raise ValueError(f"They are for {listing(names)}, and not for its learner, '{name}'.")
    return names.index(name)
