"""An Orange SQL table as a source: PostgreSQL does the counting."""

import re
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import numpy as np
from Orange.data import Table, Variable
from Orange.data.sql.table import SqlTable

from ..common.blocks import Progress, no_progress, stage
from ..common.messages import listing
from ..common.row_weights import WeightSums
from ..fit.counts import summed
from ..fit.moments import Moments
from ..fit.sampling import per_class, sample_size
from ..fit.sources import MOST_VALUES, ColumnCounts, Grid, Histogram, RowSample, TableCounts
from ..fit.sources.histogram import QUANTILES, SURVEY_ROWS
from ..model.terms import LARGEST_SCORE
from .variables import feature_of, table_with

#: A server that has gone silent is noticed within about a minute.
PATIENCE = {"connect_timeout": 20, "keepalives_idle": 30, "keepalives_interval": 5}
#: Counts stay in hash tables, and rows come in the same order each time, for a seeded sample.
#: Floats are written with the fewest digits that give them back.
SETTINGS = (
    "SET LOCAL work_mem = '64MB'; SET LOCAL synchronize_seqscans = off; SET LOCAL jit = off; "
    "SET LOCAL extra_float_digits = 1"
)
#: GROUPING takes at most 31 columns.
COLUMNS_PER_QUERY = 30
INTEGER_TYPES, REAL_TYPE = (20, 21, 23), 700
_CAST = re.compile(r'\A(\("(?:[^"]|"")*"\))::double precision\Z')
#: The code of a text that is none of its variable's values.
UNDECLARED = -1


@contextmanager
def connected(table: SqlTable, progress: Progress) -> Iterator["Postgres"]:
    """Open a table in one read-only snapshot, so that all passes see the same rows.

    Raises a ConnectionError if the server is lost, and a ValueError if it refuses a query.
    """
    import psycopg2  # which is optional, as it is for Orange

    connection = None
    try:
        connection = psycopg2.connect(**PATIENCE | table.backend.connection_params)
        connection.set_session("REPEATABLE READ", readonly=True)
        connection.cursor().execute(SETTINGS)
        yield Postgres(table, connection, progress)
    except psycopg2.Error as error:
        said = str(error).strip().partition("\n")[0]
        if connection is None or connection.closed:
            raise ConnectionError(
                f"The connection to the database was lost. Connect again, and retry. ({said})"
            ) from error
        raise ValueError(f"The database refused the query: {said}") from error
    finally:
        if connection is not None:
            connection.close()


def quoted(name: str) -> str:
    """Write a name so that PostgreSQL takes all of it as text."""
    return '"' + name.replace('"', '""') + '"'


