"""Text beside scikit-learn: in a raw table and as counts, with speed and growth."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import process_time
from typing import Any

import numpy as np
import pandas as pd
from Orange.data import Table
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.naive_bayes import ComplementNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import LinearSVC

from orangecontrib.weightedbayes import TextNaiveBayesLearner
from orangecontrib.weightedbayes.estimators import PairwiseNB, RefinedNB, TextNB, WeightedNB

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
    """Print the parts. At a smaller scale, or without the collections, counts are made up."""
    tweets = [folder.with_name("raw") / f"airline-tweets-{s}.csv.gz" for s in ("train", "test")]
    if scale >= 1 and all(path.exists() for path in tweets):
        raw_table(*(pd.read_csv(p, keep_default_na=False, na_values=[""]) for p in tweets))
    paths = sorted(folder.glob("*.arff.gz")) if scale >= 1 else []
    collections = {path.name.split(".")[0]: next(splits(path)) for path in paths}
    if not collections:
        data = tables.sparse(max(200, round(20_000 * scale)))
        collections = {"made up": (data[::2], data[1::2])}
    _accuracy(collections)
    _speed(*max(collections.values(), key=lambda split: split[0].X.size))
    _growth(max(500, round(200_000 * scale)))


def raw_table(train: pd.DataFrame, test: pd.DataFrame) -> None:
    """Print how a table with a column "text", and the class last, is learnt with and without it."""
    X, y = train.iloc[:, :-1], train.iloc[:, -1]
    new, truth = test.iloc[:, :-1], test.iloc[:, -1]
    categories = [name for name in X if X[name].nunique() <= 100]
    words = make_column_transformer((CountVectorizer(), "text"))
    both = make_column_transformer(
        (TfidfVectorizer(sublinear_tf=True, min_df=2), "text"),
        (OneHotEncoder(handle_unknown="ignore"), categories),
    )
    models = {
        "pairwise, with the text": PairwiseNB(types={"text": "text"}),
        "refined, with the text": RefinedNB(types={"text": "text"}),
        "text": TextNB(types=dict.fromkeys(X, "ignore") | {"text": "text"}),
        "pairwise": PairwiseNB(types={"text": "ignore"}),
        "counts, MultinomialNB": make_pipeline(words, MultinomialNB()),
        "TF-IDF and categories, logistic": make_pipeline(both, LogisticRegression(max_iter=1000)),
    }
    print(f"{f'A raw table of {len(X):,} rows':<34}{'accuracy':>10}{'log loss':>10}{'CPU s':>8}")
    times = {}
    for name, model in models.items():
        times[name] = min(_seconds(partial(model.fit, X, y)) for _ in range(3))
        accuracy, loss = 100 * model.score(new, truth), log_loss(truth, model.predict_proba(new))
        print(f"{name:<34}{accuracy:>10.2f}{loss:>10.3f}{times[name]:>8.2f}")
    ratio = times["pairwise, with the text"] / (times["pairwise"] + times["text"])
    print(f"Pairwise with the text takes {ratio:.2f} times as long as the two fits apart.\n")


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
