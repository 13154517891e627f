"""An experiment: data sets by learners, and the cells that have been run."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from Orange.base import Learner
from Orange.data import Table
from Orange.evaluation import CrossValidation, Results

from ..common.blocks import stage
from ..common.messages import cause, listing, require, warn
from ..fit.algorithms.arguments import whole
from ..report.experiments import paper, significance
from ..report.experiments.comparison import Comparison
from ..report.experiments.measures import MEASURES
from .entries import DataSet, Entrant, data_sets_in, distinctly_named
from .folds import Cell, Plan, cross_validate


@dataclass(repr=False)
class Experiment:
    """The result of `compare`. Read `scores`, `summary()` and `errors`, or print it.

    Parameters
    ----------
    datasets, learners : dict
        The data sets and the learners, by name.
    plan : Plan
        The folds, the repeats and the seed.
    cells : dict
        For each data set and learner that has run: the scores, or why it failed.

    Examples
    --------
    >>> from orangecontrib.weightedbayes import WeightedNaiveBayesLearner, compare
    >>> experiment = compare(["iris"], [WeightedNaiveBayesLearner()], folds=3)
    >>> experiment.scores["fold"].tolist()
    [1, 2, 3]
    """

    datasets: dict[str, DataSet]
    learners: dict[str, Entrant]
    plan: Plan
    cells: dict[tuple[DataSet, Entrant], Cell | str] = field(default_factory=dict)

    @property
    def scores(self) -> pd.DataFrame:
        """A row per fold: data, learner, repeat, fold, accuracy, log_loss, auc and seconds."""
        rows = [
            (name, learner, 1 + i // self.plan.folds, 1 + i % self.plan.folds, *scores)
            for name in self.datasets
            for learner, cell in self._finished(name).items()
            for i, scores in enumerate(cell.by_fold)
        ]
        return pd.DataFrame(rows, columns=["data", "learner", "repeat", "fold", *MEASURES])

    def summary(self, measure: str = "accuracy", baseline: str | None = None) -> pd.DataFrame:
        """Sum up the folds, and test each learner against a baseline on each data set.

        Parameters
        ----------
        measure : {"accuracy", "log_loss", "auc", "seconds"}
        baseline : str, optional
            A learner's name. By default the first.

        Returns
        -------
        DataFrame
            A row per data set and learner: data, learner, mean, sd, and the two-sided p of the
            corrected resampled t-test. The baseline has no p, and what failed has no figures.

        Examples
        --------
        >>> from orangecontrib.weightedbayes import WeightedNaiveBayesLearner, compare
        >>> experiment = compare(["iris"], [WeightedNaiveBayesLearner()], folds=3)
        >>> list(experiment.summary("auc"))
        ['data', 'learner', 'mean', 'sd', 'p']
        """
        shown = self.comparison(measure, baseline)
        names = pd.MultiIndex.from_product([shown.names, shown.learners], names=["data", "learner"])
        means, deviations = np.array([shown.means, shown.deviations]) / shown.measure.scale
        figures = {"mean": means.ravel(), "sd": deviations.ravel(), "p": shown.ps.ravel()}
        return pd.DataFrame(figures, index=names).reset_index()

    @property
    def errors(self) -> list[str]:
        """Why data sets or learners failed."""
        return [f"{name}: {text}" for name in self.datasets for text in self.errors_of(name)]

    def __repr__(self) -> str:
        shown = self.comparison("accuracy")
        table = shown.table(spread=True).lines(room=None)
        return "\n".join([*table, "", *shown.notes(spread=True), *self.errors])

    def changed(
        self, datasets: dict[str, DataSet], learners: dict[str, Entrant], plan: Plan
    ) -> "Experiment":
        """Return another experiment, with those of this one's cells that still hold."""
        pairs = product(datasets.values(), learners.values()) if plan == self.plan else ()
        cells = {pair: self.cells[pair] for pair in pairs if pair in self.cells}
        return Experiment(datasets, learners, plan, cells)

    def run(self, progress: Callable[..., object]) -> Iterator[str]:
        """Run the missing cells, and yield a data set's name each time that its row changes.

        `progress` takes the fraction done and a `label`. It may raise `CancelledError`.
        """
        n_missing, n_done = sum(len(self.missing(name)) for name in self.datasets), 0
        for name, dataset in self.datasets.items():
            if not (missing := self.missing(name)):
                continue
            progress(n_done / n_missing, name)
            dataset.load()
            if dataset.loaded is None or self.refusal(name):
                n_done += len(missing)
                yield name
                continue
            splits = self.plan.splits(dataset.loaded.data)
            for learner in missing:
                shown = partial(progress, label=f"{name}, {learner}")
                advance = stage(shown, n_done / n_missing, (n_done + 1) / n_missing)
                entrant = self.learners[learner]
                try:
                    self.cells[dataset, entrant] = cross_validate(
                        dataset.loaded, entrant, splits, self.plan.seed, advance
                    )
                except CancelledError:
                    raise
                except Exception as error:  # Learners' errors are of many kinds.
                    self.cells[dataset, entrant] = cause(error)
                n_done += 1
                yield name

    def cell(self, name: str, learner: str) -> Cell | str | None:
        """Return a learner's scores on a data set, or why it failed; None if it has not run."""
        return self.cells.get((self.datasets[name], self.learners[learner]))

    def missing(self, name: str) -> list[str]:
        """List the learners that have yet to run on a data set."""
        if self.refusal(name):
            return []
        return [learner for learner in self.learners if self.cell(name, learner) is None]

    def refusal(self, name: str) -> str:
        """Say why a data set cannot be used, if that is known."""
        dataset = self.datasets[name]
        return self.plan.refusal(dataset.loaded.data) if dataset.loaded else dataset.error

    def errors_of(self, name: str) -> list[str]:
        """Say why a data set failed, or why learners failed on it."""
        if refusal := self.refusal(name):
            return [refusal]
        cells = {learner: self.cell(name, learner) for learner in self.learners}
        return [f"{learner}: {cell}" for learner, cell in cells.items() if isinstance(cell, str)]

    def notes_of(self, name: str) -> list[str]:
        """Return the warnings of reading a data set, of splitting it and of the fits."""
        dataset = self.datasets[name]
        if dataset.loaded is None or self.refusal(name):
            return []
        notes = [*dataset.notes, self.plan.unstratified(dataset.loaded.data)]
        notes += [text for cell in self._finished(name).values() for text in cell.notes]
        return list(dict.fromkeys(filter(None, notes)))

    def results(self, name: str) -> Results | None:
        """Return a data set's predictions in the first repeat, as Test and Score would."""
        finished, loaded = self._finished(name), self.datasets[name].loaded
        if not finished or loaded is None:
            return None
        splits = self.plan.splits(loaded.data)[0]
        folds, rows, actual = CrossValidation.prepare_arrays(loaded.data, splits)
        results = Results(
            loaded.data,
            learners=[cell.learner for cell in finished.values()],
            row_indices=rows,
            folds=folds,
            score_by_folds=False,
            actual=actual,
            predicted=np.array([cell.predicted[rows] for cell in finished.values()]),
            probabilities=np.array([cell.probabilities[rows] for cell in finished.values()]),
        )
        results.learner_names = list(finished)
        return results

    def comparison(
        self, measure: str, baseline: str | None = None, pooled: bool = False, cites: bool = False
    ) -> Comparison:
        """Return one measure's figures; if it `cites`, with the paper's for files of its names.

        The means are over the folds, or if `pooled` over all the rows of each repeat.
        """
        learners = list(self.learners)
        require(measure in MEASURES, f"The measure '{measure}' is not among {listing(MEASURES)}.")
        if baseline is not None and baseline not in learners:
            raise ValueError(f"The baseline '{baseline}' is not among {listing(learners, 30)}.")
        base = 0 if baseline is None else learners.index(baseline)
        column, scale = list(MEASURES).index(measure), MEASURES[measure].scale
        means, deviations, ps = np.full((3, len(self.datasets), len(learners)), np.nan)
        for i, name in enumerate(self.datasets):
            finished = self._finished(name)
            for learner, cell in finished.items():
                j, own = learners.index(learner), cell.by_fold[:, column]
                known = pd.Series(own)  # which skips the missing AUC of a fold with one class
                means[i, j] = scale * (cell.pooled[column] if pooled else known.mean())
                deviations[i, j] = scale * known.std()
                if j != base and learners[base] in finished:
                    differences = own - finished[learners[base]].by_fold[:, column]
                    ps[i, j] = significance.over_folds(differences, self.plan.folds)
        cited = cites and measure == "accuracy"
        published = paper.figures([each.stem if cited else "" for each in self.datasets.values()])
        names = list(self.datasets)
        return Comparison(
            MEASURES[measure], names, learners, base, means, deviations, ps, published
        )

    def _finished(self, name: str) -> dict[str, Cell]:
        cells = {learner: self.cell(name, learner) for learner in self.learners}
        return {learner: cell for learner, cell in cells.items() if isinstance(cell, Cell)}


