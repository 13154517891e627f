"""Seeded tables in which the attributes range from useless to telling."""

import numpy as np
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
