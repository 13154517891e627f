"""Accuracy, AUC, log loss and CPU time of the fitted learners and their peers on public data."""

import argparse
import gzip
import json
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from time import process_time
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from Orange.data import Domain, Table
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold

from orangecontrib.weightedbayes import estimators

IDENTIFIERS = ("Instance_name", "animal")
#: Free text, which no peer is given.
TEXTS = ("text",)
DATES = ("tweet_created", "Dt_Customer")


class Split(NamedTuple):
    """Training and test rows. The classes are indices."""

    train: pd.DataFrame
    train_classes: np.ndarray
    test: pd.DataFrame
    test_classes: np.ndarray


class Contender(NamedTuple):
    """Makes an estimator, and puts the columns of training and test rows in the form it takes."""

    make: Callable[[], Any]
    encode: Callable[[pd.DataFrame], Any] = lambda frame: frame


class Result(NamedTuple):
    """One learner on one data set, pooled over the folds. AUC is each class's against the rest."""

    accuracy: float
    auc: float
    log_loss: float
    seconds: float


def _frame(data: Table) -> pd.DataFrame:
    columns = {}
    for variable, column in zip(data.domain.attributes, data.X.T, strict=True):
        columns[variable.name] = column
        if variable.is_discrete:
            codes = np.nan_to_num(column, nan=-1).astype(int)
            columns[variable.name] = pd.Categorical.from_codes(codes, variable.values)
    return pd.DataFrame(columns)


def _numbers(frame: pd.DataFrame) -> pd.DataFrame:
    """Turn dates into seconds, and names into ones that every peer accepts."""
    dates = {name: frame[name].astype("int64") / 1e9 for name in frame.select_dtypes("datetime")}
    return frame.assign(**dates).set_axis([f"x{i}" for i in range(frame.shape[1])], axis=1)


def _one_hot(frame: pd.DataFrame) -> np.ndarray:
    return pd.get_dummies(_numbers(frame)).to_numpy(dtype=np.float32)


def _coded(frame: pd.DataFrame) -> pd.DataFrame:
    """CatBoost refuses a blank category, so it gets a code like the others."""
    frame = _numbers(frame)
    categorical = frame.select_dtypes("category")
    return frame.assign(**{name: frame[name].cat.codes.astype("category") for name in categorical})


def _xgboost(**settings: bool) -> Any:
    from xgboost import XGBClassifier

    return XGBClassifier(n_jobs=1, random_state=0, **settings)


def _lightgbm() -> Any:
    from lightgbm import LGBMClassifier

    return LGBMClassifier(n_jobs=1, random_state=0, verbose=-1)


def _catboost() -> Any:
    from catboost import CatBoostClassifier

    class WithCategories(CatBoostClassifier):
        def fit(self, X: pd.DataFrame, y: np.ndarray) -> Any:
            return super().fit(X, y, cat_features=list(X.select_dtypes("category")))

    return WithCategories(thread_count=1, random_seed=0, verbose=0, allow_writing_files=False)


def _ebm(**settings: int) -> Any:
    from interpret.glassbox import ExplainableBoostingClassifier

    return ExplainableBoostingClassifier(n_jobs=1, random_state=0, **settings)


CONTENDERS = {
    "pairwise": Contender(estimators.PairwiseNB),
    "refined": Contender(estimators.RefinedNB),
    "weighted": Contender(estimators.WeightedNB),
    "plain": Contender(lambda: estimators.WeightedNB("uniform")),
    "uniform:fitted": Contender(lambda: estimators.WeightedNB("uniform", "fitted")),
    "kl:max": Contender(lambda: estimators.WeightedNB("kl", "max")),
    "gaussian": Contender(lambda: estimators.WeightedNB(numeric="gaussian")),
    "kernel": Contender(lambda: estimators.WeightedNB(numeric="kernel")),
    "plain:gaussian": Contender(lambda: estimators.WeightedNB("uniform", numeric="gaussian")),
    "plain:kernel": Contender(lambda: estimators.WeightedNB("uniform", numeric="kernel")),
    "compact": Contender(estimators.CompactNB),
    "forest": Contender(lambda: RandomForestClassifier(100, random_state=0), _one_hot),
    "xgboost": Contender(_xgboost, _one_hot),
    "xgboost-categories": Contender(lambda: _xgboost(enable_categorical=True), _numbers),
    "lightgbm": Contender(_lightgbm, _numbers),
    "catboost": Contender(_catboost, _coded),
    "ebm-one-bag": Contender(lambda: _ebm(outer_bags=1), _numbers),
    "ebm": Contender(_ebm, _numbers),
}


