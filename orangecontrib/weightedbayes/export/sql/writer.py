"""Writes the small expressions of one dialect: literals, tests of text, cases and sums.

Users' text enters a query only through `Writer.text` and `Writer.name`, and so never a comment.
"""

import json
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction

import sqlglot
from sqlglot import exp

from ...report.rules import runs
from .dialects import DIALECTS

#: The alias of the user's table.
ROW = "input_row"
#: SQLite takes 127 arguments to a function, and sums that are 1,000 deep.
GROUP = 100
#: SQLite's parser overflows at about twice as many calls inside each other.
MOST_NESTED = 10
#: Patterns escape these: a database's encoding may lack one, and drivers take % for a parameter.
_UNSAFE = re.compile(r"[^ -~]|%")


def grouped(parts: Sequence[str], combine: Callable[[Sequence[str]], str]) -> str:
    """Combine the parts, in groups if they are many."""
    if len(parts) <= GROUP:
        return combine(parts)
    return grouped([combine(parts[i : i + GROUP]) for i in range(0, len(parts), GROUP)], combine)


def indented(sql: str) -> str:
    """Indent all lines but the first. That is safe, as no literal holds a bare line break."""
    return sql.replace("\n", "\n  ")


def case(branches: Iterable[tuple[str, str]], other: str | None = None, subject: str = "") -> str:
    """Write a CASE with a line for each branch."""
    lines = [f"WHEN {when} THEN {then}" for when, then in branches]
    if not lines:
        return other or "NULL"
    lines += [] if other is None else [f"ELSE {other}"]
    if len(lines) < 3 and "\n" not in (line := " ".join(lines)) and len(line + subject) < 90:
        return f"{f'CASE {subject}'.rstrip()} {line} END"
    return indented("\n".join([f"CASE {subject}".rstrip(), *lines])) + "\nEND"


def coalesce(parts: Sequence[str]) -> str:
    """Write the first of the parts that is not NULL."""
    return indented("COALESCE(\n" + ",\n".join(parts)) + "\n)" if parts[1:] else parts[0]


def total(parts: Sequence[str]) -> str:
    """Write a sum in brackets, with each term on a new line."""
    return grouped(parts, lambda g: indented("(\n" + "\n+ ".join(g)) + "\n)" if g[1:] else g[0])


