"""The deciles of a table that the database counts."""

import numpy as np
import pytest
from Orange.data.sql.table import SqlTable

from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
from tests.sql_tables import with_target


def test_the_rows_between_the_deciles_are_the_tables(postgres):
    sql = "SELECT sqrt(i) AS x, i % 2 = 1 AS y FROM generate_series(1, 80000) i"
    card = WeightedNaiveBayesLearner()(with_target(SqlTable(postgres, sql))).scorecard
    cuts, counts = card.about.deciles["x"]
    assert list(counts) == list(np.bincount(np.digitize(np.sqrt(np.arange(1, 80001)), cuts)))
    assert counts == pytest.approx([8000] * 10, abs=400) and card.feature("x").span == (0, 290)
