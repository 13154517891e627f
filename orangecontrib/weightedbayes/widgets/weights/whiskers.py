"""How each weight varies over refits, found in a background thread."""

from collections.abc import Sequence
from concurrent.futures import CancelledError
from typing import NamedTuple

import numpy as np
from Orange.widgets.utils.concurrent import TaskState

from ...common.blocks import stage
from ...learners.model import ScorecardModel
from ...learners.stability import SHARE_OF_ROWS, refits
from ..charts.tasks import progress_of

PERCENTILES = (5, 95)


class Spread(NamedTuple):
    """By name: the ends of a whisker or, where a weight is a yes or a no, a text in its place."""

    ends: dict[str, np.ndarray]
    texts: dict[str, str]


#: Or why a model has none.
Whiskers = Spread | str


def caption(n_resamples: int, with_whiskers: bool) -> str:
    """Say what the refits were."""
    low, high = PERCENTILES
    text = f"{n_resamples} refits, each on {SHARE_OF_ROWS:.0%} of the rows."
    return f"Error bars: {low}th to {high}th percentile of {text}" if with_whiskers else text


def find_whiskers(
    models: Sequence[ScorecardModel], n_resamples: int, state: TaskState
) -> dict[ScorecardModel, Whiskers]:
    """Refit each model. One that cannot be refitted does not cost the others their whiskers."""
    found: dict[ScorecardModel, Whiskers] = {}
    for i, model in enumerate(models):
        progress = stage(progress_of(state), i / len(models), (i + 1) / len(models))
        try:
            weights = [
                np.array([refit.part_weights.get(name, 0.0) for name in model.part_weights])
                for refit in refits(model, n_resamples, progress)
            ]
        except CancelledError:
            break
        except Exception as error:  # a user's preprocessor or scorer may raise anything
            found[model] = str(error) or repr(error)
        else:
            found[model] = _spread(model, np.array(weights))
    return found


def _spread(model: ScorecardModel, weights: np.ndarray) -> Spread:
    if model.search_trace is not None:
        chosen = zip(model.part_weights, np.count_nonzero(weights, axis=0), strict=True)
        return Spread({}, {name: f"chosen in {n} of {len(weights)} refits" for name, n in chosen})
    # Without interpolation, an end is a weight that occurred.
    ends = np.percentile(weights, PERCENTILES, axis=0, method="inverted_cdf").T
    return Spread(dict(zip(model.part_weights, ends, strict=True)), {})
