"""Pairs that the user names."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone

from orangecontrib.weightedbayes import DataWarning, PairwiseNaiveBayesLearner, Scorecard
from orangecontrib.weightedbayes.estimators import PairwiseNB
from orangecontrib.weightedbayes.fit.refinement import pair_search
from tests.tables import probs, table_of

pytestmark = pytest.mark.filterwarnings("error::orangecontrib.weightedbayes.DataWarning")


@pytest.fixture(scope="module")
def data():
    """Only a0 and a1 act together; a3 is categorical, and a4 constant."""
    random = np.random.RandomState(0)
    X = np.c_[random.randn(800, 3), random.randint(3, size=800), np.ones(800)]
    y = 2 * X[:, 0] * X[:, 1] + X[:, 2] + random.logistic(size=800) > 0
    return table_of(X, y, [None, None, None, 3, None])


def names(card):
    return {term.name for term in card.pairs}


def test_exactly_the_named_pairs_are_taken(data):
    model = PairwiseNaiveBayesLearner(pairs=[("a3", data.domain["a2"]), ("a0", "a2")])(data)
    assert names(model.scorecard) == {"a3 × a2", "a0 × a2"}
    assert max(term.weight for term in model.scorecard.pairs) < 0.3


def test_a_named_pair_is_fitted_as_a_found_one_is(data):
    found, named = (PairwiseNaiveBayesLearner(pairs=p)(data) for p in (None, [("a1", "a0")]))
    assert names(found.scorecard) == {"a0 × a1"}
    assert_allclose(probs(named, data), probs(found, data), atol=1e-6)


def test_an_empty_list_takes_none(data):
    empty, none = PairwiseNaiveBayesLearner(pairs=[]), PairwiseNaiveBayesLearner(max_pairs=0)
    assert_array_equal(probs(empty(data), data), probs(none(data), data))


def test_an_estimator_keeps_them_in_its_file(data, tmp_path):
    frame = pd.DataFrame(data.X[:, :3], columns=["x", "y", "z"])
    fitted = clone(PairwiseNB(pairs=[("x", "z")])).fit(frame, data.Y)
    fitted.scorecard_.save(tmp_path / "model.json")
    card = Scorecard.load(tmp_path / "model.json")
    assert names(card) == {"x × z"}
    assert list(map(list, card.about.settings["pairs"])) == [["x", "z"]]


def test_a_pair_with_a_constant_is_left_out_with_a_warning(data):
    with pytest.warns(DataWarning, match="'a0' and 'a4' is left out"):
        model = PairwiseNaiveBayesLearner(pairs=[("a0", "a4"), ("a0", "a1")])(data)
    assert names(model.scorecard) == {"a0 × a1"}


def test_a_pair_that_is_too_large_is_named(data, monkeypatch):
    monkeypatch.setattr(pair_search, "MOST_SCORES", 500)
    with pytest.raises(ValueError, match="pair of 'a0' and 'a1' would be too large"):
        PairwiseNaiveBayesLearner(pairs=[("a0", "a3"), ("a0", "a1")])(data)


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"pairs": ("a0", "a1")}, "must be a list such as"),
        ({"pairs": 3}, "must be a list such as"),
        ({"pairs": [("a0", "a1", "a2")]}, "must be a list such as"),
        ({"pairs": [("a0", "a11")]}, "names 'a11', but .* Is it 'a1'"),
        ({"pairs": [("a0", "a0")]}, "'a0' with itself"),
        ({"pairs": [("a0", "a1"), ("a1", "a0")]}, "twice"),
        ({"pairs": [("a0", "a1")], "monotone": {"a1": 1}}, "'a1', which is monotone"),
        ({"pairs": [("a0", "a1")], "max_pairs": 0}, "max_pairs is 0"),
    ],
)
def test_wrong_pairs(data, arguments, message):
    with pytest.raises(ValueError, match=message):
        PairwiseNaiveBayesLearner(**arguments)(data)
