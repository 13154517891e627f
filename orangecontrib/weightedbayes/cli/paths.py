"""Which files the command reads, and what it calls them."""

import re
from argparse import Namespace
from collections import Counter
from pathlib import Path

from ..io.folders import matches, visible_files
from ..io.headings import are_scores
from ..scorecard import Scorecard
from .outputs import header_of, is_comparison

#: What is taken from a folder. Pickles run code when opened, so they must be named one by one.
_DATA_EXTENSION = re.compile(
    r"\.(arff|tab|tsv|csv|xlsx|xls|parquet|pq)(\.(gz|bz2|xz))?$", re.IGNORECASE
)


def inputs(options: Namespace) -> list[Path]:
    """List the files that the arguments name."""
    named = (vars(options).get(name) for name in ("model", "file"))
    return data_files([*map(str, filter(None, named)), *vars(options).get("paths", ())])


def data_files(paths: list[str]) -> list[Path]:
    """List the files, and those in and below the folders, each once."""
    files: dict[Path, Path] = {}
    for path in (path for text in paths for path in matches(text)):
        # A folder with nothing to read stays in the list, to be reported in its turn.
        for file in _in_folder(path) or [path]:
            files.setdefault(file.resolve(), file)
    return list(files.values())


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
    tables = (file for file in visible_files(folder) if _DATA_EXTENSION.search(file.name))
    return [file for file in tables if not _is_result(header_of(file))]


def _is_result(header: list[str]) -> bool:
    """Know the tables of `compare` and of `predict`. One with more columns is the user's."""
    return is_comparison(header) or any(are_scores(header)[-1:])
