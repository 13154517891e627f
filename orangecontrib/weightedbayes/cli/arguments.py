"""The arguments that several commands share, and the types that check their values."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from ..features import MARKS, ORDERS, TYPES
from ..io.layout import Area
from ..scorecard import Scorecard

PLOT_FORMATS = (".png", ".svg", ".pdf")


def add_reading(command: ArgumentParser) -> None:
    """Declare the options that say how to read a file."""
    add = command.add_argument_group("reading the file").add_argument
    add(
        "--sheet",
        metavar="NAME",
        help="the sheet of a workbook (default: the one that it opens with)",
    )
    add(
        "--encoding",
        type=_encoding,
        metavar="NAME",
        help="the encoding of a text or ARFF file, such as cp1250 or cp949 (default: detected)",
    )
    add(
        "--header",
        type=whole(0),
        metavar="ROW",
        help="the row that holds the column names, or 0 for none",
    )
    add(
        "--range",
        type=_area,
        metavar="A1:F151",
        help="the cells that hold the table, with its header",
    )
    add("--decimal", choices=MARKS, help="the decimal mark, if numbers such as 1,234 are ambiguous")
    add(
        "--dates",
        choices=ORDERS,
        help="the order of day and month, if dates such as 01/02/2024 are ambiguous",
    )


def add_training(command: ArgumentParser) -> None:
    """Declare the options that say how to read a file, and what to learn from it."""
    add = command.add_argument_group("choosing columns").add_argument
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
    add(
        "--type",
        dest="types",
        type=_typed_column,
        action="append",
        default=[],
        metavar="NAME=KIND",
        help=f"set a column's type: {', '.join(TYPES)}; may be repeated",
    )
    add("--weight", metavar="NAME", help="a column of row weights (default: the file's own)")
    add_reading(command)


def add_model(command: ArgumentParser) -> None:
    """Declare the model's file."""
    text = "a JSON file that fit, or the Export Model widget, wrote"
    command.add_argument("model", type=Path, metavar="MODEL", help=text)


def saved_model(file: Path) -> Scorecard:
    """Read a JSON model, naming the file if it is not one."""
    try:
        return Scorecard.load(file)
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from error


def add_plot(command: ArgumentParser, plotted: str) -> None:
    """Declare --plot."""
    text = f"draw {plotted} to a PNG, SVG or PDF file"
    command.add_argument("--plot", type=output_in(PLOT_FORMATS), metavar="OUT", help=text)


def listed(names_in: Callable[[str], list[str]]) -> Callable[[str], list[str]]:
    """Make the type of names that are separated by commas."""
    return lambda text: [n for word in text.lower().split(",") for n in names_in(word.strip())]


def whole(least: int) -> Callable[[str], int]:
    """Make the type of a whole number."""

    def parse(text: str) -> int:
        # Seeds, to which repeats are added, must stay below 2**32.
        if not text.isdecimal() or not least <= int(text) < 2**31:
            raise ArgumentTypeError(f"'{text}' is not a whole number from {least} to {2**31 - 1}")
        return int(text)

    return parse


def _typed_column(text: str) -> tuple[str, str]:
    name, _, kind = text.rpartition("=")
    if not name or kind.lower() not in TYPES:
        raise ArgumentTypeError(f"'{text}' is not NAME=KIND, with a kind of {', '.join(TYPES)}")
    return name, kind.lower()


def _area(text: str) -> Area:
    from openpyxl.utils import range_boundaries

    with suppress(ValueError):
        left, top, right, bottom = range_boundaries(text.upper())
        if left and right and left <= right and (not bottom or 0 < top < bottom):
            return Area((top or 1) - 1, bottom, left - 1, right)
    raise ArgumentTypeError(f"'{text}' is not a range such as A1:F151, or A:F")


def _encoding(text: str) -> str:
    try:
        "".encode(text)
    except LookupError:
        raise ArgumentTypeError(f"there is no encoding '{text}'") from None
    return text


def output_in(extensions: Sequence[str]) -> Callable[[str], Path]:
    """Make the type of a file to write, whose extension gives its format."""

    def parse(text: str) -> Path:
        if Path(text).suffix.lower() not in extensions:
            raise ArgumentTypeError(f"'{text}' must end in {' or '.join(extensions)}")
        return Path(text)

    return parse


def add_cutoff(command: ArgumentParser) -> None:
    """Declare --cutoff."""
    command.add_argument(
        "--cutoff",
        type=_cutoff,
        metavar="CLASS=P",
        help="of two classes, predict CLASS when its probability is at least P, as in bad=0.2 "
        "(default: the model's cut-off, or else the more probable class)",
    )


def with_cutoff(card: Scorecard, options: Namespace) -> Scorecard:
    """Return the scorecard with the cut-off that was asked for, if one was."""
    return card if options.cutoff is None else card.with_cutoff(*options.cutoff)


def _cutoff(text: str) -> tuple[str, float]:
    name, _, number = text.rpartition("=")
    with suppress(ValueError):
        probability = float(number.removesuffix("%")) / (100 if number.endswith("%") else 1)
        if name and 0 <= probability <= 1:
            return name, probability
    raise ArgumentTypeError(f"'{text}' is not CLASS=P, with a probability from 0 to 1")
