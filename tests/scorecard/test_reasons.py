"""Reasons are the parts of the explanation that most exceed their training average."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal
from Orange.data import Table
from Orange.data.pandas_compat import table_to_frame

from orangecontrib.weightedbayes import PairwiseNaiveBayesLearner, WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.estimators import PairwiseNB, WeightedNB
from orangecontrib.weightedbayes.scorecard import Categorical, Numeric, Scorecard, Term
from tests.scorecard.cards import card_of
from tests.tables import LEARNERS, mixed, probs


# A pair may hand its effect to one attribute, and only the tree has pairs on these rows.
@pytest.mark.parametrize("name", [name for name in LEARNERS if name != "tree-augmented"])
def test_reasons_are_the_strongest_parts_for_the_class(name):
    data = mixed()
    model, frame = LEARNERS[name]()(data), table_to_frame(data)
    found, parts = model.scorecard.reasons(frame, "v1", n=3), model.explain(data)
    effects = parts.contributions[..., 1] - parts.contributions[..., [0, 2]].mean(axis=2)
    effects -= effects.mean(axis=0)
    strongest = -np.sort(-effects)[:, :3]
    expected = np.where(strongest > 1e-12, strongest, np.nan)
    assert_allclose(found[["effect 1", "effect 2", "effect 3"]], expected)
    first = np.array(parts.attributes)[effects.argmax(axis=1)]
    assert_array_equal(found["reason 1"], np.where(np.isnan(expected[:, 0]), "", first))
    assert_allclose(found["probability"], probs(model, data)[:, 1])
    assert_array_equal(found["prediction"], [f"v{i}" for i in model(data)])
    assert found.index.equals(frame.index)


def test_a_reason_does_not_depend_on_where_a_term_has_its_zero():
    awake, age = Categorical("awake", ("no", "yes")), Numeric("age", cuts=(70.0,))
    counts = [[5, 5], [85, 5], [0, 0]]
    bonus = Term(("awake",), [[0, 0], [0, -3], [0, 0]], counts)
    penalty = Term(("awake",), [[0, 3], [0, 0], [0, 3]], counts)
    old = Term(("age",), [[0, 0], [0, 1], [0, 0]], [[48, 2], [42, 8], [0, 0]])
    rows = pd.DataFrame({"awake": ["no", "yes"], "age": [80, 30]})
    for term in bonus, penalty:
        card = Scorecard(("lives", "dies"), [0, 0], (awake, age), (term, old))
        found = card.reasons(rows, "dies", 2)
        assert found[["reason 1", "reason 2"]].to_numpy().tolist() == [["awake", "age"], ["", ""]]
        assert_allclose(found.loc[0, ["effect 1", "effect 2"]].tolist(), [2.7, 0.5])


@pytest.mark.parametrize("by_attribute, expected", [(False, 1.6), (True, 1.8)])
def test_a_missed_bonus_is_blamed_on_the_value_that_misses_it(by_attribute, expected):
    features = Numeric("arrears", cuts=(1.0,)), Numeric("age", cuts=(5.0,))
    scores, counts = np.zeros((2, 3, 3, 2))
    scores[0, 1, 1] = -4
    counts[:2, :2, 0] = [[40, 40], [10, 10]]
    singles = Term(("arrears",), np.zeros((3, 2))), Term(("age",), np.zeros((3, 2)))
    pair = Term(("arrears", "age"), scores, counts)
    card = Scorecard(("good", "bad"), [0, 0], features, (*singles, pair))
    rows = pd.DataFrame({"arrears": [0, 3], "age": [2, 2]})
    found = card.reasons(rows, "bad", 2, by_attribute=by_attribute)
    assert found.loc[0, ["reason 1", "reason 2"]].tolist() == ["age", ""]
    # The average row has -1.6, one without arrears -2, and a young account 0.
    assert found["effect 1"][0] == pytest.approx(expected)
    assert found["reason 1"][1] == ("arrears" if by_attribute else "arrears × age")


def test_without_counts_reasons_are_measured_from_zero():
    term = Term(("x",), [[0, 1], [0, 3], [0, 0]])
    card = Scorecard(("a", "b"), [0, 0], [Numeric("x", cuts=(0.0,))], [term])
    assert card.reasons(pd.DataFrame({"x": [-1, 1]}), "b")["effect 1"].tolist() == [1, 3]


def test_values_are_the_rows_own():
    iris = Table("iris")
    first = WeightedNaiveBayesLearner()(iris).reasons(iris[:1], "Iris-setosa", n=9).iloc[0]
    found = {first[f"reason {k}"]: first[f"value {k}"] for k in (1, 2, 3, 4)}
    assert found == {v.name: str(iris[0][v]) for v in iris.domain.attributes}
    random = np.random.RandomState(0)
    frame = pd.DataFrame(random.choice(["l", "r"], (400, 2)), columns=["a", "b"])
    frame["y"] = frame.a == frame.b
    card = PairwiseNB().fit(frame[["a", "b"]], frame.y).scorecard_
    same = card.reasons(frame[frame.y], True, n=1)
    assert set(same["reason 1"]) == {"a × b"} and set(same["value 1"]) == {"l × l", "r × r"}


def test_sparse_rows_have_the_reasons_of_dense_ones():
    random = np.random.RandomState(0)
    X = sp.random(300, 900, density=0.003, random_state=random, format="csr")
    frame = pd.DataFrame(X.toarray()).add_prefix("w")
    estimator = WeightedNB(discretization="equal-width").fit(frame, random.randint(2, size=300))
    dense = estimator.scorecard_.reasons(frame, 1)
    sparse = estimator.scorecard_.reasons(frame.astype(pd.SparseDtype(float, 0)), 1)
    assert "0" in set(dense["value 4"])
    pd.testing.assert_frame_equal(sparse, dense)


def test_wrong_arguments_and_no_rows():
    data = Table("titanic")
    model = PairwiseNaiveBayesLearner()(data)
    with pytest.raises(ValueError, match="'maybe' is none of the classes 'no', 'yes'"):
        model.reasons(data, "maybe")
    with pytest.raises(ValueError, match="n must be"):
        model.reasons(data, "yes", -1)
    assert model.reasons(data[:0], "yes", 2).shape == (0, 8)


def test_by_attribute_each_pair_is_shared_between_its_two():
    features = [Numeric(name, cuts=(0.5,)) for name in "abcdefgh"]
    card = card_of(features, pairs=[("a", "b"), ("h", "a")])
    X = (np.random.default_rng(0).random((40, 8)) < 0.2) * [1.0, 0, 0, 0, 1, 1, 0, 0]
    frame = pd.DataFrame(X, columns=list("abcdefgh"))
    parts = card.explain(frame)
    shared = pd.DataFrame(np.diff(parts.contributions)[..., 0], columns=parts.attributes)
    first, second = shared.pop("a × b") / 2, shared.pop("h × a") / 2
    shared[["a", "b", "h"]] += np.column_stack([first + second, first, second])
    for rows in frame, frame.astype(pd.SparseDtype(float, 0)):
        found = card.reasons(rows, "yes", 2, by_attribute=True)
        assert_array_equal(found["reason 1"], shared.idxmax(axis=1))
        assert_allclose(found[["effect 2", "effect 1"]], np.sort(shared)[:, -2:])
        own = [f"{frame.loc[i, name]:g}" for i, name in found["reason 1"].items()]
        assert found["value 1"].tolist() == own
    assert card.reasons(frame, "yes", 20, by_attribute=True).shape[1] == 2 + 3 * 8
