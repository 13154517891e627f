"""Tree-augmented naive Bayes against a slow obvious version, scikit-learn and Weka."""

from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from Orange.data import Table
from Orange.data.pandas_compat import table_to_frame
from scipy.optimize import minimize_scalar
from scipy.special import logsumexp, softmax
from sklearn.metrics import mutual_info_score

from benchmark.tan import in_weka
from orangecontrib.weightedbayes import Scorecard, WeightedNaiveBayesLearner
from orangecontrib.weightedbayes import TreeAugmentedNaiveBayesLearner as Tan
from orangecontrib.weightedbayes.report.network import Network
from tests.arff.contents import needs_weka
from tests.shared_data import SHARED, needs_shared
from tests.tables import probs, table_of

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
SIZES, CLASSES = [3, 2, 4, 3, 3, 2], range(3)


def related(n_rows, seed=0, missing=0.0):
    """a0, a1 and a2 lean on each other, and so do a3 and a4. a5 leans on the class alone."""
    rng = np.random.default_rng(seed)
    y = rng.integers(3, size=n_rows)
    X = np.column_stack([rng.integers(size, size=n_rows) for size in SIZES]).astype(float)
    for child, parent in enumerate([None, 0, 1, None, 3, None]):
        leaning = y + (0 if parent is None else X[:, parent])
        X[:, child] = np.where(rng.random(n_rows) < 0.6, leaning % SIZES[child], X[:, child])
    X[rng.random(X.shape) < missing] = np.nan
    return table_of(X, y, SIZES)


def edges_of(model):
    card = model.scorecard
    return {tuple(card.positions[name] for name in pair.features) for pair in card.pairs}


def statistic(X, y, i, j):
    """Return N I(A; B | C) in nats, its degrees of freedom, and N."""
    known = ~np.isnan(X[:, i] + X[:, j])
    parts = [X[known & (y == c)][:, [i, j]].astype(int).T for c in np.unique(y[known])]
    g = sum(len(a) * mutual_info_score(a, b) for a, b in parts)
    return g, sum((len(set(a)) - 1) * (len(set(b)) - 1) for a, b in parts), known.sum()


def slow_edges(X, y, backoff):
    """Kruskal's algorithm, and then arrows away from each tree's best gain ratio."""
    gains = {}
    for pair in combinations(range(X.shape[1]), 2):
        g, freedom, _ = statistic(X, y, *pair)
        if not backoff or g > freedom / 2:
            gains[pair] = g - freedom / 2 if backoff else g
    trees, links = list(range(X.shape[1])), set()
    for i, j in sorted(gains, key=gains.get, reverse=True):
        if trees[i] != trees[j]:
            links |= {(i, j), (j, i)}
            trees = [trees[i] if tree == trees[j] else tree for tree in trees]

    def gain_ratio(i):
        known = ~np.isnan(X[:, i])
        values = X[known, i].astype(int)
        return mutual_info_score(values, y[known].astype(int)) / mutual_info_score(values, values)

    reached = [max(np.flatnonzero(np.equal(trees, tree)), key=gain_ratio) for tree in set(trees)]
    edges = set()
    for node in reached:
        for parent, child in links:
            if parent == node and child not in reached:
                edges.add((parent, child))
                reached.append(child)
    return edges


def slow_scores(X, y, row, edges, alpha, backoff):
    """Return a row's sum of ln P(a | parent, c) for each class."""
    parents, scores = {child: parent for parent, child in edges}, np.zeros(len(CLASSES))
    for i, value in enumerate(row):
        has_value, known = X[:, i] == value, ~np.isnan(X[:, i])
        if not has_value.any():
            continue
        under = known & (X[:, parents[i]] == row[parents[i]]) if i in parents else np.zeros(1)
        for c in CLASSES:
            p = (sum(has_value & (y == c)) + alpha) / (sum(known & (y == c)) + alpha * SIZES[i])
            if under.any():
                n, total = sum(under & has_value & (y == c)), sum(under & (y == c))
                if backoff:
                    p = (n + backoff * p) / (total + backoff)
                elif total or alpha:
                    p = (n + alpha) / (total + alpha * SIZES[i])
            scores[c] += np.log(p) if p else -np.inf
    return scores


def log_prior(y, alpha):
    return np.log((np.bincount(y.astype(int)) + alpha) / (len(y) + alpha * len(CLASSES)))


@pytest.mark.filterwarnings("ignore::orangecontrib.weightedbayes.DataWarning")
@pytest.mark.parametrize("alpha, backoff", [(1, 5), (0.5, 0), (0, 5), (0, 0)])
@pytest.mark.parametrize("n_rows, missing", [(45, 0.15), (120, 0), (120, 0.15)])
def test_edges_factor_and_probabilities_are_those_of_a_slow_version(
    alpha, backoff, n_rows, missing
):
    data, new = related(n_rows, 1, missing), related(30, 2, 0.2)
    X, y, model = data.X, data.Y, Tan(alpha, backoff)(data)
    edges, prior = slow_edges(X, y, backoff), log_prior(y, alpha)
    assert edges_of(model) == edges

    rows, least = np.arange(n_rows), alpha or 0.01  # no factor would soften a veto
    left_out = np.array(
        [slow_scores(X[rows != i], y[rows != i], X[i], edges, least, backoff) for i in rows]
    )
    own = left_out[rows, y.astype(int)]

    def loss(log_factor):
        factor = np.exp(log_factor)
        losses = logsumexp(prior + factor * left_out, axis=1) - factor * own
        return losses.sum() + log_factor**2 / 2

    factor = model.scorecard.about.factor
    assert factor == pytest.approx(np.exp(minimize_scalar(loss, bounds=(-5, 0)).x), abs=0.002)

    scores = np.array([slow_scores(X, y, row, edges, alpha, backoff) for row in new.X])
    scores[np.isinf(scores).all(axis=1)] = 0
    assert_allclose(probs(model, new), softmax(prior + factor * scores, axis=1))
    plain = Tan(alpha, backoff, "none")(data)
    assert_allclose(probs(plain, new), softmax(prior + scores, axis=1))