class Writer:
    """Expressions in one dialect. Arguments named `x` are SQL, and other texts are plain."""

    #: Stands for a line break in a name until the query is laid out. No name holds a NUL.
    BREAK = "\0"

    def __init__(self, dialect: str, column_end: str = "") -> None:
        self.column_end = column_end
        self.key, self.dialect = dialect, DIALECTS[dialect]
        self._generator = sqlglot.Dialect.get_or_raise(dialect).generator()

    def number(self, value: float) -> str:
        """Write a literal that is read back as exactly this double."""
        text = repr(value := float(value) + 0.0).removesuffix(".0")
        if self.key == "sqlite":
            # Its parser may round the wrong way from a decimal that lies between two doubles.
            if abs(Fraction(text) - Fraction(value)) > 0.45 * math.ulp(value):
                text = f"{value:.18g}"
        elif self.key != "postgres" and "." in text and "e" not in text:
            text += "e0"  # without an exponent it is a DECIMAL, which converts inexactly
        return text

    def text(self, value: str) -> str:
        """Write a string that means the same under every setting of the server."""
        if self.key == "mysql" and ("\\" in value or not value.isprintable()):
            return f"_utf8mb4 X'{value.encode().hex()}'"  # NO_BACKSLASH_ESCAPES may be set
        if self.key == "postgres" and "\\" in value:
            return "E" + self._quoted(value.replace("\\", "\\\\"))
        if self.key == "spark":  # it would put a variable in the place of ${x}
            return self._quoted(value).replace("${", "$\\{")
        if self.key == "tsql" and not (value.isascii() and value.isprintable()):
            # It would drop a backslash before a line break.
            return " + ".join("N" + self._quoted(p) for p in re.split(r"(?<=\\)(?=[\r\n])", value))
        return self._quoted(value)

    def _quoted(self, value: str) -> str:
        return self._generator.sql(exp.Literal.string(value)).replace("\n", self.BREAK)

    def texts(self, values: Iterable[str]) -> str:
        """Write the list that follows IN."""
        return f"({', '.join(map(self.text, values))})"

    def name(self, *parts: str) -> str:
        """Write a quoted name, after the names of what holds it."""
        quoted = ".".join(self._generator.sql(exp.to_identifier(p, quoted=True)) for p in parts)
        if self.key == "spark" and "${" in quoted:  # only a string can keep ${x} as it is
            return f"IDENTIFIER({self.text(quoted)})"
        return quoted.replace("\n", self.BREAK)

    def column(self, name: str) -> str:
        """Write a column of the user's table, by its feature's name."""
        name += self.column_end
        return self.name(ROW, name) if "${" in name else f"{ROW}.{self.name(name)}"

    def double(self, x: str) -> str:
        """Make a number a double."""
        return f"CAST({x} AS {self.dialect.double})"

    def greatest(self, parts: Sequence[str]) -> str:
        """Write the largest of numbers that are not NULL."""
        name = self.dialect.greatest
        return grouped(parts, lambda g: f"{name}({', '.join(g)})" if g[1:] else g[0])

    def length(self, x: str) -> str:
        """Count a text's letters."""
        return self.dialect.length.format(x=x)

    def position(self, x: str, of: str) -> str:
        """Find where a text first holds another, from 1; or 0."""
        return self.dialect.position.format(x=x, of=self.text(of))

    def piece(self, x: str, start: str | int, length: str | int = 4000) -> str:
        """Take some letters, counting from 1."""
        return f"SUBSTRING({x}, {start}, {length})"

    def part(self, x: str, by: str, n: int) -> str:
        """Split a text, and take the part number `n` from 1, or ''."""
        return self.dialect.part.format(x=x, by=self.text(by), n=n, before=n - 1)

    def joined(self, x: str, y: str) -> str:
        """Put two texts together."""
        return self.dialect.joined.format(x=x, y=y)

    def like(self, x: str, *globs: str) -> str:
        """Test whether a text fits any of some patterns with *, ? and [sets], as in SQLite."""
        if self.dialect.matches:
            signs = {"*": ".*", "?": "."} | {sign: f"[{sign}]" for sign in ".+()$"}
            return self.matches(x, "|".join(_respelt(glob, signs) for glob in globs))
        if self.key == "sqlite":
            tests = [f"{x} GLOB {self.text(glob)}" for glob in globs]
        else:
            signs = {"*": "%", "?": "_", "%": "[%]", "_": "[_]"}
            tests = [f"{x} LIKE {self.text(_respelt(glob, signs))}" for glob in globs]
        return f"({' OR '.join(tests)})" if tests[1:] else tests[0]

    def matches(self, x: str, pattern: str) -> str:
        """Test whether a whole text fits a regular expression, in a dialect that has them."""
        whole = f"^({pattern}){self.dialect.end}"
        return self.dialect.matches.format(x=x, pattern=self._pattern(whole))

    def trimmed(self, x: str, letters: str) -> str:
        """Drop some letters from both ends of a text."""
        if self.dialect.matches:
            some = f"[{_set(letters)}]+"
            return self._substituted(x, f"^{some}|{some}{self.dialect.end}", "")
        codes = [str(ord(letter)) for letter in letters]
        if letters.isprintable():
            some = self.text(letters)
        elif self.key == "tsql":
            some = "+".join(f"NCHAR({code})" for code in codes)
        else:
            some = f"CHAR({','.join(codes)})"
        return f"TRIM({some} FROM {x})" if self.key == "tsql" else f"TRIM({x}, {some})"

    def swapped(self, x: str, letters: str, by: str) -> str:
        """Put a text in the place of each of some letters."""
        if self.dialect.matches and (letters[1:] or _UNSAFE.match(letters)):
            return self._substituted(x, f"[{_set(letters)}]", by)
        return self.replaced(x, dict.fromkeys(letters, by))

    def replaced(self, x: str, pairs: Mapping[str, str]) -> str:
        """Replace each of some texts in turn."""
        if self.key == "sqlite" and len(pairs) > MOST_NESTED:
            listed = self.text(json.dumps(list(pairs.items()), ensure_ascii=False))
            old, new = (f"JSON_EXTRACT(pairs, '$[' || i || '][{side}]')" for side in (0, 1))
            return (
                f"(WITH RECURSIVE turns(i, t, pairs) AS (SELECT 0, {x}, {listed} UNION ALL SELECT"
                f" i + 1, REPLACE(t, {old}, {new}), pairs FROM turns WHERE i < {len(pairs)})"
                f" SELECT t FROM turns WHERE i = {len(pairs)})"
            )
        for old, new in pairs.items():
            x = f"REPLACE({x}, {self.text(old)}, {self.text(new)})"
        return x

    def _substituted(self, x: str, pattern: str, by: str) -> str:
        return self.dialect.substitute.format(x=x, pattern=self._pattern(pattern), by=self.text(by))

    def _pattern(self, pattern: str) -> str:
        form = "\\u{:04x}" if self.key == "postgres" else "\\x{{{:x}}}"
        pattern = _UNSAFE.sub(lambda found: form.format(ord(found[0])), pattern)
        if self.key != "mysql" or "\\" not in pattern:
            return self.text(pattern)
        # This keeps it readable, whatever a backslash means to the server.
        return f"REPLACE({self.text(pattern.replace(chr(92), '&'))}, '&', _utf8mb4 X'5c')"


def _set(letters: str) -> str:
    """Write the inside of a [set], with a range for each run of letters."""
    found = runs(sorted(map(ord, letters.replace("-", ""))))
    ranges = (chr(first) + f"-{chr(last)}" * (last > first) for first, last in found)
    return "-" * ("-" in letters) + "".join(ranges)


def _respelt(glob: str, signs: Mapping[str, str]) -> str:
    """Replace the signs of a pattern that stand outside its [sets]."""
    return re.sub(r"\[.+?\]|.", lambda found: signs.get(found[0], found[0]), glob)
