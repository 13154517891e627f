"""Weights from a linear support vector machine, after Gärtner and Flach (2001)."""

import numpy as np

from ...common import limits
from ...common.blocks import Progress
from ..likelihoods import Likelihoods, Margins
from ..sample import Sample


def weigh(sample: Sample, likelihoods: Likelihoods, progress: Progress) -> np.ndarray:
    """The coefficients of a linear SVM that puts each row's own class ahead of the others."""
    from sklearn.svm import LinearSVC  # slow to import, and few fits need it

    attributes = np.flatnonzero(likelihoods.counts.informative)
    # The margins, their transpose and the solver's copy take four times the cells of the first.
    limits.DENSE_CELLS.check(sample.n_rows, sample.n_classes - 1, len(attributes), 4)
    limits.SVM_EXAMPLES.check(sample.n_rows, sample.n_classes - 1)
    # With the row in its own counts, an identifier would separate the classes perfectly.
    margins = Margins(sample, likelihoods, leave_one_out=True).of_attributes(attributes)
    leads = -margins.reshape(len(attributes), -1).T
    progress(0.2)
    # The solver wants two labels. With no intercept, mirroring an example changes nothing.
    signs = np.resize([1.0, -1.0], len(leads))
    leads *= signs[:, None]
    machine = LinearSVC(fit_intercept=False, dual=False, tol=1e-10)
    machine.fit(leads, signs, sample_weight=np.tile(sample.row_weights, sample.n_classes - 1))
    weights = np.zeros(len(sample.n_values))
    weights[attributes] = np.maximum(machine.coef_[0], 0)
    return weights
