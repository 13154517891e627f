"""Tables to predict that differ from the training table."""

import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose
from Orange.data import DiscreteVariable, Domain, StringVariable, Table
from Orange.data.table import DomainTransformationError
from Orange.preprocess import Discretize, Impute, Normalize
from scipy.sparse import csr_matrix
from scipy.special import softmax

from orangecontrib.weightedbayes import DataWarning
from tests.tables import LEARNERS, each_learner, ignoring_blanks, mixed, probs, table_of


def redeclared(data, change):
    """The same rows, as from a file in which `change` gives each list of categories."""

    def declare(v):
        return DiscreteVariable(v.name, change(v.values)) if v.is_discrete else v

    domain = Domain(list(map(declare, data.domain.attributes)), declare(data.domain.class_var))
    rows = [
        [str(cell) if cell.variable.is_discrete else float(cell) for cell in row.values()]
        for row in data
    ]
    return Table.from_list(domain, rows)


def with_first_column(data, value):
    X = data.X.copy()
    X[:, 0] = value
    return Table.from_numpy(data.domain, X, data.Y)


@each_learner
def test_new_identifiers_give_the_prior(learner):
    ids = np.arange(150)
    data = table_of(np.c_[ids, ids[::-1]], ids < 11, 150)
    with pytest.warns(DataWarning, match="'a0', 'a1'"):
        model = learner(data[:100])
    assert_allclose(probs(model, data[100:]), [[90 / 102, 12 / 102]] * 50)
    from_another_file = redeclared(data[100:], lambda values: (*values, "other"))
    assert_allclose(probs(model, from_another_file)[:, :2], [[90 / 102, 12 / 102]] * 50)


@each_learner
def test_row_numbers_are_left_out_and_measurements_are_not(learner):
    random = np.random.RandomState(0)
    X = np.c_[random.permutation(100) + 1, random.rand(100), random.permutation(10**5)[:100]]
    with pytest.warns(DataWarning, match="own value: 'a0'\\."):
        model = learner(table_of(X, np.arange(100) % 2))
    assert model.scorecard.about.left_out == ("a0",) and model.attribute_weights["a0"] == 0
    assert learner(Table("heart_disease")).warnings == ()


