"""The estimators keep scikit-learn's rules, and give what the learners give."""

import datetime
import inspect

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal
from Orange.data import Table
from Orange.data.pandas_compat import table_to_frame
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import CategoricalNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import orangecontrib.weightedbayes as package
from orangecontrib.weightedbayes import DataWarning, estimators
from orangecontrib.weightedbayes.estimators import WeightedNB
from tests.tables import probs, reweighted, weights_of

KINDS = ["Weighted", "Selective", "TreeAugmented", "Refined", "Pairwise", "Text"]


def both(kind):
    return getattr(estimators, f"{kind}NB"), getattr(package, f"{kind}NaiveBayesLearner")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", KINDS)
def test_scikit_learns_checks(kind):
    check_estimator(both(kind)[0]())  # raises at the first that fails


@pytest.mark.parametrize("kind", KINDS)
def test_the_arguments_are_the_learners(kind):
    ours, theirs = (
        [(p.name, p.default) for p in inspect.signature(made).parameters.values()]
        for made in both(kind)
    )
    assert ours == [argument for argument in theirs if argument[0] != "preprocessors"]


@pytest.mark.parametrize("kind", KINDS[:4])
def test_a_dataframe_gives_the_learners_model(kind):
    estimator, learner = both(kind)
    data = Table("heart_disease")
    weights = np.random.RandomState(0).uniform(100, 700, len(data))
    X = table_to_frame(data).astype({"chest pain": object, "gender": "string"})
    y = X.pop("diameter narrowing")
    fitted = estimator(class_weight={1: 3}).fit(X, y, sample_weight=weights)
    model = learner(class_weight={"1": 3})(reweighted(data, weights))
    assert_allclose(fitted.predict_proba(X[X.columns[::-1]]), probs(model, data), atol=1e-6)
    assert_allclose(fitted.feature_importances_, weights_of(model), atol=1e-6)
    assert list(fitted.feature_names_in_) == list(X.columns)
    assert fitted.scorecard_.target == "diameter narrowing"


def test_uniform_weights_are_scikit_learns_naive_bayes():
    random = np.random.RandomState(0)
    X, y = random.randint(3, size=(100, 4)), np.arange(100) % 2
    frame = pd.DataFrame(X).astype("category")
    found = WeightedNB("uniform").fit(frame, y).predict_proba(frame)
    assert_allclose(found, CategoricalNB().fit(X, y).predict_proba(X))


DAYS = [datetime.date(2024, 1, 1), datetime.date(2024, 6, 1), None]


@pytest.mark.parametrize(
    "kind, values",
    [
        ("category", ["a", "b", None]),
        ("category", ["NA", "EU", " "]),
        ("number", ["01", "02", ""]),
        ("category", ["a", 1, np.nan]),
        ("category", pd.array(["a", "b", None], dtype="string")),
        ("category", pd.array([True, False, None], dtype="boolean")),
        ("category", [True, False, None]),
        ("category", pd.Categorical([10, 20, None])),
        ("category", pd.cut([1, 9, np.nan], 2)),
        ("number", pd.array([1, 2, None], dtype="Int64")),
        ("number", pd.array([1.5, 2, None], dtype="Float32")),
        ("number", pd.array([1, 2.5, pd.NA], dtype=object)),
        ("number", ["29.85", "1889.5", " "]),
        ("number", pd.to_timedelta([1, 2, None], unit="D")),
        ("time", DAYS),
        ("time", ["2024-01-01", "2024-06-01 08:30", ""]),
        ("time", pd.to_datetime(DAYS)),
        ("time", pd.to_datetime(DAYS).tz_localize("Asia/Seoul")),
        ("time", [datetime.time(8), datetime.time(17, 30), None]),
    ],
)
def test_columns_as_they_come(kind, values):
    frame = pd.DataFrame({"x": values}).iloc[[0] * 9 + [1] * 9 + [2] * 2]
    fitted = WeightedNB().fit(frame, [0] * 9 + [1] * 9 + [0, 1])
    assert fitted.scorecard_.features[0].kind == kind
    assert_allclose(fitted.predict_proba(frame.iloc[[0, 9, 18]])[:, 1], [1 / 11, 10 / 11, 0.5])


