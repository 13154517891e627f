"""From an ARFF file's rows, dense and sparse, to an Orange table."""

import gzip
import lzma
import re
import zlib
from array import array
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, compress
from math import inf, isfinite
from operator import call, lt

import numpy as np
import scipy.sparse as sp
from Orange.data import Domain, Table
from Orange.data.variable import MAX_NUM_OF_DECIMALS

from ..io.text import encoding_of, opened
from .attributes import Attribute, Nominal, Numeric, Text, float_or_missing
from .header import Header, described, read_header, weight_in
from .problems import ArffError, Inexact, Losses, shown
from .tokens import MISSING, Line, is_unclosed, lines, unquoted

_INDEX = re.compile(r"[+-]?0*(\d{1,18})", re.ASCII)
#: Rows x string attributes. Orange holds these densely, however few a sparse file gives.
MOST_TEXTS = 100_000_000
_UNREADABLE = (EOFError, LookupError, UnicodeError, gzip.BadGzipFile, zlib.error, lzma.LZMAError)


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


def read_table(filename: str, encoding: str | None = None) -> Table:
    """Read a file, which may be compressed."""
    losses = Losses()
    try:
        header, rows = _read(filename, encoding, losses)
    except _UNREADABLE as error:
        raise ArffError(f"The file is damaged, or is not text: {error}.") from error
    table = _table(header, rows)
    losses.warn(filename)
    return table


def _read(filename: str, encoding: str | None, losses: Losses) -> tuple[Header, Rows]:
    encoding, note = (encoding, None) if encoding else encoding_of(filename)
    if note:
        losses.note("guessed encoding", note)
    with opened(filename, "rt", encoding=encoding, errors="replace") as file:
        remaining = lines(file, losses)
        header = read_header(remaining, losses)
        rows = Rows(header.attributes, losses)
        for line in chain([header.rest], remaining):
            if line.tokens:
                rows.add(line)
    return header, rows


def _table(header: Header, rows: Rows) -> Table:
    attributes, matrix = header.attributes, rows.matrix()
    texts = {i: a for i, a in enumerate(attributes) if isinstance(a, Text)}
    if matrix.shape[0] * len(texts) > MOST_TEXTS:
        raise ArffError(
            f"The file has {matrix.shape[0]:,} rows of {len(texts):,} string attributes, "
            f"and the limit is {MOST_TEXTS:,} strings."
        )
    last = len(attributes) - 1
    features = [i for i in range(last) if i not in texts]
    targets = [] if last in texts else [last]

    variables = []
    for i, (attribute, decimals) in enumerate(zip(attributes, _decimals(matrix), strict=True)):
        variables.append(attribute.variable(decimals, sp.issparse(matrix) and i != last))
        if attribute.weight is not None:
            variables[-1].attributes["weight"] = attribute.weight
    domain = Domain(*([variables[i] for i in role] for role in (features, targets, texts)))

    metas = np.empty((matrix.shape[0], len(texts)), dtype=object)
    columns = matrix[:, [*texts, *targets]]
    columns = columns if isinstance(columns, np.ndarray) else columns.toarray()
    for i, text in enumerate(texts.values()):
        metas[:, i] = np.array(text.texts, dtype=object)[columns[:, i].astype(int)]
    X = matrix[:, features] if sp.issparse(matrix) else matrix.take(features, axis=1)
    table = Table.from_numpy(domain, X, columns[:, len(texts) :].copy(), metas, rows.weights())
    table.name, table.attributes = header.relation, described(header.relation, header.comment)
    return table


def _decimals(matrix: np.ndarray | sp.csr_matrix) -> list[int]:
    """Count each column's decimals, by which Orange shows numbers and writes them as text."""
    values = matrix if isinstance(matrix, np.ndarray) else matrix.data
    counts = np.zeros(values.shape, dtype=np.int8)
    with np.errstate(over="ignore"):
        for decimals in range(MAX_NUM_OF_DECIMALS + 1):
            counts += values.round(decimals) != values
    counts[np.isnan(values)] = 0
    if isinstance(matrix, np.ndarray):
        return counts.max(axis=0, initial=0).tolist()
    most = np.zeros(matrix.shape[1], dtype=np.int8)
    np.maximum.at(most, matrix.indices, counts)
    return most.tolist()
