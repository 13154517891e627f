"""The weighting schemes.

A scheme is a function `(sample, likelihoods, progress)` that returns a weight of 0 or more for
each attribute. It is called only if some attribute is informative; the others get 0 afterwards.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...common.blocks import Progress
from ..information import measure
from ..likelihoods import Likelihoods
from ..sample import Sample
from . import correlation, likelihood, svm, tree
from .scaling import SCALINGS


class Scheme(NamedTuple):
    """A way to weigh attributes. `scaling` is what "auto" means for it."""

    weigh: Callable[[Sample, Likelihoods, Progress], np.ndarray]
    label: str
    scaling: str = "none"
    #: Whether it needs the sample, or can also weigh data that is only counted.
    reads_rows: bool = True
    #: Whether it judges a number by its bins, even where the model has a density.
    reads_bins: bool = True

    @property
    def description(self) -> str:
        """The first line of the function's docstring, for tooltips and help."""
        return (self.weigh.__doc__ or self.label).splitlines()[0]


def gain_ratio(sample: Sample, likelihoods: Likelihoods, progress: Progress) -> np.ndarray:
    """The paper's weight: the values' average KL divergence over the split information."""
    return measure(likelihoods.counts).gain_ratio


def information_gain(sample: Sample, likelihoods: Likelihoods, progress: Progress) -> np.ndarray:
    """The values' average KL divergence alone, which favours attributes with many values."""
    return measure(likelihoods.counts).average


def equal(sample: Sample, likelihoods: Likelihoods, progress: Progress) -> np.ndarray:
    """A weight of 1 for each attribute: plain naive Bayes."""
    return np.ones(len(sample.n_values))


SCHEMES = {
    "kl": Scheme(gain_ratio, "Kullback-Leibler", "fitted", reads_rows=False),
    "kl-unsplit": Scheme(information_gain, "Information gain", "fitted", reads_rows=False),
    "uniform": Scheme(
        equal, "Equal weights (plain naive Bayes)", reads_rows=False, reads_bins=False
    ),
    "tree": Scheme(tree.weigh, "Tree depth"),
    "svm": Scheme(svm.weigh, "Linear SVM", reads_bins=False),
    "correlation": Scheme(correlation.weigh, "Correlation"),
    "likelihood": Scheme(likelihood.weigh, "Likelihood", reads_bins=False),
}
