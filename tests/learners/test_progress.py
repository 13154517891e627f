"""Progress, cancelling, and refitting on resamples."""

import pickle

import numpy as np
import pytest
from Orange.data import Table

from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.learners import SCHEMES, resampled_weights
from tests.tables import LEARNERS, each_learner, mixed, probs, weights_of

EVERY_FIT = {name: make() for name, make in LEARNERS.items()}
EVERY_FIT |= {scheme: WeightedNaiveBayesLearner(scheme) for scheme in SCHEMES}
each_fit = pytest.mark.parametrize("learner", EVERY_FIT.values(), ids=list(EVERY_FIT))


class Cancelled(Exception):
    pass


@each_fit
def test_progress_rises_from_0_to_1(learner):
    reported = []
    learner(mixed(), reported.append)
    assert reported[0] == 0 and reported[-1] == 1 and len(set(reported)) > 2
    assert (np.diff(reported) > -1e-12).all()


@each_fit
def test_raising_cancels_at_once_and_leaves_the_learner_usable(learner):
    data, reported = mixed(), []
    expected = probs(learner(data, reported.append), data)
    for n_allowed in np.linspace(0, len(reported) - 1, 6).astype(int):
        calls = []

        def cancel(fraction, calls=calls, n_allowed=n_allowed):
            calls.append(fraction)
            if len(calls) > n_allowed:
                raise Cancelled

        with pytest.raises(Cancelled):
            learner(data, cancel)
        assert len(calls) == n_allowed + 1
    np.testing.assert_array_equal(probs(learner(data), data), expected)


@each_learner
def test_fit_storage_gives_the_model_of_a_call(learner):
    data = mixed()
    np.testing.assert_array_equal(
        probs(learner.fit_storage(data), data), probs(learner(data), data)
    )


def test_resampled_weights_scatter_round_the_weight_and_less_with_more_rows():
    spreads = []
    for n_rows in (200, 5000):
        model = WeightedNaiveBayesLearner(scaling="none")(mixed(n_rows))
        drawn = resampled_weights(model, 20)
        np.testing.assert_array_equal(drawn, resampled_weights(model, 20))
        assert drawn.shape == (20, 6)
        assert drawn[:, 0].min() < weights_of(model)[0] < drawn[:, 0].max()
        spreads.append(drawn[:, 0].std())
    assert spreads[1] < spreads[0] / 2


def test_a_loaded_model_cannot_be_resampled():
    loaded = pickle.loads(pickle.dumps(WeightedNaiveBayesLearner()(Table("iris"))))
    with pytest.raises(ValueError, match="no training rows"):
        resampled_weights(loaded)
