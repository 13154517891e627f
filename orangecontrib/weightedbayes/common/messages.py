"""Wording that errors and warnings share."""

import inspect
import sys
import warnings
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import takewhile
from os.path import isfile
from pathlib import Path
from traceback import walk_stack
from typing import Any

from .writing import LOCK_ADVICE

PACKAGE = str(Path(__file__).parents[1])
#: Each is given what `caution` and `scoring` were. Python's own warnings never reach the canvas.
LISTENERS: list[Callable[[str, bool, Any, Any], object]] = []
_scored: ContextVar[tuple[Any, Any]] = ContextVar("scored", default=(None, None))
_collected: ContextVar[list[str] | None] = ContextVar("collected", default=None)


class DataWarning(UserWarning):
    """The work was done, but the data may not mean what the user thinks."""


def warn(text: str) -> None:
    """Raise a DataWarning at the line of the user's that called into this package."""
    # From Python 3.12 on, `skip_file_prefixes` does this.
    files = (frame.f_code.co_filename for frame, _ in walk_stack(inspect.currentframe()))
    ours = list(takewhile(lambda name: name.startswith(PACKAGE), files))
    warnings.warn(text, DataWarning, stacklevel=len(ours) + 1)


def caution(text: str, mild: bool = False) -> None:
    """Warn that new rows may be scored wrongly; `mild` if they most likely are not."""
    if (collected := _collected.get()) is not None:
        collected.append(text)
        return
    for listener in LISTENERS:
        listener(text, mild, *_scored.get())
    warn(text)


@contextmanager
def scoring(model: object, rows: object) -> Iterator[None]:
    """Tell the listeners which model and rows this thread's cautions are about."""
    token = _scored.set((model, rows))
    try:
        yield
    finally:
        _scored.reset(token)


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


def cause(problem: BaseException) -> str:
    """Say what went wrong, without Python's error numbers."""
    if isinstance(problem, OSError) and problem.strerror:
        if not problem.filename:
            return problem.strerror
        text = f"{problem.strerror.rstrip('.')}: {problem.filename}"
        # Windows reports a file that is in use as one that we have no right to.
        may_be_open = sys.platform == "win32" and isinstance(problem, PermissionError)
        return f"{text}. {LOCK_ADVICE}" if may_be_open and isfile(problem.filename) else text
    if isinstance(problem, MemoryError):
        return "There is not enough memory."
    return str(problem) or type(problem).__name__