class Postgres:
    """The rows that pass a SQL table's filters."""

    def __init__(self, table: SqlTable, connection: Any, progress: Progress) -> None:
        self._connection, self._domain = connection, table.domain
        self._variables = variables = table.domain.variables + table.domain.metas
        if computed := [v.name for v in table.domain.variables if not hasattr(v, "to_sql")]:
            raise ValueError(
                f"The database cannot compute {listing(computed)}. Make such columns in the query."
            )
        self.name, self.n_columns = str(table.name), len(table.domain.attributes)
        self._undeclared: dict[str, None] = {}
        self._spans: dict[int, tuple[float, float]] = {}

        def requoted(sql: str) -> str:  # Orange does not double the quotes inside a name
            for name in (v.name for v in variables if '"' in v.name):
                either = "|".join(map(re.escape, [quoted(name), f'"{name}"']))
                sql = quoted(name).join(re.split(either, sql))
            return sql

        columns = [requoted(v.to_sql()) if hasattr(v, "to_sql") else "NULL" for v in variables]
        # Without Orange's cast a column shows its own type, which tells a REAL.
        columns = [_CAST.sub(r"\1", sql) for sql in columns]
        fields = [f"{sql} AS c{i}" for i, sql in enumerate(columns)] or ["1"]
        filters = [requoted(f.to_sql()) for f in table.row_filters]
        raw = table.backend.create_sql_query(table.table_name, fields, filters)
        types = self._run(f"SELECT * FROM ({raw}) AS t LIMIT 0", progress).description
        coded = [f"{self._coded(i, types[i].type_code)} AS c{i}" for i in range(len(variables))]
        self._rows = f"(SELECT {', '.join(coded)} FROM ({raw}) AS t) AS t"
        self._y = f"c{self.n_columns}"
        self._labelled = f"{self._rows} WHERE {self._y} >= 0"

    @property
    def doubts(self) -> list[str]:
        """A warning, if categorical columns have shown values that the domain does not have."""
        text = (
            f"The database has values of {listing(self._undeclared)} that the table's domain "
            "lacks. They were taken as missing: discover the values on all rows."
        )
        return [text] if self._undeclared else []

    def counts(self, progress: Progress, measures: bool = False) -> TableCounts:
        """Count the rows in the database, and download only a small sample."""
        grids = self._grids(stage(progress, 0, 0.35))
        columns, class_counts = self._counted(grids, stage(progress, 0.35, 0.95))
        for i, moments in self._moments(list(grids) if measures else [], progress):
            columns[i] = columns[i]._replace(moments=moments)
        sizes, names = class_counts.astype(np.int64), _each("c{0}", range(self.n_columns + 1))
        taken = per_class(sizes, sample_size(self.n_columns))
        found = self._sampled(names, sizes, taken, stage(progress, 0.95, 1)).fetchall()
        rows = np.array(found, dtype=float).reshape(-1, self.n_columns + 1)
        X, y = rows[:, :-1], rows[:, -1].astype(np.intp)
        X[(X == UNDECLARED) & [v.is_discrete for v in self._domain.attributes]] = np.nan
        sample = RowSample.of_weighted(X, y, np.ones(len(y)), sizes[y] / np.bincount(y)[y])
        classes, weights = self._domain.class_var.values, WeightSums.of(None, int(sizes.sum()))
        return TableCounts(tuple(columns), tuple(classes), class_counts, weights, sample, True)

    def _grids(self, progress: Progress) -> Mapping[int, Grid]:
        """The first pass: each numeric column's span, and the quantiles of a sample."""
        numeric = [i for i, v in enumerate(self._domain.attributes) if v.is_continuous]
        shares, grids = _array(np.linspace(0, 1, QUANTILES + 1)), {}
        for done, columns in _groups(numeric):
            finite = "FILTER (WHERE abs(c{0}) < 'Infinity')"
            ends = _each(f"min(c{{0}}) {finite}, max(c{{0}}) {finite}", columns)
            query = f"SELECT count(*), {ends} FROM {self._labelled}"
            n_rows, *spans = self._run(query, progress, done).fetchone()
            spans = np.array(spans, dtype=float).reshape(-1, 2).tolist()
            self._spans |= dict(zip(columns, map(tuple, spans), strict=True))
            quantiles = f"percentile_disc({shares}) WITHIN GROUP (ORDER BY c{{0}})"
            fields = _each(f"{quantiles}, count(DISTINCT c{{0}})", columns)
            drawn = f"{self._labelled} AND random() < {SURVEY_ROWS / max(n_rows, 1)}"
            query = f"SELECT setseed(0); SELECT {fields} FROM {drawn}"
            found = self._run(query, progress, done).fetchone()
            for i, values, n_distinct in zip(columns, found[::2], found[1::2], strict=True):
                is_time = self._variables[i].is_time
                grid = Grid.of(np.array(values or [], dtype=float), is_time=is_time)
                grids[i] = grid._replace(crowded=n_distinct > MOST_VALUES)
        return grids

    def _counted(
        self, grids: Mapping[int, Grid], progress: Progress
    ) -> tuple[list[ColumnCounts], np.ndarray]:
        """The second pass: one GROUPING SETS query for up to 30 columns."""
        classes, grids = self._domain.class_var.values, dict(grids)
        counted: list[ColumnCounts] = []
        for done, columns in _groups(range(self.n_columns)) or [(0, [])]:
            run = partial(self._run, progress=progress, done=done)
            sets, values, labels, n = self._grouped(columns, grids, run).T
            self._note(self._domain.class_var, labels)
            counts = (labels[:, None] == np.arange(len(classes))) * n[:, None]
            # GROUPING has a bit for each column, which is 0 in that column's own set.
            every = 2 ** len(columns) - 1
            class_counts = counts[sets == every].sum(axis=0)
            for place, i in enumerate(reversed(columns)):
                own = (sets == every - 2**place) & ~np.isnan(values) & (labels >= 0)
                counted.insert(columns[0], self._column(i, values[own], counts[own], grids.get(i)))
        return counted, class_counts

    def _moments(self, numeric: list[int], progress: Progress) -> Iterator[tuple[int, Moments]]:
        """One more pass. PostgreSQL's variance is stable, but its squares could overflow."""
        for _, columns in _groups(numeric):
            sizes = np.nan_to_num([np.abs(self._spans[i]).max() for i in columns])
            units = np.ldexp(1.0, np.frexp(sizes.clip(max=LARGEST_SCORE))[1]).tolist()
            # It would also raise an error where a quotient or its square underflows.
            scaled = (
                f"CASE WHEN abs(c{i}) <= {unit * 1e-70!r} THEN 0 "
                f"WHEN abs(c{i}) <= {LARGEST_SCORE} THEN c{i} / {unit!r} END AS c{i}"
                for i, unit in zip(columns, units, strict=True)
            )
            rows = f"(SELECT {self._y}, {', '.join(scaled)} FROM {self._labelled} OFFSET 0) AS t"
            fields = _each("count(c{0}), avg(c{0}), stddev_pop(c{0})", columns)
            query = f"SELECT {self._y}, {fields} FROM {rows} GROUP BY 1"
            found = np.zeros((len(self._domain.class_var.values), len(columns), 3))
            for label, *figures in self._run(query, progress, 0.95).fetchall():
                found[int(label)].flat = [figure or 0 for figure in figures]
            for i, unit, (n, mean, spread) in zip(
                columns, units, found.transpose(1, 2, 0), strict=True
            ):
                yield i, Moments(n, mean * unit, spread * unit)

    def sample(self, size: int, progress: Progress) -> tuple[Table, int]:
        """Download a seeded sample of the rows with a class, and say how many there are.

        Rare classes get more than their share, and the rows then have weights to match.
        """
        sizes = np.zeros(len(self._domain.class_var.values), dtype=np.int64)
        query = f"SELECT {self._y}, count(*) FROM {self._labelled} GROUP BY 1"
        for label, n_rows in self._run(query, progress).fetchall():
            sizes[int(label)] = n_rows
        taken = per_class(sizes, size)
        names = _each("c{0}", range(len(self._variables)))
        table = self._table(self._sampled(names, sizes, taken, stage(progress, 0.3, 1)))
        if taken.sum() > size:
            class_weights = sizes / np.maximum(taken, 1) * (taken.sum() / sizes.sum())
            with table.unlocked_reference():
                table.W = class_weights[table.Y.astype(np.intp)]
        return table, int(sizes.sum())

    def _sampled(self, names: str, sizes: np.ndarray, taken: np.ndarray, progress: Progress) -> Any:
        """Select `taken` seeded rows of each class, which has `sizes`."""
        if (taken >= sizes).all():
            return self._run(f"SELECT {names} FROM {self._labelled}", progress)
        # A few more than needed, so that the whole table is not sorted.
        rates = (taken + 5 * np.sqrt(taken) + 20) / np.maximum(sizes, 1)
        own = f"[{self._y}::int + 1]"
        place = f"row_number() OVER (PARTITION BY {self._y} ORDER BY random()) AS place"
        some = f"SELECT *, {place} FROM {self._labelled} AND random() < ({_array(rates)}){own}"
        query = f"SELECT {names} FROM ({some}) AS t WHERE place <= ({_array(taken)}){own}"
        return self._run(f"SELECT setseed(0); {query}", progress)

    def downloaded(self) -> Table:
        """Return all rows."""
        return self._table(self._run(f"SELECT * FROM {self._rows}", no_progress))

    def _run(self, query: str, progress: Progress, done: float = 0) -> Any:
        """Return a cursor with the result. `progress` is called meanwhile, and may cancel."""
        progress(done)
        cursor = self._connection.cursor()
        with ThreadPoolExecutor(1) as pool:
            running = pool.submit(cursor.execute, query)
            try:
                while wait([running], 0.1).not_done:
                    progress(done)
            finally:
                while not running.done():  # a cancel that overtakes its query is lost
                    with suppress(self._connection.Error):
                        self._connection.cancel()
                    wait([running], 0.5)
            running.result()
        return cursor

    def _coded(self, i: int, type_code: int) -> str:
        """Write a column as Orange holds it: a number, or the index of a category."""
        from psycopg2.sql import Literal

        variable = self._variables[i]
        if variable.is_string:
            return f"c{i}::text"
        if variable.is_continuous and type_code == REAL_TYPE:  # as it shows: 0.7, not 0.699999988
            return f"NULLIF(c{i}::text::float8, 'NaN')"
        if variable.is_continuous or type_code in INTEGER_TYPES:  # Discretize gives indices
            return f"NULLIF(c{i}::float8, 'NaN')"
        values = f"{Literal(list(variable.values)).as_string(self._connection)}::text[]"
        place = f"array_position({values}, c{i}::text), array_position({values}, rtrim(c{i}::text))"
        other = f"CASE WHEN btrim(c{i}::text) NOT IN ('', '?') THEN {UNDECLARED + 1} END"
        return f"(COALESCE({place}, {other}) - 1)::float8"

    def _grouped(self, columns: Sequence[int], grids: dict[int, Grid], run: Any) -> np.ndarray:
        """Return lines of grouping set, value, class and count. It may mark grids as crowded."""
        y, crowded = self._y, {i for i in columns if i in grids and grids[i].crowded}
        sizes = [len(getattr(self._variables[i], "values", ())) + MOST_VALUES + 2 for i in columns]
        most = (sum(sizes) + 1) * (len(self._domain.class_var.values) + 1)
        names, sets = _each("c{0}", columns), [f"(c{i}, {y})" for i in columns] + [f"({y})"]
        fields = f"GROUPING({names}), COALESCE({names})" if columns else "0, 0"
        while True:
            keys = [_cell(i, grids[i]) if i in crowded else f"c{i}" for i in columns]
            # OFFSET hides the columns' statistics, by which the planner would sort and not hash.
            rows = (
                f"SELECT {', '.join([*keys, y])} FROM {self._rows} WHERE {y} IS NOT NULL OFFSET 0"
            )
            grouping = f"GROUP BY GROUPING SETS ({', '.join(sets)}) LIMIT {most + 1}"
            cursor = run(f"SELECT {fields}, {y}, count(*) FROM ({rows}) AS t {grouping}")
            if cursor.rowcount <= most:
                return np.array(cursor.fetchall(), dtype=float).reshape(-1, 4)
            # The sample missed that a column has many values.
            rest = [i for i in columns if i in grids and i not in crowded]
            query = f"SELECT {_each('count(DISTINCT c{0})', rest)} FROM {self._rows}"
            distinct = run(query).fetchone()
            crowded |= {i for i, n in zip(rest, distinct, strict=True) if n > MOST_VALUES}
            grids.update({i: grids[i]._replace(crowded=True) for i in crowded})

    def _column(
        self, i: int, values: np.ndarray, counts: np.ndarray, grid: Grid | None
    ) -> ColumnCounts:
        """Add up lines of values, which are numbers, or else indices of categories or of cells."""
        feature = feature_of(self._variables[i])
        column = ColumnCounts.empty(feature, counts.shape[1])
        if grid is None:
            self._note(self._variables[i], values)
            counts = summed(values[values >= 0].astype(int), counts[values >= 0], feature.size)
            return column._replace(counts=counts, rows=counts.sum(axis=1))
        if grid.crowded:
            in_cells = summed(values.astype(int), counts, len(grid.edges))
            numbers = Histogram(grid.edges, in_cells, self._spans[i], on_grid=True)
        else:
            numbers = Histogram.of_values(values, counts).within(grid)
        return column._replace(numbers=numbers, n_numbers=counts.sum())

    def _note(self, variable: Variable, codes: np.ndarray) -> None:
        if (codes == UNDECLARED).any():
            self._undeclared[variable.name] = None

    def _table(self, cursor: Any) -> Table:
        domain, width = self._domain, len(self._variables)
        n_variables, start = len(domain.variables), 0
        numbers = np.empty((cursor.rowcount, n_variables))
        metas = np.empty((cursor.rowcount, width - n_variables), dtype=object)
        while rows := cursor.fetchmany(10_000):
            block = slice(start, start := start + len(rows))
            cells = np.array(rows, dtype=object).reshape(len(rows), width)
            numbers[block], metas[block] = cells[:, :n_variables], cells[:, n_variables:]
        for variable, column in zip(self._variables, [*numbers.T, *metas.T], strict=True):
            if column.dtype == object:
                column[np.equal(column, None)] = variable.Unknown  # type: ignore[call-overload]
            if variable.is_discrete:
                self._note(variable, column)
                column[column == UNDECLARED] = np.nan
        X, Y = numbers[:, : self.n_columns], numbers[:, self.n_columns :]
        table = table_with(domain, X.copy(), Y=Y.copy(), metas=metas)
        table.name = self.name
        return table


def _groups(columns: Sequence[int]) -> list[tuple[float, Sequence[int]]]:
    """Return the columns of each query, and the share of the columns before them."""
    starts = range(0, len(columns), COLUMNS_PER_QUERY)
    return [(i / len(columns), columns[i : i + COLUMNS_PER_QUERY]) for i in starts]


def _each(template: str, columns: Sequence[int]) -> str:
    return ", ".join(template.replace("{0}", str(i)) for i in columns)


def _array(numbers: np.ndarray) -> str:
    return "'{" + ",".join(map(repr, numbers.tolist())) + "}'::float8[]"


def _cell(i: int, grid: Grid) -> str:
    return f"width_bucket(c{i}, {_array(grid.edges[1:])})::float8 AS c{i}"
