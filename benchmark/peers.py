"""The same work done by us and by a peer, each through its public API."""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from Orange.classification import NaiveBayesLearner, RandomForestLearner
from Orange.data import Domain, Table
from Orange.evaluation import CrossValidation
from Orange.preprocess import Discretize
from Orange.preprocess.discretize import EntropyMDL
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.naive_bayes import CategoricalNB, GaussianNB

from orangecontrib.weightedbayes import (
    RefinedNaiveBayesLearner,
    SelectiveNaiveBayesLearner,
    WeightedNaiveBayesLearner,
)
from orangecontrib.weightedbayes.cli import main
from orangecontrib.weightedbayes.estimators import WeightedNB

from . import tables
from .measuring import Work, best_times, peak_megabytes

LINE = "{:<44}{:<27}{:>9}{:>9}{:>7}{:>9}{:>9}{:>7}{:>6}{:>6}"
SMALL = "iris", "zoo", "titanic", "heart_disease"


class Race(NamedTuple):
    """A piece of work, our way to do it, and the peers' ways by name."""

    name: str
    ours: Work
    peers: dict[str, Work]


def report(scale: float) -> None:
    """Print the everyday work: fits and predictions of large and small tables, and of files."""

    def rows(n_rows: int) -> int:
        return max(100, round(n_rows * scale))

    with tempfile.TemporaryDirectory() as folder:
        _print(
            _categorical(tables.categorical(rows(500_000))),
            _small(),
            _numeric(tables.numeric(rows(100_000))),
            _gaussian(tables.numeric(rows(500_000))),
            _files(Path(folder), rows),
        )


def report_public(scale: float, uci: Path) -> None:
    """Print the work on public data sets."""
    _print(_public(scale, uci))


def _print(*groups: Iterator[Race]) -> None:
    print(
        "Milliseconds on the clock, then of the processor, then MB. A ratio is ours / the peer's."
    )
    print(LINE.format("Work", "Peer", *["ours", "peer", "ratio"] * 2, "ours", "peer"))
    for race in (race for group in groups for race in group):
        works = [race.ours, *race.peers.values()]
        (ours, *times), (our_peak, *peaks) = best_times(works), map(peak_megabytes, works)
        for peer, theirs, peak in zip(race.peers, times, peaks, strict=True):
            figures = []
            for own, other in zip(ours, theirs, strict=True):
                ratio = own / other if other else np.nan  # Windows counts in steps of 16 ms
                figures += f"{1000 * own:.1f}", f"{1000 * other:.1f}", f"{ratio:.2f}"
            memory = f"{our_peak:.0f}", f"{peak:.0f}"
            print(LINE.format(race.name, peer, *figures, *memory), flush=True)
    print()


def _public(scale: float, uci: Path) -> Iterator[Race]:
    if not (uci / "paper" / "splice.arff").exists():
        print(f"The work on public data is left out: {uci} has no paper/splice.arff.")
        return

    def load(pattern: str) -> list[Table]:
        paths = sorted(uci.glob(pattern))
        return [Table(str(path)) for path in paths[: max(1, round(len(paths) * scale))]]

    yield _selection(*load("paper/splice.arff"), None if scale >= 1 else 2)
    yield _cross_validation(load("paper/*.arff"))
    yield _refinement(load("*/*.arff"))


def _categorical(data: Table) -> Iterator[Race]:
    ours, orange = WeightedNaiveBayesLearner(), NaiveBayesLearner()
    codes = data.X.astype(int)  # scikit-learn is spared the conversion
    size = f"{len(data):,} x 50 categorical"
    peers = {
        "Orange": lambda: orange(data),
        "CategoricalNB": lambda: CategoricalNB().fit(codes, data.Y),
    }
    yield Race(f"Fit, {size}", lambda: ours(data), peers)
    model, oranges, scikits = ours(data), orange(data), CategoricalNB().fit(codes, data.Y)
    peers = {
        "Orange": lambda: oranges(data, oranges.Probs),
        "CategoricalNB": lambda: scikits.predict_proba(codes),
    }
    yield Race(f"Predict, {size}", lambda: model(data, model.Probs), peers)


def _small() -> Iterator[Race]:
    sets, ours, orange = list(map(Table, SMALL)), WeightedNaiveBayesLearner(), NaiveBayesLearner()
    for data in sets:
        yield Race(f"Fit, {data.name}", partial(ours, data), {"Orange": partial(orange, data)})
    peers = {"Orange": lambda: list(map(orange, sets))}
    yield Race("Fit, those four", lambda: list(map(ours, sets)), peers)

    def predicting(learner: Callable) -> Work:
        tests = [(learner(data), data[::10]) for data in sets]
        return lambda: [model(rows, model.Probs) for model, rows in tests]

    yield Race("Predict a tenth of each", predicting(ours), {"Orange": predicting(orange)})


