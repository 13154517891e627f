"""The weighting schemes, and the scaling of their weights.

A scheme is a function `(sample, likelihoods, progress)` that returns a weight of 0 or more for
each attribute. It is called only if some attribute is informative; the others get 0 afterwards.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...common.blocks import Progress
from ..information import ratio
from ..likelihoods import Likelihoods
from ..sample import Sample
from . import correlation, kl, likelihood, svm, tree, uniform


class Scheme(NamedTuple):
    """A way to weigh attributes. `scaling` is what "auto" means for it."""

    weigh: Callable[[Sample, Likelihoods, Progress], np.ndarray]
    label: str
    scaling: str = "none"
    #: Whether it needs the sample, or can also weigh data that is only counted.
    reads_rows: bool = True

    @property
    def description(self) -> str:
        """The first line of the function's docstring, for tooltips and help."""
        return (self.weigh.__doc__ or self.label).splitlines()[0]


SCHEMES = {
    "kl": Scheme(kl.weigh, "Kullback-Leibler", "fitted", reads_rows=False),
    "kl-unsplit": Scheme(
        kl.weigh_unsplit, "Kullback-Leibler, no split", "fitted", reads_rows=False
    ),
    "uniform": Scheme(uniform.weigh, "Uniform", reads_rows=False),
    "tree": Scheme(tree.weigh, "Tree depth"),
    "svm": Scheme(svm.weigh, "Linear SVM"),
    "correlation": Scheme(correlation.weigh, "Correlation"),
    "likelihood": Scheme(likelihood.weigh, "Likelihood"),
}

SCALINGS = ("auto", "fitted", "max", "mean", "none")


def scale(weights: np.ndarray, scaling: str) -> np.ndarray:
    """Make the average weight 1 ("mean") or the largest 1, or change nothing ("none").

    "fitted" starts as "max" does; `factor.fit_factor` gives the rest.
    """
    if scaling == "none" or not len(weights):
        return weights
    return ratio(weights, weights.mean() if scaling == "mean" else weights.max())
