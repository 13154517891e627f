"""The compact learner's AUC by its number of lines, its stability and its time."""

import argparse
import warnings
from collections.abc import Callable
from pathlib import Path
from time import process_time
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from orangecontrib.weightedbayes.estimators import CompactNB, RefinedNB

RAW = Path(__file__).resolve().parents[2] / "shared" / "raw"
SIZES, DEFAULT = (30,), 30
#: The share of the training rows that is dropped, and how often.
DROPPED, N_DROPS = 0.01, 5
PEERS = {"scoring_sheet_10": "Scoring Sheet", "optbinning": "optbinning", "xgboost": "XGBoost"}


def read(folder: Path, name: str, part: str) -> pd.DataFrame:
    """Return a table's training or test rows, with the class last."""
    return pd.read_csv(folder / f"{name}-{part}.csv.gz", keep_default_na=False, na_values=[""])


def seconds(work: Callable[..., object], *arguments: Any) -> float:
    """Return the CPU time of a piece of work."""
    start = process_time()
    work(*arguments)
    return process_time() - start


def auc(estimator: Any, test: pd.DataFrame) -> float:
    """Return the AUC in percent; with more classes, the mean of each against the rest."""
    classes = zip(estimator.classes_, estimator.predict_proba(test.iloc[:, :-1]).T, strict=True)
    return 100 * float(np.mean([roc_auc_score(test.iloc[:, -1] == c, p) for c, p in classes]))


def changed(fitted: CompactNB, train: pd.DataFrame, test: pd.DataFrame) -> float:
    """Return the percentage of decisions that change when a few training rows are dropped.

    Two classes are decided at the base rate, and more by the highest probability.
    """

    def decisions(model: CompactNB, rows: pd.DataFrame) -> np.ndarray:
        p = model.predict_proba(test.iloc[:, :-1])
        rate = (rows.iloc[:, -1] == model.classes_[1]).mean()
        return p[:, 1] >= rate if p.shape[1] == 2 else p.argmax(axis=1)

    before, shares = decisions(fitted, train), []
    for seed in range(N_DROPS):
        rows = train.sample(frac=1 - DROPPED, random_state=seed)
        again = CompactNB().fit(rows.iloc[:, :-1], rows.iloc[:, -1])
        shares.append(np.mean(decisions(again, rows) != before))
    return 100 * float(np.mean(shares))


def measure(train: pd.DataFrame, test: pd.DataFrame, sizes: list[int]) -> dict[str, float]:
    """Fit each size and the refined learner. The time is the default card's over the latter's."""
    X, y, refined = train.iloc[:, :-1], train.iloc[:, -1], RefinedNB(missing="learn")
    unit, found, extra = seconds(refined.fit, X, y), {}, {}
    for size in sizes:
        compact = CompactNB(size)
        spent = seconds(compact.fit, X, y)
        found[f"{size} lines"] = auc(compact, test)
        if size == DEFAULT:
            used = len(compact.scorecard_.points_frame()) - 1
            extra = {"used": used, "changed": changed(compact, train, test), "time": spent / unit}
    return {"classes": y.nunique(), **found, **extra, "Refined": auc(refined, test)}


def race_scoring_sheet(name: str, train: pd.DataFrame) -> None:
    """Print the times of ours and of Orange's Scoring Sheet at 10 lines, on one Orange table."""
    from Orange.classification import ScoringSheetLearner
    from Orange.data import Domain, table_from_frame

    from orangecontrib.weightedbayes import CompactNaiveBayesLearner

    train = train.astype({train.columns[-1]: str})
    table = table_from_frame(train, force_nominal=True)
    *attributes, target = table.domain.attributes
    table = table.transform(Domain(attributes, target))
    ours = seconds(CompactNaiveBayesLearner(10), table)
    theirs = seconds(ScoringSheetLearner(num_decision_params=10), table)
    print(f"{name}: {ours:.2f} s, Scoring Sheet {theirs:.1f} s, {theirs / ours:.0f} times as long")


def main() -> None:
    """Print a line for each table. The peers' AUC comes from the folder's baselines.csv."""
    parser = argparse.ArgumentParser("python -m benchmark.compact", description=__doc__)
    parser.add_argument("tables", nargs="*", help="by default all in the folder")
    parser.add_argument("--raw", type=Path, default=RAW, help="holds NAME-train.csv.gz and -test")
    parser.add_argument("--scoring-sheet", action="store_true", help="only time Scoring Sheet")
    parser.add_argument("--sizes", type=int, nargs="+", default=SIZES, help="numbers of lines")
    options = parser.parse_args()
    warnings.simplefilter("ignore")  # unseen categories and identifiers in the public data
    peers = pd.read_csv(options.raw / "baselines.csv").query("measure == 'auc'").set_index("data")
    names = options.tables or list(peers.index)
    CompactNB().fit([[0], [1]], [0, 1])  # so that no table pays for the imports
    if options.scoring_sheet:
        for name in names:
            race_scoring_sheet(name, read(options.raw, name, "train"))
        return
    found = {
        name: measure(
            read(options.raw, name, "train"), read(options.raw, name, "test"), options.sizes
        )
        for name in names
    }
    results = pd.DataFrame(found).T.join(peers[list(PEERS)].rename(columns=PEERS))
    for _, group in results.groupby(results["classes"] > 2):
        group.loc["mean"] = group.mean(skipna=False)
        print(group.round(2).to_string(), end="\n\n")


if __name__ == "__main__":
    main()
