"""`weightedbayes fit` on files that are larger than memory, here or on a Dask cluster."""

import functools
import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from ..columns.features import Feature
from ..common.blocks import Progress
from ..core.recipes import Recipe
from ..core.sources import fit_source
from ..estimators.batches import Part
from ..estimators.partitions import Partitions, Result
from ..scorecard import Scorecard
from . import terminal
from .large_files import Files, Parquet, Text
from .loading import Choices, reading

#: A text file of this size is streamed. As cells in memory it would take twenty times as much.
LARGE_BYTES = 50_000_000
PARQUET, TEXT, ARCHIVES = {".parquet", ".pq"}, {".csv", ".tsv", ".tab"}, {".gz", ".bz2", ".xz"}


def add_options(command: ArgumentParser) -> None:
    """Declare the options for large data."""
    add = command.add_argument_group("large data").add_argument
    add("--stream", action="store_true", help="read even a small CSV file in parts")
    add("--scheduler", metavar="ADDRESS", help="count on this running Dask cluster")


def is_wanted(file: Path, options: Namespace) -> bool:
    """Tell whether to stream: a folder, Parquet, a large CSV file, or on request."""
    if options.stream or options.scheduler or file.is_dir() or _format(file) in PARQUET:
        return True
    large = LARGE_BYTES // (5 if file.suffix.lower() in ARCHIVES else 1)
    return _format(file) in TEXT and file.is_file() and file.stat().st_size >= large


def fit(file: Path, recipe: Recipe, options: Namespace) -> tuple[Scorecard, set[str]]:
    """Return the scorecard, and how the files spelt numbers and dates. Prints the warnings."""
    with reading() as notes:
        files = _files(file, Choices.of(options))
    for text in notes:
        terminal.warning(text)
    with reading() as later, _cluster(options.scheduler):
        card = _fitted(files, recipe, bool(options.scheduler))
        # Whole, the file would have shown that such a column holds counts, and not two codes.
        grown = [
            i
            for i, feature in enumerate(card.features)
            if isinstance(files, Text)
            and feature.name in files.two_valued
            and not any(set(feature.labels) <= two for two in ({"0", "1"}, {"1", "2"}))
            and set(feature.labels) - set(files.two_valued[feature.name])
            and pd.to_numeric(pd.Series(feature.labels), errors="coerce").notna().all()
        ]
        for i in grown:
            files.features[i] = Feature(files.features[i].name, "number")
        if grown:
            card = _fitted(files, recipe, bool(options.scheduler))
    terminal.clear_progress()
    for text in (*(text for text in later if text not in notes), *card.about.warnings):
        terminal.warning(text)
    return card, files.spellings


class Streamed(Partitions):
    """Reads the files one after another, and keeps one part in memory."""

    def __init__(self, files: Files) -> None:
        super().__init__(files.features, files.target)
        self._files = files

    def reduce(
        self,
        work: Callable[[int, Part], Result],
        combine: Callable[[Result, Result], Result],
        columns: Sequence[str],
        progress: Progress,
    ) -> Result:
        """Combine the results as they come."""
        parts = enumerate(self._parts(columns, progress))
        return functools.reduce(combine, (work(number, part) for number, part in parts))

    def _parts(self, columns: Sequence[str], progress: Progress) -> Iterator[Part]:
        sizes = [path.stat().st_size for path in self._files.paths]
        before, total = 0, sum(sizes)
        for path, size in zip(self._files.paths, sizes, strict=True):
            for part, done in self._files.parts(path, columns):
                yield part
                progress((before + done * size) / total)
            before += size


def _fitted(files: Files, recipe: Recipe, on_cluster: bool) -> Scorecard:
    source: Partitions = Streamed(files)
    if on_cluster:
        import dask

        from ..estimators.distributed import DaskPartitions

        shared = dask.delayed([files], traverse=False)
        read = dask.delayed(_piece)
        parts = [read(shared, path, piece) for path in files.paths for piece in files.pieces(path)]
        source = DaskPartitions(parts, files.features, files.target)
    return fit_source(recipe, source, lambda done: terminal.show_progress(done, "fitting"))


def _piece(shared: list[Files], path: Path, piece: Any) -> Part:
    (files,) = shared
    names = [feature.name for feature in files.features]
    parts = [part for part, _ in files.parts(path, names, piece)]
    if not parts:
        return Part(pd.DataFrame(columns=names), pd.Series([], dtype=object))
    return Part(
        *(None if some[0] is None else pd.concat(some) for some in zip(*parts, strict=True))
    )


def _format(path: Path) -> str:
    return (path.with_suffix("") if path.suffix.lower() in ARCHIVES else path).suffix.lower()


def _files(file: Path, choices: Choices) -> Files:
    if not file.exists():
        raise ValueError("There is no such file.")
    paths = [
        path
        for path in (sorted(file.rglob("*")) if file.is_dir() else [file])
        if path.is_file() and _format(path) in PARQUET | TEXT
        if not any(part.startswith((".", "_")) for part in path.relative_to(file).parts)
    ]
    kinds = {_format(path) in PARQUET for path in paths}
    if len(kinds) != 1:
        raise ValueError(
            "Streaming takes a CSV or Parquet file, or a folder of one of these kinds."
        )
    if any("=" in part for path in paths for part in path.relative_to(file).parts[:-1]):
        warnings.warn("Columns that are only in the folders' names are left out.", stacklevel=1)
    return Parquet(paths, choices) if True in kinds else Text(paths, choices)


@contextmanager
def _cluster(address: str | None) -> Iterator[None]:
    if not address:
        yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise ValueError('--scheduler needs: pip install "Orange3-WeightedBayes[dask]"') from None
    try:
        client = Client(address, timeout=10)
    except OSError as error:
        raise ValueError(f"No Dask scheduler answers at {address}.") from error
    with client:
        yield
