"""The default learner beside its controls: plain naive Bayes, and equal weights times a factor.

Run it as `python -m benchmark.scaling`.
"""

import argparse
import warnings
from pathlib import Path

import pandas as pd
from scipy.stats import wilcoxon

from .accuracy import measure, name_of

SHARED = Path(__file__).resolve().parents[2] / "shared"
OURS, CONTROLS = "weighted", ["plain", "uniform:fitted", "kl:max"]
PATTERNS = "*.arff", "*.arff.gz", "*-train.csv*"


def measured(shared: Path, folders: list[str]) -> pd.DataFrame:
    """Return a row for each data set, and a column for each measure and learner."""
    rows = [
        {"folder": folder, "data": name_of(path), "learner": learner}
        | measure(path, learner)._asdict()
        for folder in folders
        for pattern in PATTERNS
        for path in sorted((shared / folder).glob(pattern))
        for learner in [*CONTROLS, OURS]
    ]
    measures = ["accuracy", "log_loss"]
    return pd.DataFrame(rows).pivot(index=["folder", "data"], columns="learner", values=measures)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmark.scaling", description=__doc__)
    parser.add_argument("folders", nargs="*", default=["uci/paper", "uci/more", "tables", "raw"])
    parser.add_argument("--shared", type=Path, default=SHARED, help="holds the folders")
    options = parser.parse_args()
    warnings.simplefilter("ignore")  # identifiers and rare classes in the public data
    table = measured(options.shared, options.folders)
    means = table.groupby("folder").mean()
    means.loc[f"All {len(table)}"] = table.mean()
    print(table.round(3).to_string(), means.round(3).to_string(), sep="\n\n", end="\n\n")
    for name, sign in ("accuracy", 1), ("log_loss", -1):
        for control in CONTROLS:
            gains = (sign * (table[name, OURS] - table[name, control])).round(6)
            print(
                f"{name} against {control}: {(gains > 0).sum()} wins, {(gains < 0).sum()} losses, "
                f"p = {wilcoxon(gains).pvalue:.2g}; worst {gains.min():.3f}, on {gains.idxmin()[1]}"
            )


if __name__ == "__main__":
    main()
