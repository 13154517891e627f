"""The parser of all commands."""

import argparse
from collections.abc import Collection
from importlib import import_module
from typing import Any, NoReturn

#: Each is a module with `run`, and perhaps `add_options`. It is imported only when it is called,
#: since some need Orange, which takes seconds.
COMMANDS = {
    "weights": "Print attribute weights, three learners' accuracy and a confusion matrix.",
    "compare": "Cross-validate learners on files or folders, and test their differences.",
    "fit": "Fit a model on a data file, and save it as JSON.",
    "predict": "Score a file's rows with a saved model, and write them as CSV.",
    "check": "Print a saved model's measures on later rows, and their drift.",
    "export": "Write a model as SQL, a workbook or an HTML page, by the extension of --out.",
    "canvas": "Open the main example in Orange's canvas.",
}


class UsageError(Exception):
    """The arguments are wrong."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}. See {self.prog} --help.")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any) -> None:
        from importlib.metadata import version

        print(version("Orange3-WeightedBayes"))
        parser.exit()


def parser(wanted: Collection[str] = COMMANDS) -> argparse.ArgumentParser:
    """Build the parser of the `wanted` commands. The options hold their command's `run`."""
    main = _Parser(
        prog="weightedbayes",
        description="Readable classifiers of the naive Bayes family.",
        allow_abbrev=False,
    )
    main.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = main.add_subparsers(title="commands", dest="COMMAND", required=True)
    for name, text in COMMANDS.items():
        command = commands.add_parser(name, help=text, description=text, allow_abbrev=False)
        if name in wanted:
            module = import_module(f"{__package__}.{name}")
            command.set_defaults(run=module.run)
            if hasattr(module, "add_options"):
                from .outputs import add_force

                module.add_options(command)
                add_force(command)
    return main
