"""`weightedbayes check`: how a saved model does on later rows, and how far those have moved."""

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..common.messages import listing
from ..common.names import require
from ..datasets import opening
from ..model.new_rows import idle_features
from ..report.validation import Validation, Validator, classes_in
from ..report.validation.report import shifted
from ..scorecard import Scorecard
from . import arguments, terminal
from .scoring import chunks_to_score, weights_in

#: The exit status past --max-psi. 1 and 2 are errors, after which nothing is known of the drift.
DRIFTED = 3


def add_options(command: ArgumentParser) -> None:
    """Declare the command's arguments."""
    add = command.add_argument
    arguments.add_model(command)
    add("file", type=Path, metavar="DATA", help="new rows, with or without their classes")
    add(
        "--out",
        type=arguments.output_in([".html"]),
        help="also write the model's HTML page, with this validation",
    )
    add(
        "--max-psi",
        type=_limit,
        metavar="X",
        help=f"exit with {DRIFTED} if the PSI of the score or of an attribute in use is above X, "
        "and above what chance gives",
    )
    add("--target", metavar="NAME", help="the column of classes (default: the model's target)")
    add("--weight", metavar="NAME", help="a column of row weights (default: the file's own)")
    add("--by", metavar="COLUMN", help="also measure the model for each value of this column")
    arguments.add_cutoff(command)
    arguments.add_reading(command)


def _limit(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) < math.inf:
            return float(text)
    raise ArgumentTypeError(f"'{text}' is not a number of 0 or more, such as 0.25")


def run(options: Namespace) -> int:
    """Print a saved model's measures on later rows, and their drift."""
    card = arguments.with_cutoff(arguments.saved_model(options.model), options)
    found = _validated(card, options)
    terminal.clear_progress()
    if options.out:  # first, since a closed pipe ends the command
        card.save(options.out, validation=found)
    print(found)
    return 0 if options.max_psi is None else _judged(found, options.max_psi)


def _validated(card: Scorecard, options: Namespace) -> Validation:
    """Go through the file. What reading it warns of is kept among the notes, for the page too."""
    validator, idle = Validator(card), idle_features(card)
    columns: list[str] = []
    notes: list[str] = []
    with opening.reading(notes.append, options.file):
        for chunk, X, progress, own in chunks_to_score(card, options):
            weights = weights_in(chunk, options.weight, options) if options.weight else own
            columns = list(chunk.columns)
            target = require(options.target, columns) if options.target else card.target
            by = chunk[require(options.by, columns)] if options.by else None
            if not isinstance(X, np.ndarray):
                columns = [name for name in columns if name not in idle]
            validator.add(X, classes_in(chunk, target), weights, by=by)
            terminal.show_progress(progress, "checking")
        found = validator.result(options.file.name, columns)
    return replace(found, notes=(*notes, *found.notes))


def _judged(found: Validation, limit: float) -> int:
    assert found.drift is not None
    psi = found.drift["psi"][found.drift["used"]]
    if math.isnan(found.score_psi) and psi.isna().all() and len(psi):
        raise ValueError("The model holds no training counts, so --max-psi cannot be checked.")
    if past := shifted(found, limit):
        terminal.error(f"The PSI is above {limit:g} for {listing(past, 10)}.")
    return DRIFTED if past else 0
