"""A jump or a quadrant appears where the truth has one, and nowhere else."""

import numpy as np
import pandas as pd
import pytest
from Orange.data import Table
from scipy.special import expit
from scipy.stats import multivariate_normal
from sklearn.metrics import log_loss

from orangecontrib.weightedbayes import DataWarning
from orangecontrib.weightedbayes.estimators import RefinedNB
from orangecontrib.weightedbayes.fit.refinement import jumps, refine
from orangecontrib.weightedbayes.fit.refinement.basis import Kind
from orangecontrib.weightedbayes.fit.sample import NUMERIC, Sample
from tests.shared_data import SHARED, needs_shared


def drawn(log_odds, seed, n_rows=1000):
    random = np.random.RandomState(seed)
    X = random.uniform(-1, 1, (n_rows, 2))
    return Sample(X, 1.0 * (random.rand(n_rows) < expit(log_odds(*X.T))), np.full(2, NUMERIC))


def steps(fitted, attribute=0):
    """The sizes of the steps in log odds from each bin to the next, largest first."""
    table = fitted.table[fitted.counts.coding.value_slots(attribute)]
    return np.sort(np.abs(np.diff(table[:, 1] - table[:, 0])))[::-1]


@pytest.mark.parametrize("monotone", [None, {0: 1}], ids=["free", "monotone"])
def test_a_straight_effect_has_no_cliff(monotone):
    largest = [steps(refine(drawn(lambda x, _: x, s), monotone=monotone))[0] for s in range(15)]
    assert np.median(largest) < 0.2 and max(largest) < 0.5


def test_a_true_step_stays_one_step():
    found = [steps(refine(drawn(lambda x, _: 2.5 * (x > 0.3) - 1.5, s)))[:2] for s in range(15)]
    first, second = np.transpose(found)
    assert np.median(first) == pytest.approx(2.5, abs=0.25) and first.min() > 1.5
    assert second.max() < 0.5


def test_a_narrow_spike_keeps_both_its_sides():
    fitted = refine(drawn(lambda x, _: 4 * (np.abs(x - 0.85) < 0.03) - 2, 0, 4000))
    assert steps(fitted)[1] > 3 and steps(fitted)[2] < 0.3


def test_the_evidence_with_and_without_a_jump_is_that_of_a_normal_model():
    random = np.random.RandomState(0)
    values, targets, weights = random.randn(9, 4), random.randn(9), random.uniform(1, 5, 9)
    kinds = np.array([Kind.LINE, Kind.COSINE, Kind.JUMP, Kind.JUMP])
    derivatives = -(weights * targets)[:, None], weights[:, None]
    curve = jumps.Curve(values, kinds, np.full(4, 0.3), np.zeros((4, 1)), *derivatives)
    posterior = jumps._Posterior(curve, kinds == Kind.JUMP)

    def reference(of_jumps):
        # The one column stands for two classes, so each variance is halved.
        noise = np.diag(1 / weights)
        signal = (values * [0.3, 0.3, *of_jumps]) @ values.T + jumps.LEAST_FOR_OFFSET
        found = [multivariate_normal(cov=c / 2).logpdf(targets) for c in (noise + signal, noise)]
        return found[0] - found[1]

    assert posterior.evidence[2] == pytest.approx(reference([1, 1]))
    posterior.drop(2)
    assert posterior.evidence[2] == pytest.approx(reference([0, 1]))
    assert posterior.without(np.array([3]))[2, 0] == pytest.approx(reference([0, 0]))


@needs_shared
def test_the_amount_of_a_german_credit_has_no_cliff():
    data = Table(str(SHARED / "uci" / "paper" / "credit-g.arff"))
    n_values = np.array(
        [len(v.values) if v.is_discrete else NUMERIC for v in data.domain.attributes]
    )
    fitted, amount = refine(Sample(data.X, data.Y, n_values)), data.domain.index("credit_amount")
    table = fitted.table[fitted.counts.coding.value_slots(amount)]
    below_7000 = fitted.counts.coding.cuts[amount] < 7000  # above, the bins are thousands wide
    assert np.abs(np.diff(table[:, 1] - table[:, 0]))[below_7000].max() < 0.2


@needs_shared
def test_the_true_edges_of_home_equity_loans_keep_their_jumps():
    train, test = (pd.read_csv(SHARED / "raw" / f"hmeq-{n}.csv.gz") for n in ("train", "test"))
    with pytest.warns(DataWarning, match="missing values"):
        model = RefinedNB().fit(train.iloc[:, :-1], train.iloc[:, -1])
    assert log_loss(test.iloc[:, -1], model.predict_proba(test.iloc[:, :-1])) < 0.30
