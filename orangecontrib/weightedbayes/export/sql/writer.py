"""Writes the small expressions of one dialect: literals, tests of text, cases and sums.

Users' text enters a query only through `Writer.text` and `Writer.name`, and so never a comment.
"""

import json
import math
import re
import textwrap
from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import product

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
WIDTH = 100
#: Stands for infinity, for which SQL has no literal.
INFINITY = 1.7e308
#: Strings escape these. A backslash depends on settings, and Spark takes ${x} for a variable.
_NOT_PLAIN = re.compile(r"[^ -~]|\\|(?<=\$)\{")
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
    """Write a CASE on one line if it is short, and else with a line for each branch."""
    lines = [f"WHEN {when} THEN {then}" for when, then in branches]
    if not lines:
        return other or "NULL"
    is_single, start = len(lines) == 1, f"CASE {subject}".rstrip()
    if other is not None:
        lines.append(f"ELSE {other}")
    line = " ".join([start, *lines, "END"])
    if "\n" not in line and (is_single or len(line) < WIDTH):
        return line
    return indented("\n".join([start, *lines])) + "\nEND"


def coalesce(parts: Sequence[str]) -> str:
    """Write the first of the parts that is not NULL."""
    return indented("COALESCE(\n" + ",\n".join(parts)) + "\n)" if parts[1:] else parts[0]


def total(parts: Sequence[str]) -> str:
    """Write a sum in brackets, with each term on a new line."""
    return grouped(parts, lambda g: indented("(\n" + "\n+ ".join(g)) + "\n)" if g[1:] else g[0])


def comment(sentences: str) -> str:
    """Write our own words for the reader."""
    return f"/* {textwrap.fill(sentences, WIDTH - 6, subsequent_indent='   ')} */"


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

    def cut(self, value: float) -> str:
        """Write a number that a double is compared with. A short DECIMAL converts exactly."""
        text = self.number(min(value, INFINITY))
        return text.removesuffix("e0") if len(text) < 16 else text

    def text(self, value: str) -> str:
        """Write a string in ASCII, so that no setting of the client or the server changes it."""
        if not _NOT_PLAIN.search(value):
            return self._quoted(value)
        if self.key in ("postgres", "spark"):
            escaped = _NOT_PLAIN.sub(lambda found: _escape(found[0]), value)
            if self.key == "spark":
                return "'{}'".format(escaped.replace("'", "\\'"))
            return "E'{}'".format(escaped.replace("'", "''"))
        plain = r"([ -\[\]-~]+)" if self.key == "mysql" else "([ -~]+)"
        pieces = [
            self._letter(letter) if letter else self._quoted(run)
            for run, letter in re.findall(f"(?s){plain}|(.)", value)
        ]
        return grouped(pieces, lambda group: self.joined(*group))

    def _letter(self, letter: str) -> str:
        # SQL Server's letters are those of UTF-16.
        codes = array("H", letter.encode("utf-16"))[1:] if self.key == "tsql" else [ord(letter)]
        template, utf8 = self.dialect.letter, letter.encode().hex()
        return " + ".join(template.format(code=code, utf8=utf8) for code in codes)

    def _quoted(self, value: str) -> str:
        return self._generator.sql(exp.Literal.string(value))

    def texts(self, values: Iterable[str]) -> str:
        """Write the list that follows IN."""
        return f"({', '.join(map(self.text, values))})"

    def name(self, *parts: str) -> str:
        """Write a quoted name, after the names of what holds it."""
        quoted = ".".join(map(self._identifier, parts))
        if self.key == "spark" and "${" in quoted:  # only a string can keep ${x} as it is
            return f"IDENTIFIER({self.text(quoted)})"
        return quoted.replace("\n", self.BREAK)

    def _identifier(self, name: str) -> str:
        quoted = self._generator.sql(exp.to_identifier(name, quoted=True))
        if self.key != "postgres" or name.isascii():
            return quoted
        escaped = re.sub(r"[^ -~]|\\", lambda found: f"\\+{ord(found[0]):06X}", quoted)
        return "U&" + escaped.replace("\\+00", "\\")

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
        """Find where a text first holds another, which is SQL too, from 1; or 0."""
        return self.dialect.position.format(x=x, of=of)

    def piece(self, x: str, start: str | int, length: str | int = 4000) -> str:
        """Take some letters, counting from 1."""
        return f"SUBSTRING({x}, {start}, {length})"

    def part(self, x: str, by: str, n: int) -> str:
        """Split a text, and take the part number `n` from 1, or ''."""
        return self.dialect.part.format(x=x, by=self.text(by), n=n, before=n - 1)

    def joined(self, *xs: str) -> str:
        """Put texts together."""
        operator = self.dialect.concatenation
        return f"({operator.join(xs)})" if operator else f"CONCAT({', '.join(xs)})"

    def like(self, x: str, *globs: str) -> str:
        """Test whether a text fits any of some patterns with *, ?, [sets] and {choi|ces}."""
        if self.dialect.matches:
            signs = {"*": ".*", "?": "."} | {sign: f"[{sign}]" for sign in ".+()$"}
            signs |= {"{": "(", "}": ")"}
            return self.matches(x, "|".join(_respelt(glob, signs) for glob in globs))
        globs = tuple(one for glob in globs for one in _spelt_out(glob))
        if self.key == "sqlite":
            tests = [f"{x} GLOB {self.text(glob)}" for glob in globs]
        else:
            signs = {"*": "%", "?": "_", "%": "[%]", "_": "[_]"}
            tests = [f"{x} LIKE {self.text(_respelt(glob, signs))}" for glob in globs]
        return f"({' OR '.join(tests)})" if tests[1:] else tests[0]

    def matches(self, x: str, pattern: str) -> str:
        """Test whether a whole text fits a regular expression, in a dialect that has them."""
        return self.dialect.matches.format(x=x, pattern=self.whole(pattern))

    def whole(self, pattern: str) -> str:
        """Write a regular expression that must fit all of a text."""
        return self._pattern(f"^({pattern}){self.dialect.end}")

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
            listed = self.text(json.dumps(list(pairs.items())))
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
        if self.key == "postgres" and "\\" in pattern:
            return "E" + self._quoted(pattern.replace("\\", "\\\\"))
        if self.key != "mysql" or "\\" not in pattern:
            return self._quoted(pattern)
        # This keeps it readable, whatever a backslash means to the server.
        return f"REPLACE({self.text(pattern.replace(chr(92), '&'))}, '&', _utf8mb4 X'5c')"


def _escape(letter: str) -> str:
    if letter == "\\":
        return 2 * letter
    return f"\\u{ord(letter):04x}" if ord(letter) < 2**16 else f"\\U{ord(letter):08x}"


def _set(letters: str) -> str:
    """Write the inside of a [set], with a range for each run of letters."""
    found = runs(sorted(map(ord, letters.replace("-", ""))))
    ranges = (chr(low) if low == high else f"{chr(low)}-{chr(high)}" for low, high in found)
    return ("-" if "-" in letters else "") + "".join(ranges)


def _spelt_out(glob: str) -> list[str]:
    """Make a pattern for each way through the {choi|ces} of one."""
    pieces = (piece.split("|") for piece in re.split("[{}]", glob))
    return list(map("".join, product(*pieces)))


def _respelt(glob: str, signs: Mapping[str, str]) -> str:
    """Replace the signs of a pattern that stand outside its [sets]."""
    return re.sub(r"\[.+?\]|.", lambda found: signs.get(found[0], found[0]), glob)
