"""Chains the steps of a calculation so that a query shows a table's columns and the results only.

Standard SQL does that with lateral joins. SQLite has none, DuckDB's reorder the rows and Spark's
are new, so these get a chain of WITH clauses.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from .writer import GROUP, ROW, Writer, grouped, indented

Named = Sequence[tuple[str, str]]
#: SQL Server's limit on the names and constants of one expression.
MOST_CONSTANTS = 65_535
_CONSTANT = re.compile(r"'(?:[^']|'')*'|\b(?!(?:CASE|WHEN|THEN|ELSE|END|IS|IN|AND)\b)\w[\w.]*")


class _Column(NamedTuple):
    sql: str
    step: int  # from 1


class Steps:
    """Named values of one row. Each is computed in the first step that has all that it uses."""

    def __init__(self, write: Writer) -> None:
        self.write = write
        self._lateral = write.key in ("postgres", "mysql", "tsql")
        self._columns: dict[str, _Column] = {}
        self._last_use: dict[str, float] = {}

    def add(self, role: str, owner: str, sql: str) -> str:
        """Compute a value once, and return how later expressions refer to it."""
        self._check_size(sql)
        # The number tells values apart, and the words are for the reader.
        words = re.findall(r"[A-Za-z0-9]+", owner[:24])
        name = "_".join([role, *words, str(len(self._columns) + 1)]).lower()
        used = self._used_by(sql)
        step = 1 + max((self._columns[other].step for other in used), default=0)
        for other in used:
            self._last_use[other] = max(self._last_use[other], step)
        self._columns[name], self._last_use[name] = _Column(sql, step), step
        return f"step_{step}.{name}" if self._lateral else name

    def select(self, table: str, outputs: Named) -> str:
        """Return the query of the table's columns and the outputs, whose names are quoted."""
        for _, sql in outputs:
            self._last_use |= dict.fromkeys(self._used_by(sql), float("inf"))
        if self._lateral:
            return self._joined(table, outputs)
        if self.write.key == "sqlite":
            return self._through_json(table, outputs)
        return self._through_struct(table, outputs)

    def _used_by(self, sql: str) -> set[str]:
        return self._columns.keys() & set(re.findall(r"\w+", sql))

    def _check_size(self, sql: str) -> None:
        if self.write.key == "tsql" and (count := len(_CONSTANT.findall(sql))) > MOST_CONSTANTS:
            raise ValueError(
                f"The model is too large for SQL Server: one expression has {count:,} constants "
                f"and names, and the limit is {MOST_CONSTANTS:,}. Save it as JSON, or fit a "
                "smaller one."
            )

    def _steps(self) -> range:
        return range(1, max(column.step for column in self._columns.values()) + 1)

    def _computed_in(self, step: int) -> list[str]:
        return _aliased([(name, c.sql) for name, c in self._columns.items() if c.step == step])

    def _joined(self, table: str, outputs: Named) -> str:
        # Without OUTER and OFFSET, the planners would repeat a step wherever it is used.
        join = "OUTER APPLY" if self.write.key == "tsql" else "CROSS JOIN LATERAL"
        joins, fence = [], []
        if self.write.key == "postgres":
            # It would cache a step by each mention of a column, and fail at 1,665 of them. A step
            # that mentions JSON, which has no hash, is not cached.
            joins = ["CROSS JOIN (SELECT CAST(NULL AS JSON) AS uncached OFFSET 0) AS step_0"]
            fence = ["WHERE step_0.uncached IS NULL OFFSET 0"]
        for step in self._steps():
            select = _bracketed(_select(self._computed_in(step), *fence))
            joins.append(f"{join} {select} AS step_{step}")
        return _select([f"{ROW}.*", *_aliased(outputs)], f"FROM {table} AS {ROW}", *joins)

    def _through_struct(self, table: str, outputs: Named) -> str:
        """Hand the whole row on as one value, and unpack it at the end."""
        if self.write.key == "spark":
            rows, own = f"SELECT STRUCT(*) AS {ROW} FROM {table}", f"{ROW}.*"
        else:  # DuckDB renames the later of two columns of one name, so ours come first
            rows = f"SELECT {ROW} FROM (SELECT {_reserved(outputs)}, * FROM {table}) AS {ROW}"
            own = f"{ROW}.* EXCLUDE ({', '.join(name for name, _ in outputs)})"
        return self._chain([own, *_aliased(outputs)], f"({rows}) AS input_rows")

    def _through_json(self, table: str, outputs: Named) -> str:
        """SQLite lets only a function's argument see the row, so the results pass as an array."""
        array = grouped([sql for _, sql in outputs], lambda g: f"JSON_ARRAY({', '.join(g)})")
        columns = []
        for i, (name, _) in enumerate(outputs):
            path = f"$[{i}]" if len(outputs) <= GROUP else f"$[{i // GROUP}][{i % GROUP}]"
            columns.append((name, f"JSON_EXTRACT(results.value, '{path}')"))
        # A join in brackets renames the later of two columns of one name, so ours come first.
        rows = f"((SELECT {_reserved(outputs)}) CROSS JOIN {table} AS {ROW}) AS input_rows"
        results = _bracketed(self._chain([f"JSON_ARRAY({array})"]))
        return _select(
            [f"{ROW}.*", *_aliased(columns)],
            f"FROM {rows}",
            f"CROSS JOIN JSON_EACH({results}) AS results",
        )

    def _chain(self, last: list[str], rows: str = "") -> str:
        # Without the limit, SQLite's planner would repeat a step wherever it is used.
        fence = ["LIMIT 1 OFFSET 0"] if self.write.key == "sqlite" else []
        clauses, source = [], [f"FROM {rows}"] if rows else []
        for step in self._steps():
            kept = [ROW] if rows else []
            kept += [n for n, c in self._columns.items() if c.step < step < self._last_use[n]]
            select = _select([*kept, *self._computed_in(step)], *source, *fence)
            clauses.append(f"step_{step} AS {_bracketed(select)}")
            source = [f"FROM step_{step}"]
        return f"WITH {', '.join(clauses)}\n{_select(last, *source)}"


def _select(columns: Sequence[str], *clauses: str) -> str:
    return "\n".join([indented("SELECT\n" + ",\n".join(columns)), *clauses])


def _bracketed(sql: str) -> str:
    return indented(f"(\n{sql}") + "\n)"


def _aliased(columns: Named) -> list[str]:
    return [f"{sql} AS {name}" for name, sql in columns]


def _reserved(outputs: Named) -> str:
    """Take the outputs' names, so that a table's old results cannot pass for the new ones."""
    return ", ".join(f"NULL AS {name}" for name, _ in outputs)
