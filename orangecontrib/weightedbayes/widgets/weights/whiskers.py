"""The range of each weight over refits, found in a background thread."""

from collections.abc import Sequence
from concurrent.futures import CancelledError

import numpy as np
from Orange.widgets.utils.concurrent import TaskState

from ...common.blocks import stage
from ...learners import WeightedNaiveBayesModel, resampled_weights
from ...learners.stability import SHARE_OF_ROWS

PERCENTILES = (5, 95)

#: From attribute names to the low and the high end; or why a model has no whiskers.
Whiskers = dict[str, np.ndarray] | str


def caption(n_resamples: int) -> str:
    """Say what the whiskers show."""
    low, high = PERCENTILES
    return (
        f"Whiskers: {low}th to {high}th percentile of {n_resamples} refits, "
        f"each on {SHARE_OF_ROWS:.0%} of the rows."
    )


def find_whiskers(
    models: Sequence[WeightedNaiveBayesModel], n_resamples: int, state: TaskState
) -> dict[WeightedNaiveBayesModel, Whiskers]:
    """Refit each model. One that cannot be refitted does not cost the others their whiskers."""

    def advance(fraction: float) -> None:
        if state.is_interruption_requested():
            raise CancelledError
        state.set_progress_value(100 * fraction)

    found: dict[WeightedNaiveBayesModel, Whiskers] = {}
    for i, model in enumerate(models):
        progress = stage(advance, i / len(models), (i + 1) / len(models))
        try:
            weights = resampled_weights(model, n_resamples, progress)
        except CancelledError:
            break
        except Exception as error:  # a user's preprocessor or scorer may raise anything
            found[model] = str(error) or repr(error)
        else:
            # Without interpolation, an end is a weight that occurred: 0 or 1 for a selective model.
            ends = np.percentile(weights, PERCENTILES, axis=0, method="inverted_cdf").T
            found[model] = dict(zip(model.attribute_weights, ends, strict=True))
    return found


def ends_of(whiskers: Whiskers | None, names: Sequence[str]) -> np.ndarray | None:
    """Return the ends (names, 2) for a chart, if there are any."""
    if not isinstance(whiskers, dict):
        return None
    return np.array([whiskers.get(name, (np.nan, np.nan)) for name in names]).reshape(-1, 2)
