"""Which files of a folder are data sets, and what they are called."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..io.folders import matches, visible_files
from ..io.headings import are_scores
from ..io.text import opened

#: What is taken from a folder. Pickles run code when opened, so they must be named one by one.
_DATA_EXTENSION = re.compile(
    r"\.(arff|tab|tsv|csv|xlsx|xls|parquet|pq)(\.(gz|bz2|xz))?$", re.IGNORECASE
)


def data_files(paths: list[str]) -> list[Path]:
    """List the files, and those in and below the folders, each once."""
    files: dict[Path, Path] = {}
    for path in (path for text in paths for path in matches(text)):
        # A folder with nothing to read stays in the list, to be reported in its turn.
        for file in list(_in_folder(path)) or [path]:
            files.setdefault(file.resolve(), file)
    return list(files.values())


def stem(file: Path) -> str:
    """Return a file's name without its extensions."""
    return _DATA_EXTENSION.sub("", file.name)


def _in_folder(folder: Path) -> Iterator[Path]:
    """Pass over the tables of `compare` and of `predict`. One with more columns is the user's."""
    for file in visible_files(folder):
        if _DATA_EXTENSION.search(file.name):
            header = header_of(file)
            if not is_comparison(header) and not any(are_scores(header)[-1:]):
                yield file


def is_comparison(header: list[str]) -> bool:
    """Know the table of `compare`."""
    return header[:2] == ["data", "measure"]


def separator_of(path: Path | None) -> str:
    """Return what stands between the cells of a table that we write."""
    return "\t" if path and ".tsv" in map(str.lower, path.suffixes[-2:]) else ","


def header_of(path: Path) -> list[str]:
    """Return the names of a table that is written as ours are, and none for any other file."""
    # Archives fail in many ways.
    with suppress(Exception), opened(path, "rt", encoding="utf-8-sig", newline="") as file:
        return next(csv.reader(file, delimiter=separator_of(path)), [])
    return []