def compare(
    datasets: Any,
    learners: Sequence[Learner] | Mapping[str, Learner],
    folds: int = 10,
    repeats: int = 1,
    seed: int = 0,
) -> Experiment:
    """Cross-validate learners on data sets, with the same stratified folds for every learner.

    A data set or a learner that fails costs only its own scores, and raises a `DataWarning`.

    Parameters
    ----------
    datasets : list or mapping by name
        Orange tables, paths of files or folders, or the names of Orange's data sets. Files are
        read as the command reads them.
    learners : list or mapping by name
        Any of Orange's learners.
    folds, repeats : int
        The number of folds, and of cross-validations.
    seed : int
        The seed of the first repeat's folds. Each repeat takes the next.

    Returns
    -------
    Experiment
        Its `scores` have a row per fold, and its `summary()` a row per data set and learner.

    Examples
    --------
    >>> from Orange.classification import MajorityLearner
    >>> from orangecontrib.weightedbayes import WeightedNaiveBayesLearner, compare
    >>> learners = {"majority": MajorityLearner(), "weighted": WeightedNaiveBayesLearner()}
    >>> experiment = compare(["iris"], learners)
    >>> experiment.summary()[["learner", "mean"]].round(2)
        learner  mean
    0  majority  0.33
    1  weighted  0.94
    """
    plan = Plan(whole("folds", folds, 2), whole("repeats", repeats, 1), whole("seed", seed, 0))
    entrants = [Entrant.of(learner, name) for name, learner in _items(learners)]
    entered = [each for name, data in _items(datasets) for each in _data_sets(data, name)]
    require(entrants and entered, "Give at least one data set and one learner.")
    experiment = Experiment(distinctly_named(entered), distinctly_named(entrants), plan)
    for name in experiment.run(lambda fraction, label: None):
        if not experiment.missing(name):
            for text in *experiment.notes_of(name), *experiment.errors_of(name):
                warn(f"{name}: {text}")
    return experiment


def _items(given: Any) -> Iterable[tuple[str | None, Any]]:
    """Take a mapping by name, a list, or one item alone."""
    if isinstance(given, Mapping):
        return [(str(name), item) for name, item in given.items()]
    alone = isinstance(given, str | Table | pd.DataFrame) or not isinstance(given, Iterable)
    return [(None, item) for item in ([given] if alone else given)]


def _data_sets(data: Any, name: str | None) -> list[DataSet]:
    if isinstance(data, Table):
        return [DataSet(name or data.name, data)]
    if not isinstance(data, str | os.PathLike):
        raise ValueError(f"Expected an Orange Table, a path or a name, not {type(data).__name__}.")
    return [replace(each, name=name or each.name) for each in data_sets_in([os.fspath(data)])]
