"""One learner's repeated cross-validation on one data set."""

import warnings
from functools import partial
from time import perf_counter
from typing import NamedTuple

import numpy as np
from Orange.base import Learner, Model
from Orange.data import Table
from Orange.evaluation import CrossValidation

from ..common.blocks import Progress, stage
from ..common.messages import collecting_cautions, counted
from ..datasets.orange_files import Loaded
from ..learners.base import BayesLearner
from ..report.experiments.measures import scores_of
from .entries import Entrant

#: Each fold's training and test rows.
Splits = list[tuple[np.ndarray, np.ndarray]]


class Plan(NamedTuple):
    """How the rows are split. Each repeat takes the next seed."""

    folds: int = 10
    repeats: int = 1
    seed: int = 0
    #: Orange's `CrossValidation` and Weka stratify although a class has fewer rows than there are
    #: folds. Test and Score does not.
    stratifies_rare: bool = True

    def __str__(self) -> str:
        repeats = f", repeated {self.repeats} times" if self.repeats > 1 else ""
        return f"{self.folds}-fold cross-validation{repeats}, seed {self.seed}"

    def unstratified(self, data: Table) -> str:
        """Say why a table's folds are not stratified, if they are not."""
        sizes = np.unique(data.Y, return_counts=True)[1]
        if sizes.max() < self.folds:
            return f"Every class has fewer than {self.folds} rows, so the folds are not stratified."
        if sizes.min() < self.folds and not self.stratifies_rare:
            rows = counted(sizes.min(), "row")
            return f"The rarest class has only {rows}, so the folds are not stratified."
        return ""

    def refusal(self, data: Table) -> str:
        """Say why a table cannot be cross-validated, if it cannot."""
        if not np.ptp(data.Y):
            target = data.domain.class_var.name
            return f"All rows have the same value of '{target}'. Choose another target."
        if len(data) < self.folds:
            return f"{counted(len(data), 'row')} cannot be split into {self.folds} folds."
        return ""

    def splits(self, data: Table) -> list[Splits]:
        """Return each repeat's folds, which are those of Orange's own cross-validation."""
        validation = partial(CrossValidation, k=self.folds, stratified=not self.unstratified(data))
        seeds = range(self.seed, self.seed + self.repeats)
        with warnings.catch_warnings(action="ignore"):  # about a rare class
            return [validation(random_state=seed).get_indices(data) for seed in seeds]


class Cell(NamedTuple):
    """A learner's scores on a data set, with a column for each of `MEASURES`."""

    by_fold: np.ndarray  # a row per repeat and fold
    pooled: np.ndarray  # over all the rows of a repeat, as Test and Score gives them; averaged
    learner: Learner
    predicted: np.ndarray  # (rows,), in the first repeat
    probabilities: np.ndarray  # (rows, classes), likewise
    notes: tuple[str, ...]  # of the first fit; the others would repeat them


def cross_validate(
    loaded: Loaded, entrant: Entrant, repeats: list[Splits], seed: int, progress: Progress
) -> Cell:
    """Run a learner on every fold, and let its errors through."""
    runs = []
    for i, splits in enumerate(repeats):
        learner = entrant.make(seed + i, loaded.kept)
        advance = stage(progress, i / len(repeats), (i + 1) / len(repeats))
        runs.append(_run_once(loaded.data, learner, splits, advance))
    return runs[0]._replace(
        by_fold=np.vstack([run.by_fold for run in runs]),
        pooled=np.mean([run.pooled for run in runs], axis=0),
    )


def _run_once(data: Table, learner: Learner, splits: Splits, progress: Progress) -> Cell:
    # Orange's own loop keeps no time per fold, and cannot be cancelled inside a fit.
    labels, predicted, by_fold, notes = data.Y.astype(int), np.empty(len(data)), [], ()
    probabilities = np.empty((len(data), len(data.domain.class_var.values)))
    for i, (train, test) in enumerate(splits):
        advance = stage(progress, i / len(splits), (i + 1) / len(splits))
        advance(0)
        training, held_out, start = data[train], data[test], perf_counter()
        with collecting_cautions():  # a fold always lacks some rare categories
            ours = isinstance(learner, BayesLearner)
            model = learner.fit_quietly(training, advance) if ours else learner(training)
            predicted[test], probabilities[test] = model(held_out, Model.ValueProbs)
        seconds = perf_counter() - start
        by_fold.append([*scores_of(labels[test], predicted[test], probabilities[test]), seconds])
        if ours and i == 0:
            notes = model.warnings
    pooled = [*scores_of(labels, predicted, probabilities), np.mean(by_fold, axis=0)[-1]]
    return Cell(np.array(by_fold), np.array(pooled), learner, predicted, probabilities, notes)
