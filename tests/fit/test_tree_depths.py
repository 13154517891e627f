"""The trees of the scheme "tree" against scikit-learn's."""

import numpy as np
import pytest
import scipy.sparse as sp
from sklearn.tree import DecisionTreeClassifier

from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.common.blocks import no_progress
from orangecontrib.weightedbayes.fit.weighting.tree import first_depths
from tests.tables import table_of


@pytest.mark.parametrize("seed", range(5))
def test_attributes_are_first_tested_at_the_depths_of_scikit_learns_tree(seed):
    random = np.random.default_rng(seed)
    X = random.random((3000, 12)) < np.linspace(0.05, 0.7, 12)
    X[:, 0] = True
    y = (X @ random.normal(size=(12, 3)) + 2 * random.gumbel(size=(3000, 3))).argmax(axis=1)
    # Such weights leave only the ties of attributes that split a small node alike.
    weights = random.uniform(0.5, 2, 3000) * (random.random(3000) < 0.8)
    possible = set()
    for order in range(12):
        fitted = DecisionTreeClassifier(criterion="entropy", random_state=order).fit(X, y, weights)
        levels, tested = fitted.tree_.compute_node_depths(), fitted.tree_.feature
        possible |= {(i, min(levels[tested == i], default=np.inf)) for i in range(12)}
    depths = first_depths(sp.csr_array(X * 1.0), np.arange(12), y, weights, seed, no_progress)
    assert len(possible) <= 14 and set(enumerate(depths.tolist())) <= possible


def test_sparse_rows_give_the_weights_of_dense_ones():
    random = np.random.default_rng(0)
    X = random.choice([0, 1, 2, np.nan], (4000, 5), p=[0.6, 0.2, 0.1, 0.1])
    y = np.nan_to_num(X) @ [2, 1, 1, 0.5, 0.3] + random.normal(size=4000) > 2
    data, learner = table_of(X, y, 3), WeightedNaiveBayesLearner("tree")
    assert learner(data.to_sparse()).attribute_weights == learner(data).attribute_weights
