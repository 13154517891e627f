"""The search's short cuts against trying every candidate on every row."""

import numpy as np
import pytest
import scipy.sparse as sp

from orangecontrib.weightedbayes.common.coding import Coding
from orangecontrib.weightedbayes.fit import selection
from orangecontrib.weightedbayes.fit.counts import count
from orangecontrib.weightedbayes.fit.likelihoods import Likelihoods
from orangecontrib.weightedbayes.fit.sample import Sample
from orangecontrib.weightedbayes.fit.selection import sparse, standing


def rare_values(seed):
    """Mostly zeros, with blanks, a copy, flipped and common columns, and a class of one row."""
    random = np.random.default_rng(seed)
    n_classes = 2 + seed % 3
    y = random.integers(n_classes, size=120)
    shares = np.exp(random.normal(-3, 0.9, (n_classes, 30)))
    X = random.choice([1, 1, 1, 2, np.nan], (120, 30))
    X[random.random(X.shape) > shares[y]] = 0
    X[:, :2], X[:, 2], X[:, 3] = 2 - X[:, :2], X[:, 4], random.integers(3, size=120)
    y[0] = n_classes if seed % 2 else 0
    weights = [None, random.integers(1, 4, 120) * 1.0, random.uniform(0.2, 2, 120), None][seed % 4]
    X = sp.csr_array(X) if seed % 5 < 2 else X
    return Sample(X, y * 1.0, np.full(30, 3), weights, learns_missing=seed > 7)


def search(sample, leave_one_out):
    likelihoods = Likelihoods(count(sample, Coding(sample.n_values, {})), 1.0)
    assert (sparse.usual_slots(likelihoods) >= 0).sum() > 15
    found = selection.select(sample, likelihoods, leave_one_out)
    return np.array([*found.steps, found.rejected or (-1, 0)])


@pytest.mark.parametrize("leave_one_out", [True, False])
@pytest.mark.parametrize("seed", range(12))
def test_skipping_rows_and_working_in_bands_change_no_step(seed, leave_one_out, monkeypatch):
    sample = rare_values(seed)
    expected = search(sample, leave_one_out)
    monkeypatch.setattr(selection, "FEW_CELLS", 0)
    if seed % 2:
        monkeypatch.setattr(standing, "BAND_CELLS", 100)
        monkeypatch.setattr(sparse, "BAND_CELLS", 100)
    np.testing.assert_allclose(search(sample, leave_one_out), expected, atol=1e-12)
