"""Which files the command reads, and what it calls them."""

import re
from collections import Counter
from contextlib import suppress
from pathlib import Path

#: What is taken from a folder. Pickles run code when opened, so they must be named one by one.
_DATA_EXTENSION = re.compile(r"\.(arff|tab|tsv|csv|xlsx|xls)(\.(gz|bz2|xz))?$", re.IGNORECASE)


def data_files(paths: list[str], output: Path | None) -> list[Path]:
    """List the files, and those in and below the folders, each once. `output` must not be one."""
    files: dict[Path, Path] = {}
    for path in map(Path, paths):
        # A folder with nothing to read stays in the list, to be reported in its turn.
        for file in _in_folder(path) or [path]:
            files.setdefault(file.resolve(), file)
    if output and output.resolve() in files:
        raise ValueError(f"{output} is to be read, so the results cannot be written to it.")
    return list(files.values())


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
        and not _holds_results(file)
        # Hidden files and folders, and the locks that Excel leaves beside a workbook.
        and not any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)
    ]


def _holds_results(file: Path) -> bool:
    """Tell whether an earlier --csv wrote the file."""
    with suppress(OSError), file.open("rb") as content:
        return content.readline(100).startswith(b'"data","measure",')
    return False
