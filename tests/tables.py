"""Small tables, and the learners, for tests to share."""

import numpy as np
import pytest
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.preprocess.discretize import Discretizer

from orangecontrib.weightedbayes import (
    CompactNaiveBayesLearner,
    PairwiseNaiveBayesLearner,
    RefinedNaiveBayesLearner,
    SelectiveNaiveBayesLearner,
    TreeAugmentedNaiveBayesLearner,
    WeightedNaiveBayesLearner,
)

LEARNERS = {
    "weighted": WeightedNaiveBayesLearner,
    "selective": SelectiveNaiveBayesLearner,
    "tree-augmented": TreeAugmentedNaiveBayesLearner,
    "refined": RefinedNaiveBayesLearner,
    "pairwise": PairwiseNaiveBayesLearner,
    "compact": CompactNaiveBayesLearner,
}
each_learner = pytest.mark.parametrize(
    "learner", [make() for make in LEARNERS.values()], ids=list(LEARNERS)
)


def ignoring_blanks(learner):
    """The pairwise and the compact learner learn from blanks unless they are told otherwise."""
    return type(learner)(missing="ignore") if learner.missing == "learn" else learner


def categorical(name, n_values):
    return DiscreteVariable(name, [f"v{i}" for i in range(n_values)])


def table_of(X, y, n_values=None, weights=None, n_classes=None):
    """Columns a0, a1... have `n_values` categories each, or are numeric where that is None."""
    X, y = np.array(X, dtype=float), np.array(y, dtype=float)
    if not isinstance(n_values, list):
        n_values = [n_values] * X.shape[1]
    attributes = [
        categorical(f"a{i}", n) if n else ContinuousVariable(f"a{i}")
        for i, n in enumerate(n_values)
    ]
    target = categorical("class", n_classes or int(np.nanmax(y)) + 1)
    data = Table.from_numpy(Domain(attributes, target), np.zeros(X.shape), y)
    with data.unlocked_reference():
        data.X = X  # from_numpy would turn infinities into missing values
    return data if weights is None else reweighted(data, weights)


def noisy_copies(y, n_columns, n_values, kept, random):
    """Columns that equal the class in a share `kept` of the rows, and are random elsewhere."""
    shape = len(y), n_columns
    return np.where(random.rand(*shape) < kept, y[:, None], random.randint(n_values, size=shape))


def mixed(n_rows=200, seed=0, missing=0.1):
    """Three classes; three categorical and three numeric columns, of falling use."""
    random = np.random.RandomState(seed)
    y = random.choice(3, n_rows, p=[0.5, 0.3, 0.2])
    categories = [noisy_copies(y, 1, 4, kept, random) for kept in (0.6, 0.3, 0)]
    numbers = (y[:, None] * [1.5, 0.7, 0] + random.randn(n_rows, 3)).round(1)
    X = np.hstack([*categories, numbers])
    X[random.rand(*X.shape) < missing] = np.nan
    return table_of(X, y, [4, 4, 4, None, None, None])


def reweighted(data, weights):
    data = data.copy()
    with data.unlocked():
        data.W = np.array(weights, dtype=float)
    return data


def weather():
    """Quinlan's 14 days."""
    domain = Domain(
        [
            DiscreteVariable("outlook", ["sunny", "overcast", "rainy"]),
            DiscreteVariable("temperature", ["hot", "mild", "cool"]),
            DiscreteVariable("humidity", ["high", "normal"]),
            DiscreteVariable("windy", ["no", "yes"]),
        ],
        DiscreteVariable("play", ["yes", "no"]),
    )
    columns = "00122210020112 00012221211101 00001110111010 01000110001101 11000101000001"
    cells = np.array([list(column) for column in columns.split()], dtype=float).T
    return Table.from_numpy(domain, cells[:, :-1], cells[:, -1])


def probs(model, data):
    return model(data, model.Probs)


def weights_of(model):
    return np.array(list(model.attribute_weights.values()))


def cuts_of(model):
    transformations = [v.compute_value for v in model.domain.attributes]
    return [bins.points for bins in transformations if isinstance(bins, Discretizer)]
