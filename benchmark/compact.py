"""The compact learner's AUC by its number of lines, and its time beside its peers'."""

import argparse
import warnings
from collections.abc import Callable
from pathlib import Path
from time import process_time
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from orangecontrib.weightedbayes.estimators import CompactNB, PairwiseNB

RAW = Path(__file__).resolve().parents[2] / "shared" / "raw"
SIZES = (5, 10, 20, 40)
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


def measure(train: pd.DataFrame, test: pd.DataFrame) -> dict[str, float]:
    """Fit each size and the pairwise learner. The time is that of 20 lines over the latter's."""
    X, y, pairwise = train.iloc[:, :-1], train.iloc[:, -1], PairwiseNB()
    unit, found, extra = seconds(pairwise.fit, X, y), {}, {}
    for size in SIZES:
        compact = CompactNB(size)
        spent = seconds(compact.fit, X, y)
        found[f"{size} lines"] = auc(compact, test)
        if size == 20:
            extra = {"used of 20": len(compact.scorecard_.points_frame()) - 1, "time": spent / unit}
    return {"classes": y.nunique(), **found, "Pairwise": auc(pairwise, test), **extra}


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
    options = parser.parse_args()
    warnings.simplefilter("ignore")  # unseen categories and identifiers in the public data
    peers = pd.read_csv(options.raw / "baselines.csv").query("measure == 'auc'").set_index("data")
    names = options.tables or list(peers.index)
    CompactNB().fit([[0], [1]], [0, 1])  # so that no table pays for the imports
    if options.scoring_sheet:
        for name in names:
            race_scoring_sheet(name, read(options.raw, name, "train"))
        return
    found = {n: measure(*(read(options.raw, n, part) for part in ("train", "test"))) for n in names}
    results = pd.DataFrame(found).T.join(peers[list(PEERS)].rename(columns=PEERS))
    for _, group in results.groupby(results["classes"] > 2):
        group.loc["mean"] = group.mean(skipna=False)
        print(group.round(2).to_string(), end="\n\n")


if __name__ == "__main__":
    main()
