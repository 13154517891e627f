"""Runs ours and the peers in turn, on the same data, and prints ratios and peak memory."""

import argparse
import warnings
from collections.abc import Callable
from pathlib import Path

from . import (
    arff_speed,
    experiment,
    growth,
    large,
    pairs,
    pauses,
    peers,
    predict_speed,
    tan,
    text,
    validation,
)

UCI = Path(__file__).resolve().parents[2] / "shared" / "uci"

#: Each takes the scale and the folder of the UCI sets.
PARTS: dict[str, Callable[[float, Path], None]] = {
    "peers": lambda scale, uci: peers.report(scale),
    "pauses": lambda scale, uci: pauses.report(scale, uci.parent / "raw" / "hmeq-train.csv.gz"),
    "public": peers.report_public,
    "growth": lambda scale, uci: growth.report(scale),
    "arff": lambda scale, uci: arff_speed.report(scale),
    "predict": lambda scale, uci: predict_speed.report(scale),
    "text": lambda scale, uci: text.report(scale, uci.parent / "words"),
    "large": lambda scale, uci: large.report(scale),
    "pairs": lambda scale, uci: pairs.report(scale, uci.parent / "tables"),
    "tan": tan.report,
    "validation": lambda scale, uci: validation.report(scale),
    "experiment": lambda scale, uci: experiment.report(scale, uci / "paper"),
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmark", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="run these parts")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the tables' sizes")
    parser.add_argument("--uci", type=Path, default=UCI, help="holds paper/*.arff and more/*.arff")
    options = parser.parse_args()
    warnings.simplefilter("ignore")  # identifiers and rare classes in the public data
    for part in options.only:
        PARTS[part](options.scale, options.uci)


if __name__ == "__main__":
    main()
