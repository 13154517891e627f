"""Which files the command reads, what it calls them, and which it may replace."""

import csv
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ..io.layout import are_scores
from ..io.text import opened
from ..scorecard import Scorecard

#: What is taken from a folder. Pickles run code when opened, so they must be named one by one.
_DATA_EXTENSION = re.compile(
    r"\.(arff|tab|tsv|csv|xlsx|xls|parquet|pq)(\.(gz|bz2|xz))?$", re.IGNORECASE
)


def data_files(paths: list[str]) -> list[Path]:
    """List the files, and those in and below the folders, each once."""
    files: dict[Path, Path] = {}
    for path in map(Path, paths):
        # A folder with nothing to read stays in the list, to be reported in its turn.
        for file in _in_folder(path) or [path]:
            files.setdefault(file.resolve(), file)
    return list(files.values())


def check_output(
    output: Path | None, inputs: list[Path], is_result: Callable[[bytes], object] | None = None
) -> None:
    """Refuse to replace an input, or a file whose start `is_result` does not recognise."""
    if not output or not output.exists():
        return
    if any(file.exists() and file.samefile(output) for file in inputs):
        raise ValueError(f"{output} is to be read, so the results cannot be written to it.")
    if is_result and (start := _start(output)) and not is_result(start):
        raise ValueError(f"{output} is not an earlier result. Choose another name, or delete it.")


def is_comparison(start: bytes) -> bool:
    """Tell whether `compare --csv` wrote the file that starts so."""
    return start.startswith(b'"data","measure",')


def is_scores(start: bytes) -> bool:
    """Tell whether `predict` wrote the file that starts so. One with more columns is the user's."""
    lines = start.decode(errors="replace").splitlines(keepends=True)
    with suppress(csv.Error):
        headers = (next(csv.reader(lines, delimiter=mark), []) for mark in ",\t")
        return any(names and are_scores(names)[-1] for names in headers)
    return False


def saved_model(file: Path) -> Scorecard:
    """Read a JSON model, naming the file if it is not one."""
    try:
        return Scorecard.load(file)
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from error


def stem(file: Path) -> str:
    """Return a file's name without its extensions."""
    return _DATA_EXTENSION.sub("", file.name)


def distinct_names(files: list[Path]) -> list[str]:
    """Call files by their stems, or by their paths where two have the same."""
    counts = Counter(map(stem, files))
    return [stem(file) if counts[stem(file)] == 1 else str(file) for file in files]


def _in_folder(folder: Path) -> list[Path]:
    return [
        file
        for file in sorted(folder.rglob("*"))
        if _DATA_EXTENSION.search(file.name)
        and not file.is_dir()
        and not is_comparison(start := _start(file))
        and not is_scores(start)
        # Hidden files and folders, and the locks that Excel leaves beside a workbook.
        and not any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)
    ]


def _start(file: Path) -> bytes:
    with suppress(Exception), opened(file, "rb") as content:  # Archives fail in many ways.
        return content.read(2**20)
    return b"unreadable"
