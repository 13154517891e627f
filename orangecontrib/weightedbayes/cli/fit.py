"""`weightedbayes fit`: from a data file to a model in JSON."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from ..common.messages import counted
from ..fit.recipes import Recipe
from ..io.files import Files
from ..report.display import sizes_of
from ..report.points import points_text
from ..scorecard import Scorecard
from . import arguments, contenders, cutoff, learning, loading, terminal
from .paths import stem
from .roles import Choices
from .training import Training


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
    cutoff.add_option(command)
    add = command.add_argument_group("large data").add_argument
    add("--stream", action="store_true", help="read even a small file in parts")
    add("--scheduler", metavar="ADDRESS", help="count on this running Dask cluster")


def run(options: Namespace) -> int:
    """Fit a model on a data file, and save it as JSON."""
    file = Path(options.file)
    learning.recipe(options)  # a wrong option is refused before the file is read
    with loading.telling(file):
        card = cutoff.applied(_fitted(file, options), options)
    terminal.clear_progress()
    for text in card.about.warnings:
        terminal.warning(text)
    save(replace(card, about=card.about._replace(data=stem(file))), options.out)
    return 0


def _fitted(file: Path, options: Namespace) -> Scorecard:
    def progress(done: float) -> None:
        terminal.show_progress(done, "fitting")

    choices, streams = Choices.of(options), options.stream or options.scheduler
    finds_text = contenders.is_text(learning.name(options))
    source = loading.opened(file, choices)
    if not isinstance(source, Files):
        from .orange_files import loaded

        if streams:
            raise ValueError("Streaming takes CSV files, workbooks and Parquet files.")
        table = loaded(source, choices, screened=False, finds_text=finds_text)
        return learning.learner(options, table).fit_quietly(table.data, progress).scorecard
    training = Training(source, choices, finds_text=finds_text)
    types = {name: kind for name, kind in training.roles.types.items() if kind != "ignore"}

    def recipe() -> Recipe:
        categorical = [f.name for f in training.features if f.categories is not None]
        return learning.recipe(options, types or None, categorical)

    if streams or (source.is_large and not finds_text and "text" not in types.values()):
        from . import streaming

        return streaming.fit(training, recipe, options.scheduler, progress)
    data = training.dataset()
    return Scorecard.of(recipe().fit(data, progress))


def save(card: Scorecard, path: Path) -> None:
    """Write the model, and say what is in it."""
    card.save(path)
    parts = sizes_of(card)
    sizes = " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
    print(
        terminal.printable(
            f"{path}: predicts '{card.target}' ({counted(len(card.classes), 'class')}) from "
            f"{sizes}, fitted on {counted(card.about.rows or 0, 'row')}"
        )
    )
    if card.points:
        print("", points_text(card), sep="\n")
