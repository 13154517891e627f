"""`weightedbayes predict` beside pandas reading and writing the same rows."""

import contextlib
import io
import tempfile
from math import inf
from pathlib import Path
from time import process_time

import numpy as np
import pandas as pd

from orangecontrib.weightedbayes.cli import main

from .measuring import peak_megabytes

ROWS, TRAINING_ROWS, REPEATS = 1_000_000, 2_000, 2
#: The columns of each kind, beside an identifier and a class.
KINDS = {"mixed": (5, 5, 1), "numeric": (10, 0, 0), "categorical": (0, 10, 0)}
WORDS = np.array(["clay", "sand", "loam", "peat", "silt", "chalk", "marl", "loess"], dtype=object)


def report(scale: float) -> None:
    """Print the processor time of both, and our peak memory at a tenth and a fifth of the rows."""
    print(f"{'Scoring a CSV':<14}{'rows':>10}{'ours, s':>9}{'pandas, s':>11}{'ratio':>7}  MB")
    n_rows = max(10, round(ROWS * scale))
    with tempfile.TemporaryDirectory() as folder:
        for kind, columns in KINDS.items():
            ours, theirs, peaks = _measure(Path(folder), _rows(n_rows, *columns), columns)
            figures = f"{ours:>9.2f}{theirs:>11.2f}{ours / theirs:>7.2f}"
            print(f"{kind:<14}{n_rows:>10,}{figures}  {peaks[0]:.0f}, {peaks[1]:.0f}")


def _measure(
    folder: Path, rows: pd.DataFrame, columns: tuple[int, int, int]
) -> tuple[float, float, list[float]]:
    data, model, out = (str(folder / name) for name in ("rows.csv", "model.json", "scores.csv"))

    def command(*arguments: str) -> None:
        with contextlib.redirect_stdout(io.StringIO()):
            if main(arguments):
                raise RuntimeError(f"The command failed: {arguments}")

    def predict() -> None:
        command("predict", model, data, "--out", out, "--force")

    def copy() -> None:
        pd.read_csv(data).to_csv(folder / "copy.csv", index=False)

    _rows(TRAINING_ROWS, *columns).to_csv(data, index=False)
    command("fit", data, "--ignore", "id", "--learner", "refined", "--out", model)
    peaks = []
    for part in (10, 5):
        rows[: len(rows) // part].to_csv(data, index=False)
        peaks.append(peak_megabytes(predict))
    rows.to_csv(data, index=False)
    best = [inf, inf]
    for _ in range(REPEATS):
        for i, work in enumerate((predict, copy)):
            start = process_time()
            work()
            best[i] = min(best[i], max(process_time() - start, 1e-4))
    return best[0], best[1], peaks


def _rows(n_rows: int, n_numbers: int, n_words: int, n_dates: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=n_rows)
    columns = {"id": [f"C{i:07}" for i in range(n_rows)]}
    for i in range(n_numbers):
        values = rng.normal(y * 20, 50).round(i % 4)
        columns[f"number {i}"] = np.where(rng.random(n_rows) < 0.02, np.nan, values)
    for i in range(n_words):
        columns[f"word {i}"] = WORDS[rng.integers(len(WORDS) - 1, size=n_rows) + y]
    for i in range(n_dates):
        columns[f"date {i}"] = np.datetime64("2022-01-01") + rng.integers(900, size=n_rows) + 90 * y
    return pd.DataFrame(columns | {"class": np.array(["no", "yes"], dtype=object)[y]})
