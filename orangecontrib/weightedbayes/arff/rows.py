"""A file's rows, dense and sparse, gathered into one matrix of floats."""

import re
from array import array
from collections.abc import Callable, Iterable, Sequence
from itertools import compress
from math import inf, isfinite
from operator import call, lt

import numpy as np
import scipy.sparse as sp

from .attributes import Attribute, Nominal, Numeric, float_or_missing
from .header import weight_in
from .problems import Inexact, Losses, shown
from .tokens import MISSING, Line, is_unclosed, unquoted

_INDEX = re.compile(r"[+-]?0*(\d{1,18})", re.ASCII)


class Rows:
    """Takes the lines after `@data`, one at a time."""

    def __init__(self, attributes: list[Attribute], losses: Losses) -> None:
        self._attributes, self._losses = attributes, losses
        self._is_numeric = [isinstance(attribute, Numeric) for attribute in attributes]
        # Numbers take most of a file's time, so rows with nothing missing get the bare `float`.
        self._complete, self._converters = (
            [number if isinstance(a, Numeric) else a.convert for a in attributes]
            for number in (float, float_or_missing)
        )
        self._columns = {str(index): index for index in range(len(attributes))}
        # An omitted value means the first declared one, which these do not have.
        self._valueless = [
            i for i, a in enumerate(attributes) if isinstance(a, Nominal) and not a.values
        ]
        self._dense, self._stored = array("d"), array("d")
        self._indices, self._ends = array("i"), array("q", [0])
        self._is_sparse = array("b")
        self._weights: dict[int, float] = {}

    def add(self, line: Line) -> None:
        """Read a line's row."""
        tokens, sparse = line.tokens, line.tokens[0] == "{"
        if is_unclosed(tokens[-1]):
            self._losses.note(
                "quote", f"Line {line.number}: a quote is not closed, and ends with the line."
            )
        if sparse and "}" not in tokens:
            raise line.error("a row that starts with { needs a } at its end.")
        end = tokens.index("}") + 1 if sparse else len(self._attributes)
        if len(tokens) != end:
            weight = weight_in(tokens[end:])
            if weight is None:
                raise line.error(self._misfit(tokens, end, sparse))
            self._weights[len(self._is_sparse)] = weight
        if sparse:
            self._add_sparse(line, tokens[1 : end - 1])
        else:
            converters = self._converters if MISSING in tokens else self._complete
            values = _quickly(tokens, converters, self._is_numeric)
            self._dense.fromlist(values or self._carefully(line, range(end), tokens))
        self._is_sparse.append(sparse)

    def matrix(self) -> np.ndarray | sp.csr_matrix:
        """Return all values, a column per attribute: sparse if any row was."""
        width = len(self._attributes)
        dense = np.asarray(self._dense).reshape(-1, width)
        if not any(self._is_sparse):
            return dense
        parts = np.asarray(self._stored), np.asarray(self._indices), np.asarray(self._ends)
        matrix = sp.csr_matrix(parts, shape=(len(self._ends) - 1, width))
        matrix.eliminate_zeros()
        if not len(dense):
            return matrix
        file_order = np.argsort(np.argsort(self._is_sparse, kind="stable"))
        return sp.vstack([sp.csr_matrix(dense), matrix], format="csr")[file_order]

    def weights(self) -> np.ndarray | None:
        """Return the rows' weights, if any row has one."""
        if not self._weights:
            return None
        weights = np.ones(len(self._is_sparse))
        weights[list(self._weights)] = list(self._weights.values())
        return weights

    def _add_sparse(self, line: Line, pairs: list[str]) -> None:
        if len(pairs) % 2:
            raise line.error(
                f"a sparse row holds pairs of an index and a value, but {shown(pairs[-1])} is "
                "left over. Put a value with spaces in quotes."
            )
        try:
            indices = list(map(self._columns.__getitem__, pairs[::2]))
        except KeyError:
            indices = [self._index(line, token) for token in pairs[::2]]
        if not all(rising := list(map(lt, indices, indices[1:]))):
            before, after = indices[rising.index(False) :][:2]
            raise line.error(f"sparse indices must rise, but {after} follows {before}.")
        for index in self._valueless:
            if index not in indices:
                name = shown(self._attributes[index].name)
                raise line.error(f"attribute {name} declares no values, so it must be given as ?.")
        tokens, converters = pairs[1::2], map(self._converters.__getitem__, indices)
        values = _quickly(tokens, converters, map(self._is_numeric.__getitem__, indices))
        self._stored.fromlist(values or self._carefully(line, indices, tokens))
        self._indices.fromlist(indices)
        self._ends.append(len(self._indices))

    def _index(self, line: Line, token: str) -> int:
        text = unquoted(token)
        match, last = _INDEX.fullmatch(text), len(self._attributes) - 1
        if not match or int(match[1]) > (0 if text[0] == "-" else last):
            raise line.error(f"the sparse index {shown(text)} is not a number from 0 to {last}.")
        return int(match[1])

    def _carefully(self, line: Line, indices: Sequence[int], tokens: list[str]) -> list[float]:
        return [self._value(line, *pair) for pair in zip(indices, tokens, strict=False)]

    def _value(self, line: Line, index: int, token: str) -> float:
        attribute = self._attributes[index]
        try:
            return attribute.convert(token)
        except (ValueError, Inexact) as problem:
            value, name = shown(unquoted(token)), shown(attribute.name)
            error = line.error(f"the value {value} of attribute {name} {problem}.")
            if not isinstance(problem, Inexact):
                raise error from None
            self._losses.note(index, f"{error} The same goes for later such values.")
            return problem.value

    def _misfit(self, tokens: list[str], end: int, sparse: bool) -> str:
        """Say what is wrong with a row that does not end where it should."""
        if sparse or tokens[end : end + 1] == ["{"]:
            return (
                f"{shown(' '.join(tokens[end:]))} follows the row, and is not a weight like {{2}}."
            )
        count = len(tokens) - 3 * (weight_in(tokens[-3:]) is not None)
        counted = f"the row has {count} of {end} values"
        if count < end:
            name = shown(self._attributes[count].name)
            return f"{counted}, and ends before attribute {name}. Write a missing value as ?."
        extra, name = shown(unquoted(tokens[end])), shown(self._attributes[-1].name)
        return (
            f"the row has {count} values, not {end}: {extra} follows the last attribute, {name}. "
            "Put a value with spaces or commas in quotes."
        )


def _quickly(
    tokens: list[str], converters: Iterable[Callable[[str], float]], is_numeric: Iterable[bool]
) -> list[float] | None:
    """Convert a row, unless it holds something wrong or unusual."""
    try:
        values = list(map(call, converters, tokens))
    except (ValueError, Inexact):
        return None
    if not isfinite(sum(values)) and (inf in values or -inf in values):
        return None
    # The whole row is quicker to check than its numbers alone.
    return values if _is_java(tokens) or _is_java(compress(tokens, is_numeric)) else None


def _is_java(numbers: Iterable[str]) -> bool:
    """Rule out what only Python reads as a number: "1_0", and the digits of other scripts."""
    text = "".join(numbers)
    return "_" not in text and text.isascii()