@each_learner
@pytest.mark.parametrize("name, left_out", [("PassengerId", True), ("row", True), ("age", False)])
def test_in_a_short_table_the_name_tells_a_counter(learner, name, left_out):
    data = table_of(np.arange(40.0)[:, None] + 18, np.arange(40) // 20)
    domain = Domain([data.domain[0].renamed(name)], data.domain.class_var)
    with warnings.catch_warnings(action="ignore"):
        model = learner(Table.from_numpy(domain, data.X, data.Y))
    assert model.scorecard.about.left_out == (name,) * left_out
    assert (model.attribute_weights[name] == 0) == left_out


@each_learner
def test_a_category_that_training_never_saw_is_no_evidence(learner):
    learner, plain = ignoring_blanks(learner), mixed()
    declared = redeclared(plain, lambda values: (*values, "new") if len(values) == 4 else values)
    new, unknown = with_first_column(declared, 4), with_first_column(declared, np.nan)
    for model in learner(plain), learner(declared):
        assert_allclose(probs(model, new), probs(model, unknown))
        assert not model.explain(new).contributions[:, 0].any()
        assert model.explain(declared).contributions[:, 0].any()


@each_learner
def test_a_row_with_nothing_known_gets_the_prior(learner):
    learner, data = ignoring_blanks(learner), mixed()
    empty = Table.from_numpy(data.domain, data.X[:1] * np.nan, data.Y[:1])
    model = learner(data)
    if model.scorecard.points is None:
        assert_allclose(probs(model, empty)[0], (np.bincount(data.Y.astype(int)) + 1) / 203)
    else:  # a card's zero is the average case, but for the rounding of its points
        average = softmax(np.log(probs(model, data)).mean(axis=0))
        assert_allclose(probs(model, empty)[0], average, atol=0.01)


@pytest.mark.parametrize("make", LEARNERS.values())
@pytest.mark.parametrize("preprocessors", [None, [Impute()]])
def test_categories_and_classes_in_another_order(make, preprocessors):
    data = mixed()
    model = make(preprocessors=preprocessors)(data)
    other = redeclared(data, lambda values: values[::-1])
    assert_allclose(probs(model, other)[:, ::-1], probs(model, data))
    assert_allclose(2 - model(other), model(data))
    assert_allclose(model.explain(other).contributions, model.explain(data).contributions)
    assert_allclose(probs(model, other[0])[::-1], probs(model, data)[0])
    binned = model.data_to_model_domain(other)
    assert_allclose(model.predict(binned.X)[1], probs(model, data))


@each_learner
def test_columns_in_another_order_and_no_class(learner):
    data = mixed()
    model = learner(data)
    other = data.transform(Domain(data.domain.attributes[::-1], metas=[StringVariable("note")]))
    assert_allclose(probs(model, other), probs(model, data))


@each_learner
def test_binned_tables_and_arrays(learner):
    data = mixed()
    model = learner(data)
    binned = data.transform(model.domain)
    assert_allclose(probs(model, binned), probs(model, data))
    assert_allclose(probs(model, binned.X), probs(model, data))


@each_learner
def test_no_rows_to_predict(learner):
    data = mixed()
    model = learner(data)
    assert probs(model, data[:0]).shape == (0, 3)
    assert model.explain(data[:0]).contributions.shape == (0, 6 + len(model.scorecard.pairs), 3)


@each_learner
def test_columns_that_would_be_read_as_missing_are_refused(learner):
    data = mixed()
    model = learner(data)
    with pytest.raises(DomainTransformationError, match="'a0'"):
        model(table_of(data.X, data.Y, [None, 4, 4, None, None, None]))
    with pytest.raises(DomainTransformationError, match="none of the model's attributes"):
        model.explain(Table("iris"))


def with_text(data, name, texts):
    """The column as Orange reads it from a small file: as text."""
    others = [v for v in data.domain.attributes if v.name != name]
    without = data.transform(Domain(others, data.domain.class_var))
    return without.add_column(StringVariable(name), np.array(texts, dtype=object), to_metas=True)


@each_learner
def test_categories_that_a_small_file_gives_as_text(learner, tmp_path):
    titanic, path = Table("titanic"), tmp_path / "new.csv"
    rows = [["crew", "adult", "male"], ["first", "adult", "female"], ["second", "child", "male"]]
    rows += [["third", "adult", "female"], ["stowaway", "adult", "male"]]
    path.write_text("status,age,sex\n" + "\n".join(map(",".join, rows)), "utf-8")
    new = Table(str(path))
    assert new.domain["status"].is_string
    rows[-1][0] = "?"
    typed = Table.from_list(Domain(titanic.domain.attributes), rows)
    model = learner(titanic)
    assert_allclose(probs(model, new), probs(model, typed))
    assert_allclose(model.explain(new).contributions, model.explain(typed).contributions)
    np.testing.assert_equal(model.data_to_model_domain(new).X, typed.X)


@each_learner
@pytest.mark.parametrize("store", [Table.to_dense, Table.to_sparse])
@pytest.mark.parametrize("prepare", [Table.copy, Impute()])
def test_text_is_matched_to_categories_and_refused_for_numbers(learner, store, prepare):
    data = mixed()
    model = learner(prepare(data))
    as_text = with_text(data, "a0", [str(row["a0"]) for row in data])
    assert_allclose(probs(model, store(as_text)), probs(model, data))
    with pytest.raises(DomainTransformationError, match="'a3'"):
        model(with_text(data, "a3", ["some"] * len(data)))
    assert np.isfinite(probs(model, with_text(data, "a3", [""] * len(data)))).all()


@each_learner
@pytest.mark.parametrize("prepare", [Normalize(), Discretize()])
def test_a_model_of_preprocessed_data_refuses_what_it_cannot_convert(learner, prepare):
    iris = Table("iris")
    prepared = prepare(iris[::2])
    model = learner(prepared)
    assert_allclose(probs(model, iris[::2]), probs(model, prepared))
    for use in model, model.explain, model.data_to_model_domain:
        with pytest.raises(DomainTransformationError, match="preprocessing of 'sepal length'"):
            use(prepare(iris[1:120:2]))
        with pytest.raises(DomainTransformationError, match="none of the model's attributes"):
            use(mixed().transform(Domain(mixed().domain.attributes)))


@each_learner
@pytest.mark.parametrize("store", [np.array, csr_matrix])
@pytest.mark.parametrize("code", [-1, -3, -1e9, 4, 1e9])
def test_a_code_of_no_category_is_missing(learner, store, code):
    data = mixed()
    X = data.X.copy()
    X[:, :3][np.isnan(X[:, :3])] = code
    coded = Table.from_numpy(data.domain, store(X), data.Y)
    expected = probs(learner(data), data)
    assert_allclose(probs(learner(data), coded), expected)
    assert_allclose(probs(learner(coded), data), expected, atol=1e-7)
