"""From an Orange table to an ARFF file that Weka reads."""

from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from math import isnan
from operator import call
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp
from Orange.data import Table, TimeVariable, Variable

from ..common.writing import replacing
from ..features import DAY
from ..io.text import opened
from .header import comment_lines
from .problems import ArffError, Losses, shown
from .tokens import MISSING, quoted

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

#: Writes one of a column's values as a token.
Writer = Callable[[Any], str]


def write_table(filename: str, data: Table) -> None:
    """Write a table, with its targets last. A table that cannot be written leaves the file be."""
    losses = Losses()
    with replacing(filename) as temporary, opened(temporary, "wb") as file:
        file.writelines(f"{line}\n".encode() for line in _lines(data, losses))
    losses.warn(filename)


def _lines(data: Table, losses: Losses) -> Iterator[str]:
    domain = data.domain
    variables = domain.metas + domain.attributes + domain.class_vars
    if not variables:
        raise ArffError("The table has no columns, and an ARFF file needs one.")
    kinds, writers = zip(*(_column(variable, data, losses) for variable in variables), strict=True)
    yield from comment_lines(data.attributes)
    yield f"@relation {quoted(data.name or 'untitled')}\n"
    for variable, kind in zip(variables, kinds, strict=True):
        yield f"@attribute {quoted(variable.name)} {kind}"
    yield "\n@data"
    rows = _sparse_rows(data, writers) if data.is_sparse() else _dense_rows(data, writers)
    if not data.has_weights():
        yield from rows
        return
    for number, (row, weight) in enumerate(zip(rows, data.W.ravel(), strict=True), 1):
        if not np.isfinite(weight):
            raise ArffError(f"Row {number} has the weight {weight}, which is not a finite number.")
        yield f"{row},{{{_number(weight)}}}"


def _dense_rows(data: Table, writers: Sequence[Writer]) -> Iterator[str]:
    for metas, x, y in zip(data.metas, data.X, _targets(data), strict=True):
        yield ",".join(map(call, writers, [*metas, *x.tolist(), *y.tolist()]))


def _sparse_rows(data: Table, writers: Sequence[Writer]) -> Iterator[str]:
    # Weka reads an omitted string as the file's first one, so strings are always spelt out.
    metas = data.metas if not sp.issparse(data.metas) else data.metas[:, :0].toarray()
    parts = [data.metas[:, metas.shape[1] :], data.X, _targets(data)]
    matrix = sp.hstack([sp.csr_matrix(part, dtype=float) for part in parts], format="csr")
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    for first, (start, end) in zip(metas, pairwise(matrix.indptr), strict=True):
        indices = (matrix.indices[start:end] + len(first)).tolist()
        cells = [*enumerate(first), *zip(indices, matrix.data[start:end].tolist(), strict=True)]
        yield "{" + ",".join(f"{i} {writers[i](value)}" for i, value in cells) + "}"


def _targets(data: Table) -> np.ndarray | sp.spmatrix:
    return data.Y[:, None] if data.Y.ndim == 1 else data.Y


def _column(variable: Variable, data: Table, losses: Losses) -> tuple[str, Writer]:
    """Return an attribute's declared type, and the writer of its values."""
    if variable.is_discrete:
        tokens = [quoted(value) for value in variable.values]
        kind = "{" + ",".join(tokens) + "}"
        return kind, lambda value: MISSING if value is None or isnan(value) else tokens[int(value)]
    if variable.is_time:
        return _dates(variable, data.get_column(variable), losses)
    return ("numeric", _number) if variable.is_continuous else ("string", _text)


def _dates(variable: TimeVariable, seconds: np.ndarray, losses: Losses) -> tuple[str, Writer]:
    """Choose the shortest pattern that holds the column's values."""
    name, known = shown(variable.name), seconds[~np.isnan(seconds)]
    if (np.abs(known.round(3) - known) > np.spacing(np.abs(known))).any():
        losses.note(name, f"The times in {name} are rounded to milliseconds, as ARFF needs.")
    fractions = (known.round(3) % 1).any()
    # With a zone in the pattern, Weka does not refuse the hour that its own clock skips in spring.
    pattern, part = f"yyyy-MM-dd'T'HH:mm:ss{'.SSS' if fractions else ''}Z", slice(None)
    if not variable.timezone.utcoffset(None):
        if not variable.have_time and not (known % DAY).any():
            pattern, part = "yyyy-MM-dd", slice(10)
        elif not variable.have_date and not (known.round(3) // DAY).any():
            pattern, part = pattern.partition("'T'")[2], slice(11, None)

    def token(value: float | None) -> str:
        if value is None or isnan(value):
            return MISSING
        try:
            moment = _EPOCH + timedelta(milliseconds=round(value * 1000))
            moment = moment.astimezone(variable.timezone)
        except OverflowError:
            raise ArffError(f"The time {value:g} in {name} is outside the years 1-9999.") from None
        local = moment.replace(tzinfo=None).isoformat(
            "T", "milliseconds" if fractions else "seconds"
        )
        return f"{local}{moment:%z}"[part]

    return f'date "{pattern}"', token


def _number(value: float | None) -> str:
    if value is None or isnan(value):
        return MISSING
    return repr(float(value)).removesuffix(".0").replace("inf", "Infinity")


def _text(value: object) -> str:
    return MISSING if pd.isna(value) is True or value == "" else quoted(str(value))
