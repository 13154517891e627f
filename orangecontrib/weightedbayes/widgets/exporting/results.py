"""Test and Score's Evaluation Results as a model's validation."""

import json
from dataclasses import replace

import numpy as np
from Orange.evaluation import Results

from ...common.row_weights import WeightSums
from ...learners.calibration import unwrap
from ...learners.validation import column_of, table_name, training_rows
from ...report.validation import Validation, Validator
from ...scorecard import Scorecard


def validate_results(card: Scorecard, results: Results, by: str | None = None) -> Validation:
    """Validate the predictions that Test and Score made with the learner of `card`."""
    if results.data is None or results.models is None:
        raise ValueError("They hold no data or no models. Use those of Test and Score.")
    learner = _same_learner(card, results)
    data, rows = results.data, np.asarray(results.row_indices)
    weights = data.W if data.has_weights() else np.ones(len(data))
    row_weights = card.about.settings.get("row_weights") or "auto"
    repeats, n_fits = np.bincount(rows, minlength=len(data)), len(results.models)
    resampling = f"{n_fits}-fold cross-validation" if n_fits > 1 else ""
    if n_fits > 1 and (repeats != 1).any():
        # Random sampling tests a row many times, which must not narrow the intervals.
        resampling = f"random sampling ({n_fits} repeats)"
        weights = weights * WeightSums.of(weights, len(data)).rows_per_unit(row_weights)
        weights, row_weights = weights / repeats.clip(1), "counts"
    first = unwrap(results.models[0, learner])
    in_training = n_fits == 1 and first is not None and training_rows(first.model, data[rows])
    y = np.nan_to_num(results.actual, nan=len(card.classes)).astype(np.intp)
    validator, groups = Validator(card, row_weights), column_of(data, by, "groups")
    groups = None if groups is None else groups.iloc[rows]
    validator.add_predictions(results.probabilities[learner], y, weights[rows], groups)
    notes = [] if resampling else ["The predictions are those of Test and Score's own fit."]
    found = validator.result(table_name(data), None, notes, bool(np.any(in_training)), resampling)
    n_rows = int(np.count_nonzero(repeats))
    return replace(found, n_rows=n_rows, n_labelled=min(found.n_labelled, n_rows))


def _same_learner(card: Scorecard, results: Results) -> int:
    """Find the learner that has the model's settings, since another's figures would mislead."""

    def described(card: Scorecard) -> tuple:
        settings = json.loads(json.dumps(dict(card.about.settings)))  # as in an imported model
        return card.about.learner, settings, card.target, card.classes, card.preprocessed

    for i, model in enumerate(results.models[0]):
        own = (found := unwrap(model)) and found.as_scorecard()
        has_failed = results.failed and results.failed[i]
        if own and not has_failed and described(own) == described(card):
            return i
    raise ValueError("None is of this model's learner, settings and classes.")
