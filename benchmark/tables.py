"""Seeded tables in which the attributes range from useless to telling."""

from pathlib import Path

import numpy as np
import pandas as pd
import scipy.sparse as sp
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table


def categorical(n_rows: int, n_columns: int = 50, n_classes: int = 5, n_values: int = 8) -> Table:
    """In up to 30% of the rows a value follows from the class; elsewhere it is random."""
    random = np.random.default_rng(0)
    y = random.integers(n_classes, size=n_rows)
    X = np.empty((n_rows, n_columns))
    for i, share in enumerate(np.linspace(0, 0.3, n_columns)):
        noise = random.integers(n_values, size=n_rows)
        X[:, i] = np.where(random.random(n_rows) < share, (y + i) % n_values, noise)
    return _table(X, y, n_classes, n_values)


def numeric(n_rows: int, n_columns: int = 50, n_classes: int = 5) -> Table:
    """Normal values, whose class means scatter by up to half a standard deviation."""
    random = np.random.default_rng(0)
    y = random.integers(n_classes, size=n_rows)
    means = random.normal(size=(n_classes, n_columns)) * np.linspace(0, 0.5, n_columns)
    return _table(random.normal(size=(n_rows, n_columns)) + means[y], y, n_classes)


def sparse(n_rows: int) -> Table:
    """Counts of 20,000 words, 0.1% filled; fewer in a tiny table. Each class favours a fifth."""
    n_columns = min(20_000, 2 * n_rows)
    random = np.random.default_rng(0)
    y = random.integers(5, size=n_rows)
    rows = np.repeat(np.arange(n_rows), max(1, n_columns // 1000))
    words = random.integers(n_columns // 5, size=len(rows)) * 5
    words += np.where(random.random(len(rows)) < 0.3, y[rows], random.integers(5, size=len(rows)))
    counts = random.geometric(0.6, size=len(rows)).astype(float)
    return _table(sp.csr_matrix((counts, (rows, words)), shape=(n_rows, n_columns)), y, 5)


def yes_or_no(n_columns: int) -> Table:
    """Words that about 2% of 5,000 documents have; of fewer in a tiny table."""
    random = np.random.default_rng(0)
    y = random.integers(2, size=min(5_000, 5 * n_columns))
    shares = 0.02 * np.exp(random.normal(0, 0.3, (2, n_columns)))
    return _table((random.random((len(y), n_columns)) < shares[y]).astype(float), y, 2, 2)


def redundant(n_columns: int, n_rows: int = 200) -> Table:
    """Near copies of ten attributes, so that the selective search meets ties without end."""
    random = np.random.default_rng(0)
    originals = categorical(n_rows, 10, n_classes=2, n_values=3)
    X = originals.X[:, random.integers(10, size=n_columns)]
    X = np.where(random.random(X.shape) < 0.02, random.integers(3, size=X.shape), X)
    return _table(X, originals.Y, 2, 3)


def mixed_frame(n_rows: int, decimals: int | None) -> pd.DataFrame:
    """Ten columns of fractions, four of whole numbers, five of words and a class."""
    random = np.random.default_rng(0)
    y = random.integers(3, size=n_rows)
    fractions = {f"x{i}": random.normal(y * i / 10, 10 ** (i % 3)) for i in range(10)}
    frame = pd.DataFrame(fractions | {f"n{i}": random.poisson(8**i + y) for i in range(4)})
    for i in range(5):
        frame[f"w{i}"] = np.char.add(
            "word", (random.integers(3**i + 2, size=n_rows) + y).astype(str)
        )
    frame["class"] = np.array(["no", "maybe", "yes"])[y]
    return frame if decimals is None else frame.round(decimals)


def write_parquet(path: Path, n_rows: int, seed: int) -> None:
    """Ten columns of float32, ten of text with 8 values, and 3 classes."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    random, names = np.random.default_rng(seed), [f"v{i}" for i in range(8)]
    y = random.integers(3, size=n_rows, dtype=np.int8)
    columns = {}
    for i in range(10):
        columns[f"n{i}"] = random.standard_normal(n_rows, np.float32) + y * np.float32(i / 20)
        codes = random.integers(8 + i, size=n_rows, dtype=np.int8)
        columns[f"c{i}"] = pa.DictionaryArray.from_arrays(np.where(codes < 8, codes, y), names)
    columns["class"] = pa.DictionaryArray.from_arrays(y, names[:3])
    pq.write_table(pa.table(columns), path, use_dictionary=[n for n in columns if n[0] == "c"])


def read_parquet(folder: Path) -> None:
    """Read the files into pandas, one after another."""
    import pyarrow.parquet as pq

    for path in sorted(folder.rglob("*.parquet")):
        pq.read_table(path).to_pandas()


def _table(
    X: np.ndarray | sp.csr_matrix, y: np.ndarray, n_classes: int, n_values: int = 0
) -> Table:
    values = [f"v{i}" for i in range(n_values)]
    attributes = [
        DiscreteVariable(f"a{i}", values) if n_values else ContinuousVariable(f"a{i}")
        for i in range(X.shape[1])
    ]
    target = DiscreteVariable("class", [f"c{i}" for i in range(n_classes)])
    return Table.from_numpy(Domain(attributes, target), X, y.astype(float))
