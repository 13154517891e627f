"""Our learners and models inside Orange's ensembles and explainers, and given arrays."""

import pickle
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose
from Orange.classification import KNNLearner, LogisticRegressionLearner, TreeLearner
from Orange.data import Domain, Table
from Orange.ensembles import SklAdaBoostClassificationLearner
from Orange.ensembles.stack import StackedClassificationLearner
from Orange.preprocess import Discretize, Impute, Normalize

from orangecontrib.weightedbayes import DataWarning, WeightedNaiveBayesLearner
from tests.tables import each_learner, mixed, probs, table_of

pytestmark = pytest.mark.filterwarnings(
    "error::orangecontrib.weightedbayes.DataWarning", "ignore::FutureWarning"
)


@each_learner
@pytest.mark.parametrize(
    "members", [[LogisticRegressionLearner(), TreeLearner()], [KNNLearner(n_neighbors=2)]]
)
def test_stacking_gives_the_aggregate_raw_probabilities(learner, members):
    data = Table("iris")
    stack = StackedClassificationLearner(members, aggregate=learner)(data[::2])
    for rows in data[1::2], data[:1]:  # the last has only 0 and 1, which could be bins
        X = np.hstack([probs(member, rows) for member in stack.models])
        raw = Table.from_numpy(stack.aggregate.original_domain, X, rows.Y)
        assert_allclose(probs(stack, rows), probs(stack.aggregate, raw))
        assert (stack(rows) == rows.Y).mean() > 0.85


@pytest.mark.parametrize("step", [Normalize(), Discretize()])
def test_stacking_runs_the_preprocessors_of_a_saved_aggregate(step):
    data, ours = Table("iris"), WeightedNaiveBayesLearner(preprocessors=[step])
    members = [WeightedNaiveBayesLearner(), LogisticRegressionLearner()]
    stack, rows = StackedClassificationLearner(members, aggregate=ours)(data[::2]), data[1::2]
    X = np.hstack([probs(member, rows) for member in stack.models])
    expected = probs(stack.aggregate, Table.from_numpy(stack.aggregate.original_domain, X, rows.Y))
    assert_allclose(probs(pickle.loads(pickle.dumps(stack)), rows), expected)
    assert (stack(rows) == rows.Y).mean() > 0.85


@pytest.mark.parametrize("are_shares", [False, True])
def test_columns_named_as_stackings_are_read_as_any_others(are_shares):
    X = np.random.default_rng(0).random((150, 3))
    plain = table_of(X / X.sum(axis=1, keepdims=True) if are_shares else X, X.argmax(axis=1))
    columns = [v.renamed(f"f{i}") for i, v in enumerate(plain.domain.attributes, 1)]
    data = Table.from_numpy(Domain(columns, plain.domain.class_var), plain.X, plain.Y)
    model, expected = WeightedNaiveBayesLearner()(data), WeightedNaiveBayesLearner()(plain)
    assert type(model) is type(expected)
    assert [v.values for v in model.domain] == [v.values for v in expected.domain]
    binned = data.transform(model.domain)
    for rows in data, binned, binned.X:
        assert_allclose(probs(model, rows), probs(expected, plain))


@each_learner
def test_adaboost_gets_a_model(learner):
    data = Table("heart_disease")
    model = SklAdaBoostClassificationLearner(learner, n_estimators=3, random_state=0)(data[::2])
    assert (model(data[1::2]) == data[1::2].Y).mean() > 0.7


def test_adaboost_refuses_preprocessors_plainly():
    learner = WeightedNaiveBayesLearner(preprocessors=Impute())
    with pytest.raises(ValueError, match="Give the preprocessors to the ensemble"):
        SklAdaBoostClassificationLearner(learner)(Table("iris"))


@each_learner
def test_arrays_for_a_learner_point_to_its_estimator(learner):
    data = mixed()
    for fit in learner, learner.fit:
        with pytest.raises(ValueError, match=r"NB\(\).fit\(X, y\), from .*\.estimators"):
            fit(data.X, data.Y)


@each_learner
def test_an_array_is_in_the_models_domain(learner):
    data = Table("heart_disease")
    model = learner(data)
    X = model.data_to_model_domain(data).X
    assert_allclose(probs(model, X), probs(model, data))
    assert_allclose(probs(model, X[0]), probs(model, data)[0])
    with pytest.raises(ValueError, match="indices of categories and bins.*'age'"):
        model(data.X)


def test_a_row_of_an_array_is_read_alike_alone_and_in_a_batch():
    model = WeightedNaiveBayesLearner()(table_of([[1]] * 9 + [[4]] * 9, [0] * 9 + [1] * 9))
    assert model(np.array([[1.0]])) == [1] and model(np.array([[1.0], [0.0]])).tolist() == [1, 0]
    with pytest.raises(ValueError, match="For raw values pass a Table"):
        model(np.array([[1.0], [4.0]]))


@each_learner
def test_the_means_that_shap_puts_for_blanks_count_as_blanks(learner):
    data = Table("heart_disease")
    model = learner(data)
    binned = model.data_to_model_domain(data).X
    imputed = np.where(np.isnan(binned), np.nanmean(binned, axis=0), binned)
    with pytest.warns(DataWarning, match="fractions were read as missing"):
        assert_allclose(probs(model, imputed), probs(model, data))


def test_orange_explain_adds_up_to_the_prediction():
    explainer = pytest.importorskip("orangecontrib.explain.explainer")
    data = Table("heart_disease")
    model, rows = WeightedNaiveBayesLearner()(data), data[np.isnan(data.X).any(axis=1)][:3]
    with warnings.catch_warnings(action="ignore"):
        values, _, _, base = explainer.compute_shap_values(model, rows, data)
    assert_allclose(values[1].sum(axis=1) + base[1], probs(model, rows)[:, 1], atol=1e-6)
