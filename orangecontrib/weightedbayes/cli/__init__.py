"""The `weightedbayes` command, and the parser of its arguments."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Collection, Sequence
from importlib import import_module
from importlib.metadata import version
from typing import NoReturn, TextIO

from ..common.messages import cause
from . import terminal

#: Each is a module with `run`, and perhaps `add_options`. It is imported only when it is called,
#: since some need Orange, which takes seconds.
COMMANDS = {
    "weights": "Print attribute weights, three learners' accuracy and a confusion matrix.",
    "compare": "Cross-validate learners on files or folders, and test their differences.",
    "fit": "Fit a model on a data file, and save it as JSON.",
    "predict": "Score a file's rows with a saved model, and write them as CSV.",
    "check": "Print a saved model's measures on new rows, and the drift of those rows.",
    "export": "Write a model as SQL, a workbook or an HTML page, by the extension of --out.",
    "canvas": "Open the main example in Orange's canvas.",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return 0 on success, 2 for wrong arguments and 1 for other errors."""
    _prepare(sys.stdout)
    _prepare(sys.stderr)
    try:
        argv = sys.argv[1:] if argv is None else argv
        options = parser(argv[:1]).parse_args(argv)
        if "force" in options:
            from . import outputs  # which --help should not wait for

            outputs.check(options)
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


class UsageError(Exception):
    """The arguments are wrong."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}. See {self.prog} --help.")


def parser(wanted: Collection[str] = COMMANDS) -> argparse.ArgumentParser:
    """Build the parser of the `wanted` commands. The options hold their command's `run`."""
    main = _Parser(
        prog="weightedbayes",
        description="Readable classifiers of the naive Bayes family.",
        allow_abbrev=False,
    )
    number = version("Orange3-WeightedBayes") if "--version" in wanted else ""  # it searches paths
    main.add_argument("--version", action="version", version=number)
    commands = main.add_subparsers(title="commands", dest="COMMAND", required=True)
    for name, text in COMMANDS.items():
        command = commands.add_parser(name, help=text, description=text, allow_abbrev=False)
        if name in wanted:
            module = import_module(f"{__package__}.{name}")
            command.set_defaults(run=module.run)
            if hasattr(module, "add_options"):  # Each of those can write a file.
                module.add_options(command)
                text = "replace an output file even if it is not an earlier result"
                command.add_argument("--force", action="store_true", help=text)
    return main
