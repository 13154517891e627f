"""Identifiers stay out of a model, and categories stay in."""

import pickle

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from Orange.data import Domain
from Orange.data.pandas_compat import table_from_frame
from Orange.preprocess import Continuize
from Orange.preprocess.score import GainRatio

from orangecontrib.weightedbayes import DataWarning, WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.estimators import PairwiseNB, WeightedNB

pytestmark = pytest.mark.filterwarnings("ignore::orangecontrib.weightedbayes.DataWarning")

RANDOM = np.random.default_rng(0)
Y = np.sort(RANDOM.integers(2, size=1000))
X = pd.DataFrame(
    {
        "row": np.arange(1000) + 5000,
        "email": [f"p{i}@secret.org" for i in range(1000)],
        "shop": [f"secret{i}" if i % 5 == 0 else f"s{i % 3 + 2 * y}" for i, y in enumerate(Y)],
        "km": RANDOM.normal(Y),
    }
)


def as_table():
    data = table_from_frame(
        X.astype({"email": "category", "shop": "category"}).assign(y=pd.Categorical(Y))
    )
    return data.transform(Domain(data.domain.attributes[:-1], data.domain["y"]))


@pytest.mark.parametrize("kind", [WeightedNB, PairwiseNB])
def test_identifiers_are_left_out_and_rare_categories_pooled(kind):
    with pytest.warns(DataWarning, match="own value: 'row', 'email'. To keep"):
        estimator = kind().fit(X, Y)
    card = estimator.scorecard_
    assert b"secret" not in pickle.dumps(estimator)
    assert card.feature("shop").categories == ("s0", "s1", "s2", "s3", "s4", "(other)")
    assert estimator.feature_importances_[:2].tolist() == [0, 0] and estimator.n_features_in_ == 4
    by_hand = X[["shop", "km"]].replace(r"secret\d+", "zzz", regex=True)
    expected = kind().fit(by_hand, Y).predict_proba(by_hand)
    for rows in X, X.to_numpy(), X[["shop", "km"]].replace("secret", "new", regex=True):
        assert_allclose(estimator.predict_proba(rows), expected, atol=1e-6)


def test_a_saved_estimator_holds_no_training_row():
    for rows, y in (X, Y), (dd.from_pandas(X.assign(y=Y), npartitions=2), "y"):
        saved = pickle.dumps(WeightedNB().fit(rows, y))
        assert b"secret" not in saved and len(saved) < 10_000


def test_a_type_keeps_an_identifier():
    card = (
        WeightedNB(types={"row": "number", "email": "category", "km": "ignore"})
        .fit(X, Y)
        .scorecard_
    )
    assert list(card.positions) == ["row", "email", "shop"] and card.feature("email").size == 1000


@pytest.mark.parametrize("n_rows, kept", [(99, True), (100, False)])
def test_a_short_table_may_be_sorted_by_a_measurement(n_rows, kept):
    rows = np.c_[np.arange(n_rows), np.arange(n_rows) * 10, np.arange(n_rows) + 0.5]
    estimator = WeightedNB().fit(rows, rows[:, 0] > 50)
    assert list(estimator.scorecard_.positions) == ["x0"] * kept + ["x1", "x2"]
    assert estimator.score(rows, rows[:, 0] > 50) == 1


def test_many_shops_of_many_rows_are_categories():
    shops = np.arange(150).repeat(20)
    rows = pd.DataFrame({"shop": [f"shop {i}" for i in shops]})
    assert WeightedNB().fit(rows, shops % 2).score(rows, shops % 2) == 1


@pytest.mark.parametrize("arguments", [{}, {"weighting": GainRatio()}])
def test_an_orange_model_holds_no_such_name_when_saved(arguments):
    data = as_table()
    model = WeightedNaiveBayesLearner(**arguments)(data)
    saved = pickle.dumps(model)
    assert b"secret" not in saved and model.attribute_weights["email"] == 0
    expected = model.scorecard.predict_proba(X)
    for each in model, pickle.loads(saved):
        for rows in data, X, data.transform(each.domain), each.data_to_model_domain(data).X:
            assert_allclose(each(rows, each.Probs), expected)
        assert each.explain(data[:1]).attributes == list(X)


def test_an_identifier_is_left_out_before_a_preprocessor_hides_it():
    data = as_table()
    model = WeightedNaiveBayesLearner(preprocessors=[Continuize()])(data)
    assert "@" not in model.scorecard.to_json() and (model(data) == Y).mean() > 0.7


def test_own_weights_may_name_what_is_left_out():
    weights = dict.fromkeys(X, 1.0)
    assert WeightedNB(weights).fit(X, Y).feature_importances_.tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize(
    "change, message",
    [({"km": np.nan}, "Most cells of 'km' are blank"), ({"km": 1e3 * X["km"]}, "'km' lie outside")],
)
def test_a_column_that_has_gone_blank_or_moved_gets_a_warning(change, message):
    estimator = WeightedNB().fit(X, Y)
    with pytest.warns(DataWarning, match=message):
        estimator.predict(X.assign(**change))


def test_an_amount_with_a_unit_is_no_target():
    X = pd.DataFrame({"age": np.arange(400) % 7})
    with pytest.raises(ValueError, match="is numeric"):
        WeightedNB().fit(X, [f"{50 + i % 40} kg" for i in range(400)])
    terms = ["36 months", "60 months"]
    assert WeightedNB().fit(X, terms * 200).classes_.tolist() == terms
