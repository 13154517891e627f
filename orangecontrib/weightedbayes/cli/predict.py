"""`weightedbayes predict`: a file's rows, with a model's predictions beside them."""

import csv
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Collection, Generator
from contextlib import closing, nullcontext
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from ..common.matrices import Matrix
from ..common.messages import warn
from ..common.names import require
from ..common.writing import as_text
from ..datasets import opening
from ..datasets.listing import separator_of
from ..features.cells import Cells, name_of
from ..features.profiles import Profile
from ..report.reasons import reasons
from ..scorecard import Scorecard
from . import arguments, outputs, terminal
from .scoring import chunks_to_score

#: The start of a cell that a spreadsheet would run. -1e5 and +44 20 7946 are no more than numbers.
_FORMULA = re.compile(r"\n[ \t\r]*(?:[=@][^\n]|[+-][^\n]*[A-DF-Za-df-z(|!])")


def add_options(command: ArgumentParser) -> None:
    """Declare the command's arguments."""
    add = command.add_argument
    arguments.add_model(command)
    add("file", type=Path, metavar="DATA", help="the rows to score")
    add(
        "--out",
        type=arguments.output_in([".csv", ".tsv", ".gz"]),
        help="the CSV file to write (default: stdout)",
    )
    add(
        "--keep",
        action="append",
        metavar="NAME",
        help="a column of DATA to copy to the output; may be repeated (default: all)",
    )
    add(
        "--reasons",
        type=arguments.whole(0),
        default=0,
        metavar="N",
        help="add the N attributes or interactions that contribute most to the prediction",
    )
    add("--towards", metavar="CLASS", help="give the reasons for this class instead, in every row")
    add(
        "--by-attribute",
        action="store_true",
        help="give attributes as reasons, each with its share of its interactions",
    )
    arguments.add_cutoff(command)
    arguments.add_reading(command)


def run(options: Namespace) -> int:
    """Score a file's rows with a saved model, and write them as CSV."""
    card = arguments.with_cutoff(arguments.saved_model(options.model), options)
    if options.by_attribute and not options.reasons:
        raise ValueError("--by-attribute chooses the kind of the reasons. Give --reasons too.")
    if options.towards is not None and not options.reasons:
        raise ValueError("--towards chooses the class of the reasons. Give --reasons too.")
    towards = None if options.towards is None else card.class_index(options.towards)
    output = outputs.table_file(options.out) if options.out else nullcontext(sys.stdout)
    # Reading and writing take turns, and an error of each names its own file.
    with output as file, closing(_lines(card, options, towards)) as texts:
        header = next(texts)
        if options.out:
            names = next(csv.reader([header], delimiter=separator_of(options.out)))
            outputs.check_columns(options.out, names, options.force)
        for text in chain([header], texts):
            file.write(text)
    terminal.clear_progress()
    return 0


def _lines(card: Scorecard, options: Namespace, towards: int | None) -> Generator[str, None, None]:
    """Yield the header, and then the text of each chunk of rows."""
    separator = separator_of(options.out)
    with opening.reading(terminal.warning, options.file):
        for number, (cells, X, progress, _) in enumerate(chunks_to_score(card, options)):
            scores = _scores(card, X, options.reasons, towards, options.by_attribute)
            if not number:
                kept = [require(name, list(cells)) for name in options.keep or cells]
                # A file that was scored before has such columns already.
                names = [_apart(n, {*cells, *scores}) if n in scores else n for n in kept]
                header = np.array([*names, *scores], object)
                yield separator.join(_fields(header, separator)) + "\n"
            columns = [*(_texts(cells[name]) for name in kept), *scores.values()]
            rows = zip(*(_fields(column, separator) for column in columns), strict=True)
            yield "\n".join([*map(separator.join, rows), ""])
            if options.out or not sys.stdout.isatty():
                terminal.show_progress(progress, "scoring")


def _apart(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name += " (input)"
    return name


def _texts(column: pd.Series) -> np.ndarray:
    """Return cells as text. Those of a text file are that already."""
    if infer_dtype(column, skipna=False) == "string":
        return column.to_numpy(dtype=object)
    if Profile.of(column).nested:
        return np.array(["" if cell is None else str(cell) for cell in column], dtype=object)
    cells = Cells.of(column)
    texts = [cell if isinstance(cell, str) else name_of(cell) for cell in cells.distinct]
    return np.array([*texts, ""], dtype=object)[cells.places]


def _scores(
    card: Scorecard, X: Matrix, n: int, towards: int | None, by_attribute: bool
) -> dict[str, np.ndarray]:
    """Return the columns to add: the prediction, the probabilities, and `n` reasons."""
    probabilities = card.scoring.probabilities(X)
    predicted = card.decide(probabilities)
    columns = {"prediction": np.array(card.classes, dtype=object)[predicted]}
    columns |= {f"P({name})": probabilities[:, i] for i, name in enumerate(card.classes)}
    if n and len(predicted):
        targets = pd.Series(predicted if towards is None else np.full_like(predicted, towards))
        found = pd.concat(
            reasons(card, X[rows], target, n, by_attribute=by_attribute).set_axis(rows)
            for target, rows in targets.groupby(targets).indices.items()
        ).sort_index()
        for name, column in found.drop(columns=["prediction", "probability"]).items():
            values = column.to_numpy()
            if values.dtype != object:
                values = np.array([f"{v:.6g}" if v == v else "" for v in values.tolist()], object)
            columns[name] = values
    return columns


def _fields(column: np.ndarray, separator: str) -> list[str]:
    """Return a column's cells for a CSV file, none of which a spreadsheet would run.

    Most columns need no change, and seeing that at one go is much quicker than the csv module.
    """
    if column.dtype != object:
        return list(map(repr, column.tolist()))
    cells = column.tolist()
    whole = "\n" + "\n".join(cells)
    if _FORMULA.search(whole):
        texts = [as_text(cell) if _FORMULA.match(f"\n{cell}") else cell for cell in cells]
        if texts != cells:
            warn("Put a ' before the cells that a spreadsheet would run as formulas.")
        cells = texts
    # A spreadsheet may split at semicolons too.
    marks = (separator, ";", '"', "\r")
    if whole.count("\n") > len(cells) or any(mark in whole for mark in marks):
        return ['"' + cell.replace('"', '""') + '"' for cell in cells]
    return cells
