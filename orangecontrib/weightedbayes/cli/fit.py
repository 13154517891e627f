"""`weightedbayes fit`: from a data file to a model in JSON."""

from argparse import ArgumentParser, Namespace
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from ..columns.spelling import MARKS, ORDERS
from ..common.messages import counted
from ..scorecard import Scorecard
from . import arguments, learning, streaming, terminal
from .loading import Choices, load
from .paths import check_output, stem


def add_options(command: ArgumentParser) -> None:
    """Declare the command's arguments."""
    add = command.add_argument
    add(
        "file",
        metavar="DATA",
        help="a data file or a folder, or the name of one of Orange's data sets",
    )
    add("--out", type=arguments.output_in([".json"]), required=True, help="the JSON file to write")
    arguments.add_training(command)
    learning.add_options(command)
    streaming.add_options(command)


def run(options: Namespace) -> int:
    """Fit a model on a data file, and save it as JSON."""
    file, learner = Path(options.file), learning.learner(options)
    check_output(options.out, [file])
    if streaming.is_wanted(file, options):
        try:
            card, spellings = streaming.fit(file, learner._recipe(), options)
        except ValueError as error:
            raise ValueError(f"{file}: {error}") from error
        save(with_source(card, stem(file), spellings), options.out)
        return 0
    try:
        loaded = load(file, Choices.of(options), must_have_ignored=True)
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from error
    for text in loaded.warnings:
        terminal.warning(text)
    card = learning.fitted(learner, loaded.data).scorecard
    save(with_source(card, stem(file), loaded.spellings), options.out)
    return 0


def with_source(card: Scorecard, name: str, spellings: Collection[str]) -> Scorecard:
    """Record the file's name, and how it spelt numbers and dates, which `predict` goes by."""
    settings = dict(card.about.settings)
    for option, pair in (("decimal", MARKS), ("dates", ORDERS)):
        if len(used := [spelling for spelling in pair if spelling in spellings]) == 1:
            settings[option] = used[0]
    return replace(card, about=card.about._replace(data=name, settings=settings))


def save(card: Scorecard, path: Path) -> None:
    """Write the model, and say what is in it."""
    card.save(path)
    parts = [counted(len(card.features), "attribute")]
    parts += [counted(len(card.pairs), "pair")] if card.pairs else []
    print(
        terminal.printable(
            f"{path}: predicts '{card.target}' ({counted(len(card.classes), 'class')}) from "
            f"{' and '.join(parts)}, fitted on {counted(card.about.rows or 0, 'row')}"
        )
    )
