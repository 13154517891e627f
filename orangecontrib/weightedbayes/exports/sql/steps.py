"""Chains the steps of a calculation so that a query shows a table's columns and the results only.

Standard SQL does that with lateral joins. SQLite has none, and DuckDB's reorder the rows, so
these two get a chain of WITH clauses.
"""

from collections.abc import Callable, Sequence
from typing import Any

from sqlglot import exp

#: sqlglot's releases differ in the name of their nodes' base class.
Node = Any
Named = Sequence[tuple[str, Node]]
#: The alias of the user's table.
ROW = "input_row"
#: SQLite takes 127 arguments to a function, and sums that are 1,000 deep.
GROUP = 100


def grouped(parts: Sequence[Node], combine: Callable[[Sequence[Node]], Node]) -> Node:
    """Combine the parts, in groups if they are many."""
    if len(parts) <= GROUP:
        return combine(parts)
    return grouped([combine(parts[i : i + GROUP]) for i in range(0, len(parts), GROUP)], combine)


class Steps:
    """Steps that each compute some columns for one row, from those of the step before."""

    def __init__(self, dialect: str) -> None:
        self.dialect = dialect
        self._steps: list[tuple[str, list[Node], bool]] = []

    def add(self, step: str, columns: Named, keep: bool = False) -> list[Node]:
        """Add a step and return its columns. With `keep`, the last step's stay in reach too."""
        lateral = self.dialect not in ("sqlite", "duckdb")
        # The number tells columns apart, and the name is for the reader.
        names = [f"{step} {i}: {name[:24]}".strip() for i, (name, _) in enumerate(columns, 1)]
        names = [name.replace(" 1:", "", 1) for name in names] if len(names) == 1 else names
        if columns:
            aliased = _aliased([(n, node) for n, (_, node) in zip(names, columns, strict=True)])
            self._steps.append((f"{step}_step", aliased, keep))
        table = f"{step}_step" if lateral else None
        return [exp.column(exp.to_identifier(name, quoted=True), table) for name in names]

    def select(self, table: exp.Table, outputs: Named) -> exp.Select:
        """Return the query of the table's columns and the outputs."""
        build = {"sqlite": self._through_json, "duckdb": self._through_struct}
        return build.get(self.dialect, self._lateral)(table, outputs)

    def _lateral(self, table: exp.Table, outputs: Named) -> exp.Select:
        query = _select([_all_of(ROW), *_aliased(outputs)], table)
        for name, columns, _ in self._steps:
            step = exp.Select(expressions=columns)
            if self.dialect == "postgres":  # or its planner repeats the step wherever it is used
                step.offset(0, copy=False)
            alias = exp.TableAlias(this=exp.to_identifier(name))
            lateral = exp.Lateral(this=exp.Subquery(this=step), alias=alias)
            if self.dialect == "tsql":
                lateral.set("cross_apply", True)
            query.append("joins", exp.Join(this=lateral, kind=self.dialect != "tsql" and "CROSS"))
        return query

    def _through_struct(self, table: exp.Table, outputs: Named) -> exp.Select:
        """DuckDB hands the whole row on as one value, and unpacks it at the end."""
        return self._chain(table, [exp.column(ROW)], [_all_of(ROW), *_aliased(outputs)])

    def _through_json(self, table: exp.Table, outputs: Named) -> exp.Select:
        """SQLite lets only a function's argument see the row, so the results pass as an array."""

        def array(parts: Sequence[Node]) -> Node:
            return exp.Anonymous(this="JSON_ARRAY", expressions=list(parts))

        results = self._chain(None, [], [array([grouped([node for _, node in outputs], array)])])
        each = exp.Anonymous(this="JSON_EACH", expressions=[exp.Subquery(this=results)])
        columns = []
        for i, (name, _) in enumerate(outputs):
            path = f"$[{i}]" if len(outputs) <= GROUP else f"$[{i // GROUP}][{i % GROUP}]"
            arguments = [exp.column("value", "results"), exp.Literal.string(path)]
            columns.append((name, exp.Anonymous(this="JSON_EXTRACT", expressions=arguments)))
        query = _select([_all_of(ROW), *_aliased(columns)], table)
        joined = exp.Table(this=each, alias=exp.TableAlias(this=exp.to_identifier("results")))
        query.append("joins", exp.Join(this=joined, kind="CROSS"))
        return query

    def _chain(self, table: exp.Table | None, carried: list[Node], last: list[Node]) -> exp.Select:
        clauses = []
        for name, columns, keep in self._steps:
            handed_on = [exp.Star()] if keep else [node.copy() for node in carried]
            step = _select([*handed_on, *columns], table)
            if self.dialect == "sqlite":  # or its planner repeats the step wherever it is used
                step.limit(1, copy=False).offset(0, copy=False)
            clauses.append((name, step))
            table = exp.table_(name)
        query = _select(last, table)
        for name, step in clauses:
            query.with_(name, step, copy=False)
        return query


def _select(columns: list[Node], table: exp.Table | None) -> exp.Select:
    query = exp.Select(expressions=columns)
    return query if table is None else query.from_(table, copy=False)


def _aliased(columns: Named) -> list[Node]:
    return [exp.Alias(this=node, alias=exp.to_identifier(name, True)) for name, node in columns]


def _all_of(table: str) -> Node:
    return exp.Column(this=exp.Star(), table=exp.to_identifier(table))
