"""Wording that errors and warnings share."""

import sys
import warnings
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

PACKAGE = str(Path(__file__).parents[1])
#: Each is called as `caution` is. Python's own warnings never reach the canvas.
LISTENERS: list[Callable[[str, bool], object]] = []
_collected: ContextVar[list[str] | None] = ContextVar("collected", default=None)


class DataWarning(UserWarning):
    """The work was done, but the data may not mean what the user thinks."""


def warn(text: str) -> None:
    """Raise a DataWarning at the line of the user's that called into this package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_code.co_filename.startswith(PACKAGE):
        level, frame = level + 1, frame.f_back
    warnings.warn(text, DataWarning, stacklevel=level)


def caution(text: str, mild: bool = False) -> None:
    """Warn that new rows may be scored wrongly; `mild` if they most likely are not."""
    if (collected := _collected.get()) is not None:
        collected.append(text)
        return
    for listener in LISTENERS:
        listener(text, mild)
    warn(text)


@contextmanager
def collecting_cautions() -> Iterator[list[str]]:
    """Keep this thread's warnings about new rows for a caller that shows them itself."""
    texts: list[str] = []
    token = _collected.set(texts)
    try:
        yield texts
    finally:
        _collected.reset(token)


def require(holds: object, otherwise: str) -> None:
    """Raise a ValueError unless something holds."""
    if not holds:
        raise ValueError(otherwise)


def listing(names: Collection[object], most: int = 5) -> str:
    """Quote names for a message, cutting a long list short."""
    shown = ", ".join(f"'{name}'" for name in list(names)[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most} more"


def counted(count: int, noun: str) -> str:
    """Return "1 row" or "2 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('s') else 's'}"
