"""The four kinds of attribute. Each turns tokens into floats, and makes its Orange variable."""

import re
from collections.abc import Callable
from datetime import tzinfo
from math import inf, isinf, nan

from Orange.data import ContinuousVariable, DiscreteVariable, StringVariable, TimeVariable, Variable

from .dates import DatePattern
from .problems import Inexact, shown
from .tokens import BRACES, MISSING, quoted, unquoted

#: What Java reads as a number and Python does not: hexadecimal, and a type's letter at the end.
_JAVA_NUMBER = re.compile(
    r"([+-]?0x[\da-f.]+p[+-]?\d+)[fd]?|([\d.e+-]+)[fd]?|([+-]?(?:nan|inf|infinity))",
    re.ASCII | re.IGNORECASE,
)
_WHITESPACE = "".join(map(chr, range(0x21)))


class Attribute:
    """A declared attribute.

    `convert` takes a token. It raises a ValueError whose text completes "The value ...", or
    `Inexact`. `weight` is the attribute weight that newer versions of Weka may declare.
    """

    convert: Callable[..., float]

    def __init__(self, name: str) -> None:
        self.name = name
        self.weight: float | None = None

    def variable(self, decimals: int, sparse: bool) -> Variable:
        """Make the variable, once all values are read. `decimals` is the most that one has."""
        raise NotImplementedError


class Numeric(Attribute):
    """`numeric`, `real` or `integer`, which are all the same to Weka."""

    def convert(self, token: str) -> float:
        """Read a number as Java does."""
        if token == MISSING:
            return nan
        match = _JAVA_NUMBER.fullmatch(unquoted(token).strip(_WHITESPACE))
        try:
            if not match:
                raise ValueError
            value = float.fromhex(match[1]) if match[1] else float(match[2] or match[3])
        except OverflowError:
            value = inf
        except ValueError:
            raise ValueError("is not a number") from None
        if isinf(value):
            raise Inexact(nan, "is infinite, which Orange cannot hold, and is read as missing")
        return value

    def variable(self, decimals: int, sparse: bool) -> Variable:
        return ContinuousVariable(self.name, number_of_decimals=decimals, sparse=sparse)


class Nominal(Attribute):
    """A list of values in braces."""

    def __init__(self, name: str, values: list[str]) -> None:
        super().__init__(name)
        self.values = values
        self.convert = _Codes(values).__getitem__

    def variable(self, decimals: int, sparse: bool) -> Variable:
        return DiscreteVariable(self.name, self.values, sparse=sparse)


class Text(Attribute):
    """`string`. A value is an index into `texts`, where 0 is the empty text."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.texts = [""]

    def convert(self, token: str) -> float:
        if token == MISSING:
            return 0
        self.texts.append(_word(token))
        return len(self.texts) - 1

    def variable(self, decimals: int, sparse: bool) -> Variable:
        return StringVariable(self.name)


class Date(Attribute):
    """`date`. A value is the seconds since 1970 in UTC."""

    def __init__(self, name: str, pattern: str) -> None:
        super().__init__(name)
        self._quoted, self._pattern = shown(pattern), DatePattern(pattern)
        self._zones: set[tzinfo | None] = set()

    def convert(self, token: str) -> float:
        if token == MISSING:
            return nan
        try:
            moment, rest = self._pattern.parse(_word(token))
        except ValueError:
            problem = f"is not a date of the pattern {self._quoted}"
            if self._pattern.has_zone_name:
                problem += ". Write the zone as an offset, such as +0530"
            raise ValueError(problem) from None
        self._zones.add(moment.tzinfo)
        if rest.strip():
            reason = f"goes on past the pattern {self._quoted}, and the rest is ignored"
            raise Inexact(moment.timestamp(), reason)
        return moment.timestamp()

    def variable(self, decimals: int, sparse: bool) -> Variable:
        have_date, have_time = int(self._pattern.has_date), int(self._pattern.has_time)
        variable = TimeVariable(self.name, have_date=have_date, have_time=have_time, sparse=sparse)
        if len(self._zones) == 1:
            (variable.timezone,) = self._zones
        return variable


class _Codes(dict[str, float]):
    """The index of each token's value. A token is unquoted only the first time that it is met."""

    def __init__(self, values: list[str]) -> None:
        super().__init__({MISSING: nan})
        self._indices = {value: float(index) for index, value in enumerate(values)}

    def __missing__(self, token: str) -> float:
        if (value := _word(token)) not in self._indices:
            declared = [quoted(value)[:20] for value in list(self._indices)[:6]]
            more = ", ..." if len(self._indices) > len(declared) else ""
            raise ValueError(f"is not among those declared: {{{', '.join(declared)}{more}}}")
        self[token] = self._indices[value]
        return self[token]


class _Floats(dict[str, float]):
    __missing__ = float


#: `float`, and NaN for `?`, with no Python call in between.
float_or_missing = _Floats({MISSING: nan}).__getitem__


def _word(token: str) -> str:
    if token in BRACES:
        raise ValueError("is a brace, which needs quotes")
    return unquoted(token)
