"""The `weightedbayes` command."""

import errno
import io
import os
import sys
from collections.abc import Sequence
from typing import TextIO

from ..common.messages import cause
from . import terminal
from .options import UsageError, parser

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return 0 on success, 2 for wrong arguments and 1 for other errors."""
    _prepare(sys.stdout)
    _prepare(sys.stderr)
    try:
        argv = sys.argv[1:] if argv is None else argv
        options = parser(argv[:1]).parse_args(argv)
        if "force" in options:
            from . import outputs, paths  # which --help should not wait for

            outputs.check(options, paths.inputs(options))
        status = options.run(options)
        sys.stdout.flush()
        return status
    except UsageError as error:
        terminal.error(str(error))
        return 2
    except (ValueError, OSError, MemoryError) as error:
        if _is_closed_pipe(error):
            # Python would complain as it flushes on exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        else:
            terminal.error(cause(error))
        return 1
    except KeyboardInterrupt:
        terminal.error("Interrupted.")
        return 130


def _prepare(stream: TextIO) -> None:
    """Give a file or a pipe the same bytes on every system, and a terminal what it can show."""
    if not isinstance(stream, io.TextIOWrapper):
        return
    if stream.isatty():
        stream.reconfigure(errors="replace")
    else:
        stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")


def _is_closed_pipe(error: Exception) -> bool:
    """Tell whether the reader, such as `head`, has left. Windows calls that an invalid argument."""
    codes = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)
    return isinstance(error, OSError) and error.errno in codes and error.filename is None
