"""Tree-augmented naive Bayes beside Weka's BayesNet with TAN search: time, accuracy, log loss."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from time import process_time
from typing import Any

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table

from orangecontrib.weightedbayes import TreeAugmentedNaiveBayesLearner

from .accuracy import splits

Split = tuple[Table, Table]
WEKA_JAR = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))
ROWS, COLUMNS, TEST_ROWS = 100_000, 50, 2000
LEARNERS = {
    "ours": TreeAugmentedNaiveBayesLearner(),
    "ours, not scaled": TreeAugmentedNaiveBayesLearner(scaling="none"),
    "textbook, scaled": TreeAugmentedNaiveBayesLearner(backoff=0),
    "textbook": TreeAugmentedNaiveBayesLearner(backoff=0, scaling="none"),
}
LINE = "{:<30}{:<18}{:>10}{:>12}{:>10}"


def in_weka(folds: Sequence[Split], score: str = "BAYES", alpha: float = 0.5) -> list[Any]:
    """Return each fold's seconds, edges and probabilities. The defaults are Weka's."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [str(Path(folder, f"{i}.arff")) for i in range(2 * len(folds))]
        for path, table in zip(paths, (table for fold in folds for table in fold), strict=True):
            table.save(path)
        source = Path(__file__).with_name("WekaTan.java")
        command = ["java", "-cp", str(WEKA_JAR), str(source), score, str(alpha), *paths]
        output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return [json.loads(line) for line in output.splitlines()]


def report(scale: float, uci: Path) -> None:
    """Print the means over each group of tables. Seconds are those of one fit of each table."""
    has_weka = WEKA_JAR.is_file() and shutil.which("javac")
    if not has_weka:
        print("Weka is left out: it needs a JDK, and Debian's weka package or WEKA_JAR.")
    n_rows = max(100, round(ROWS * scale))
    groups = {
        f"{n_rows:,} x {COLUMNS}, {kind}": [[_chain(n_rows, kind == "numeric")]]
        for kind in ("categorical", "numeric")
    }
    paths = sorted(uci.glob("*/*.arff"))
    if paths := paths[: round(len(paths) * scale)]:
        groups[f"{len(paths)} UCI sets, 10 folds"] = [list(splits(path)) for path in paths]
    print(LINE.format("TAN", "Learner", "CPU, s", "accuracy, %", "log loss"))
    for title, tables in groups.items():
        for name in [*LEARNERS, "Weka"] if has_weka else LEARNERS:
            seconds, accuracy, loss = np.mean([_measured(name, folds) for folds in tables], axis=0)
            figures = f"{seconds * len(tables):.2f}", f"{100 * accuracy:.1f}", f"{loss:.3f}"
            print(LINE.format(title, name, *figures), flush=True)


def _measured(name: str, folds: Sequence[Split]) -> tuple[float, float, float]:
    runs = in_weka(folds) if name == "Weka" else [_run(LEARNERS[name], *fold) for fold in folds]
    y = np.concatenate([test.Y for _, test in folds]).astype(int)
    found = np.vstack([run["probabilities"] for run in runs])
    loss = -np.log(found[np.arange(len(y)), y].clip(1e-15)).mean()
    return np.mean([run["seconds"] for run in runs]), np.mean(found.argmax(axis=1) == y), loss


def _run(learner: TreeAugmentedNaiveBayesLearner, train: Table, test: Table) -> dict[str, Any]:
    start = process_time()
    model = learner(train)
    return {"seconds": process_time() - start, "probabilities": model(test, model.Probs)}


def _chain(n_rows: int, numeric: bool) -> Split:
    """Make rows of 5 classes, in which each column leans on the one before it."""
    rng = np.random.default_rng(0)
    y = rng.integers(5, size=n_rows + TEST_ROWS)
    X = rng.normal(size=(len(y), COLUMNS)) + rng.normal(0, 0.3, (5, COLUMNS))[y]
    for i in range(1, COLUMNS):
        X[:, i] += 0.6 * X[:, i - 1]
    names = [f"a{i}" for i in range(COLUMNS)]
    if numeric:
        variables, X = list(map(ContinuousVariable, names)), X.round(3)
    else:
        variables = [DiscreteVariable(name, list("abcdefgh")) for name in names]
        X = np.digitize(X, np.linspace(-1.5, 1.5, 7))
    data = Table.from_numpy(Domain(variables, DiscreteVariable("class", list("vwxyz"))), X, y)
    return data[:n_rows], data[n_rows:]
