"""A fitted scorecard of every learner, with some of its rows as a DataFrame."""

from functools import cache, partial

import numpy as np
import pandas as pd
import pytest
from Orange.data import Table

import orangecontrib.weightedbayes as wb
from orangecontrib.weightedbayes.estimators import WeightedNB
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
    "gaussian": (partial(wb.WeightedNaiveBayesLearner, numeric="gaussian"), partial(Table, "iris")),
    "kernel": (
        partial(wb.SelectiveNaiveBayesLearner, numeric="kernel"),
        partial(Table, "heart_disease"),
    ),
    "zero counts": (
        partial(wb.TreeAugmentedNaiveBayesLearner, alpha=0, backoff=0),
        partial(Table, "zoo"),
    ),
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


@cache
def with_densities(numeric, n_classes):
    """A model with a code, a level and a learned missing value; and hard cells to score."""
    y, random = np.arange(120) % n_classes, np.random.RandomState(0)
    dose = (random.randn(120) * (1 + y) - 2 * y).astype(object)
    dose[:7], dose[7:12], dose[12:20] = -9, "low", None
    frame = pd.DataFrame(
        {"dose": dose, "even": np.resize([-2.0, 0, 2], 120).repeat(n_classes)[:120]}
    )
    frame["even"] *= 1 + y
    settings = {"numeric": numeric, "special": {"dose": [-9]}, "missing": "learn"}
    card = WeightedNB(scaling="max", **settings).fit(frame, y).scorecard_
    doses = [0.3, -9, "low", None, "new", 1e200, -7.5, 1]
    evens = [1e-200, 0, 1.5, -3, 2, None, 40, -1e200]
    return card, pd.DataFrame({"dose": doses, "even": evens}, dtype=object)


@cache
def with_vetoes(n_classes):
    """Rows in which no class is vetoed, some are, and all are; the last by a missing value."""
    skies = ["sun", "sun", "fog", "fog", "sun", "sun"]
    frame = pd.DataFrame({"sky": skies, "wind": ["low", "high", "low", "gale", None, "low"]})
    y = ["a", "a", "b", "b", "ac"[n_classes - 2], "b"]
    model = WeightedNB("uniform", alpha=0, missing="learn", class_weight={"a": 3})
    cases = {
        "sky": ["sun", "sun", "fog", "fog", "fog"],
        "wind": ["low", "high", "low", "high", None],
    }
    return model.fit(frame, y).scorecard_, pd.DataFrame(cases, dtype=object)


#: By name, what makes a scorecard and rows that try it.
TEXTBOOK = {
    f"{name} of {n_classes}": partial(make, n_classes)
    for name, make in {
        "gaussian": partial(with_densities, "gaussian"),
        "kernel": partial(with_densities, "kernel"),
        "vetoes": with_vetoes,
    }.items()
    for n_classes in (2, 3)
}