def _numeric(data: Table) -> Iterator[Race]:
    ours = WeightedNaiveBayesLearner()
    orange = NaiveBayesLearner(preprocessors=[Discretize(EntropyMDL())])
    size, peer = f"{len(data):,} x 50 numeric", "Orange with EntropyMDL"
    yield Race(f"Fit, {size}", lambda: ours(data), {peer: lambda: orange(data)})
    model, oranges = ours(data), orange(data)
    peers = {peer: lambda: oranges(data, oranges.Probs)}
    yield Race(f"Predict, {size}", lambda: model(data, model.Probs), peers)


def _gaussian(data: Table) -> Iterator[Race]:
    ours, peer = WeightedNB("uniform", numeric="gaussian"), GaussianNB()
    X, y, size = data.X, data.Y, f"{len(data):,} x 50 numeric"
    yield Race(
        f"Gaussian fit, {size}", lambda: ours.fit(X, y), {"GaussianNB": lambda: peer.fit(X, y)}
    )
    ours.fit(X, y)
    peer.fit(X, y)
    peers = {"GaussianNB": lambda: peer.predict_proba(X)}
    yield Race(f"Gaussian predict, {size}", lambda: ours.predict_proba(X), peers)


def _files(folder: Path, rows: Callable[[int], int]) -> Iterator[Race]:
    csv, parts, model = folder / "rows.csv", folder / "parts", str(folder / "model.json")

    def fit(path: Path) -> None:
        with redirect_stdout(StringIO()):
            if main(["fit", str(path), "--out", model]):
                raise RuntimeError("The fit failed.")

    def python(*arguments: str) -> Work:
        return lambda: subprocess.run([sys.executable, *arguments], check=True, capture_output=True)

    parts.mkdir()
    for i in range(10):
        tables.write_parquet(parts / f"{i}.parquet", rows(1_000_000), i)
    peers = {"Reading them": partial(tables.read_parquet, parts)}
    yield Race(f"fit, {10 * rows(1_000_000):,} x 20 in Parquet", partial(fit, parts), peers)
    for title, decimals in ("2 decimals", 2), ("17 digits", None):
        tables.mixed_frame(rows(200_000), decimals).to_csv(csv, index=False)
        peers = {"read_csv": partial(pd.read_csv, csv)}
        yield Race(f"fit, {rows(200_000):,} x 19 in CSV, {title}", partial(fit, csv), peers)
    tables.mixed_frame(100, 2).to_csv(csv, index=False)
    predict = python("-m", "orangecontrib.weightedbayes", "predict", model, str(csv))
    peers = {"import pandas": python("-c", "import pandas")}
    yield Race("predict, 100 rows (see the clock only)", predict, peers)


def _selection(splice: Table, most: int | None) -> Race:
    data = splice.transform(Domain(splice.domain.attributes[1:], splice.domain.class_var))
    ours = SelectiveNaiveBayesLearner("training", most)
    n_selected, rows = len(ours(data).search_trace.steps), np.arange(len(data))
    selector = SequentialFeatureSelector(
        CategoricalNB(), n_features_to_select=n_selected, scoring="accuracy", cv=[(rows, rows)]
    )
    codes = data.X.astype(int)
    peers = {"SequentialFeatureSelector": lambda: selector.fit(codes, data.Y)}
    return Race(f"SBC on splice, {n_selected} attributes", lambda: ours(data), peers)


def _cross_validation(sets: list[Table]) -> Race:
    def validate(learner: object) -> Work:
        return lambda: [CrossValidation(k=10)(data, [learner]) for data in sets]

    name = f"10-fold cross-validation, {len(sets)} sets"
    return Race(
        name, validate(WeightedNaiveBayesLearner()), {"Orange": validate(NaiveBayesLearner())}
    )


def _refinement(sets: list[Table]) -> Race:
    refined, forest = RefinedNaiveBayesLearner(), RandomForestLearner(100, random_state=0)
    # The forest would spend its time on a column for each identifier.
    tidy = [data.transform(_without_identifiers(data)) for data in sets]
    peers = {"Forest of 100 trees": lambda: [forest(data).name for data in tidy]}
    name = f"Refined fit, {len(sets)} sets"
    return Race(name, lambda: [refined(data).name for data in sets], peers)


def _without_identifiers(data: Table) -> Domain:
    kept = [v for v in data.domain.attributes if not v.is_discrete or len(v.values) < len(data) / 2]
    return Domain(kept, data.domain.class_var)
