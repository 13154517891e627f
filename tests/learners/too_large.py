"""Run by test_limits.py: tries each size limit with little memory, and prints the errors."""

import json
import resource
from functools import partial

import numpy as np
import scipy.sparse as sp
from Orange.data import ContinuousVariable, Domain, Table

from orangecontrib.weightedbayes import (
    TextNaiveBayesLearner,
    TreeAugmentedNaiveBayesLearner,
    WeightedNaiveBayesLearner,
)
from tests.tables import LEARNERS, categorical, table_of


def long_and_sparse(n_rows, n_columns):
    """Each column has a single 1."""
    cells = np.arange(n_columns)
    X = sp.csr_matrix((np.ones(n_columns), (cells % n_rows, cells)), (n_rows, n_columns))
    domain = Domain([categorical(f"a{i}", 2) for i in cells], categorical("class", 2))
    return Table.from_numpy(domain, X, np.arange(n_rows) % 2.0)


def attempts():
    rows = np.arange(20_000)
    many_values = table_of(rows[:, None] % 4000, rows // 2, 4000)
    many_classes = table_of(rows[:, None] % 2, rows // 2, 2)
    wide, long = long_and_sparse(10, 10_001), long_and_sparse(200_000, 2000)
    for name, make in LEARNERS.items():
        yield f"{name}, many values and classes", partial(make(), many_values)
        if name != "weighted":
            yield f"{name}, many classes", partial(make(), many_classes)
    yield "likelihood, many classes", partial(WeightedNaiveBayesLearner("likelihood"), many_classes)
    yield "svm, many classes", partial(WeightedNaiveBayesLearner("svm"), many_classes[:6000])
    counts = Table.from_numpy(
        Domain([ContinuousVariable("w")], many_classes.domain.class_var),
        many_classes.X,
        many_classes.Y,
    )
    yield "text, many classes", partial(TextNaiveBayesLearner(), counts)
    yield "correlation, wide", partial(WeightedNaiveBayesLearner("correlation"), wide)
    for scheme in ("correlation", "svm", "tree"):
        yield f"{scheme}, long", partial(WeightedNaiveBayesLearner(scheme), long)
    long_lists = table_of(np.column_stack([rows % 4000, rows // 5]), rows % 2, 4000)
    tree = TreeAugmentedNaiveBayesLearner(types={"a0": "category", "a1": "category"})
    for name, data in {"wide": wide, "long": long, "long lists": long_lists}.items():
        yield f"tree-augmented, {name}", partial(tree, data)
    yield "explain", partial(WeightedNaiveBayesLearner()(long).explain, long)


if __name__ == "__main__":
    prepared, errors = dict(attempts()), {}
    with open("/proc/self/statm", encoding="utf-8") as statm:
        used = int(statm.read().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + 400 * 2**20,) * 2)
    for name, attempt in prepared.items():
        try:
            attempt()
        except (ValueError, MemoryError) as error:
            errors[name] = f"{type(error).__name__}: {error}"
    print(json.dumps(errors))
