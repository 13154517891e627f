"""The same work done by us and by a peer, each through its public API."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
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
from orangecontrib.weightedbayes.estimators import WeightedNB

from . import tables
from .measuring import Work, best_times, peak_megabytes

LINE = "{:<44}{:<27}{:>8}{:>9}{:>8}{:>10}{:>10}"


class Race(NamedTuple):
    """A piece of work, our way to do it, and the peers' ways by name."""

    name: str
    ours: Work
    peers: dict[str, Work]


def report(scale: float, uci: Path) -> None:
    """Print a line for each piece of work and peer."""
    print(LINE.format("Work", "Peer", "ours, s", "peer, s", "ratio", "ours, MB", "peer, MB"))
    for race in _races(scale, uci):
        works = [race.ours, *race.peers.values()]
        (ours, *times), (our_peak, *peaks) = best_times(works), map(peak_megabytes, works)
        for peer, time, peak in zip(race.peers, times, peaks, strict=True):
            figures = f"{ours:.3f}", f"{time:.3f}", f"{time / ours:.1f}x"
            print(LINE.format(race.name, peer, *figures, f"{our_peak:.0f}", f"{peak:.0f}"))
    print()


def _races(scale: float, uci: Path) -> Iterator[Race]:
    yield from _categorical(tables.categorical(max(100, round(500_000 * scale))))
    yield from _numeric(tables.numeric(max(100, round(100_000 * scale))))
    yield from _gaussian(tables.numeric(max(100, round(500_000 * scale))))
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
