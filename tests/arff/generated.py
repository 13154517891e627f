"""Tables with awkward names and values, for Hypothesis."""

import numpy as np
import scipy.sparse as sp
from hypothesis import strategies as st
from Orange.data import (
    ContinuousVariable,
    DiscreteVariable,
    Domain,
    StringVariable,
    Table,
    TimeVariable,
)

letters = st.sampled_from("a1 ,'\"\\%{}?@\n\r\t\0\x1b\x85\xa0\u2028\ufeffé점") | st.characters(
    codec="utf-8", exclude_characters="\ufffd"
)
texts = st.text(letters, min_size=1, max_size=5) | st.sampled_from(["?", "@data", "NaN", "{2}"])
numbers = st.floats(allow_infinity=False, allow_nan=False) | st.just(0.0)
#: Milliseconds and whole days, from 1600, after which Java's calendar is Python's, to 9000.
times = st.integers(-11 * 10**12, 22 * 10**13).map(lambda ms: ms / 1000) | st.integers(
    -(10**5), 10**6
).map(lambda days: days * 86400.0)


@st.composite
def columns(draw, name, n_rows):
    kind = draw(st.sampled_from(["numeric", "nominal", "date"]))
    if kind == "nominal":
        values = draw(st.lists(texts, min_size=1, max_size=4, unique=True))
        variable, known = DiscreteVariable(name, values), st.integers(0, len(values) - 1)
    elif kind == "date":
        variable, known = TimeVariable(name, have_date=1, have_time=draw(st.integers(0, 1))), times
    else:
        variable, known = ContinuousVariable(name), numbers
    return variable, draw(st.lists(known | st.just(np.nan), min_size=n_rows, max_size=n_rows))


@st.composite
def tables(draw):
    n_rows, n_strings = draw(st.integers(0, 4)), draw(st.integers(0, 2))
    names = draw(st.lists(texts, min_size=n_strings + 2, max_size=6, unique=True))
    variables, cells = zip(*(draw(columns(n, n_rows)) for n in names[n_strings:]), strict=True)
    matrix = np.array(cells, dtype=float).T
    metas = np.empty((n_rows, n_strings), dtype=object)
    for index in np.ndindex(metas.shape):
        metas[index] = draw(texts | st.just(""))
    weights = draw(st.none() | st.lists(st.floats(0, 1e6), min_size=n_rows, max_size=n_rows))
    X = sp.csr_matrix(matrix[:, :-1]) if draw(st.booleans()) else matrix[:, :-1].copy()
    domain = Domain(variables[:-1], variables[-1], [StringVariable(n) for n in names[:n_strings]])
    data = Table.from_numpy(domain, X, matrix[:, -1].copy(), metas, weights and np.array(weights))
    data.name = draw(texts)
    data.attributes = {"Description": draw(texts)}
    return data
