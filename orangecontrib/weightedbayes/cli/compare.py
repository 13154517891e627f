"""`weightedbayes compare`: cross-validates learners on many data sets."""

import warnings
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from ..common.messages import counted
from ..common.names import find
from ..datasets.roles import Choices
from ..experiments import Entrant, Experiment, Plan, data_sets_in, distinctly_named
from ..report.experiments import paper
from ..report.experiments.comparison import Comparison, write_csv
from . import arguments, contenders, outputs, terminal

#: What `all` stands for. Times differ from run to run, so they must be asked for.
MEASURES = ("accuracy", "log-loss", "auc")


def add_options(command: ArgumentParser) -> None:
    """Declare the command's arguments."""
    add = command.add_argument
    add("paths", nargs="+", metavar="PATH", help="data files, folders, or Orange's data sets")
    add(
        "--learners",
        type=arguments.listed(contenders.names_in),
        action="extend",
        metavar="NAMES",
        help=f"the learners, separated by commas (default: {','.join(contenders.DEFAULT)}). "
        f"{contenders.CHOICES}",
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
        type=arguments.listed(_measures_in),
        action="extend",
        metavar="NAMES",
        help=f"any of {', '.join(MEASURES)} and seconds, separated by commas; or all, which is "
        "all but seconds (default: accuracy)",
    )
    add(
        "--spread",
        action="store_true",
        help="show the mean and standard deviation of the folds, and a test for each data set",
    )
    add("--folds", type=arguments.whole(2), default=10, metavar="N", help="(default: %(default)s)")
    add(
        "--repeats",
        type=arguments.whole(1),
        default=1,
        metavar="N",
        help="the number of cross-validations, each with the next seed (default: %(default)s)",
    )
    add(
        "--seed",
        type=arguments.whole(0),
        default=0,
        metavar="N",
        help="the seed of the folds and of the forest (default: %(default)s)",
    )
    add(
        "--paper",
        action="store_true",
        help="add the accuracies of Lee (2011), and run its learners unless others are named",
    )
    add("--csv", type=Path, metavar="OUT", help="write the scores to a CSV file")
    arguments.add_plot(command, "the scores")
    arguments.add_training(command)


def run(options: Namespace) -> int:
    """Cross-validate learners on files or folders, and test their differences."""
    experiment, finished, status = _planned(options), {}, 0
    try:
        with warnings.catch_warnings(action="ignore"):  # The peers' would come for each fold.
            for name in experiment.run(terminal.show_progress):
                if experiment.missing(name):
                    continue
                status |= _tell(experiment, name, options)
                if not experiment.refusal(name):
                    finished[name] = experiment.datasets[name]
    except KeyboardInterrupt:
        terminal.error("Interrupted. The data sets that were finished follow.")
        status = 130
    terminal.clear_progress()
    if finished:
        _write(replace(experiment, datasets=finished), options)
    return status


def _measures_in(word: str) -> list[str]:
    name = word.replace("_", "-")
    if name not in (*MEASURES, "seconds", "all"):
        raise ArgumentTypeError(f"'{word}' is not one of {', '.join(MEASURES)}, seconds or all")
    return list(MEASURES) if name == "all" else [name]


def _planned(options: Namespace) -> Experiment:
    names = options.learners or (paper.LEARNERS if options.paper else contenders.DEFAULT)
    if options.baseline and options.baseline not in names:
        raise ValueError(f"The baseline '{options.baseline}' is not among {', '.join(names)}.")
    learners = {name: Entrant(name, partial(contenders.learner, name)) for name in names}
    choices = Choices.of(options, finds_text=any(map(contenders.is_text, names)), strict=False)
    datasets = distinctly_named(data_sets_in(options.paths, choices))
    return Experiment(datasets, learners, Plan(options.folds, options.repeats, options.seed))


def _tell(experiment: Experiment, name: str, options: Namespace) -> bool:
    """Print a finished data set's warnings and errors, and tell whether there were errors."""
    dataset, errors = experiment.datasets[name], experiment.errors_of(name)
    for text in experiment.notes_of(name):
        terminal.warning(f"{dataset.source}: {text}")
    if options.paper and dataset.loaded and not paper.published(dataset.stem):
        terminal.warning(f"{dataset.source}: The paper has no data set of this name.")
    for text in errors:
        terminal.error(f"{dataset.source}: {text}")
    return bool(errors)


def _write(experiment: Experiment, options: Namespace) -> None:
    """Print a table for each measure, and write the files."""
    typed = [n for each in experiment.datasets.values() if each.loaded for n in each.loaded.types]
    for flag, names in {"ignore": options.ignore, "type": dict(options.types)}.items():
        for name in (name for name in names if not find(name, typed)):
            terminal.warning(f"No data set has the column '{name}' that --{flag} names.")
    measures = options.measures or ["accuracy"]
    if options.paper:
        measures = ["accuracy", *measures]
    comparisons = {
        measure: experiment.comparison(
            measure.replace("-", "_"), options.baseline, not options.spread, options.paper
        )
        for measure in measures
    }
    headings = list(map(contenders.heading, experiment.learners))
    headed = [replace(each, learners=headings) for each in comparisons.values()]
    try:
        print(experiment.plan)
        for comparison in headed:
            table = comparison.table(options.spread)
            print("", *terminal.table([table.head, *table.rows]), sep="\n")
            if notes := comparison.notes(options.spread) + _distances(comparison):
                print("", *notes, sep="\n")
    finally:  # A closed pipe, as to `head`, must not cost the files.
        if options.csv:
            with outputs.table_file(options.csv) as file:
                write_csv(file, comparisons, options.spread)
        if options.plot:
            from . import plots  # matplotlib takes a while to import

            plots.draw_comparisons(headed, options.plot)


def _distances(comparison: Comparison) -> list[str]:
    """Say how far each learner is from its counterpart in the paper."""
    notes = []
    for learner, ours in zip(comparison.learners, comparison.means.T, strict=True):
        if (column := paper.counterpart(learner)) is None or not comparison.published.size:
            continue
        distances = np.abs(ours - comparison.published[:, column])
        if len(distances := distances[~np.isnan(distances)]):
            notes.append(
                f"{learner} is {distances.mean():.1f} points from {paper.COLUMNS[column]}, "
                f"on average over {counted(len(distances), 'data set')}."
            )
    return notes
