"""What differs between databases: the few operations of which the whole query is built.

Each is a template in the database's own SQL. One that takes a column must compile for a column of
any type, since the query does not know the table.
"""

from typing import NamedTuple


class Dialect(NamedTuple):
    """A database's title, and its templates of a column or a text `{x}`."""

    title: str
    text: str  # any column, as text that compares letter by letter whatever its collation
    is_number: str  # whether the column's type is one of numbers or of truth values
    number: str  # such a column as the double that it shows, and NULL for any other type
    seconds: str  # a column of times since 1970 in UTC; NULL leaves it to be read as text
    part: str  # the text between the separators `{by}` number `{n}` - 1 and `{n}`, or ''
    without_nul: str
    this_year: str = "EXTRACT(YEAR FROM CURRENT_DATE)"
    to_double: str = "TRY_CAST({x} AS DOUBLE)"  # of text that is known to be a number
    double: str = "DOUBLE"
    exact: str = "{x}"  # makes the query's own text compare letter by letter
    matches: str = ""  # a regular expression's test, where there is one
    substitute: str = "REGEXP_REPLACE({x}, {pattern}, {by})"
    position: str = "INSTR({x}, {of})"
    length: str = "LENGTH({x})"
    joined: str = "({x} || {y})"
    greatest: str = "GREATEST"
    end: str = r"\z"  # of the text, in a regular expression; $ may overlook a line break


# COALESCE gives a domain's base type.
_POSTGRES_TYPE = "PG_TYPEOF(COALESCE({x}, NULL))"
_POSTGRES_NUMBERS = ("int2", "int4", "int8", "float4", "float8", "numeric", "bool")
_POSTGRES_IS_NUMBER = "{} IN ({})".format(
    _POSTGRES_TYPE, ", ".join(f"'{kind}'::REGTYPE" for kind in _POSTGRES_NUMBERS)
)


def _truths_as_digits(text: str) -> str:
    return f"REPLACE(REPLACE(CAST({{x}} AS {text}), 'true', '1'), 'false', '0')"


def _postgres_epoch(kind: str) -> str:
    # A cast inside the CASE could be tried on a view's constant while the query is planned.
    typed = f"{_POSTGRES_TYPE} = PG_TYPEOF(CAST(NULL AS {kind}))"
    iso = f"CASE WHEN {typed} THEN JSON_BUILD_ARRAY({{x}}) ->> 0 END"
    return f"EXTRACT(EPOCH FROM CAST({iso} AS {kind}))"


_DUCKDB_IS_NUMBER = (
    "REGEXP_MATCHES(TYPEOF({x}), '^(U?[A-Z]*INT(EGER)?$|FLOAT$|DOUBLE$|DECIMAL|BOOLEAN$)')"
)
_MYSQL_TYPE = "JSON_TYPE(JSON_EXTRACT(JSON_ARRAY({x}), '$[0]'))"
_MYSQL_IS_NUMBER = f"{_MYSQL_TYPE} IN ('INTEGER', 'UNSIGNED INTEGER', 'DOUBLE', 'DECIMAL', 'BIT')"
_MYSQL_TEXT = f"IF({_MYSQL_TYPE} = 'BIT', CONCAT(CAST({{x}} AS UNSIGNED)), CONCAT({{x}}))"
_TSQL_IS_NUMBER = "JSON_ARRAY({x}) LIKE '_[-0-9tf]%'"
_SPARK_IS_NUMBER = "TYPEOF({x}) RLIKE '^([a-z]*int$|float|double|decimal|boolean)'"

