"""Orange's SQL tables."""

from Orange.data import Instance, Table
from Orange.data.sql.table import AUTO_DL_LIMIT, SqlTable


def in_memory(data: Table | Instance) -> Table:
    """Return a plain table. As in Orange's widgets, an SQL table is downloaded only if small."""
    if isinstance(data, Instance):
        return Table.from_list(data.domain, [data])
    if isinstance(data, SqlTable):
        # approx_len is the planner's guess, and Table(data) stops silently at the limit.
        if len(data) >= AUTO_DL_LIMIT:
            raise ValueError(
                f"The SQL table has {AUTO_DL_LIMIT:,} rows or more. Download or sample it first."
            )
        return Table(data)
    if not isinstance(data, Table):
        raise ValueError(f"Expected an Orange Table, not {type(data).__name__}.")
    return data
