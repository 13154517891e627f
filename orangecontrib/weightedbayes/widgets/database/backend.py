"""Orange's PostgreSQL backend, mended where it loses tables, columns or NULLs. Needs psycopg2."""

from functools import cached_property
from typing import Any

from Orange.data import DiscreteVariable, StringVariable, Variable
from Orange.data.sql.backend.base import Backend, ToSql
from Orange.data.sql.backend.postgres import Psycopg2Backend

from ...learners.postgres import quoted

#: As in Orange, a column with more values is not taken for categories.
MOST_CATEGORIES = 20
# PostgreSQL's letters for the kinds of type.
ENUM, TEXT = "E", "S"


class MendedBackend(Psycopg2Backend):
    """Knows partitioned tables and enums. NULL, and spaces around a value, are no category."""

    def quote_identifier(self, name: str) -> str:
        """Orange's lets a quote inside a name end it."""
        return quoted(name)

    def list_tables_query(self, schema: str | None = None) -> str:
        """Ask for tables, partitioned and foreign ones too, and views; not for Orange's samples."""
        chosen = "pg_table_is_visible(c.oid)"
        if schema:
            chosen = "n.nspname = '{}'".format(schema.replace("'", "''"))
        return f"""SELECT n.nspname, c.relname
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND {chosen} AND left(c.relname, 2) <> '__'
                AND n.nspname NOT IN ('pg_catalog', 'information_schema')
            ORDER BY 1, 2"""

    def create_variable(
        self, field_name: str, field_metadata: Any, type_hints: Any, inspect_table: Any = None
    ) -> Variable:
        """Make a column's variable. Its categories are those that its `to_sql` gives."""
        type_code = int(field_metadata[0])
        (kind,) = self._column(f"SELECT typcategory FROM pg_type WHERE oid = {type_code}")
        if kind not in (ENUM, TEXT) or field_name in type_hints:
            return super().create_variable(field_name, field_metadata, type_hints, inspect_table)
        cell, values = self._trimmed(quoted(field_name)), []
        if kind == ENUM:  # declared, so no row need be read
            labels = f"FROM pg_enum WHERE enumtypid = {type_code} ORDER BY enumsortorder"
            found = self._column(f"SELECT {self._trimmed('enumlabel')} {labels}")
            values = list(dict.fromkeys(filter(None, found)))
        elif inspect_table:
            values = self._few_values(cell, inspect_table)
        variable = DiscreteVariable(field_name, values) if values else StringVariable(field_name)
        variable.to_sql = ToSql(cell if values else f"({quoted(field_name)})::text")
        return variable

    def get_distinct_values(self, field_name: str, table_name: str) -> tuple[str, ...]:
        """Return a column's values if they are few. Orange's has NULL among them, as "None"."""
        return tuple(self._few_values(quoted(field_name), table_name))

    def _few_values(self, cell: str, table: str) -> list[str]:
        query = f"SELECT DISTINCT {cell} FROM {table} ORDER BY 1 LIMIT {MOST_CATEGORIES + 2}"
        values = [str(value) for value in self._column(query) if value is not None]
        return values if len(values) <= MOST_CATEGORIES else []

    def _trimmed(self, column: str) -> str:
        """Write a text without the spaces around it, and as NULL if Orange takes it for missing."""
        return f"NULLIF(NULLIF(btrim(({column})::text, E'{self._spaces}'), ''), '?')"

    @cached_property
    def _spaces(self) -> str:
        has_no_break_space = self._column("SHOW server_encoding") == ["UTF8"]
        return r" \t\r\n\u00a0" if has_no_break_space else r" \t\r\n"

    def _column(self, query: str) -> list[Any]:
        with self.execute_sql_query(query) as cursor:
            return [row[0] for row in cursor.fetchall()]


# Subclassing has entered it there, and Orange's own SQL Table would offer PostgreSQL twice.
Backend.registry.pop(MendedBackend.__name__, None)
