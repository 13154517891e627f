import numpy as np
import pytest

from orangecontrib.weightedbayes.fit.sources.histogram import Grid, cells_of


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize(("centre", "scale"), [(0, 1), (1.7e9, 100), (0, 1e-60), (0, 1e60)])
@pytest.mark.filterwarnings("ignore:overflow encountered in cast")
def test_the_table_of_leading_bits_agrees_with_a_binary_search(dtype, centre, scale):
    values = np.random.default_rng(0).normal(centre, scale, 40_000)
    edges = Grid.of(values).edges
    odd = [np.nan, -np.nan, np.inf, -np.inf, -0.0, 0.0]
    values = np.r_[values, edges, np.nextafter(edges, -np.inf), odd].astype(dtype)
    expected = np.where(np.isnan(values), -1, np.digitize(values.astype(float), edges) - 1)
    np.testing.assert_array_equal(cells_of(values, edges), expected)
