"""The parser of all commands."""

import argparse
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from typing import NoReturn

from . import canvas, compare, export, fit, predict, weights

#: Each has `run`, whose docstring is its help, and may have `add_options`.
COMMANDS = {
    "weights": weights,
    "compare": compare,
    "fit": fit,
    "predict": predict,
    "export": export,
    "canvas": canvas,
}


class UsageError(Exception):
    """The arguments are wrong."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}. See {self.prog} --help.")


def parser() -> argparse.ArgumentParser:
    """Build the parser. The options that it returns hold their subcommand's function as `run`."""
    main = _Parser(
        prog="weightedbayes",
        description="Weighted, selective and refined naive Bayes for Orange.",
        allow_abbrev=False,
    )
    with suppress(PackageNotFoundError):  # When run from a clone that is not installed.
        main.add_argument("--version", action="version", version=version("Orange3-WeightedBayes"))
    commands = main.add_subparsers(title="commands", dest="COMMAND", required=True)
    for name, module in COMMANDS.items():
        text = module.run.__doc__
        command = commands.add_parser(name, help=text, description=text, allow_abbrev=False)
        command.set_defaults(run=module.run)
        if hasattr(module, "add_options"):
            module.add_options(command)
    return main
