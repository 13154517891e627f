"""Reading ARFF beside liac-arff."""

import tempfile
from collections.abc import Callable
from math import inf
from pathlib import Path
from time import process_time

import arff as liac_arff
import numpy as np
import scipy.sparse as sp
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table

from orangecontrib.weightedbayes.arff import ArffReader

ROWS, COLUMNS, SPARSE_COLUMNS = 100_000, 50, 20_000
REPEATS = 3
KINDS = ("numeric", "numeric, 5% missing", "categorical", "quoted categorical", "sparse")
WORDS = ("clay", "sand", "loam", "peat", "silt", "chalk", "marl", "loess")


def report(scale: float) -> None:
    """Print both readers' times for each kind of file, at a tenth of the size and in full."""
    print(f"{'Reading ARFF':<22}{'rows':>9}{'ours, s':>10}{'liac-arff, s':>14}{'ratio':>8}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.arff")
        for kind in KINDS:
            for n_rows in (max(1, round(ROWS * scale * part)) for part in (0.1, 1)):
                _table(kind, n_rows).save(str(path))
                ours, theirs = _best_times(path, n_rows, kind == "sparse")
                print(f"{kind:<22}{n_rows:>9,}{ours:>10.2f}{theirs:>14.2f}{theirs / ours:>7.1f}x")


def _table(kind: str, n_rows: int) -> Table:
    rng = np.random.default_rng(0)
    shape = n_rows, SPARSE_COLUMNS if kind == "sparse" else COLUMNS
    names = [f"a{i}" for i in range(shape[1])]
    if kind.startswith("numeric"):
        variables, X = list(map(ContinuousVariable, names)), rng.normal(size=shape).round(4)
        X[rng.random(shape) < 0.05 * ("missing" in kind)] = np.nan
    elif kind == "sparse":
        variables = list(map(ContinuousVariable, names))
        X = sp.random(*shape, 0.001, "csr", random_state=rng)
        X.data = np.ceil(9 * X.data)
    else:
        values = WORDS if kind == "categorical" else [f"wet {word}" for word in WORDS]
        variables = [DiscreteVariable(name, values) for name in names]
        X = rng.integers(len(values), size=shape).astype(float)
    domain = Domain(variables, DiscreteVariable("class", WORDS[:5]))
    return Table.from_numpy(domain, X, rng.integers(5, size=n_rows).astype(float))


def _best_times(path: Path, n_rows: int, sparse: bool) -> list[float]:
    """Time the readers in turn. Ours builds an Orange table, and liac-arff only lists."""

    def liac() -> int:
        with path.open(encoding="utf-8") as file:
            form = liac_arff.LOD if sparse else liac_arff.DENSE
            return len(liac_arff.load(file, encode_nominal=True, return_type=form)["data"])

    readers: list[Callable[[], int]] = [lambda: len(ArffReader(str(path)).read()), liac]
    best = [inf, inf]
    for _ in range(REPEATS):
        for i, read in enumerate(readers):
            start = process_time()
            if read() != n_rows:
                raise RuntimeError("A reader lost rows.")
            # Windows counts processor time in steps of 16 ms, so a tiny file can take 0.
            best[i] = min(best[i], max(process_time() - start, 1e-4))
    return best
