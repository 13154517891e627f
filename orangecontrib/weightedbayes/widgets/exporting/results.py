"""Test and Score's Evaluation Results as a model's validation."""

from dataclasses import replace

import numpy as np
from Orange.evaluation import Results

from ...common.messages import listing
from ...common.row_weights import WeightSums
from ...learners.validation import column_of, table_name, training_rows
from ...report.validation import Validation, Validator
from ...scorecard import Scorecard


def validate_results(card: Scorecard, name: str, results: Results, by: str | None) -> Validation:
    """Validate the predictions of the learner that has the model's `name`."""
    data, rows, learner = results.data, results.row_indices, _learner_named(name, results)
    target = results.domain.class_var
    if data is None or (target.name, getattr(target, "values", ())) != (card.target, card.classes):
        raise ValueError(f"They must hold data with the classes of '{card.target}'.")
    weights = data.W if data.has_weights() else np.ones(len(data))
    row_weights = card.about.settings.get("row_weights") or "auto"
    repeats = np.bincount(rows, minlength=len(data))
    n_fits = len(results.folds)
    resampling = f"{n_fits}-fold cross-validation" if n_fits > 1 else ""
    if n_fits > 1 and (repeats != 1).any():
        # Random sampling tests a row many times, which must not narrow the intervals.
        resampling = f"random sampling ({n_fits} repeats)"
        weights = weights * WeightSums.of(weights, len(data)).rows_per_unit(row_weights)
        weights, row_weights = weights / repeats.clip(1), "counts"
    in_training = False
    if n_fits == 1 and results.models is not None:
        in_training = bool(training_rows(results.models[0, learner], data).any())
    y = np.nan_to_num(results.actual, nan=len(card.classes)).astype(np.intp)
    validator, groups = Validator(card, row_weights), column_of(data, by, "groups")
    groups = None if groups is None else groups.iloc[rows]
    validator.add_predictions(results.probabilities[learner], y, weights[rows], groups)
    notes = [] if resampling else ["The predictions are those of Test and Score's own fit."]
    found = validator.result(table_name(data), None, notes, in_training, resampling)
    n_rows = int(np.count_nonzero(repeats))
    return replace(found, n_rows=n_rows, n_labelled=min(found.n_labelled, n_rows))


def _learner_named(name: str, results: Results) -> int:
    """Test and Score keeps only its learners' names, and a model has its learner's."""
    names = getattr(results, "learner_names", None) or [own.name for own in results.learners or ()]
    if names.count(name) > 1:
        raise ValueError(f"Several learners are named '{name}'. Give each a name of its own.")
    if name not in names:
        raise ValueError(f"They are for {listing(names)}, and not for its learner, '{name}'.")
    return names.index(name)
