"""Laws that hold for every learner on any table."""

import pickle

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from Orange.data import Domain, Table
from scipy.special import softmax

from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.learners import SCHEMES
from tests.tables import LEARNERS, mixed, probs, table_of

pytestmark = pytest.mark.filterwarnings(
    "error::RuntimeWarning",
    "ignore:Array contains infinity",
    "ignore::orangecontrib.weightedbayes.DataWarning",
)

VARIANTS = {
    **{name: make() for name, make in LEARNERS.items()},
    "textbook tree": LEARNERS["tree-augmented"](0, 0, discretization="equal-frequency"),
    **{name: WeightedNaiveBayesLearner(name, discretization="equal-frequency") for name in SCHEMES},
}
each_variant = pytest.mark.parametrize("learner", VARIANTS.values(), ids=list(VARIANTS))
quick = settings(max_examples=25, deadline=None, derandomize=True, database=None)
seeds = st.integers(0, 2**16)


@st.composite
def tables(draw):
    n_rows = draw(st.integers(1, 30))

    def column(values):
        return draw(arrays(float, n_rows, elements=values, fill=st.nothing()))

    n_values = draw(st.lists(st.sampled_from([3, None]), min_size=1, max_size=4))
    codes = st.sampled_from([0, 1, 2, np.nan])
    X = np.column_stack([column(codes if n else st.floats() | codes) for n in n_values])
    y, weights = column(codes), column(st.sampled_from([1, 0, 0.25, 3]))
    y[0], weights[0] = 1, 1
    return table_of(X, y, n_values, weights if draw(st.booleans()) else None, n_classes=3)


@each_variant
@quick
@given(tables())
def test_probabilities_sum_to_1_and_the_parts_add_up(learner, data):
    model = learner(data)
    found, parts = probs(model, data), model.explain(data)
    assert (found >= 0).all()
    assert_allclose(found.sum(axis=1), 1)
    assert_allclose(softmax(parts.prior + parts.contributions.sum(axis=1), axis=1), found)
    assert all(0 <= weight < np.inf for weight in model.attribute_weights.values())


@each_variant
@quick
@given(tables() | seeds.map(lambda seed: mixed(60, seed)), seeds)
def test_the_order_of_rows_changes_nothing(learner, data, seed):
    shuffled = data[np.random.RandomState(seed).permutation(len(data))]
    assert_allclose(probs(learner(shuffled), data), probs(learner(data), data), atol=1e-5)


@each_variant
@quick
@given(seeds, st.permutations(range(6)))
def test_the_order_of_columns_changes_nothing(learner, seed, order):
    data = mixed(80, seed)  # random columns do not tie exactly
    other = data.transform(Domain([data.domain[i] for i in order], data.domain.class_var))
    first, second = learner(data), learner(other)
    assert second.attribute_weights == pytest.approx(first.attribute_weights, abs=1e-5)
    assert_allclose(probs(second, data), probs(first, data), atol=1e-5)


@each_variant
@quick
@given(tables())
def test_pickling_changes_nothing(learner, data):
    model = learner(data)
    for copy in pickle.loads(pickle.dumps(model)), pickle.loads(pickle.dumps(learner))(data):
        assert_allclose(probs(copy, data), probs(model, data), rtol=1e-14)
        assert_array_equal(copy.values_table().X, model.values_table().X)
        assert copy.attribute_weights == model.attribute_weights
        assert copy.search_trace == model.search_trace


@each_variant
@quick
@given(tables(), st.booleans())
def test_the_table_is_never_modified(learner, data, sparse):
    if sparse:
        finite = np.nan_to_num(data.X, nan=np.nan)  # Orange refuses sparse infinities
        data = Table.from_numpy(data.domain, sp.csr_matrix(finite), data.Y, W=data.W)

    def contents():
        return pickle.dumps((data.X.copy(), data.Y, data.W, data.domain))

    before = contents()
    model = learner(data)
    model(data), model.explain(data)
    assert contents() == before
