"""`fit --cross-validate`: the whole fit again in each fold, judged on the rows that it left out."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..common.blocks import no_progress
from ..common.matrices import as_matrix
from ..common.messages import collecting_cautions, counted
from ..common.row_weights import WeightSums
from ..fit.algorithms import Algorithm, Dataset
from ..model.card import Card
from ..model.new_rows import match_rows
from ..report.validation import Validation, Validator
from . import terminal


class Refitting(NamedTuple):
    """Training rows, and a way to fit on some of them and to predict others."""

    labels: np.ndarray  # indices of classes; NaN where missing
    weights: np.ndarray | None
    #: From the training rows' indices and weights, and the other rows' indices, to probabilities.
    predict: Callable[[np.ndarray, np.ndarray | None, np.ndarray], np.ndarray]

    @classmethod
    def of_dataset(cls, algorithm: Algorithm, data: Dataset, cells: pd.DataFrame) -> "Refitting":
        """Take the rows of a file. A fold's model reads the other rows from their `cells`."""
        X = as_matrix(data.X)

        def predict(train: np.ndarray, weights: np.ndarray | None, test: np.ndarray) -> np.ndarray:
            texts = {name: own.iloc[train] for name, own in (data.texts or {}).items()}
            rows = data._replace(
                X=X[train], labels=data.labels[train], weights=weights, texts=texts
            )
            card = algorithm.fit(rows)
            return card.scoring.probabilities(match_rows(card, cells.iloc[test]))

        return cls(data.labels, data.weights, predict)

    @classmethod
    def of_table(cls, learner: Any, table: Any) -> "Refitting":
        """Take the rows of an Orange table."""

        def predict(train: np.ndarray, weights: np.ndarray | None, test: np.ndarray) -> np.ndarray:
            rows = table[train]
            if weights is not None:
                with rows.unlocked_reference():
                    rows.W = weights
            model = learner.fit_quietly(rows, no_progress)
            return model.scorecard.scoring.probabilities(model.match(table[test]))

        return cls(table.Y, table.W if table.has_weights() else None, predict)


def cross_validated(card: Card, rows: Refitting, n_folds: int) -> Validation:
    """Validate the fit that gave `card`, at its cut-off."""
    weights = np.ones(len(rows.labels)) if rows.weights is None else rows.weights
    usable = np.flatnonzero(~np.isnan(rows.labels) & (weights > 0))
    y, weights = rows.labels[usable].astype(np.intp), weights[usable]
    sums = WeightSums.of(weights, len(usable))
    are_counts = sums.are_counts(card.about.settings.get("row_weights") or "auto")
    # A row that stands for many is shared among the folds, as its copies would be.
    copies = np.ceil(weights).astype(np.int64) if are_counts else np.ones(len(y), dtype=np.int64)
    if copies.sum() < n_folds:
        raise ValueError(f"{counted(len(y), 'row')} cannot be split into {n_folds} folds.")
    validator = Validator(card, "counts" if are_counts else "relative")
    for fold, held in enumerate(_folds(y, copies, n_folds)):
        terminal.show_progress(fold / n_folds, "cross-validating")
        train, test, held_weights = held < copies, held > 0, weights * held / copies
        kept = None if rows.weights is None else (weights - held_weights)[train]
        with collecting_cautions():  # a fold always lacks some rare categories
            probabilities = rows.predict(usable[train], kept, usable[test])
        validator.add_predictions(probabilities, y[test], held_weights[test], None)
    found = validator.result(card.about.data, resampling=f"{n_folds}-fold cross-validation")
    return replace(found, n_rows=len(y), n_labelled=len(y))


def _folds(y: np.ndarray, copies: np.ndarray, n_folds: int) -> Iterator[np.ndarray]:
    """Shuffle each class and deal its rows out. Yield how many copies of each row a fold holds."""
    order = np.lexsort((np.random.default_rng(0).permutation(len(y)), y))
    ends = np.empty_like(copies)
    ends[order] = copies[order].cumsum()
    for fold in range(n_folds):
        yield (ends + fold) // n_folds - (ends - copies + fold) // n_folds
