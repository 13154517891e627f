"""`weightedbayes compare`: cross-validates learners on many data sets."""

import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from ..common.messages import cause
from ..common.names import find
from ..datasets import opening, orange_files
from ..datasets.listing import data_files, distinct_names, stem
from ..datasets.roles import Choices
from . import arguments, contenders, paper, plots, terminal
from .comparison import Comparison, Row
from .evaluation import MEASURES, cross_validate, fold_warning


def add_options(command: ArgumentParser) -> None:
    """Declare the command's arguments."""
    add = command.add_argument
    add("paths", nargs="+", metavar="PATH", help="data files, folders, or Orange's data sets")
    add(
        "--learners",
        type=arguments.listed(contenders.names_in),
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
        type=arguments.listed(_measures_in),
        action="extend",
        metavar="NAMES",
        help=f"any of {', '.join(MEASURES)}, separated by commas, or all (default: accuracy)",
    )
    add("--folds", type=arguments.whole(2), default=10, metavar="N", help="(default: %(default)s)")
    add(
        "--repeats",
        type=arguments.whole(1),
        default=1,
        metavar="N",
        help="cross-validations to average, each with the next seed (default: %(default)s)",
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
    comparison = _empty_comparison(options)
    files = data_files(options.paths)
    runner = _Runner(options, comparison, len(files))
    try:
        for index, (file, name) in enumerate(zip(files, distinct_names(files), strict=True)):
            runner.add(index, file, name)
    except KeyboardInterrupt:
        terminal.error("Interrupted. The data sets that were finished follow.")
        runner.status = 130
    terminal.clear_progress()
    if not comparison.rows:
        return runner.status
    for flag, names in {"ignore": options.ignore, "type": dict(options.types)}.items():
        for name in (name for name in names if not find(name, list(runner.typed))):
            terminal.warning(f"No data set has the column '{name}' that --{flag} names.")

    repeats = f", repeated {options.repeats} times" if options.repeats > 1 else ""
    try:
        print(f"{options.folds}-fold cross-validation{repeats}, seed {options.seed}")
        for measure in comparison.measures:
            print("", *comparison.lines(measure), sep="\n")
    finally:  # A closed pipe, as to `head`, must not cost the files.
        if options.csv:
            comparison.write_csv(options.csv)
        if options.plot:
            plots.draw_comparison(comparison, options.plot)
    return runner.status


def _measures_in(word: str) -> list[str]:
    name = word.replace("_", "-")
    if name != "all" and name not in MEASURES:
        raise ValueError(f"'{word}' is not one of {', '.join(MEASURES)} or all")
    return list(MEASURES) if name == "all" else [name]


def _empty_comparison(options: Namespace) -> Comparison:
    learners = options.learners or (paper.LEARNERS if options.paper else contenders.DEFAULT)
    learners = list(dict.fromkeys(learners))
    measures = list(
        dict.fromkeys(["accuracy"] * options.paper + (options.measures or ["accuracy"]))
    )
    baseline = options.baseline or learners[0]
    if baseline not in learners:
        raise ValueError(f"The baseline '{baseline}' is not among {', '.join(learners)}.")
    return Comparison(learners, baseline, measures, options.folds)


class _Runner:
    """Fills a comparison. A file or a learner that fails is reported, and costs only itself."""

    def __init__(self, options: Namespace, comparison: Comparison, n_files: int) -> None:
        self._options, self._comparison, self._n_files = options, comparison, n_files
        self.status = 0
        #: The names given to --ignore or --type that some file had.
        self.typed: set[str] = set()

    def add(self, index: int, file: Path, name: str) -> None:
        """Run every learner on a file."""
        options, learners = self._options, self._comparison.learners
        terminal.show_progress(index / self._n_files, name)
        try:
            if file.is_dir():
                raise ValueError("The folder holds no ARFF, tab, CSV, Excel or Parquet file.")
            choices = Choices.of(options)
            with opening.reading() as notes:
                loaded = orange_files.loaded(
                    opening.opened(file, choices),
                    choices,
                    strict=False,
                    finds_text=any(map(contenders.is_text, learners)),
                )
            unstratified = fold_warning(loaded.data, options.folds)
        except (ValueError, MemoryError) as error:
            self._fail(str(file), error)
            return
        self.typed.update(loaded.types)
        for text in filter(None, [*notes, unstratified]):
            terminal.warning(f"{file}: {text}")
        published = paper.published(stem(file)) if options.paper else None
        if options.paper and not published:
            terminal.warning(f"{file}: The paper has no data set of this name.")

        measures = self._comparison.measures
        scores = {measure: np.full(len(learners), np.nan) for measure in measures}
        shape = len(learners), options.repeats * options.folds
        row = Row(
            name, scores, {measure: np.full(shape, np.nan) for measure in measures}, published
        )
        cautions: dict[str, None] = {}
        for column, learner in enumerate(learners):

            def progress(fraction: float, column: int = column) -> None:
                done = (index + (column + fraction) / len(learners)) / self._n_files
                terminal.show_progress(done, f"{name}, {learners[column]}")

            try:
                cautions |= dict.fromkeys(self._score(loaded, row, column, progress))
            except Exception as error:  # The peers' errors are of many kinds.
                self._fail(f"{file}: {learner}", error)
        for text in cautions:
            terminal.warning(f"{file}: {text}")
        self._comparison.rows.append(row)

    def _score(
        self, loaded: orange_files.Loaded, row: Row, column: int, progress: Callable[[float], None]
    ) -> tuple[str, ...]:
        """Fill in a learner's scores, and return the warnings of its first fit."""
        options, repeats = self._options, []

        def advance(repeat: int, fraction: float) -> None:
            progress((repeat + fraction) / options.repeats)

        for repeat in range(options.repeats):
            seed = options.seed + repeat
            learner = contenders.learner(self._comparison.learners[column], seed, loaded.kept)
            repeats.append(
                cross_validate(loaded.data, learner, options.folds, seed, partial(advance, repeat))
            )
        folds = [results.get_fold(i) for results in repeats for i in range(options.folds)]
        with warnings.catch_warnings(action="ignore"):  # About probabilities' last digits.
            for measure in self._comparison.measures:
                score = MEASURES[measure].score
                row.scores[measure][column] = np.mean([score(results) for results in repeats])
                row.by_fold[measure][column] = [score(fold) for fold in folds]
        return getattr(repeats[0].models[0, 0], "warnings", ())

    def _fail(self, where: str, error: BaseException) -> None:
        terminal.error(f"{where}: {cause(error)}")
        self.status = 1
