"""The `weightedbayes` command."""

import io
import os
import sys
from collections.abc import Sequence

from . import terminal
from .options import UsageError, parser

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return 0 on success, 2 for wrong arguments and 1 for other errors."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal cannot show must not cost the results.
        sys.stdout.reconfigure(errors="replace")
    try:
        argv = sys.argv[1:] if argv is None else argv
        options = parser(argv[:1]).parse_args(argv)
        status = options.run(options)
        sys.stdout.flush()
        return status
    except UsageError as error:
        terminal.error(str(error))
        return 2
    except BrokenPipeError:
        # The reader, such as `head`, has left. Python would complain as it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (ValueError, OSError, MemoryError) as error:
        terminal.error(terminal.cause(error))
        return 1
    except KeyboardInterrupt:
        terminal.error("Interrupted.")
        return 130
