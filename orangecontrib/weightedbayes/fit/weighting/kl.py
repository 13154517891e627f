"""The weights of Lee (2011)."""

import numpy as np

from ...common.blocks import Progress
from ..information import measure
from ..likelihoods import Likelihoods
from ..sample import Sample


def weigh(sample: Sample, likelihoods: Likelihoods, progress: Progress) -> np.ndarray:
    """The paper's weight: the values' average KL divergence over the split information."""
    return measure(likelihoods.counts).gain_ratio


def weigh_unsplit(sample: Sample, likelihoods: Likelihoods, progress: Progress) -> np.ndarray:
    """The values' average KL divergence alone, which favours attributes with many values."""
    return measure(likelihoods.counts).average
