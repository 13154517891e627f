"""The files that the command writes. They are checked before the work, and replace only ours."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from ..common.writing import check_writable, replacing
from ..datasets.listing import data_files, header_of, is_comparison
from ..export.marks import is_ours
from ..io.text import COMPRESSIONS, opened

#: The options that name a file to write.
OUTPUTS = ("out", "plot", "csv")
_ADVICE = "Choose another name, or give --force to replace it."


def check(options: Namespace) -> None:
    """Refuse an output that cannot be written, that is an input, or that is somebody's work."""
    named = filter(None, map(vars(options).get, ("model", "file")))
    inputs = data_files([*map(str, named), *vars(options).get("paths", ())])
    for path in filter(None, map(vars(options).get, OUTPUTS)):
        if path.exists() and any(file.exists() and file.samefile(path) for file in inputs):
            raise ValueError(f"{path} is an input, so the results cannot be written to it.")
        check_writable(path)
        # `predict` goes by its columns, once it knows them.
        if options.COMMAND == "predict" or not _is_at_stake(path, options.force):
            continue
        if not is_ours(path) and not is_comparison(header_of(path)):
            raise ValueError(f"{path} is not an earlier result. {_ADVICE}")


def check_columns(path: Path, columns: Sequence[str], force: bool) -> None:
    """Refuse to replace a table unless it has the very columns that are about to be written."""
    if _is_at_stake(path, force) and header_of(path) != list(columns):
        raise ValueError(f"{path} has other columns than those to be written. {_ADVICE}")


def _is_at_stake(path: Path, force: bool) -> bool:
    return not force and path.exists() and path.stat().st_size > 0


@contextmanager
def table_file(path: Path) -> Iterator[TextIO]:
    """Open a CSV file to write. Only by a byte-order mark does Excel know that it is UTF-8."""
    encoding = "utf-8" if path.suffix.lower() in COMPRESSIONS else "utf-8-sig"
    with replacing(path) as new, opened(new, "wt", encoding=encoding, newline="") as file:
        yield file