def splits(path: Path) -> Iterator[tuple[Table, Table]]:
    """Yield the split that a gzipped file's first line gives, or else ten stratified folds."""
    data = Table(str(path))
    if path.suffix == ".gz":
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            n_train = int(re.findall(r"\d+", next(lines))[0])
        yield data[:n_train], data[n_train:]
    else:
        kept = [v for v in data.domain.attributes if v.name not in IDENTIFIERS]
        data = data.transform(Domain(kept, data.domain.class_var))
        for train, test in StratifiedKFold(10, shuffle=True, random_state=0).split(data.X, data.Y):
            yield data[train], data[test]


def _csv_split(path: Path) -> Split:
    """Read a file of training rows and its file of test rows, in which the class is last."""
    paths = path, path.with_name(path.name.replace("-train", "-test"))
    train, test = (pd.read_csv(each, keep_default_na=False, na_values=[""]) for each in paths)
    frame = pd.concat([train, test], ignore_index=True).drop(columns=list(TEXTS), errors="ignore")
    y = pd.factorize(frame.pop(frame.columns[-1]), sort=True)[0]
    for name in frame.select_dtypes(["object", "string"]):
        frame[name] = (
            pd.to_datetime(frame[name]) if name in DATES else frame[name].astype("category")
        )
    return Split(frame[: len(train)], y[: len(train)], frame[len(train) :], y[len(train) :])


@lru_cache(maxsize=1)  # the learners take turns on one file
def _frames(path: Path) -> list[Split]:
    if ".csv" in path.suffixes:
        return [_csv_split(path)]
    return [
        Split(_frame(train), train.Y.astype(int), _frame(test), test.Y.astype(int))
        for train, test in splits(path)
    ]


def _run(contender: Contender, split: Split) -> tuple[float, pd.DataFrame]:
    """Return the seconds of the fit, and the test rows' probabilities of the classes it saw."""
    model, X = contender.make(), contender.encode(split.train)
    present, y = np.unique(split.train_classes, return_inverse=True)
    start = process_time()
    model.fit(X, y)
    seconds = process_time() - start
    return seconds, pd.DataFrame(model.predict_proba(contender.encode(split.test)), columns=present)


def measure(path: Path, learner: str) -> Result:
    """Fit and test a learner on each of a file's splits."""
    runs = [(*_run(CONTENDERS[learner], split), split.test_classes) for split in _frames(path)]
    seconds, parts, classes = zip(*runs, strict=True)
    y, pooled = np.concatenate(classes), pd.concat(parts)
    every_class = range(max(y.max(), pooled.columns.max()) + 1)
    probabilities = pooled.reindex(columns=every_class).fillna(0).to_numpy(dtype=float)
    accuracy = np.mean(probabilities.argmax(axis=1) == y)
    auc = np.mean([roc_auc_score(y == c, probabilities[:, c]) for c in np.unique(y)])
    log_loss = -np.log(probabilities[np.arange(len(y)), y].clip(1e-15)).mean()
    return Result(100 * accuracy, 100 * float(auc), log_loss, float(np.mean(seconds)))


def remembered(path: Path, learner: str, cache: Path | None) -> Result:
    """Measure, unless the folder `cache` has the result of an earlier run."""
    if cache is None:
        return measure(path, learner)
    file = cache / f"{name_of(path)}.{learner.replace(':', '-')}.json"
    if not file.exists():
        cache.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(measure(path, learner)), "utf-8")
    return Result(*json.loads(file.read_text("utf-8")))


def report(paths: Sequence[Path], learners: Sequence[str], cache: Path | None = None) -> None:
    """Print a Markdown table of accuracy / AUC / log loss, the means, and the summed CPU time."""

    def line(name: str, cells: Sequence[str]) -> None:
        print("|", " | ".join([name, *cells]), "|", flush=True)

    def figures(results: Sequence[Sequence[float]]) -> list[str]:
        return [f"{right:.1f} / {auc:.1f} / {loss:.3f}" for right, auc, loss, _ in results]

    line("Data set", learners)
    line("---", ["---"] * len(learners))
    results = []
    for path in paths:
        results.append([remembered(path, learner, cache) for learner in learners])
        line(name_of(path), figures(results[-1]))
    line("Mean", figures(np.mean(results, axis=0)))
    line("CPU seconds, a fit of each", [f"{s:.1f}" for s in np.sum(results, axis=0)[:, 3]])


def name_of(path: Path) -> str:
    return path.name.split(".")[0].removesuffix("-train")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmark.accuracy", description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="ARFF files, or NAME-train.csv files")
    parser.add_argument(
        "--learners", nargs="+", choices=CONTENDERS, default=["pairwise", "lightgbm"]
    )
    parser.add_argument("--cache", type=Path, help="a folder that keeps results for the next run")
    options = parser.parse_args()
    warnings.simplefilter("ignore")  # rare classes and telling blanks in the public data
    report(options.files, options.learners, options.cache)


if __name__ == "__main__":
    main()
