"""An input for the widgets that show rows, and so must download an SQL table."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from Orange.data.sql.table import AUTO_DL_LIMIT, SqlTable
from Orange.widgets.utils import sql

from ..learners.sql import in_memory


def check_sql_input(handler: Callable[..., None]) -> Callable[..., None]:
    """Do as Orange's decorator does, but by the true size, and not by the planner's guess."""
    checked = sql.check_sql_input(handler)

    @wraps(handler)
    def by_length(widget: Any, data: Any) -> None:
        # Once it is known, the length is also what approx_len gives, so a large table is refused.
        small = isinstance(data, SqlTable) and len(data) < AUTO_DL_LIMIT
        checked(widget, in_memory(data) if small else data)

    return by_length