def test_the_textbook_joins_what_the_default_leaves_apart():
    data = table_of([[0, 0], [0, 1], [1, 0], [1, 1]] * 10, [0] * 20 + [1] * 20, 2)
    assert edges_of(Tan(backoff=0)(data)) == {(0, 1)}
    assert not edges_of(Tan()(data))


def test_without_edges_it_is_naive_bayes():
    data = Table("titanic")[:, ["sex", "survived"]]
    plain = WeightedNaiveBayesLearner("uniform")(data)
    assert_allclose(probs(Tan(scaling="none")(data), data), probs(plain, data))


def test_a_learnt_missing_value_is_one_more_category():
    data = related(150, missing=0.2)
    filled = table_of(np.where(np.isnan(data.X), SIZES, data.X), data.Y, [n + 1 for n in SIZES])
    for backoff in 0, 5:
        learnt = Tan(backoff=backoff, missing="learn")(data)
        assert_allclose(probs(learnt, data), probs(Tan(backoff=backoff)(filled), filled))


def test_the_factor_of_a_sample_is_near_that_of_all_rows(monkeypatch):
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=12_000)
    hidden = y + rng.normal(size=len(y))
    data = table_of(hidden[:, None] + rng.normal(size=(len(y), 12)) > 0.5, y, 2)
    whole = Tan()(data).scorecard.about.factor
    monkeypatch.setattr("orangecontrib.weightedbayes.fit.sampling.MOST_ROWS", 3000)
    sampled = Tan()(data).scorecard.about.factor
    assert whole < 0.7 and sampled != whole and sampled == pytest.approx(whole, rel=0.15)


@pytest.mark.parametrize("alpha, backoff", [(1, 5), (2, 0), (0, 5), (0, 0)])
def test_the_network_is_read_back_from_json(alpha, backoff):
    data = related(200, missing=0.1)
    model = Tan(alpha, backoff)(data)
    network = Network(Scorecard.from_json(model.scorecard.to_json()))
    for parent, child in edges_of(model):
        name, (g, _, n) = f"a{child}", statistic(data.X, data.Y, parent, child)
        assert network.parent(name) == f"a{parent}"
        assert network.information(name) == pytest.approx(g / n / np.log(2))
        assert network.counts(name).sum() == n
    for feature in network.card.features:
        assert_allclose(network.probabilities(feature.name).sum(axis=1), 1)


def test_importances_are_mean_effects_and_the_summary_explains_the_edges():
    data = Table("heart_disease")
    model = Tan()(data)
    card, parts = model.scorecard, model.explain(data).contributions
    effects = np.abs(parts[..., 1] - parts[..., 0]).mean(axis=0)
    assert_allclose([term.weight for term in card.terms], effects / effects.max(), atol=1e-9)
    sentence = f"adds {card.about.factor:g} × ln (P(a | parent, c) / P(a | c))"
    for text in card.summary(), card.to_html():
        assert sentence in " ".join(text.split())
        assert "pairwise interaction" not in text.lower()


def test_the_reasons_for_and_against_add_up_to_the_log_odds():
    data = Table("heart_disease")
    model = Tan()(data)
    odds = np.diff(np.log(probs(model, data)))[:, 0]
    pro, con = (
        model.scorecard.reasons(table_to_frame(data), target, n=13, by_attribute=True)
        .filter(regex="^effect")
        .sum(axis=1)
        for target in "10"
    )
    assert_allclose(pro - con, odds - odds.mean(), atol=1e-9)


@pytest.mark.parametrize("wrong", [{"backoff": -1}, {"backoff": np.nan}, {"scaling": "max"}])
def test_a_wrong_argument_is_named(wrong):
    with pytest.raises(ValueError, match=f"^{next(iter(wrong))} must be"):
        Tan(**wrong)


@needs_weka
def test_weka_finds_the_same_tree_and_from_the_same_root_the_same_probabilities():
    tables = [Table("titanic"), *(related(300, seed) for seed in range(6))]
    same_roots = 0
    for data, weka in zip(tables, in_weka([(t, t) for t in tables], "ENTROPY"), strict=True):
        model = Tan(alpha=0.5, backoff=0, scaling="none")(data)
        ours, theirs = edges_of(model), set(map(tuple, weka["edges"]))
        assert set(map(frozenset, ours)) == set(map(frozenset, theirs))
        if ours == theirs:
            same_roots += 1
            assert_allclose(probs(model, data), weka["probabilities"])
    assert same_roots >= 3


@needs_shared
def test_neighbours_in_a_gene_are_joined():
    model = Tan(types={"Instance_name": "ignore"})(Table(str(SHARED / "uci/paper/splice.arff")))
    steps = [abs(parent - child) for parent, child in edges_of(model)]
    assert len(steps) == 59 and steps.count(1) >= 55
