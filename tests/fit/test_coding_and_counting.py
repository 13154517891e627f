"""The quick ways to bin and count give what the slow, obvious ones give."""

import numpy as np
import pytest

from orangecontrib.weightedbayes.common.blocks import map_while_reading
from orangecontrib.weightedbayes.common.coding import Coding
from orangecontrib.weightedbayes.fit import binning
from orangecontrib.weightedbayes.fit.sample import Column
from orangecontrib.weightedbayes.fit.sources import RowSample


@pytest.mark.parametrize("weighted", [False, True])
def test_merging_equal_values_moves_no_cut_point(weighted, monkeypatch):
    random = np.random.default_rng(0)
    y = random.integers(3, size=6000)
    weights = random.uniform(0.5, 2, len(y)) if weighted else None
    column = binning.SortedColumn(Column(random.normal(y).round(1), y, weights))
    merged = binning.mdl_cuts(column)
    monkeypatch.setattr(binning, "ROWS_WORTH_MERGING", np.inf)
    assert len(merged) > 3
    assert merged.tolist() == binning.mdl_cuts(column).tolist()


@pytest.mark.parametrize("code", [np.nan, -1, 3, 1e12, np.inf])
@pytest.mark.parametrize("cuts", [{}, {1: np.array([0.5])}])
def test_a_code_of_no_category_is_missing(code, cuts):
    found = Coding(np.array([3, 2]), cuts).indices(np.array([[2, 0], [code, 1], [0, np.nan]]))
    assert found.tolist() == [[2, 0], [3, 1], [0, 2]]


def test_samples_of_short_and_long_floats_add_up_as_they_show():
    def sample(number):
        return RowSample.of_weighted(
            np.array([[number]], float), np.zeros(1, int), *np.ones((2, 1))
        )

    short, long = sample(np.float32(0.3))._replace(short=(0,)), sample(2.0**30)
    assert short.plus(long).shown().X.ravel().tolist() == [0.3, 2.0**30]
    assert short.plus(short).shown().X.ravel().tolist() == [0.3, 0.3]


def test_reading_ahead_keeps_the_order_and_passes_errors_on():
    assert list(map_while_reading(abs, [-1, -2, -3])) == [1, 2, 3]
    assert list(map_while_reading(abs, [])) == []
    with pytest.raises(ZeroDivisionError):
        list(map_while_reading(lambda n: 1 / n, [1, 0, 2]))
