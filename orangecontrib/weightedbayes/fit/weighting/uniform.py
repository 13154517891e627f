"""No weighting."""

import numpy as np

from ...common.blocks import Progress
from ..likelihoods import Likelihoods
from ..sample import Sample


def weigh(sample: Sample, likelihoods: Likelihoods, progress: Progress) -> np.ndarray:
    """A weight of 1 for each attribute: plain naive Bayes."""
    return np.ones(len(sample.n_values))
