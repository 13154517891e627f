"""What differs between databases: the few operations of which the whole query is built.

Each is a template in the database's own SQL. One that takes a column must compile for a column of
any type, since the query does not know the table.
"""

from typing import NamedTuple


class Dialect(NamedTuple):
    """A database's title, and its templates of a column or a text `{x}`."""

    title: str
    text: str  # any column, as text that compares letter by letter whatever its collation
    digits: str  # any column, in lower case and without padding; a number keeps all its digits
    number: str  # a column of numbers or truth values as the double that it shows, or else NULL
    seconds: str  # a column of times since 1970 in UTC; NULL leaves it to be read as text
    pick: str  # the number `{n}`, from 1, of a list
    is_plain: str = ""  # tests for a number such as -1.5e3, if a regular expression is not to
    to_double: str = "TRY_CAST({x} AS DOUBLE)"  # of text that is known to be a number
    plain_to_double: str = ""  # the same for text that may be "inf", if that differs
    part: str = "SPLIT_PART({x}, {by}, {n})"  # the piece number `{n}` between separators, or ''
    without_nul: str = "REPLACE({x}, CHR(0), '')"
    this_year: str = "EXTRACT(YEAR FROM CURRENT_DATE)"
    double: str = "DOUBLE"
    exact: str = "{x}"  # makes the query's own text compare letter by letter
    matches: str = ""  # a regular expression's test, where there is one
    substitute: str = "REGEXP_REPLACE({x}, {pattern}, {by})"
    position: str = "INSTR({x}, {of})"
    length: str = "LENGTH({x})"
    letter: str = "CHR({code})"
    concatenation: str = " || "
    greatest: str = "GREATEST"
    least: str = "LEAST"
    end: str = r"\z"  # of the text, in a regular expression; $ may overlook a line break
    fence: str = ""  # keeps the planner from repeating a step wherever its values are used


