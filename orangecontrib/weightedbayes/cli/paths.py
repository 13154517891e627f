"""The files that the command reads, which its messages name."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..datasets.opening import reading
from ..scorecard import Scorecard
from . import terminal


def saved_model(file: Path) -> Scorecard:
    """Read a JSON model, naming the file if it is not one."""
    try:
        return Scorecard.load(file)
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from error


@contextmanager
def telling(file: Path) -> Iterator[None]:
    """Print the warnings of reading a file when that is done, and name the file in an error."""
    with reading(file) as notes:
        yield
    for text in notes:
        terminal.warning(text)
