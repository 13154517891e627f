"""How much a model's weights depend on the rows it happened to get."""

from collections.abc import Callable, Iterator

import numpy as np
from Orange.util import dummy_callback

from ..common.blocks import stage
from ..fit.algorithms import arguments
from .model import ScorecardModel
from .sql import DatabaseSample, in_postgres
from .training_rows import teaching_rows

#: Drawing with replacement would repeat rows, which fools MDL bins and leave-one-out.
SHARE_OF_ROWS = 0.8


def resampled_weights(
    model: ScorecardModel,
    n_resamples: int = 30,
    progress_callback: Callable[..., object] | None = None,
) -> np.ndarray:
    """Return the weights of new fits, each on a random 80% of the model's training rows.

    The samples are seeded, and drawn without replacement.

    Parameters
    ----------
    model : ScorecardModel
        As a learner returned it. One that was loaded has no training rows.
    n_resamples : int
        The number of fits.
    progress_callback : callable, optional
        It is called with the fraction that is done, and can cancel by raising an exception.

    Returns
    -------
    array of shape (n_resamples, len(model.attributes))

    Examples
    --------
    >>> from Orange.data import Table
    >>> from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
    >>> model = WeightedNaiveBayesLearner()(Table("titanic"))
    >>> resampled_weights(model, n_resamples=5).shape
    (5, 3)
    """
    names, fits = model.attribute_weights, refits(model, n_resamples, progress_callback)
    return np.array([[fit.attribute_weights.get(name, 0.0) for name in names] for fit in fits])


def refits(
    model: ScorecardModel, n_resamples: int, progress_callback: Callable[..., object] | None
) -> Iterator[ScorecardModel]:
    """Yield the models behind `resampled_weights`."""
    arguments.whole("n_resamples", n_resamples, 1)
    if model.learner is None or model.original_data is None:
        raise ValueError("A model that was loaded or copied has no training rows to resample.")
    progress = progress_callback or dummy_callback
    rows = model.original_data
    data = teaching_rows(DatabaseSample(rows).table if in_postgres(rows) else rows)
    size = max(1, round(SHARE_OF_ROWS * len(data)))
    random = np.random.RandomState(0)
    for i in range(n_resamples):
        rows = np.sort(random.permutation(len(data))[:size])
        part = stage(progress, i / n_resamples, (i + 1) / n_resamples)
        yield model.learner.fit_quietly(data[rows], part)