#: By sqlglot's names. Numbers go through their text, so that a REAL's 0.3 is the double 0.3.
DIALECTS = {
    "postgres": Dialect(
        "PostgreSQL",
        text='CAST({x} AS TEXT) COLLATE "C"',
        is_number=_POSTGRES_IS_NUMBER,
        number=f"NULLIF(CAST(CASE WHEN {_POSTGRES_IS_NUMBER} THEN {_truths_as_digits('TEXT')} END"
        " AS DOUBLE PRECISION), 'NaN')",
        seconds="CAST(COALESCE({}) AS DOUBLE PRECISION)".format(
            ", ".join(map(_postgres_epoch, ["DATE", "TIMESTAMP", "TIMESTAMPTZ", "INTERVAL"]))
        ),
        part="SPLIT_PART({x}, {by}, {n})",
        without_nul="{x}",
        to_double="CAST({x} AS DOUBLE PRECISION)",
        double="DOUBLE PRECISION",
        matches="{x} ~ {pattern}",
        substitute="REGEXP_REPLACE({x}, {pattern}, {by}, 'g')",
        position="STRPOS({x}, {of})",
        end="$",
    ),
    "sqlite": Dialect(
        "SQLite",
        text="CAST({x} AS TEXT) COLLATE BINARY",
        is_number="TYPEOF({x}) IN ('integer', 'real')",
        number="CASE WHEN TYPEOF({x}) IN ('integer', 'real') THEN CAST({x} AS REAL) END",
        # Adding no days turns 30 February into a day of March, which then differs from the cell.
        seconds="CASE WHEN {x} COLLATE BINARY IN (DATE({x}, '+0 days'), DATETIME({x}, '+0 days'))"
        " AND {x} >= '1' THEN ROUND(86400 * (JULIANDAY({x}) - 2440587.5)) END",
        part="COALESCE(JSON_EXTRACT('[' || REPLACE(JSON_QUOTE({x}), {by}, '\",\"') || ']',"
        " '$[{before}]'), '')",
        # Its functions stop at a NUL, but its JSON writes one out.
        without_nul=r"JSON_EXTRACT(REPLACE(REPLACE(JSON_QUOTE({x}), '\\', '\u005c'), '\u0000', ''),"
        " '$')",
        this_year="STRFTIME('%Y', 'now')",
        to_double="CAST({x} AS REAL)",
        double="REAL",
        greatest="MAX",
    ),
    "duckdb": Dialect(
        "DuckDB",
        text='CAST({x} AS TEXT) COLLATE "C"',
        is_number=_DUCKDB_IS_NUMBER,
        number="NULLIF(CASE WHEN TYPEOF({x}) = 'FLOAT' THEN TRY_CAST(CAST({x} AS TEXT) AS DOUBLE)"
        f" WHEN {_DUCKDB_IS_NUMBER} THEN TRY_CAST({{x}} AS DOUBLE) END, CAST('NaN' AS DOUBLE))",
        seconds="CASE WHEN TYPEOF({x}) IN ('DATE', 'TIMESTAMP', 'TIMESTAMP_NS')"
        " THEN EPOCH(TRY_CAST({x} AS TIMESTAMP))"
        " WHEN TYPEOF({x}) = 'TIMESTAMP WITH TIME ZONE' THEN EPOCH(TRY_CAST({x} AS TIMESTAMPTZ))"
        " WHEN TYPEOF({x}) = 'INTERVAL' THEN EPOCH(TRY_CAST({x} AS INTERVAL)) END",
        part="SPLIT_PART({x}, {by}, {n})",
        without_nul="REPLACE({x}, CHR(0), '')",
        matches="REGEXP_MATCHES({x}, {pattern})",
        substitute="REGEXP_REPLACE({x}, {pattern}, {by}, 'g')",
        end="$",
    ),
    "mysql": Dialect(
        "MySQL",
        # The older utf8mb4_bin ignores spaces at the end.
        text=f"CONVERT({_MYSQL_TEXT} USING utf8mb4) COLLATE utf8mb4_0900_bin",
        is_number=_MYSQL_IS_NUMBER,
        number=f"CASE WHEN {_MYSQL_IS_NUMBER} THEN CAST({_MYSQL_TEXT} AS DOUBLE) END",
        # A TIMESTAMP shows in the session's time zone, and a DATETIME has none.
        seconds=f"CAST(CASE {_MYSQL_TYPE} WHEN 'TIMESTAMP' THEN NULLIF(UNIX_TIMESTAMP({{x}}), 0)"
        " WHEN 'TIME' THEN TIME_TO_SEC({x}) END AS DOUBLE)",
        part="SUBSTRING_INDEX(SUBSTRING_INDEX(CONCAT({x}, REPEAT({by}, {n})), {by}, {n}),"
        " {by}, -1)",
        without_nul="REPLACE({x}, _utf8mb4 X'00', '')",
        to_double="CAST({x} AS DOUBLE)",
        exact="CONVERT({x} USING utf8mb4) COLLATE utf8mb4_0900_bin",
        matches="REGEXP_LIKE({x}, {pattern})",
        length="CHAR_LENGTH({x})",
        joined="CONCAT({x}, {y})",
    ),
    "tsql": Dialect(
        "SQL Server",
        # Style 126 writes times in ISO 8601 with their zone, and style 3 all digits of a float.
        text="CONVERT(NVARCHAR(4000), {x}, 126) COLLATE Latin1_General_100_BIN2",
        is_number=_TSQL_IS_NUMBER,
        number=f"CASE WHEN {_TSQL_IS_NUMBER} THEN TRY_CAST(CASE"
        " WHEN JSON_ARRAY({x}) NOT LIKE '%e%' THEN CONVERT(NVARCHAR(99), {x}, 126)"
        " WHEN DATALENGTH({x}) = 4"
        " THEN FORMAT(TRY_CAST(CONVERT(NVARCHAR(99), {x}, 3) AS REAL), 'R', 'en-US')"
        " ELSE CONVERT(NVARCHAR(99), {x}, 3) END AS FLOAT) END",
        seconds="CAST(NULL AS FLOAT)",
        part="COALESCE(JSON_VALUE('[\"' + REPLACE(STRING_ESCAPE({x}, 'json'), {by}, '\",\"')"
        " + '\"]', '$[{before}]'), '')",
        without_nul="REPLACE({x}, NCHAR(0), '')",
        this_year="YEAR(GETDATE())",
        to_double="TRY_CAST({x} AS FLOAT)",
        double="FLOAT",
        exact="{x} COLLATE Latin1_General_100_BIN2",
        position="CHARINDEX({of}, {x})",
        length="(DATALENGTH({x}) / 2)",  # LEN overlooks spaces at the end
        joined="({x} + {y})",
    ),
    "spark": Dialect(
        "Spark",
        text="CAST({x} AS STRING)",
        is_number=_SPARK_IS_NUMBER,
        number=f"NANVL(CASE WHEN {_SPARK_IS_NUMBER}"
        f" THEN TRY_CAST({_truths_as_digits('STRING')} AS DOUBLE) END, NULL)",
        seconds="CASE WHEN TYPEOF({x}) = 'timestamp'"
        " THEN UNIX_MICROS(TRY_CAST({x} AS TIMESTAMP)) / 1e6 END",
        part="SPLIT_PART({x}, {by}, {n})",
        without_nul="REPLACE({x}, CHR(0), '')",
        matches="{x} RLIKE {pattern}",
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
