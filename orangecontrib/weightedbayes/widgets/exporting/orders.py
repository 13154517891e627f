"""Files to be written, and making their contents in the background."""

from typing import NamedTuple

from Orange.base import Model
from Orange.data import Table
from Orange.data.table import DomainTransformationError
from Orange.evaluation import Results
from Orange.widgets.utils.concurrent import TaskState

from ...export.saving import Options, contents, extension_of
from ...learners.validation import validate_table
from ...report.validation import Validation
from ...scorecard import Scorecard
from .results import validate_results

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


class Made(NamedTuple):
    """A file's contents, and what its Test Data showed."""

    contents: bytes
    validation: Validation | None


def make(orders: dict[str, Order], state: TaskState) -> dict[str, Made | ValueError]:
    """Make the files' contents. Nothing is written here, so an outdated task can do no harm."""
    made: dict[str, Made | ValueError] = {}
    for name, order in orders.items():
        if state.is_interruption_requested():
            break
        state.set_status("Validating…" if name == PREVIEW else "Saving…")
        try:
            if name == PREVIEW:
                made[name] = Made(b"", _validated(order) or Validation.recorded(order.card))
                continue
            extension = extension_of(name)
            found = _validated(order) if extension == ".html" else None
            options = order.options._replace(validation=found)
            made[name] = Made(contents(order.card, extension, options), found)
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
