"""The pairwise fit's CPU time beside a forest's, LightGBM's and EBM's, and how it grows."""

from importlib.util import find_spec
from pathlib import Path
from time import process_time

from Orange.data import Table

from orangecontrib.weightedbayes import PairwiseNaiveBayesLearner

from . import tables
from .accuracy import measure
from .measuring import peak_megabytes

#: Default EBM takes minutes on the other tables.
SMALL = ("blood-transfusion", "gametes-2way", "banana")
LINE = "{:<36}{:<20}{:>9}{:>9}{:>9}"


def report(scale: float, folder: Path) -> None:
    """Print the ratios to the peers on the tables in `folder`, and then the growth."""
    paths = sorted(folder.glob("*.arff.gz"), key=lambda path: path.stat().st_size)
    paths = paths[: max(1, round(len(paths) * scale))]
    print(LINE.format("Pairwise fit", "Peer", "ours, s", "peer, s", "ratio"))
    if paths:
        peers = ["forest", "lightgbm"] if find_spec("lightgbm") else ["forest"]
        _race(f"{len(paths)} tables", paths, peers)
    else:
        print(f"The work on public data is left out: {folder} has no tables.")
    if scale >= 1 and find_spec("interpret"):
        for path in paths:
            if (name := path.name.split(".")[0]) in SMALL:
                _race(name, [path], ["ebm"])
    for n_rows in (250_000, 1_000_000):
        _grow(_interacting(max(100, round(n_rows * scale))))
    print()


def _race(name: str, paths: list[Path], peers: list[str]) -> None:
    ours, *times = (sum(measure(p, who).seconds for p in paths) for who in ("pairwise", *peers))
    for peer, theirs in zip(peers, times, strict=True):
        print(LINE.format(name, peer, f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}x"))


def _interacting(n_rows: int) -> Table:
    """Fifty numbers, in five pairs of which the signs agree more often in one class."""
    data = tables.numeric(n_rows, n_classes=2)
    with data.unlocked():
        data.X[:, :5] += data.X[:, 5:10] * (data.Y[:, None] - 0.5)
    return data


def _grow(data: Table) -> None:
    start = process_time()
    peak = peak_megabytes(lambda: PairwiseNaiveBayesLearner()(data))
    print(f"{len(data):,} x 50 numeric: {process_time() - start:.1f} s, {peak:.0f} MB")
