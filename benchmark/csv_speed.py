"""`fit` on a CSV file beside pandas.read_csv, and a small `predict` beside `import pandas`."""

import contextlib
import io
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from orangecontrib.weightedbayes.cli import main

ROWS, REPEATS = 200_000, 3


def table(n_rows: int, decimals: int | None) -> pd.DataFrame:
    """Ten columns of fractions, four of whole numbers, five of words and a class."""
    random = np.random.default_rng(0)
    y = random.integers(3, size=n_rows)
    fractions = {f"x{i}": random.normal(y * i / 10, 10 ** (i % 3)) for i in range(10)}
    frame = pd.DataFrame(fractions | {f"n{i}": random.poisson(8**i + y) for i in range(4)})
    for i in range(5):
        frame[f"w{i}"] = np.char.add(
            "word", (random.integers(3**i + 2, size=n_rows) + y).astype(str)
        )
    frame["class"] = np.array(["no", "maybe", "yes"])[y]
    return frame if decimals is None else frame.round(decimals)


def ratio(ours: Callable[[], object], theirs: Callable[[], object]) -> str:
    """Take turns, and compare the best times."""
    best = [np.inf, np.inf]
    for _ in range(REPEATS):
        for i, work in enumerate((ours, theirs)):
            start = time.perf_counter()
            with contextlib.redirect_stdout(io.StringIO()):
                work()
            best[i] = min(best[i], time.perf_counter() - start)
    return f"{best[0]:.2f} s against {best[1]:.2f} s: {best[0] / best[1]:.1f} times"


def report(scale: float = 1.0) -> None:
    """Print the ratios."""
    with tempfile.TemporaryDirectory() as folder:
        data, model = str(Path(folder, "rows.csv")), str(Path(folder, "model.json"))
        for title, decimals in ("2 decimals", 2), ("17 digits", None):
            table(max(int(ROWS * scale), 100), decimals).to_csv(data, index=False)
            found = ratio(lambda: main(["fit", data, "--out", model]), lambda: pd.read_csv(data))
            print(f"fit, {title}, beside read_csv: {found}")
        table(100, 2).to_csv(data, index=False)

        def python(*arguments: str) -> Callable[[], object]:
            return lambda: subprocess.run(
                [sys.executable, *arguments], check=True, capture_output=True
            )

        predict = python("-m", "orangecontrib.weightedbayes", "predict", model, data)
        print(f"predict, beside import pandas: {ratio(predict, python('-c', 'import pandas'))}")


if __name__ == "__main__":
    report()
