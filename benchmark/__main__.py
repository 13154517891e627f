"""Runs ours and the peers in turn, on the same data, and prints ratios and peak memory."""

import argparse
import warnings
from pathlib import Path

from . import (
    arff_speed,
    csv_speed,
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
PARTS = (
    "peers",
    "growth",
    "arff",
    "csv",
    "predict",
    "text",
    "large",
    "pairs",
    "tan",
    "validation",
    "pauses",
    "experiment",
)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmark", description=__doc__)
    parser.add_argument("--only", choices=PARTS, help="run one part")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the tables' sizes")
    parser.add_argument("--uci", type=Path, default=UCI, help="holds paper/*.arff and more/*.arff")
    options = parser.parse_args()
    warnings.simplefilter("ignore")  # identifiers and rare classes in the public data
    if options.only in (None, "peers"):
        peers.report(options.scale, options.uci)
    if options.only in (None, "growth"):
        growth.report(options.scale)
    if options.only in (None, "arff"):
        arff_speed.report(options.scale)
    if options.only in (None, "csv"):
        csv_speed.report(options.scale)
    if options.only in (None, "predict"):
        predict_speed.report(options.scale)
    if options.only in (None, "text"):
        text.report(options.scale, options.uci.parent / "words")
    if options.only in (None, "large"):
        large.report(options.scale)
    if options.only in (None, "pairs"):
        pairs.report(options.scale, options.uci.parent / "tables")
    if options.only in (None, "tan"):
        tan.report(options.scale, options.uci)
    if options.only in (None, "validation"):
        validation.report(options.scale)
    if options.only in (None, "pauses"):
        pauses.report(options.scale, options.uci.parent / "raw" / "hmeq-train.csv.gz")
    if options.only in (None, "experiment"):
        experiment.report(options.scale, options.uci / "paper")


if __name__ == "__main__":
    main()
