"""Accuracy and log loss of the weighted learner's scalings, beside plain naive Bayes and the prior.

Run it as `python -m benchmark.scaling`.
"""

import argparse
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from Orange.data import Table
from sklearn.model_selection import StratifiedKFold

from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.estimators import WeightedNB

SHARED = Path(__file__).resolve().parents[2] / "shared"
CONTENDERS = {"plain": ("uniform", "none"), "max": ("kl", "max"), "fitted": ("kl", "fitted")}

#: The test rows' classes, and each contender's probabilities for them.
Outcome = tuple[np.ndarray, dict[str, np.ndarray]]


def on_split(train_file: Path) -> Iterator[Outcome]:
    """Fit on a CSV file of training rows, and predict its file of test rows."""
    test_file = train_file.with_name(train_file.name.replace("-train", "-test"))
    train, test = (
        pd.read_csv(file, keep_default_na=False, na_values=[""]) for file in (train_file, test_file)
    )
    X, y, found = train.iloc[:, :-1], train.iloc[:, -1], {}
    for name, (weighting, scaling) in CONTENDERS.items():
        model = WeightedNB(weighting, scaling).fit(X, y)
        found[name] = model.predict_proba(test.iloc[:, :-1])
    found["prior"] = _prior(model.scorecard_.intercept, len(test))
    yield pd.Index(model.classes_).get_indexer(test.iloc[:, -1]), found


def on_folds(file: Path) -> Iterator[Outcome]:
    """Cross-validate on an ARFF file, in the ten folds of `weightedbayes compare`."""
    data = Table(str(file))
    data = data[~np.isnan(data.Y)]
    for train, test in StratifiedKFold(10, shuffle=True, random_state=0).split(data.X, data.Y):
        found = {}
        for name, (weighting, scaling) in CONTENDERS.items():
            model = WeightedNaiveBayesLearner(weighting, scaling)(data[train])
            found[name] = model(data[test], model.Probs)
        found["prior"] = _prior(model.scorecard.intercept, len(test))
        yield data.Y[test].astype(int), found


def _prior(intercept: np.ndarray, n_rows: int) -> np.ndarray:
    return np.tile(np.exp(intercept), (n_rows, 1))


def measured(outcomes: Iterator[Outcome]) -> dict[tuple[str, str], float]:
    """Pool the folds, and give each contender's accuracy in percent and its log loss."""
    labels, found = zip(*outcomes, strict=True)
    y, figures = np.concatenate(labels), {}
    for name in found[0]:
        probabilities = np.concatenate([fold[name] for fold in found])
        own = probabilities[np.arange(len(y)), y].clip(1e-15)
        figures["accuracy", name] = 100 * np.mean(probabilities.argmax(axis=1) == y)
        figures["log loss", name] = -np.log(own).mean()
    return dict(sorted(figures.items(), key=lambda item: item[0][0]))


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmark.scaling", description=__doc__)
    parser.add_argument("folders", nargs="*", default=["raw", "uci/paper", "uci/more"])
    parser.add_argument("--shared", type=Path, default=SHARED, help="holds the folders")
    options = parser.parse_args()
    warnings.simplefilter("ignore")  # identifiers and rare classes in the public data
    for folder in (options.shared / name for name in options.folders):
        splits, whole = sorted(folder.glob("*-train.csv*")), sorted(folder.glob("*.arff"))
        rows = {file.name.partition("-train")[0]: measured(on_split(file)) for file in splits}
        rows |= {file.stem: measured(on_folds(file)) for file in whole}
        table = pd.DataFrame.from_dict(rows, orient="index")
        table.loc["Mean"] = table.mean()
        print(table.round(3).to_string(), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
