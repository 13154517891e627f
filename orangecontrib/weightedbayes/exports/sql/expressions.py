"""The expressions of a scorecard's query: literals, values, bins and tables of scores."""

import math
import sys
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache

import numpy as np
import sqlglot
from sqlglot import exp

from ...columns.cells import TRUTHS, spellings
from ...columns.features import BLANK, Feature
from ..parts import is_short_number
from .dialects import DIALECTS
from .steps import ROW, Node, grouped


class Writer:
    """Writes the expressions of one dialect. Bins count from 1, and NULL is missing."""

    def __init__(self, dialect: str) -> None:
        self.name, self.dialect = dialect, DIALECTS[dialect]
        self.generator = sqlglot.Dialect.get_or_raise(dialect).generator(pretty=True)

    def number(self, value: float) -> Node:
        """Write a literal that is read back as exactly this double."""
        text = repr(value := float(value)).removesuffix(".0")
        if self.name == "sqlite":
            # Its parser may round the wrong way from a decimal that lies between two doubles.
            if abs(Fraction(text) - Fraction(value)) > 0.45 * math.ulp(value):
                text = f"{value:.18g}"
        elif self.name != "postgres" and "." in text and "e" not in text:
            text += "e0"  # without an exponent it is a DECIMAL, which converts inexactly
        return exp.Literal(this=text, is_string=False)

    def text(self, value: str) -> Node:
        """Write a string."""
        return exp.National(this=value) if self.name == "tsql" else exp.Literal.string(value)

    def greatest(self, parts: Sequence[Node]) -> Node:
        """Write the largest of numbers that are not NULL."""
        name = "MAX" if self.name == "sqlite" else "GREATEST"
        return grouped(
            [part.copy() for part in parts],
            lambda g: exp.Anonymous(this=name, expressions=list(g)) if len(g) > 1 else g[0],
        )

    # sqlglot would break each WHEN in two and run the terms of a sum together, so the next two
    # lay out the parts that it has written.

    def case(
        self, subject: Node | None, branches: Iterable[tuple[Node, Node]], other: Node | None = None
    ) -> Node:
        """Write a CASE with a line for each branch."""
        sql = self.generator.sql
        lines = [f"WHEN {sql(when)} THEN {sql(then)}" for when, then in branches]
        lines += [] if other is None else [f"ELSE {sql(other)}"]
        body = "\n".join([f"CASE {sql(subject)}".rstrip(), *lines])
        return exp.Var(this=body.replace("\n", "\n  ") + "\nEND")

    def sum(self, parts: Sequence[Node]) -> Node:
        """Write a sum in brackets, with each term on a new line."""

        def add(group: Sequence[Node]) -> Node:
            body = "(\n" + "\n+ ".join(map(self.generator.sql, group))
            return exp.Var(this=body.replace("\n", "\n  ") + "\n)") if group[1:] else group[0]

        return grouped(parts, add)

    def value(self, feature: Feature) -> Node:
        """Read a column as text, a number or seconds."""
        template = self.dialect.number if feature.categories is None else self.dialect.text
        if feature.kind == "time":
            of_day = feature.form == "time of day" and self.dialect.seconds_of_day
            template = of_day or self.dialect.seconds
        return self._filled(template, exp.column(exp.to_identifier(feature.name, True), ROW))

    def bin(self, feature: Feature, value: Node) -> Node:
        """Find the number of a value's bin or category."""
        if feature.categories is not None:
            return self._category(feature.categories, value)
        tests = [
            value < self.number(cut) if cut < math.inf else value <= self.number(sys.float_info.max)
            for cut in feature.cuts or ()
        ]
        branches = [(test, exp.convert(i)) for i, test in enumerate(tests, 1)]
        blank = value.is_(exp.null()), exp.null()
        if not branches:  # a CASE needs a WHEN, and SQL Server one that is not all NULL
            return self.case(None, [(blank[0].not_(), exp.convert(1))])
        return self.case(None, [blank, *branches], exp.convert(feature.size))

    def _category(self, categories: Sequence[str], value: Node) -> Node:
        """Match as `cells.codes_of` does: exactly, in another letter case, or as a number."""
        plain = {code: key for key, code in spellings(categories).items()}
        exact: list[tuple[Node, Node]] = []
        loose: list[tuple[Node, Node]] = []
        numbers: list[tuple[Node, Node]] = []
        for code, category in enumerate(categories):
            key, place = plain.get(code), exp.convert(code + 1)
            if is_short_number(key):
                numbers.append((self.number(key), place))
                loose += [(self.text(word), place) for word in TRUTHS if TRUTHS[word] == key]
            elif key is not None and category.isascii():
                loose.append((self.text(category.strip().lower()), place))
            elif key is not None:  # each database has its own idea of other alphabets' cases
                loose.append((exp.Lower(this=self.text(category.strip())), place))
            if not isinstance(key, str) or not (category.isascii() and category.isprintable()):
                exact.append((self.text(category), place))
        ways = (
            (value, exact),
            (exp.Lower(this=exp.Trim(this=value.copy())), loose),
            (self._filled(self.dialect.number_in_text, value), numbers),
        )
        cases = [self.case(subject, branches) for subject, branches in ways if branches]
        if len(cases) > 1:
            return exp.Coalesce(this=cases[0], expressions=cases[1:])
        return cases[0] if cases else exp.cast(exp.null(), "INT")

    def look_up(self, scores: np.ndarray, axes: Sequence[tuple[Node, Sequence[str]]]) -> Node:
        """Pick a score from a table. Each axis has a bin's column, and the bins' labels."""
        if not axes or (scores == scores.flat[0]).all():
            return self.number(scores.flat[0])
        (column, labels), *others = axes
        entries = [self.look_up(line, others) for line in scores]
        for entry, label in zip(entries, (*labels, BLANK), strict=True):
            entry.comments = [label]
        *known, missing = entries
        branches = [(exp.convert(i), entry) for i, entry in enumerate(known, 1)]
        return self.case(column, branches, missing) if branches else missing

    def _filled(self, template: str, column: Node) -> Node:
        return _parsed(template, self.name).transform(
            lambda node: (
                column.copy() if isinstance(node, exp.Column) and node.name == "x" else node
            )
        )


@cache
def _parsed(template: str, dialect: str) -> Node:
    return sqlglot.parse_one(template, dialect=dialect)
