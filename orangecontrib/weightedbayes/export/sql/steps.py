"""Lays out the steps of a calculation, the last first, so that the model stands near the top.

The query must show only the table's columns and the results. Standard SQL does that with a lateral
join. SQLite has none, DuckDB's reorder the rows and Spark's are new, so each has another way.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..parts import check_size
from .writer import GROUP, ROW, Writer, comment, grouped, indented

#: SQL Server's limit on the names and constants of one expression.
MOST_CONSTANTS = 65_535
#: A step holds at most 1,664 columns in PostgreSQL. Past this many, it hands on only what is used.
MANY_COLUMNS = 500
_CONSTANT = re.compile(
    r"'(?:[^']|'')*'|\[[^\]]*\]|\b(?!(?:CASE|WHEN|THEN|ELSE|END|IS|IN|AND)\b)\w[\w.]*"
)
#: Finds every name of a value in an expression, and at worst some text that looks like one.
_NAME = re.compile(r"""(?<![.\w])(?=((?:U&)?["`\[][^"`\]]*["`\]]|\w+))""")


class _Value(NamedTuple):
    sql: str
    note: str
    step: int  # from 1


class Steps:
    """Named values of one row. Each is computed in the first step that has all that it uses."""

    def __init__(self, write: Writer) -> None:
        self.write = write
        self._values: dict[str, _Value] = {}
        self._last_use: dict[str, int] = {}
        self._taken = {ROW}
        self._constants: dict[str, str] = {}

    def add(self, role: str, sql: str, of: str = "", note: str = "") -> str:
        """Compute a value once, and return its name: that of the column it is `of`, and its role.

        A `note` is a comment above the first value of a step that has it.
        """
        if self.write.key == "tsql":
            count = len(_CONSTANT.findall(sql))
            check_size("SQL Server", count, MOST_CONSTANTS, "constants and names in one expression")
        used = self._used_by(sql)
        step = 1 + max((self._values[other].step for other in used), default=0)
        for other in used:
            self._last_use[other] = max(self._last_use[other], step)
        name = self._new_name(role, of)
        self._values[name], self._last_use[name] = _Value(sql, note, step), step
        return name

    def constant(self, role: str, sql: str, note: str) -> str:
        """Name a value that many columns need, when it is first asked for."""
        if role not in self._constants:
            self._constants[role] = self.add(role, sql, note=note)
        return self._constants[role]

    def select(self, table: str, outputs: dict[str, str]) -> str:
        """Return the query of the table's columns and the outputs, which are by quoted name."""
        for name in self._used_by(" ".join(outputs.values())):
            self._last_use[name] = len(self._values) + 1
        if self.write.key == "sqlite":
            return self._through_json(table, outputs)
        if self.write.key in ("duckdb", "spark"):
            return self._through_struct(table, outputs)
        return self._joined(table, outputs)

    def _new_name(self, role: str, of: str) -> str:
        plain = re.sub(r"[^\w ()/#+-]|[^\0-\uffff]", "_", of).encode()[:44].decode(errors="ignore")
        name = first_choice = f"{plain} {role}".strip() or "column"
        n = 1
        while name.casefold() in self._taken:
            name = f"{first_choice}_{(n := n + 1)}"
        self._taken.add(name.casefold())
        return self.write.name(name) if of or not role else name

    def _used_by(self, sql: str) -> set[str]:
        return {name for name in _NAME.findall(sql) if name in self._values}

    def _selects(self, handed_on: Sequence[str] = ()) -> Iterator[tuple[int, str]]:
        """Yield the number and the SELECT of each step, from the last to the first."""
        for step in range(max(value.step for value in self._values.values()), 0, -1):
            earlier = [name for name, value in self._values.items() if value.step < step]
            kept = [*handed_on, *(name for name in earlier if self._last_use[name] > step)]
            lines, notes = [], {""}
            own = [name for name, value in self._values.items() if value.step == step]
            for name in sorted(own, key=lambda name: name not in self._constants.values()):
                sql, note, _ = self._values[name]
                above = "" if note in notes else comment(note) + "\n"
                lines.append(f"{above}{sql} AS {name}")
                notes.add(note)
            if kept and len(self._values) <= MANY_COLUMNS:
                yield step, _select(lines, "SELECT *,")
            else:
                yield step, _select([*kept, *lines])

    def _nested(self, last: list[str], rows: str, handed_on: Sequence[str] = ()) -> str:
        """Write each step inside the next. The first one reads `rows`."""
        steps = list(self._selects(handed_on))
        selects = "\nFROM (\n".join([_select(last), *(select for _, select in steps)])
        ends = (f"{self.write.dialect.fence}) AS step_{step}" for step, _ in reversed(steps))
        return "\n".join(filter(None, [selects, rows, " ".join(ends)]))

    def _joined(self, table: str, outputs: dict[str, str]) -> str:
        join, rows = "OUTER APPLY" if self.write.key == "tsql" else "CROSS JOIN LATERAL", ""
        if self.write.key == "postgres" and len(self._values) > MANY_COLUMNS:
            # It would cache the results by each mention of a column, and fail at 1,665 of them.
            # JSON has no hash, and so prevents that.
            join = f"CROSS JOIN (SELECT CAST(NULL AS JSON) AS uncached OFFSET 0) AS step_0 {join}"
            rows = "WHERE step_0.uncached IS NULL"
        results = self._nested(_aliased(outputs), rows)
        return f"SELECT {ROW}.*, results.*\nFROM {table} AS {ROW} {join} (\n{results}\n) AS results"

    def _through_struct(self, table: str, outputs: dict[str, str]) -> str:
        """Hand the whole row on as one value, and unpack it at the end."""
        if self.write.key == "spark":
            rows, own = f"SELECT STRUCT(*) AS {ROW} FROM {table}", f"{ROW}.*"
        else:  # DuckDB renames the later of two columns of one name, so ours come first
            rows = f"SELECT {ROW} FROM (SELECT {_reserved(outputs)}, * FROM {table}) AS {ROW}"
            own = f"{ROW}.* EXCLUDE ({', '.join(outputs)})"
        return self._nested([own, *_aliased(outputs)], f"FROM ({rows}) AS input_rows", [ROW])

    def _through_json(self, table: str, outputs: dict[str, str]) -> str:
        """SQLite lets only a function's argument see the row, so the results pass as an array."""
        columns = {}
        for i, name in enumerate(outputs):
            path = f"$[{i}]" if len(outputs) <= GROUP else f"$[{i // GROUP}][{i % GROUP}]"
            columns[name] = f"JSON_EXTRACT(results.value, '{path}')"
        # A join in brackets renames the later of two columns of one name, so ours come first.
        rows = f"((SELECT {_reserved(outputs)}) CROSS JOIN {table} AS {ROW}) AS input_rows"
        # Its parser takes only a few SELECTs inside each other, but WITH clauses in any order.
        steps, fence = list(self._selects()), self.write.dialect.fence
        clauses = ", ".join(
            f"step_{n} AS (\n{select}\n{f'FROM step_{n - 1} ' if n > 1 else ''}{fence})"
            for n, select in steps
        )
        array = grouped(list(outputs.values()), lambda g: "JSON_ARRAY({})".format(",\n".join(g)))
        return (
            f"{_select([f'{ROW}.*', *_aliased(columns)])}\nFROM {rows}\n"
            f"CROSS JOIN JSON_EACH((WITH {clauses}\n"
            f"{indented(f'SELECT JSON_ARRAY({array})')}\nFROM step_{steps[0][0]})) AS results"
        )


def _select(columns: Sequence[str], start: str = "SELECT") -> str:
    return indented(f"{start}\n" + ",\n".join(columns))


def _aliased(columns: dict[str, str]) -> list[str]:
    return [f"{sql} AS {name}" for name, sql in columns.items()]


def _reserved(outputs: dict[str, str]) -> str:
    """Take the outputs' names, so that a table's old results cannot pass for the new ones."""
    return ", ".join(f"NULL AS {name}" for name in outputs)
