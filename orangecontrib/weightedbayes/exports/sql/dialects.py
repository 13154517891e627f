"""What sqlglot cannot translate: how each database reads a column as our matching would."""

from typing import NamedTuple


class Dialect(NamedTuple):
    """A database's title, and expressions in its own SQL of a column `x`."""

    title: str
    number: str  # a double, and NULL for NaN
    text: str  # text that compares letter by letter, whatever the column's type and collation
    number_in_text: str  # NULL, and no error, for other text
    seconds: str  # since 1970, in UTC
    seconds_of_day: str = ""  # where `seconds` takes no time of day


_NUMBER = "'^ *[-+]?([0-9]{1,99}[.]?[0-9]{0,99}|[.][0-9]{1,99})([eE][-+]?[0-9]{1,2})? *$'"
# A bare cast would read an empty cell, or any other text, as 0.
_SQLITE_NUMBER = "CASE WHEN CAST(x AS REAL) = x OR TYPEOF(x) = 'integer' THEN CAST(x AS REAL) END"

#: By sqlglot's names.
DIALECTS = {
    "postgres": Dialect(
        "PostgreSQL",
        "NULLIF(CAST(x AS DOUBLE PRECISION), 'NaN')",
        'CAST(x AS TEXT) COLLATE "default"',
        f"CASE WHEN x ~ {_NUMBER} THEN CAST(x AS DOUBLE PRECISION) END",
        "CAST(EXTRACT(EPOCH FROM x) AS DOUBLE PRECISION)",
    ),
    "sqlite": Dialect(
        "SQLite",
        _SQLITE_NUMBER,
        "CAST(x AS TEXT) COLLATE BINARY",
        _SQLITE_NUMBER,
        "CASE WHEN CAST(x AS REAL) = x THEN CAST(x AS REAL) ELSE ROUND(86400 * (JULIANDAY(x)"
        " - CASE WHEN x LIKE '__:%' THEN 2451544.5 ELSE 2440587.5 END), 3) END",
    ),
    "duckdb": Dialect(
        "DuckDB",
        "NULLIF(TRY_CAST(x AS DOUBLE), CAST('NaN' AS DOUBLE))",
        'CAST(x AS TEXT) COLLATE "C"',
        "TRY_CAST(x AS DOUBLE)",
        "EPOCH(x)",
    ),
    "mysql": Dialect(
        "MySQL",
        "CAST(x AS DOUBLE)",
        "CAST(x AS CHAR CHARACTER SET utf8mb4) COLLATE utf8mb4_bin",
        f"CASE WHEN x REGEXP {_NUMBER} THEN CAST(x AS DOUBLE) END",
        "TIMESTAMPDIFF(MICROSECOND, '1970-01-01', x) / 1e6",
        "TIME_TO_SEC(x)",
    ),
    "tsql": Dialect(
        "SQL Server",
        "CAST(x AS FLOAT)",
        "CAST(x AS NVARCHAR(4000)) COLLATE Latin1_General_BIN2",
        "TRY_CAST(NULLIF(x, '') AS FLOAT)",
        "DATEDIFF_BIG(MICROSECOND, '1970-01-01', x) / 1e6",
        "DATEDIFF_BIG(MICROSECOND, '1900-01-01', x) / 1e6",
    ),
    "spark": Dialect(
        "Spark",
        "NULLIF(TRY_CAST(x AS DOUBLE), CAST('NaN' AS DOUBLE))",
        "CAST(x AS STRING)",
        "TRY_CAST(x AS DOUBLE)",
        "UNIX_MICROS(CAST(x AS TIMESTAMP)) / 1e6",
        "UNIX_MICROS(CAST(CONCAT('1970-01-01 ', x, 'Z') AS TIMESTAMP)) / 1e6",
    ),
}
_ALIASES = {"postgresql": "postgres", "sqlserver": "tsql", "mssql": "tsql"}


def dialect_named(name: str) -> str:
    """Return the key of `DIALECTS` for a key or a title, in any letter case."""
    key = str(name).lower().replace(" ", "")
    key = _ALIASES.get(key, key)
    if key not in DIALECTS:
        raise ValueError(f"Unknown dialect '{name}'. Choose from {', '.join(DIALECTS)}.")
    return key
