"""The three binnings, against Orange's and against values worked out by hand."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from Orange.data import Table
from Orange.preprocess.discretize import EntropyMDL
from scipy.sparse import csr_matrix

from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.fit.rounding import cuts_between, edges_between
from tests.shared_data import SHARED, needs_shared
from tests.tables import cuts_of, mixed, probs, table_of


def assert_cuts_as_orange(data):
    model = WeightedNaiveBayesLearner()(data)
    numeric = [v for v in data.domain.attributes if v.is_continuous]
    assert any(cuts_of(model))
    for variable, cuts in zip(numeric, cuts_of(model), strict=True):
        assert_allclose(
            cuts, EntropyMDL()(data, variable).compute_value.points, err_msg=variable.name
        )


@pytest.mark.parametrize("name", ["iris", "heart_disease", "brown-selected"])
def test_mdl_equals_oranges(name):
    assert_cuts_as_orange(Table(name))


@pytest.mark.parametrize("seed", range(3))
def test_mdl_equals_oranges_with_ties_and_missing_values(seed):
    assert_cuts_as_orange(mixed(2000, seed))


def test_mdl_equals_oranges_on_columns_long_enough_for_threads():
    assert_cuts_as_orange(mixed(60_000))


@needs_shared
@pytest.mark.parametrize("name", ["diabetes", "glass", "ionosphere", "sonar", "vehicle"])
def test_mdl_equals_oranges_on_the_papers_data(name):
    assert_cuts_as_orange(Table(str(SHARED / "uci" / "paper" / f"{name}.arff")))


@pytest.mark.parametrize(
    "method, values, n_bins, expected",
    [
        ("equal-width", [0, 1, 2, 12], 4, [3, 6, 9]),
        ("equal-width", [-np.inf, 0, 10, np.inf], 2, [5]),
        ("equal-width", [7, 7, 7, 7], 4, []),
        ("equal-frequency", [1, 2, 3, 4, 5, 6, 7, 80], 4, [2.5, 4.5, 6.5]),
        ("equal-frequency", [0, 0, 0, 0, 0, 0, 1, 2, 3, 4], 3, [0.5, 2.5]),
        ("equal-frequency", [1, 1, 2, 2], 4, [1.5]),
    ],
)
def test_unsupervised_cuts(method, values, n_bins, expected):
    data = table_of(np.c_[values], np.arange(len(values)) % 2)
    model = WeightedNaiveBayesLearner(discretization=method, n_bins=n_bins)(data)
    assert_allclose(cuts_of(model)[0], expected)


@pytest.mark.parametrize("method", ["mdl", "equal-frequency", "equal-width"])
@pytest.mark.parametrize(
    "low, high, cut",
    [(0.2, 0.4, 0.3), (20.65, 20.7, 20.675), (1.23456789, 9.87654321, 5.6), (1e-30, 5e-30, 3e-30)],
)
def test_a_cut_is_a_short_number_near_the_midpoint(method, low, high, cut):
    data = table_of(np.c_[[low, high] * 20], [0, 1] * 20)
    ((found,),) = cuts_of(WeightedNaiveBayesLearner(discretization=method, n_bins=2)(data))
    assert found == cut


def test_rounding_keeps_both_neighbours_on_their_sides_at_any_size():
    random = np.random.RandomState(0)
    low = random.choice([-1, 1], 3000) * 10 ** random.uniform(-320, 307, 3000)
    high = np.maximum(
        low + abs(low) * 10 ** random.uniform(-17, 0, 3000), np.nextafter(low, np.inf)
    )
    for between in cuts_between, edges_between:
        for is_time in False, True:
            cuts = between(low, high, is_time)
            assert ((low < cuts) & (cuts <= high)).all()
    off_centre = abs(cuts_between(low, high) - (low / 2 + high / 2))
    assert (off_centre <= (high - low) / 20 + 2 * abs(np.spacing(high))).all()


def test_an_even_cut_that_misses_a_row_by_rounding_alone_is_on_it():
    data = table_of(np.c_[np.arange(11) / 10], np.arange(11) % 2)
    model = WeightedNaiveBayesLearner(discretization="equal-width", n_bins=10)(data)
    assert list(cuts_of(model)[0]) == [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]


@pytest.mark.parametrize(
    "low, high, cut",
    [(0, 86_400, 86_400), (80_000, 100_001, 86_400), (10, 13, 12), (0.25, 0.75, 0.5)],
)
def test_a_time_is_cut_at_midnight_or_on_a_second_where_the_rows_allow(low, high, cut):
    day = 19_000 * 86_400
    assert cuts_between(np.array([day + low]), np.array([day + high]), True) == day + cut


def test_a_value_on_a_cut_is_in_the_upper_bin_as_its_label_says():
    data = table_of(np.c_[[0, 0, 1, 2]], [0, 0, 1, 1])
    model = WeightedNaiveBayesLearner(discretization="equal-width", n_bins=2)(data)
    values = model.values_table()
    assert list(values.get_column("Value")) == ["< 1", "≥ 1"]
    assert list(values.get_column("Count")) == [2, 2]
    assert list(data.transform(model.domain).X[:, 0]) == [0, 0, 1, 1]


@pytest.mark.parametrize("n_bins", [3, 65, 66, 128, 129, 1000])
@pytest.mark.parametrize("store", [np.array, csr_matrix])
def test_few_or_many_cuts_bin_as_numpy_does(n_bins, store):
    random = np.random.RandomState(0)
    X = np.c_[random.randn(1500), random.randint(3, size=(1500, 2)), random.randn(1500)]
    data = table_of(X, random.randint(2, size=1500), [None, 3, None, None])
    learner = WeightedNaiveBayesLearner("uniform", discretization="equal-frequency", n_bins=n_bins)
    model = learner(data)
    cuts = cuts_of(model)
    assert [len(points) for points in cuts] == [n_bins - 1, 2, n_bins - 1]
    X[: n_bins - 1, 0], X[-3:, 0], X[::5, 3] = cuts[0], [-9, 9, 0], np.nan
    bins = X.copy()
    for column, points in zip([0, 2, 3], cuts, strict=True):
        bins[:, column] = np.digitize(X[:, column], points)
    bins[np.isnan(X)] = np.nan
    rows = Table.from_numpy(data.domain, store(X), data.Y)
    assert_allclose(probs(model, rows), probs(model, bins))
