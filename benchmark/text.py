"""The text learner beside scikit-learn's: accuracy on public collections, speed and growth."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import process_time
from typing import Any

import numpy as np
from Orange.data import Table
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.naive_bayes import ComplementNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from orangecontrib.weightedbayes import TextNaiveBayesLearner
from orangecontrib.weightedbayes.estimators import TextNB, WeightedNB

from . import tables
from .accuracy import splits
from .measuring import Work, peak_megabytes

CONTENDERS: dict[str, Callable[[], Any]] = {
    "text": TextNB,
    "text, kl": partial(TextNB, "kl"),
    "text, uniform": partial(TextNB, "uniform"),
    "weighted": WeightedNB,
    "MultinomialNB": MultinomialNB,
    "ComplementNB": ComplementNB,
    "TF-IDF, linear SVM": lambda: make_pipeline(
        TfidfTransformer(sublinear_tf=True), LinearSVC(random_state=0)
    ),
}


def report(scale: float, folder: Path) -> None:
    """Print the three parts. At a smaller scale, or without the collections, data is made up."""
    paths = sorted(folder.glob("*.arff.gz")) if scale >= 1 else []
    collections = {path.name.split(".")[0]: next(splits(path)) for path in paths}
    if not collections:
        data = tables.sparse(max(200, round(20_000 * scale)))
        collections = {"made up": (data[::2], data[1::2])}
    _accuracy(collections)
    _speed(*max(collections.values(), key=lambda split: split[0].X.size))
    _growth(max(500, round(200_000 * scale)))


def _accuracy(collections: dict[str, tuple[Table, Table]]) -> None:
    print(f"{'Accuracy, log loss':<20}" + "".join(f"{n:>17}" for n in [*collections, "mean"]))
    for name, make in CONTENDERS.items():
        figures = [_figures(make(), *split) for split in collections.values()]
        cells = (f"{a:>10.2f}{loss:>7.3f}" for a, loss in [*figures, np.mean(figures, axis=0)])
        print(f"{name:<20}" + "".join(cells).replace("nan", "   "))
    print()


def _figures(model: Any, train: Table, test: Table) -> tuple[float, float]:
    accuracy = 100 * model.fit(train.X, train.Y).score(test.X, test.Y)
    if not hasattr(model, "predict_proba"):
        return accuracy, np.nan
    of_truth = (model.predict_proba(test.X) * (test.Y[:, None] == model.classes_)).sum(axis=1)
    return accuracy, -np.log(of_truth.clip(1e-15)).mean()


def _speed(train: Table, test: Table) -> None:
    print("CPU seconds on {:,} x {:,}".format(*train.X.shape))
    print(f"{'':<36}{'ours':>8}{'peer':>8}{'ratio':>8}")
    # The SVM is given its TF-IDF values for nothing.
    values = TfidfTransformer(sublinear_tf=True).fit_transform(train.X)
    ours, peer = TextNB().fit(train.X, train.Y), MultinomialNB().fit(train.X, train.Y)
    model, fit = TextNaiveBayesLearner()(train), lambda: TextNB().fit(train.X, train.Y)
    predict = partial(ours.predict_proba, test.X)
    races: dict[str, tuple[Work, Work]] = {
        "TextNB fit, linear SVM": (fit, lambda: LinearSVC().fit(values, train.Y)),
        "TextNB prediction, MultinomialNB": (predict, partial(peer.predict_proba, test.X)),
        "Learner's fit, TextNB": (lambda: TextNaiveBayesLearner()(train), fit),
        "Model's prediction, TextNB": (lambda: model(test, model.Probs), predict),
    }
    for name, works in races.items():
        first, second = np.min([[_seconds(work) for work in works] for _ in range(3)], axis=0)
        print(f"{name:<36}{first:>8.3f}{second:>8.3f}{first / second:>8.2f}")
    print()


def _growth(n_rows: int) -> None:
    print(f"{'TextNB fit, stored cells':<26}{'s':>8}{'peak, MB':>10}")
    for data in map(tables.sparse, (n_rows // 10, n_rows)):
        fit = partial(TextNB().fit, data.X, data.Y)
        print(f"{data.X.nnz:<26,}{_seconds(fit):>8.2f}{peak_megabytes(fit):>10.0f}")
    print()


def _seconds(work: Work) -> float:
    start = process_time()
    work()
    return max(process_time() - start, 1e-6)
