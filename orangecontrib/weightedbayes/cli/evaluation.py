"""Orange's cross-validation, and the measures taken from its results."""

import warnings
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from Orange.base import Learner
from Orange.data import Table
from Orange.evaluation import AUC, CA, CrossValidation, Results
from sklearn import metrics

from ..common.messages import counted


class Measure(NamedTuple):
    """A score of one learner's results, and how it is shown and compared."""

    title: str
    score: Callable[[Results], float]
    decimals: int
    higher_is_better: bool = True

    def text(self, value: float) -> str:
        """Return the value as it is printed."""
        return "-" if np.isnan(value) else f"{value:.{self.decimals}f}"


def _accuracy(results: Results) -> float:
    return 100 * float(CA(results)[0])


def _log_loss(results: Results) -> float:
    # Orange's LogLoss fails where a declared class has no rows.
    classes = range(len(results.domain.class_var.values))
    return float(metrics.log_loss(results.actual, results.probabilities[0], labels=classes))


def _auc(results: Results) -> float:
    return float(AUC(results)[0]) if len(np.unique(results.actual)) > 1 else np.nan


MEASURES = {
    "accuracy": Measure("Accuracy (%)", _accuracy, 1),
    "log-loss": Measure("Log loss", _log_loss, 3, higher_is_better=False),
    "auc": Measure("AUC", _auc, 3),
}


def fold_warning(data: Table, folds: int) -> str | None:
    """Refuse a table that cannot be cross-validated, and say if it cannot be stratified."""
    sizes = np.unique(data.Y, return_counts=True)[1]
    if len(sizes) < 2:
        target = data.domain.class_var.name
        raise ValueError(f"All rows have the same value of '{target}'. Choose another --target.")
    if len(data) < folds:
        raise ValueError(f"{counted(len(data), 'row')} cannot be split into {folds} folds.")
    if sizes.max() < folds:
        return f"Every class has fewer than {folds} rows, so the folds are not stratified."
    return None


def cross_validate(
    data: Table, learner: Learner, folds: int, seed: int, progress: Callable[[float], None]
) -> Results:
    """Cross-validate one learner, letting its errors through."""
    with warnings.catch_warnings():
        # They would be repeated for each fold. Our models keep theirs, to be told once.
        warnings.simplefilter("ignore")
        validation = CrossValidation(k=folds, stratified=True, random_state=seed, store_models=True)
        results = validation(data, [learner], callback=progress, suppresses_exceptions=False)
    results.models[1:] = None  # The other folds' would only take memory.
    return results
