"""The normal density of rows that are only counted is that of the rows in memory."""

import numpy as np
import pandas as pd
import pytest
from Orange.data.sql.table import SqlTable
from sklearn.naive_bayes import CategoricalNB

from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.estimators import WeightedNB
from orangecontrib.weightedbayes.fit import sampling
from orangecontrib.weightedbayes.learners.sql import in_memory
from tests.sql_tables import with_target

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
RANDOM, Y = np.random.default_rng(0), np.sort(np.arange(6000) % 3)
X = pd.DataFrame(RANDOM.normal(size=(6000, 2)) + Y[:, None], columns=["far", "huge"])
X = X.assign(far=X.far + 1e9, huge=X.huge * 1e200, flag=(X.far > 1) * 1, sky=X.huge > 0)
X["dose"] = RANDOM.poisson(2 + Y).astype(str)
X.loc[::50, "far"], X.loc[::70, "dose"] = np.nan, "<1"
WEIGHTS = RANDOM.integers(1, 4, 6000)


@pytest.fixture(autouse=True)
def few_rows_are_kept(monkeypatch):
    monkeypatch.setattr(sampling, "MOST_ROWS", 500)


def estimator():
    return WeightedNB("uniform", numeric="gaussian", row_weights="counts")


def assert_same_densities(ours, theirs):
    assert list(ours.scoring.curves) == list(theirs.scoring.curves) != []
    for i in ours.scoring.curves:
        own, other = ours.terms[i], theirs.terms[i]
        assert (np.abs(own.means - other.means) < 1e-5 * other.sds).all()
        np.testing.assert_allclose([own.sds, own.shares], [other.sds, other.shares], rtol=1e-6)


@pytest.mark.parametrize("first", ["fit", "partial_fit"])
def test_batches_that_bring_new_classes(first):
    model, whole = estimator(), estimator().fit(X, Y, WEIGHTS)
    getattr(model, first)(X[:2500], Y[:2500], sample_weight=WEIGHTS[:2500])
    for rows in slice(2500, 2501), slice(2501, None):
        model.partial_fit(X[rows], Y[rows], sample_weight=WEIGHTS[rows])
    assert_same_densities(model.scorecard_, whole.scorecard_)
    np.testing.assert_allclose(model.predict_proba(X), whole.predict_proba(X), atol=1e-5)


@pytest.mark.parametrize("route", ["fit", "partial_fit", "kernel", "special"])
def test_two_numbers_beside_a_level_or_a_code_get_a_bin_each(route):
    tested = np.where(RANDOM.random(6000) < np.where(Y == 0, 0.02, 0.3), "1", "0")
    tested[::40] = "-9" if route == "special" else "n.d."
    rows, model = pd.DataFrame({"tested": tested.astype(object)}), estimator()
    if route == "partial_fit":
        model.partial_fit(rows[:3000], Y[:3000]).partial_fit(rows[3000:], Y[3000:])
    else:
        changed = {"kernel": {"numeric": "kernel"}, "special": {"special": [-9]}}.get(route, {})
        model.set_params(**changed).fit(rows, Y)
    codes = pd.factorize(tested)[0][:, None]
    expected = CategoricalNB().fit(codes, Y).predict_proba(codes)
    np.testing.assert_allclose(model.predict_proba(rows), expected)


def test_what_batches_cannot_do_is_refused():
    with pytest.raises(ValueError, match="kernel density needs all rows"):
        WeightedNB(numeric="kernel").partial_fit(X, Y)
    model = WeightedNB().partial_fit(X, Y).set_params(numeric="gaussian")
    with pytest.raises(ValueError, match="cannot change between batches"):
        model.partial_fit(X, Y)


def test_dask():
    frame = pytest.importorskip("dask.dataframe").from_pandas(X.assign(y=Y, w=WEIGHTS), 4)
    whole = estimator().fit(X, Y, WEIGHTS).scorecard_
    assert_same_densities(estimator().fit(frame, "y", "w").scorecard_, whole)
    for numeric in "gaussian", "kernel":
        assert WeightedNB(numeric=numeric).fit(frame, "y", "w").score(X, Y) > 0.65


def test_postgres(postgres):
    x = "(hashint4(i) / 2e9 + i % 2)::float8"
    columns = f"NULLIF({x} + 1e9, 0) AS far, {x} * 1e200 AS huge, {x} * 1e-200 AS tiny"
    columns += ", NULLIF(i % 40, 3) / 3.0 AS few, i % 2 = 1 AS y"
    sql = f"SELECT {columns} FROM generate_series(1, 6000) i"
    table = with_target(SqlTable(postgres, sql, inspect_values=True))
    learner = WeightedNaiveBayesLearner(numeric="gaussian")
    card = learner(table).scorecard
    assert len(card.scoring.curves) == 4 and card.about.rows == 6000
    assert_same_densities(card, learner(in_memory(table)).scorecard)
