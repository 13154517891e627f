"""How often the counting learners' 95% intervals hold the truth. `pytest -s` prints the shares."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from orangecontrib.weightedbayes.estimators import SelectiveNB, WeightedNB

#: P(value | class) of a strong attribute and of a weak one, for up to three classes.
TABLES = {
    "strong": np.array([[0.5, 0.3, 0.15, 0.05], [0.1, 0.2, 0.3, 0.4], [0.25, 0.4, 0.1, 0.25]]),
    "weak": np.array([[0.5, 0.3, 0.2], [0.3, 0.35, 0.35], [0.4, 0.2, 0.4]]),
}
PRIOR = np.array([0.5, 0.3, 0.2])
REPEATS = 200


def draw(n_rows, n_classes, random):
    y = random.choice(n_classes, n_rows, p=PRIOR[:n_classes] / PRIOR[:n_classes].sum())
    columns = {
        name: (random.random((n_rows, 1)) > table.cumsum(axis=1)[y]).sum(axis=1).astype(str)
        for name, table in TABLES.items()
    }
    return pd.DataFrame(columns, dtype="category"), y


def effects_on_first(table):
    return np.log(table[0]) - np.log(table[1:]).mean(axis=0)


def holds(card, name, truth):
    frame = card.effects_frame(name, target=0).iloc[:-1]
    return list((frame["low"] <= truth) & (truth <= frame["high"]))


def share(what, hits):
    print(f"\n{what}: {np.mean(hits):.1%} of {len(hits)}", end="")
    return np.mean(hits)


@pytest.mark.parametrize(
    "estimator, n_rows, n_classes",
    [
        (WeightedNB(weighting="uniform"), 150, 2),
        (WeightedNB(weighting="uniform"), 2000, 3),
        (WeightedNB(), 500, 2),
        (SelectiveNB(), 500, 2),
    ],
    ids=repr,
)
def test_categories_at_the_fitted_weight(estimator, n_rows, n_classes):
    random, hits = np.random.default_rng(0), []
    for _ in range(REPEATS):
        card = estimator.fit(*draw(n_rows, n_classes, random)).scorecard_
        for term in (term for term in card.terms if term.weight):
            truth = term.weight * effects_on_first(TABLES[term.name][:n_classes])
            hits += holds(card, term.name, truth)
    assert 0.93 < share(f"{estimator!r}, {n_rows} rows, {n_classes} classes", hits) < 0.975


def test_the_weights_own_uncertainty_is_left_out():
    """The manual says so, and gives this share."""
    random, hits = np.random.default_rng(0), []
    weight = WeightedNB().fit(*draw(100_000, 2, random)).scorecard_.terms[1].weight
    for _ in range(REPEATS):
        card = WeightedNB().fit(*draw(500, 2, random)).scorecard_
        hits += holds(card, "weak", weight * effects_on_first(TABLES["weak"][:2]))
    assert 0.6 < share("The weak attribute, at the population's weight", hits) < 0.9


@pytest.mark.parametrize("method", ["equal-frequency", "mdl"])
def test_bins_of_a_number(method):
    random, hits = np.random.default_rng(0), []
    for _ in range(REPEATS):
        y = random.integers(2, size=500)
        rows = pd.DataFrame({"x": random.normal(y)})
        card = WeightedNB(weighting="uniform", discretization=method).fit(rows, y).scorecard_
        edges = [-np.inf, *card.features[0].cuts, np.inf]
        hits += holds(card, "x", effects_on_first(np.diff(norm.cdf(edges, [[0], [1]]))))
    assert 0.93 < share(f"Bins by {method}", hits) < 0.975
