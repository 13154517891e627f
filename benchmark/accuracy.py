"""Accuracy, log loss and CPU time of the fitted learners and their peers on public data."""

import argparse
import gzip
import json
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from time import process_time
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from Orange.data import Domain, Table
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold

import orangecontrib.weightedbayes as ours

IDENTIFIERS = ("Instance_name", "animal")

#: Takes training and test rows; gives the seconds of the fit, and a probability for each class.
Contender = Callable[[Table, Table], tuple[float, np.ndarray]]


class Result(NamedTuple):
    """One learner on one data set, pooled over the folds."""

    accuracy: float
    log_loss: float
    seconds: float


def _orange(name: str) -> Contender:
    def run(train: Table, test: Table) -> tuple[float, np.ndarray]:
        start = process_time()
        model = getattr(ours, name)()(train)
        return process_time() - start, model(test, model.Probs)

    return run


def _peer(make: Callable[[], Any], encode: Callable[[Table], Any]) -> Contender:
    def run(train: Table, test: Table) -> tuple[float, np.ndarray]:
        model, X = make(), encode(train)
        present, y = np.unique(train.Y.astype(int), return_inverse=True)
        start = process_time()
        model.fit(X, y)
        seconds = process_time() - start
        probabilities = np.zeros((len(test), len(train.domain.class_var.values)))
        probabilities[:, present] = model.predict_proba(encode(test))
        return seconds, probabilities

    return run


def _frame(data: Table) -> pd.DataFrame:
    columns = {}
    for variable, column in zip(data.domain.attributes, data.X.T, strict=True):
        columns[variable.name] = column
        if variable.is_discrete:
            codes = np.nan_to_num(column, nan=-1).astype(int)
            columns[variable.name] = pd.Categorical.from_codes(codes, variable.values)
    return pd.DataFrame(columns)


def _one_hot(data: Table) -> np.ndarray:
    return pd.get_dummies(_frame(data)).to_numpy(dtype=float)


def _xgboost() -> Any:
    from xgboost import XGBClassifier

    return XGBClassifier(n_jobs=1, random_state=0)


def _ebm(**settings: int) -> Any:
    from interpret.glassbox import ExplainableBoostingClassifier

    return ExplainableBoostingClassifier(n_jobs=1, random_state=0, **settings)


CONTENDERS: dict[str, Contender] = {
    "pairwise": _orange("PairwiseNaiveBayesLearner"),
    "refined": _orange("RefinedNaiveBayesLearner"),
    "forest": _peer(lambda: RandomForestClassifier(100, random_state=0), _one_hot),
    "xgboost": _peer(_xgboost, _one_hot),
    "ebm-one-bag": _peer(lambda: _ebm(outer_bags=1), _frame),
    "ebm": _peer(_ebm, _frame),
}


def splits(path: Path) -> Iterator[tuple[Table, Table]]:
    """Yield the split that a gzipped file's first line gives, or else ten stratified folds."""
    data = Table(str(path))
    if path.suffix == ".gz":
        with gzip.open(path, "rt") as lines:
            n_train = int(re.findall(r"\d+", next(lines))[0])
        yield data[:n_train], data[n_train:]
    else:
        kept = [v for v in data.domain.attributes if v.name not in IDENTIFIERS]
        data = data.transform(Domain(kept, data.domain.class_var))
        for train, test in StratifiedKFold(10, shuffle=True, random_state=0).split(data.X, data.Y):
            yield data[train], data[test]


def measure(path: Path, learner: str) -> Result:
    """Fit and test a learner on each of a file's splits."""
    seconds, right, of_truth = [], [], []
    for train, test in splits(path):
        taken, probabilities = CONTENDERS[learner](train, test)
        seconds.append(taken)
        right.append(probabilities.argmax(axis=1) == test.Y)
        of_truth.append(probabilities[np.arange(len(test)), test.Y.astype(int)])
    log_loss = -np.log(np.concatenate(of_truth).clip(1e-15)).mean()
    return Result(100 * np.concatenate(right).mean(), log_loss, float(np.mean(seconds)))


def remembered(path: Path, learner: str, cache: Path | None) -> Result:
    """Measure, unless the folder `cache` has the result of an earlier run."""
    if cache is None:
        return measure(path, learner)
    file = cache / f"{_name(path)}.{learner}.json"
    if not file.exists():
        cache.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(measure(path, learner)))
    return Result(*json.loads(file.read_text()))


def report(paths: Sequence[Path], learners: Sequence[str], cache: Path | None = None) -> None:
    """Print a Markdown table of accuracy / log loss, with the means and the summed CPU time."""

    def line(name: str, cells: Sequence[str]) -> None:
        print("|", " | ".join([name, *cells]), "|", flush=True)

    def figures(results: Sequence[Sequence[float]]) -> list[str]:
        return [f"{accuracy:.1f} / {log_loss:.3f}" for accuracy, log_loss, _ in results]

    line("Data set", learners)
    line("---", ["---"] * len(learners))
    results = []
    for path in paths:
        results.append([remembered(path, learner, cache) for learner in learners])
        line(_name(path), figures(results[-1]))
    line("Mean", figures(np.mean(results, axis=0)))
    line("CPU seconds, a fit of each", [f"{s:.1f}" for s in np.sum(results, axis=0)[:, 2]])


def _name(path: Path) -> str:
    return path.name.split(".")[0]


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmark.accuracy", description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="ARFF files")
    parser.add_argument("--learners", nargs="+", choices=CONTENDERS, default=list(CONTENDERS)[:4])
    parser.add_argument("--cache", type=Path, help="a folder that keeps results for the next run")
    options = parser.parse_args()
    warnings.simplefilter("ignore")  # rare classes and telling blanks in the public data
    report(options.files, options.learners, options.cache)


if __name__ == "__main__":
    main()
