"""From an ARFF file to an Orange table."""

import gzip
import lzma
import zlib
from itertools import chain

import numpy as np
import scipy.sparse as sp
from Orange.data import Domain, Table
from Orange.data.variable import MAX_NUM_OF_DECIMALS

from ..io.text import encoding_of, opened
from .attributes import Text
from .header import Header, described, read_header
from .problems import ArffError, Losses
from .rows import Rows
from .tokens import lines

#: Rows x string attributes. Orange holds these densely, however few a sparse file gives.
MOST_TEXTS = 100_000_000
_UNREADABLE = (EOFError, LookupError, UnicodeError, gzip.BadGzipFile, zlib.error, lzma.LZMAError)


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
