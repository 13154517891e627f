"""The files that the command reads, which its messages name."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..datasets.listing import data_files
from ..datasets.opening import reading
from ..scorecard import Scorecard
from . import terminal


def inputs(options: Namespace) -> list[Path]:
    """List the files that the arguments name."""
    named = (vars(options).get(name) for name in ("model", "file"))
    return data_files([*map(str, filter(None, named)), *vars(options).get("paths", ())])


def saved_model(file: Path) -> Scorecard:
    """Read a JSON model, naming the file if it is not one."""
    try:
        return Scorecard.load(file)
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from error


@contextmanager
def telling(file: Path) -> Iterator[None]:
    """Print the warnings of reading a file when that is done, and name the file in an error."""
    try:
        with reading() as notes:
            yield
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from error
    for text in notes:
        terminal.warning(text)
