"""Orange's SQL tables: counted or sampled in PostgreSQL, and downloaded only when they must be."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from Orange.data import Instance, Table
from Orange.data.sql.table import AUTO_DL_LIMIT, SqlTable

from ..common.blocks import Progress, no_progress, stage
from ..common.messages import listing, warn
from ..fit.algorithms import Algorithm
from ..fit.sources.fitting import SAMPLE_CELLS, fit_counts, noting_sample, rows_to_fetch
from ..model.card import Card, with_warnings

if TYPE_CHECKING:
    from .postgres import Postgres


def in_postgres(data: object) -> bool:
    """Tell whether the rows are in a PostgreSQL database."""
    return isinstance(data, SqlTable) and data.backend.display_name == "PostgreSQL"


def in_memory(data: Table | Instance) -> Table:
    """Return a plain table. An SQL table is downloaded whole, or refused if it is too large."""
    if isinstance(data, Instance):
        return Table.from_list(data.domain, [data])
    if not isinstance(data, Table):
        raise ValueError(f"Expected an Orange Table, not {type(data).__name__}.")
    if not isinstance(data, SqlTable):
        return data
    width = max(len(data.domain.variables) + len(data.domain.metas), 1)
    most = SAMPLE_CELLS // width if in_postgres(data) else AUTO_DL_LIMIT - 1
    # approx_len is the planner's guess, and Table(data) stops silently at Orange's limit.
    if len(data) > most:
        raise ValueError(
            f"The SQL table has more than {most:,} rows. Download or sample it first, "
            "or score it in the database with scorecard.to_sql."
        )
    if not in_postgres(data):
        return Table(data)
    with _source(data, no_progress) as source:
        table = source.downloaded()
    for text in _doubts(source):
        warn(text)
    return table


def counted_in_database(algorithm: Algorithm, data: SqlTable, progress: Progress) -> Card:
    """Fit an algorithm that needs only counts, without downloading a row."""
    with _source(data, progress) as source:
        counts = source.counts(stage(progress, 0, 0.99), algorithm.needs_moments)
    card = fit_counts(algorithm, counts, source.target, source.name, stage(progress, 0.99, 1))
    return with_warnings(card, _doubts(source))


class DatabaseSample:
    """A seeded sample of a PostgreSQL table, for a fit that needs its rows."""

    def __init__(self, data: SqlTable, progress: Progress = no_progress) -> None:
        with _source(data, progress) as source:
            size = rows_to_fetch(source.n_columns)
            self.table, self._n_rows = source.sample(size, stage(progress, 0, 1))
        self._doubts = _doubts(source)

    def noted(self, card: Card) -> Card:
        """Add the sample's warnings to a scorecard that was fitted on it."""
        return noting_sample(with_warnings(card, self._doubts), len(self.table), self._n_rows)


@contextmanager
def _source(data: SqlTable, progress: Progress) -> Iterator["Postgres"]:
    # psycopg2 is optional, as it is for Orange.
    from .postgres import Postgres, connected

    with connected(data.backend.connection_params) as connection:
        yield Postgres(data, connection, progress)


def _doubts(source: "Postgres") -> list[str]:
    text = (
        f"The database has values of {listing(source.undeclared)} that the table's domain lacks. "
        "They were taken as missing: discover the values on all rows."
    )
    return [text] if source.undeclared else []
