"""Writing a file so that a failure leaves what was there, and nothing else.

The build runs this file by its path, so it imports only the standard library.
"""

import os
import signal
import stat
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex

LOCK_ADVICE = "If another program such as Excel has it open, close it."
#: By default these end Python without running any `finally`. Windows has no SIGHUP.
_ENDING = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
_ACCESS_LIST = "system.posix_acl_access"
#: Each temporary file, and the process that writes it: a forked child must leave it alone.
_unfinished: dict[Path, int] = {}


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield an empty file beside `path`, with its extensions, and rename it on success.

    It is never more readable than the file that it replaces.
    """
    if Path(path).exists() and not Path(path).is_file():
        yield Path(path)  # a pipe or a device is written to, and must stay what it is
        return
    target = Path(path).resolve()  # a link stays a link
    temporary = target.with_name(f".{token_hex(4)}-{target.name[-40:]}")
    try:
        with _removed_at_any_end(temporary):
            if target.exists():
                target.open("r+b").close()  # a rename would get past a read-only file
            mode = target.stat().st_mode & 0o400 | 0o200 if target.exists() else 0o666
            temporary.touch(mode, exist_ok=False)
            yield temporary
            if target.exists():
                _copy_access(target, temporary)
            temporary.replace(target)
    except OSError as error:
        # A full disk names no file.
        if error.errno and error.filename in (None, str(temporary), str(target)):
            error.filename, error.filename2 = os.fspath(path), None
        raise


def check_writable(path: Path) -> None:
    """Raise a ValueError now, and not after a long run, if `replacing` would fail."""
    if not path.parent.is_dir():
        raise ValueError(f"{path} cannot be written: there is no folder '{path.parent}'.")
    if path.exists() and not path.is_file():
        raise ValueError(f"{path} is a folder or a device. Choose another name.")
    try:
        # Only trying tells: on Windows, `os.access` knows of neither locks nor most rights.
        if path.exists():
            path.open("r+b").close()
            path.replace(path)  # Windows may let an open file be written, yet not replaced
        probe = path.resolve().with_name(f".{token_hex(4)}")
        probe.touch(exist_ok=False)
        probe.unlink()
    except OSError as error:
        advice = f" {LOCK_ADVICE}" if path.exists() else ""
        raise ValueError(f"{path} cannot be written: {error.strerror}.{advice}") from error


def _copy_access(old: Path, new: Path) -> None:
    """Give the new file the old one's owner, group and permissions, as far as we may."""
    status = old.stat()
    mode = stat.S_IMODE(status.st_mode)
    if hasattr(os, "chown"):
        for owner, group in (-1, status.st_gid), (status.st_uid, -1):
            with suppress(OSError):
                os.chown(new, owner, group)
    if new.stat().st_gid != status.st_gid:
        mode &= ~stat.S_IRWXG  # those rights were meant for other people
    elif hasattr(os, "setxattr"):
        with suppress(OSError):
            os.removexattr(new, _ACCESS_LIST)  # what the folder handed down
        with suppress(OSError):
            os.setxattr(new, _ACCESS_LIST, os.getxattr(old, _ACCESS_LIST))
    new.chmod(mode)


@contextmanager
def _removed_at_any_end(temporary: Path) -> Iterator[None]:
    """Remove the file on leaving, also by a signal that the program does not handle itself."""
    may_handle = threading.current_thread() is threading.main_thread()
    taken = [n for n in _ENDING if may_handle and signal.getsignal(n) == signal.SIG_DFL]
    _unfinished[temporary] = os.getpid()
    try:
        for number in taken:
            signal.signal(number, _clean_up_and_end)
        yield
    finally:
        with suppress(OSError):
            temporary.unlink()
        del _unfinished[temporary]
        for number in taken:
            if signal.getsignal(number) is _clean_up_and_end:
                signal.signal(number, signal.SIG_DFL)


def _clean_up_and_end(number: int, _frame: object) -> None:
    for temporary, writer in _unfinished.copy().items():
        if writer == os.getpid():
            with suppress(OSError):
                temporary.unlink()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    os._exit(128 + number)  # a container's first process outlives its own signal


def as_text(cell: str) -> str:
    """Keep a spreadsheet from running a CSV file's cell as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