# COALESCE gives a domain's base type.
_POSTGRES_TYPE = "PG_TYPEOF(COALESCE({x}, NULL))"
_POSTGRES_IS_NUMBER = (
    f"{_POSTGRES_TYPE}::TEXT ~ '^((small|big)?int(eger)?|real|double precision|numeric|boolean)$'"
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
# Style 3 writes all digits of a float. Only a REAL has both 4 bytes and an exponent.
_TSQL_DIGITS = (
    "IIF(DATALENGTH({x}) = 4 AND JSON_ARRAY({x}) LIKE '_[-0-9]%e%',"
    " FORMAT(TRY_CAST(CONVERT(NVARCHAR(99), {x}, 3) AS REAL), 'R', 'en-US'),"
    " CONVERT(NVARCHAR(99), {x}, IIF(JSON_ARRAY({x}) LIKE '%e%', 3, 126)))"
)
_SPARK_IS_NUMBER = "TYPEOF({x}) RLIKE '^([a-z]*int$|float|double|decimal|boolean)'"

#: By sqlglot's names. Numbers go through their text, so that a REAL's 0.3 is the double 0.3.
DIALECTS = {
    "postgres": Dialect(
        "PostgreSQL",
        text='CAST({x} AS TEXT) COLLATE "C"',
        digits=r"""LOWER(BTRIM(CAST({x} AS TEXT), E' \t\r\n') COLLATE "C")""",
        pick="(ARRAY[{items}])[{n}]",
        number=f"NULLIF(CAST(CASE WHEN {_POSTGRES_IS_NUMBER} THEN {_truths_as_digits('TEXT')} END"
        " AS DOUBLE PRECISION), 'NaN')",
        seconds="CAST(COALESCE({}) AS DOUBLE PRECISION)".format(
            ", ".join(map(_postgres_epoch, ["DATE", "TIMESTAMP", "TIMESTAMPTZ", "INTERVAL"]))
        ),
        without_nul="{x}",
        to_double="CAST({x} AS DOUBLE PRECISION)",
        double="DOUBLE PRECISION",
        matches="{x} ~ {pattern}",
        substitute="REGEXP_REPLACE({x}, {pattern}, {by}, 'g')",
        position="STRPOS({x}, {of})",
        end="$",
        fence="OFFSET 0",
    ),
    "sqlite": Dialect(
        "SQLite",
        text="CAST({x} AS TEXT) COLLATE BINARY",
        digits="IIF(TYPEOF({x}) = 'real', {x}, LOWER(TRIM({x}, CHAR(32, 9, 10, 13))))",
        number="CASE WHEN TYPEOF({x}) IN ('integer', 'real') THEN CAST({x} AS REAL) END",
        seconds="NULL",
        pick="JSON_EXTRACT('[{items}]', '$[' || ({n} - 1) || ']')",
        # The comparison converts the text only if all of it is a number.
        is_plain="({x} IN ('inf', '-inf') OR CAST({x} AS NUMERIC) = {x})",
        plain_to_double="CAST(IIF({x} GLOB '*inf', REPLACE({x}, 'inf', '9e999'), {x}) AS REAL)",
        part="COALESCE(JSON_EXTRACT('[' || REPLACE(JSON_QUOTE({x}), {by}, '\",\"') || ']',"
        " '$[{before}]'), '')",
        # Its functions stop at a NUL, but its JSON writes one out.
        without_nul=r"JSON_EXTRACT(REPLACE(REPLACE(JSON_QUOTE({x}), '\\', '\u005c'), '\u0000', ''),"
        " '$')",
        this_year="STRFTIME('%Y', 'now')",
        to_double="CAST({x} AS REAL)",
        double="REAL",
        letter="CHAR({code})",
        greatest="MAX",
        least="MIN",
        fence="LIMIT 1 OFFSET 0",
    ),
    "duckdb": Dialect(
        "DuckDB",
        text='CAST({x} AS TEXT) COLLATE "C"',
        digits=r"LOWER(REGEXP_REPLACE(CAST({x} AS TEXT), '^\s+|\s+$', '', 'g'))",
        pick="[{items}][{n}]",
        # Its casts would also take 1_000, NaN and a minus after a plus.
        is_plain="TRY_CAST({x} AS DOUBLE) IS NOT NULL AND NOT REGEXP_MATCHES({x}, '[_a]|[+]-')",
        number="NULLIF(CASE WHEN TYPEOF({x}) = 'FLOAT' THEN TRY_CAST(CAST({x} AS TEXT) AS DOUBLE)"
        f" WHEN {_DUCKDB_IS_NUMBER} THEN TRY_CAST({{x}} AS DOUBLE) END, CAST('NaN' AS DOUBLE))",
        seconds="CASE WHEN TYPEOF({x}) IN ('DATE', 'TIMESTAMP', 'TIMESTAMP_NS')"
        " THEN EPOCH(TRY_CAST({x} AS TIMESTAMP))"
        " WHEN TYPEOF({x}) = 'TIMESTAMP WITH TIME ZONE' THEN EPOCH(TRY_CAST({x} AS TIMESTAMPTZ))"
        " WHEN TYPEOF({x}) = 'INTERVAL' THEN EPOCH(TRY_CAST({x} AS INTERVAL)) END",
        matches="REGEXP_MATCHES({x}, {pattern})",
        substitute="REGEXP_REPLACE({x}, {pattern}, {by}, 'g')",
        end="$",
    ),
    "mysql": Dialect(
        "MySQL",
        # The older utf8mb4_bin ignores spaces at the end.
        text=f"CONVERT({_MYSQL_TEXT} USING utf8mb4) COLLATE utf8mb4_0900_bin",
        digits="LOWER(TRIM(REGEXP_REPLACE(CONCAT({x}), '[[:space:]]', ' ')))",
        pick="ELT({n}, {items})",
        # It would compile a named pattern again for each row.
        is_plain="LENGTH({x}) < 99 AND {x} REGEXP"
        " '^[-+]?(inf|[0-9]*[.]?[0-9]+|[0-9]+[.])((?<!f)e[-+]?[12]?[0-9][0-9]?)?$'",
        plain_to_double="CAST(REPLACE({x}, 'inf', '1.7e308') AS DOUBLE)",
        number=f"CASE WHEN {_MYSQL_IS_NUMBER} THEN CAST({_MYSQL_TEXT} AS DOUBLE) END",
        # A TIMESTAMP shows in the session's time zone, and a DATETIME has none.
        seconds=f"CAST(CASE {_MYSQL_TYPE} WHEN 'TIMESTAMP' THEN NULLIF(UNIX_TIMESTAMP({{x}}), 0)"
        " WHEN 'TIME' THEN TIME_TO_SEC({x}) END AS DOUBLE)",
        part="SUBSTRING_INDEX(SUBSTRING_INDEX(CONCAT({x}, REPEAT({by}, {n})), {by}, {n}),"
        " {by}, -1)",
        without_nul="REPLACE({x}, _utf8mb4 X'00', '')",
        to_double="CAST({x} AS DOUBLE)",
        exact="CONVERT({x} USING utf8mb4) COLLATE utf8mb4_0900_bin",
        matches="REGEXP_LIKE({x}, {pattern}, 'c')",
        length="CHAR_LENGTH({x})",
        letter="_utf8mb4 X'{utf8}'",
        concatenation="",
        fence="LIMIT 1",
    ),
    "tsql": Dialect(
        "SQL Server",
        # Style 126 writes times in ISO 8601 with their zone.
        text="CONVERT(NVARCHAR(4000), {x}, 126) COLLATE Latin1_General_100_BIN2",
        digits=f"LOWER(TRIM({_TSQL_DIGITS}))",
        number=f"CASE WHEN JSON_ARRAY({{x}}) LIKE '_[-0-9tf]%' THEN TRY_CAST({_TSQL_DIGITS}"
        " AS FLOAT) END",
        pick="CHOOSE({n}, {items})",
        is_plain="TRY_CAST({x} AS FLOAT) IS NOT NULL AND {x} LIKE '%[0-9]%'",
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
        letter="NCHAR({code})",
        concatenation=" + ",
    ),
    "spark": Dialect(
        "Spark",
        text="CAST({x} AS STRING)",
        digits=r"LOWER(BTRIM(CAST({x} AS STRING), ' \t\r\n'))",
        # In ANSI mode, ELEMENT_AT itself may give an item for a place that is NULL.
        pick="TRY_ELEMENT_AT(ARRAY({items}), {n})",
        number=f"NANVL(CASE WHEN {_SPARK_IS_NUMBER}"
        f" THEN TRY_CAST({_truths_as_digits('STRING')} AS DOUBLE) END, NULL)",
        seconds="CASE WHEN TYPEOF({x}) = 'timestamp'"
        " THEN UNIX_MICROS(TRY_CAST({x} AS TIMESTAMP)) / 1e6 END",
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
