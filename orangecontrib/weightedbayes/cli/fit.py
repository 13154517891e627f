"""`weightedbayes fit`: from a data file to a model in JSON."""

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from ..common.messages import counted
from ..datasets import opening
from ..datasets.listing import stem
from ..datasets.roles import Choices
from ..datasets.training import Training
from ..fit.algorithms import Algorithm
from ..io.files import Files
from ..model.card import with_about
from ..report.display import sizes_of
from ..report.points import PointsCard
from ..scorecard import Scorecard
from . import arguments, learning, terminal
from .cross_validation import Refitting, cross_validated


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
    arguments.add_cutoff(command)
    add(
        "--cross-validate",
        type=arguments.whole(2),
        metavar="FOLDS",
        help="cross-validate with this many folds, print the results, and store them for the HTML "
        "page",
    )
    add = command.add_argument_group("large data").add_argument
    add("--stream", action="store_true", help="read the file in parts, even if it is small")
    add("--scheduler", metavar="ADDRESS", help="fit on the Dask cluster at this address")


def run(options: Namespace) -> int:
    """Fit a model on a data file, and save it as JSON."""
    file, choices = Path(options.file), learning.choices(options)
    with opening.reading(terminal.warning, file):
        card, rows = _fitted(file, choices, options)
        card = with_about(arguments.with_cutoff(card, options), data=stem(file))
        found = None
        if rows is not None and options.cross_validate:
            found = cross_validated(card, rows, options.cross_validate)
            card = with_about(card, cross_validation=found.record())
    terminal.clear_progress()
    for text in card.about.warnings:
        terminal.warning(text)
    card.save(options.out)
    print(terminal.printable(f"{options.out}: {_summary(card)}"))
    if card.points:
        print("", PointsCard(card).text(), sep="\n")
    if found is not None:
        print("", found, sep="\n")
    return 0


def _fitted(file: Path, choices: Choices, options: Namespace) -> tuple[Scorecard, Refitting | None]:
    progress = partial(terminal.show_progress, label="fitting")
    streams = options.stream or options.scheduler
    if streams and options.cross_validate:
        raise ValueError(
            "--cross-validate needs the rows in memory, so it cannot stream. Keep some rows in "
            "another file, and use check."
        )
    source = opening.opened(file, choices)
    if not isinstance(source, Files):
        from ..datasets.orange_files import chosen

        if streams:
            raise ValueError("Streaming takes CSV files, workbooks and Parquet files.")
        table = chosen(source, choices)
        learner = learning.learner(options, table)
        card = learner.fit_quietly(table.data, progress).scorecard
        return card, Refitting.of_table(learner, table.data)
    training = Training(source, choices)
    types = {name: kind for name, kind in training.roles.types.items() if kind != "ignore"}

    def algorithm() -> Algorithm:
        categorical = [f.name for f in training.features if f.categories is not None]
        return learning.algorithm(options, types or None, categorical)

    needs_rows = choices.finds_text or "text" in types.values() or options.cross_validate
    if streams or (source.is_large and not needs_rows):
        from . import streaming

        return streaming.fit(training, algorithm, options.scheduler, progress), None
    data, cells = training.dataset()
    rows = Refitting.of_dataset(algorithm(), data, cells) if options.cross_validate else None
    del cells  # which may take more memory than the fit
    return Scorecard.of(algorithm().fit(data, progress)), rows


def _summary(card: Scorecard) -> str:
    parts = sizes_of(card)
    sizes = " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
    return (
        f"predicts '{card.target}' ({counted(len(card.classes), 'class')}) from {sizes}, "
        f"fitted on {counted(card.about.rows or 0, 'row')}"
    )