@pytest.mark.parametrize(
    "labels",
    [["b", "a"], [7, -1], [True, False], [2.0, 1.0], ["a", 1], list(pd.to_datetime(DAYS[:2]))],
)
@pytest.mark.parametrize("holder", [list, pd.Series, pd.Categorical, pd.array])
def test_any_labels_and_blank_ones(labels, holder):
    X = np.repeat([[0.0], [1], [1]], 9, axis=0)
    fitted = WeightedNB().fit(X, holder([labels[0]] * 9 + [labels[1]] * 9 + [None] * 9))
    assert list(fitted.predict([[0], [1]])) == labels
    assert_allclose(fitted.predict_proba([[0]]).max(), 10 / 11)
    fitted.partial_fit(X[:9], holder([labels[0]] * 9))
    assert sorted(fitted.scorecard_.class_counts) == [9, 18]


def test_nan_among_text_labels_is_no_class():
    assert list(WeightedNB().fit(np.zeros((3, 1)), ["a", np.nan, "b"]).classes_) == ["a", "b"]


def test_arrays_sparse_matrices_and_lists_of_text():
    X, y = load_iris(return_X_y=True)
    expected = WeightedNB().fit(X, y).predict_proba(X)
    assert_allclose(WeightedNB().fit(sp.coo_matrix(X), y).predict_proba(sp.csc_array(X)), expected)
    rows = [[*row, "any"] for row in X.tolist()]
    assert_allclose(WeightedNB().fit(rows, y).predict_proba(rows), expected)
    named = WeightedNB().fit(pd.DataFrame(X, columns=list("abcd")), y)
    with pytest.warns(DataWarning, match="order of training"):
        assert_array_equal(named.predict_proba(X), expected)
    numbered = WeightedNB().fit(pd.DataFrame(X), y)
    assert_array_equal(numbered.predict_proba(pd.DataFrame(X)[[3, 2, 1, 0]]), expected)


@pytest.mark.parametrize("kind, name", [("Weighted", "alpha"), ("Pairwise", "regularization")])
def test_a_grid_search_over_a_pipeline(kind, name):
    steps = make_pipeline(StandardScaler(), both(kind)[0]())
    key = f"{kind.lower()}nb__{name}"
    search = GridSearchCV(steps, {key: [1e4, 1]}, scoring="neg_log_loss", cv=3)
    assert search.fit(*load_iris(return_X_y=True)).best_params_ == {key: 1}


@pytest.mark.parametrize("form", [np.asarray, sp.csr_array, sp.coo_matrix])
def test_a_float32_on_a_cut_falls_above_it_in_any_matrix(form):
    X, y = np.tile(np.float32([[0.6], [0.7]]), (20, 1)), np.arange(40) % 2
    assert WeightedNB(bins={"x0": [0.7]}).fit(form(X), y).score(form(X), y) == 1


@pytest.mark.filterwarnings("ignore::RuntimeWarning", "ignore::UserWarning")
@pytest.mark.parametrize(
    "model, unit, weight",
    [
        (WeightedNB(weighting="tree"), 1, 5e-324),
        (estimators.CompactNB(), 1, 5e-324),
        (estimators.SelectiveNB(numeric="kernel"), 1e-320, 1),
    ],
)
def test_a_fit_that_overflows_gives_no_model_that_could_not_be_saved(model, unit, weight):
    X, y = load_iris(return_X_y=True)
    with pytest.raises(ValueError, match="too small or too large|impossible"):
        model.fit(X * unit, y, sample_weight=np.full(len(y), weight))
