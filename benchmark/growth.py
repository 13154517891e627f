"""How time and memory grow: each large job at a tenth of its size, and in full."""

from collections.abc import Callable, Iterator
from functools import partial

import scipy.sparse as sp
from Orange.data import Table

from orangecontrib.weightedbayes import (
    RefinedNaiveBayesLearner,
    SelectiveNaiveBayesLearner,
    WeightedNaiveBayesLearner,
)

from . import tables
from .measuring import Work, best_times, peak_megabytes

LINE = "{:<30}{:>20}{:>11}{:>9}{:>10}{:>14}"

Jobs = Iterator[tuple[str, Work]]


def report(scale: float) -> None:
    """Print each job's time and memory. The peak holds the output, but not the table."""
    print(LINE.format("Growth", "size", "table, MB", "CPU s", "peak, MB", "time x, MB x"))
    subjects: list[tuple[str, Callable[[int], Table], int, Callable[[Table], Jobs]]] = [
        ("categorical", tables.categorical, 5_000_000, _weighted),
        ("sparse", tables.sparse, 100_000, _weighted),
        ("20 attributes", partial(tables.categorical, n_columns=20), 20_000, _tree),
        ("yes/no words", tables.yes_or_no, 10_000, _selective),
        ("redundant", tables.redundant, 5_000, _selective),
        ("10 classes", partial(tables.numeric, n_classes=10), 100_000, _selective),
        ("10 classes", partial(tables.numeric, n_classes=10), 100_000, _refined),
    ]
    for kind, make, size, jobs in subjects:
        tenth: dict[str, tuple[float, float]] = {}
        for part in (0.1, 1):
            data = make(max(20, round(size * scale * part)))
            shape = "{:,} x {:,}".format(*data.X.shape), f"{_megabytes(data):.0f}"
            for job, work in jobs(data):
                time, peak = best_times([work])[0].cpu, peak_megabytes(work)
                small_time, small_peak = tenth.setdefault(job, (time, peak))
                grown = f"{time / small_time:.1f}, {peak / small_peak:.1f}" if part == 1 else ""
                print(LINE.format(f"{job}, {kind}", *shape, f"{time:.3f}", f"{peak:.0f}", grown))
    print()


def _weighted(data: Table) -> Jobs:
    yield "KL fit", lambda: WeightedNaiveBayesLearner()(data)
    model = WeightedNaiveBayesLearner()(data)
    yield "KL prediction", lambda: model(data, model.Probs)


def _tree(data: Table) -> Jobs:
    yield "Tree weights", lambda: WeightedNaiveBayesLearner("tree")(data)


def _selective(data: Table) -> Jobs:
    yield "SBC fit", lambda: SelectiveNaiveBayesLearner()(data)


def _refined(data: Table) -> Jobs:
    yield "Refined fit", lambda: RefinedNaiveBayesLearner()(data)


def _megabytes(data: Table) -> float:
    arrays = (data.X.data, data.X.indices, data.X.indptr) if sp.issparse(data.X) else (data.X,)
    return sum(array.nbytes for array in (*arrays, data.Y)) / 1e6
