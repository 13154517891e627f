"""`weightedbayes compare`: cross-validates learners on many data sets."""

import warnings
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from Orange.data import Table

from . import contenders, paper, plots, terminal
from .choices import Choices
from .comparison import Comparison, Row
from .evaluation import MEASURES, cross_validate, fold_warning
from .files import data_files, distinct_names, stem
from .loading import load


def run(options: Namespace) -> int:
    """Cross-validate learners on files or folders, and test their differences."""
    comparison = _empty_comparison(options)
    files = data_files(options.paths, options.csv)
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
    for name in options.ignore:
        if name not in runner.ignored:
            terminal.warning(f"No data set has the column '{name}' that --ignore names.")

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
        #: The names given to --ignore that some file had.
        self.ignored: set[str] = set()

    def add(self, index: int, file: Path, name: str) -> None:
        """Run every learner on a file."""
        options, learners = self._options, self._comparison.learners
        terminal.show_progress(index / self._n_files, name)
        try:
            if file.is_dir():
                raise ValueError("The folder holds no ARFF, tab, CSV or Excel file.")
            loaded = load(file, Choices.of(options))
            unstratified = fold_warning(loaded.data, options.folds)
        except (ValueError, MemoryError) as error:
            self._fail(str(file), error)
            return
        self.ignored.update(loaded.ignored)
        for text in filter(None, [*loaded.warnings, unstratified]):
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
        for column, learner in enumerate(learners):

            def progress(fraction: float, column: int = column) -> None:
                done = (index + (column + fraction) / len(learners)) / self._n_files
                terminal.show_progress(done, f"{name}, {learners[column]}")

            try:
                self._score(loaded.data, row, column, progress)
            except Exception as error:  # The peers' errors are of many kinds.
                self._fail(f"{file}: {learner}", error)
        self._comparison.rows.append(row)

    def _score(self, data: Table, row: Row, column: int, progress: Callable[[float], None]) -> None:
        options, repeats = self._options, []

        def advance(repeat: int, fraction: float) -> None:
            progress((repeat + fraction) / options.repeats)

        for repeat in range(options.repeats):
            seed = options.seed + repeat
            learner = contenders.learner(self._comparison.learners[column], seed)
            repeats.append(
                cross_validate(data, learner, options.folds, seed, partial(advance, repeat))
            )
        folds = [results.get_fold(i) for results in repeats for i in range(options.folds)]
        with warnings.catch_warnings(action="ignore"):  # About probabilities' last digits.
            for measure in self._comparison.measures:
                score = MEASURES[measure].score
                row.scores[measure][column] = np.mean([score(results) for results in repeats])
                row.by_fold[measure][column] = [score(fold) for fold in folds]

    def _fail(self, where: str, error: BaseException) -> None:
        terminal.error(f"{where}: {terminal.cause(error)}")
        self.status = 1
