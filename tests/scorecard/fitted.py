"""A fitted scorecard of every learner, with some of its rows as a DataFrame."""

from functools import cache, partial

import numpy as np
import pandas as pd
import pytest
from Orange.data import Table

import orangecontrib.weightedbayes as wb
from tests.tables import mixed, table_of


def rows_of(data):
    """The attributes, with categories as text and None for blanks."""
    columns = {
        v.name: [None if np.isnan(x) else v.values[int(x)] if v.is_discrete else x for x in column]
        for v, column in zip(data.domain.attributes, data.X.T.tolist(), strict=True)
    }
    return pd.DataFrame(columns, dtype=object)


def crossed():
    X = np.random.RandomState(0).randn(400, 3)
    return table_of(X, (X[:, 0] > 0) ^ (X[:, 1] > 0))


def words():
    y = np.arange(60) % 2
    return table_of(np.random.RandomState(0).poisson(0.3 + np.outer(y, [1, 0.5, 0, 0])), y)


CASES = {
    "weighted": (partial(wb.WeightedNaiveBayesLearner, missing="learn"), mixed),
    "tree-augmented": (wb.TreeAugmentedNaiveBayesLearner, partial(Table, "heart_disease")),
    "selective": (wb.SelectiveNaiveBayesLearner, partial(Table, "zoo")),
    "refined": (
        partial(wb.RefinedNaiveBayesLearner, class_weight={"1": 5}),
        partial(Table, "heart_disease"),
    ),
    "pairwise": (wb.PairwiseNaiveBayesLearner, crossed),
    "text": (wb.TextNaiveBayesLearner, words),
}


@cache
def fit(name):
    make_learner, make_data = CASES[name]
    data = make_data()
    card = make_learner()(data).scorecard
    assert card.pairs or name != "pairwise"
    return card, rows_of(data[:: len(data) // 20])


each_fitted = pytest.mark.parametrize("fitted", [partial(fit, n) for n in CASES], ids=list(CASES))
