"""The command's arguments."""

import argparse
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import NoReturn

from . import canvas, compare, contenders, weights
from .evaluation import MEASURES

PLOT_FORMATS = (".png", ".svg", ".pdf")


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
    for name, run, add_options in (
        ("weights", weights.run, _weights_options),
        ("compare", compare.run, _compare_options),
        ("canvas", canvas.run, None),
    ):
        command = commands.add_parser(
            name, help=run.__doc__, description=run.__doc__, allow_abbrev=False
        )
        command.set_defaults(run=run)
        if add_options:
            add_options(command)
    return main


def _weights_options(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "file",
        nargs="?",
        default="heart_disease",
        metavar="FILE",
        help="a data file, or the name of one of Orange's data sets (default: %(default)s)",
    )
    _shared_options(command, "the weights")


def _compare_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("paths", nargs="+", metavar="PATH", help="data files, folders, or Orange's data sets")
    add(
        "--learners",
        type=_listed(contenders.names_in),
        action="extend",
        metavar="NAMES",
        help=f"separated by commas (default: {','.join(contenders.DEFAULT)}). {contenders.CHOICES}",
    )
    add(
        "--baseline",
        type=str.lower,
        metavar="NAME",
        help="the learner that the others are tested against (default: the first)",
    )
    add(
        "--measure",
        dest="measures",
        type=_listed(_measures_in),
        action="extend",
        metavar="NAMES",
        help=f"any of {', '.join(MEASURES)}, separated by commas, or all (default: accuracy)",
    )
    add("--folds", type=_whole(2), default=10, metavar="N", help="(default: %(default)s)")
    add(
        "--repeats",
        type=_whole(1),
        default=1,
        metavar="N",
        help="cross-validations to average, each with the next seed (default: %(default)s)",
    )
    add(
        "--seed",
        type=_whole(0),
        default=0,
        metavar="N",
        help="the seed of the folds and of the forest (default: %(default)s)",
    )
    add(
        "--paper",
        action="store_true",
        help="add the accuracies of Lee (2011), and run its learners unless others are named",
    )
    add("--csv", type=_output, metavar="OUT", help="write the scores to a CSV file")
    _shared_options(command, "the scores")


def _shared_options(command: argparse.ArgumentParser, plotted: str) -> None:
    add = command.add_argument
    add(
        "--target",
        metavar="NAME",
        help="the column to predict (default: the file's target, or else its last column)",
    )
    add(
        "--ignore",
        action="append",
        default=[],
        metavar="NAME",
        help="a column to leave out, such as an identifier; may be repeated",
    )
    add("--sheet", metavar="NAME", help="a workbook's sheet (default: the one it opens at)")
    add(
        "--encoding",
        type=_encoding,
        metavar="NAME",
        help="of CSV and tab files, such as cp1252 or cp949 (default: Orange's guess)",
    )
    add("--plot", type=_plot, metavar="OUT", help=f"draw {plotted} to a PNG, SVG or PDF file")


def _listed(names_in: Callable[[str], list[str]]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        try:
            return [name for word in text.lower().split(",") for name in names_in(word.strip())]
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error).rstrip(".")) from None

    return parse


def _measures_in(word: str) -> list[str]:
    name = word.replace("_", "-")
    if name != "all" and name not in MEASURES:
        raise ValueError(f"'{word}' is not one of {', '.join(MEASURES)} or all")
    return list(MEASURES) if name == "all" else [name]


def _whole(least: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        # Seeds, to which repeats are added, must stay below 2**32.
        if not text.isdecimal() or not least <= int(text) < 2**31:
            raise argparse.ArgumentTypeError(
                f"'{text}' is not a whole number from {least} to {2**31 - 1}"
            )
        return int(text)

    return parse


def _encoding(text: str) -> str:
    try:
        "".encode(text)
    except LookupError:
        raise argparse.ArgumentTypeError(f"there is no encoding '{text}'") from None
    return text


def _output(text: str) -> Path:
    """Check a file's place now, and not after a long run."""
    path = Path(text)
    if path.is_dir():
        raise argparse.ArgumentTypeError(f"'{text}' is a folder")
    if not path.parent.is_dir():
        raise argparse.ArgumentTypeError(f"there is no folder '{path.parent}'")
    return path


def _plot(text: str) -> Path:
    if Path(text).suffix.lower() not in PLOT_FORMATS:
        raise argparse.ArgumentTypeError(f"'{text}' must end in {' or '.join(PLOT_FORMATS)}")
    return _output(text)
