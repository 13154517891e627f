"""Opens the data that the user named, and keeps what the user should know about it."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..common.messages import cause, warn
from ..io.files import Files
from ..io.folders import TABLES, format_of, matches
from ..io.layout import Reading

_OURS = (*TABLES, ".txt", ".dat", ".data")


@contextmanager
def reading(tell: Callable[[str], object], file: Path | None = None) -> Iterator[None]:
    """Tell the distinct warnings at the end. An error is made a ValueError that names the file."""
    with warnings.catch_warnings(record=True, action="ignore") as caught:
        # Readers warn of what they lose; libraries' deprecations are not the user's business.
        warnings.simplefilter("always", UserWarning)
        warnings.filterwarnings("ignore", module="openpyxl")
        try:
            yield
        except MemoryError:
            raise
        except Exception as error:  # Each format's library fails in its own way.
            known = isinstance(error, ValueError | OSError)
            text = cause(error) if known else f"The file cannot be read: {cause(error)}"
            if isinstance(error, UnicodeDecodeError):
                text = f"It cannot be decoded as {error.encoding}. Give --encoding, such as cp949."
            # An earlier guess, such as the sheet, or a short row may be to blame.
            earlier = dict.fromkeys(str(warning.message) for warning in caught)
            text = " ".join([*earlier, text])
            raise ValueError(f"{file}: {text}" if file else text) from error
    for text in dict.fromkeys(str(warning.message) for warning in caught):
        tell(text)


def opened(file: Path, choices: Reading) -> Files | Any:
    """Return the files, or an Orange table if only Orange reads the format."""
    if len(found := matches(file)) == 1:
        (file,) = found
    if len(found) == 1 and not file.is_dir() and not (file.is_file() and format_of(file) in _OURS):
        from . import orange_files  # which takes seconds to import

        file = orange_files.located(file)
        if (table := orange_files.read(file, choices.encoding)) is not None:
            return table
        if format_of(file) not in _OURS:
            warn("The extension is not a usual one, so the file is read as delimited text.")
    return Files(file, choices)
