"""Orange's SQL tables: counted or sampled in PostgreSQL, and downloaded only when they must be."""

from Orange.data import Instance, Table
from Orange.data.sql.table import AUTO_DL_LIMIT, SqlTable

from ..common.blocks import Progress, no_progress, stage
from ..common.messages import warn
from ..fit.algorithms import Algorithm
from ..fit.sources.fitting import SAMPLE_CELLS, fit_counts, noting_sample, rows_to_fetch
from ..model.card import Card, with_warnings
from .postgres import connected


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
    with connected(data, no_progress) as source:
        table = source.downloaded()
    for text in source.doubts:
        warn(text)
    return table


def counted_in_database(algorithm: Algorithm, data: SqlTable, progress: Progress) -> Card:
    """Fit an algorithm that needs only counts, without downloading a row."""
    with connected(data, progress) as source:
        counts = source.counts(stage(progress, 0, 0.99), algorithm.needs_moments)
    target = data.domain.class_var.name
    card = fit_counts(algorithm, counts, target, source.name, stage(progress, 0.99, 1))
    return with_warnings(card, source.doubts)


class DatabaseSample:
    """A seeded sample of a PostgreSQL table, for a fit that needs its rows."""

    def __init__(self, data: SqlTable, progress: Progress = no_progress) -> None:
        with connected(data, progress) as source:
            size = rows_to_fetch(source.n_columns)
            self.table, self._n_rows = source.sample(size, stage(progress, 0, 1))
        self._doubts = source.doubts

    def noted(self, card: Card) -> Card:
        """Add the sample's warnings to a scorecard that was fitted on it."""
        return noting_sample(with_warnings(card, self._doubts), len(self.table), self._n_rows)
