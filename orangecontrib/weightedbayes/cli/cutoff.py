"""The option --cutoff, which every command that decides takes."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from ..scorecard import Scorecard


def add_option(command: ArgumentParser) -> None:
    """Declare it."""
    command.add_argument(
        "--cutoff",
        type=_cutoff,
        metavar="CLASS=P",
        help="predict this one of two classes from that probability up, as in bad=0.2 "
        "(default: the model's cut-off, or else the likelier class)",
    )


def applied(card: Scorecard, options: Namespace) -> Scorecard:
    """Return the scorecard with the cut-off that was asked for, if one was."""
    return card if options.cutoff is None else card.with_cutoff(*options.cutoff)


def _cutoff(text: str) -> tuple[str, float]:
    name, _, number = text.rpartition("=")
    try:
        probability = float(number.removesuffix("%")) / (100 if number.endswith("%") else 1)
        if name and 0 <= probability <= 1:
            return name, probability
    except ValueError:
        pass
    raise ArgumentTypeError(f"'{text}' is not CLASS=P, with a probability from 0 to 1")
