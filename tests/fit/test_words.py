"""The fit on words, against scikit-learn and against its own laws."""

import numpy as np
import pytest
import scipy.sparse as sp
from scipy.special import softmax
from scipy.stats import entropy
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import log_loss, mutual_info_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from orangecontrib.weightedbayes.common.matrices import as_matrix
from orangecontrib.weightedbayes.fit.counts import count
from orangecontrib.weightedbayes.fit.sample import NUMERIC, Sample
from orangecontrib.weightedbayes.fit.text import fit_words
from orangecontrib.weightedbayes.fit.text.documents import ALPHA, Documents, log_likelihoods
from orangecontrib.weightedbayes.fit.text.margins import squared_hinge

every_weighting = pytest.mark.parametrize("weighting", ["auto", "kl", "uniform"])


def collection(n_rows=400, n_words=150, length=12, shares=(0.6, 0.3, 0.1), seed=0):
    random = np.random.default_rng(seed)
    topics = np.exp(random.normal(0, 0.7, (len(shares), n_words))) / np.arange(3, n_words + 3)
    y = random.choice(len(shares), n_rows, p=shares)
    X = random.poisson(length * normalize(topics, "l1")[y]).astype(float)
    return X, y


def sample_of(X, y, weights=None):
    return Sample(X, np.asarray(y, float), np.full(X.shape[1], NUMERIC), weights)


def fit(X, y, weighting="auto", weights=None):
    return fit_words(sample_of(X, y, weights), weighting)


def predict(fitted, X):
    scores = fitted.counts.coding.one_hot(as_matrix(X)).add_up(fitted.table)
    return softmax(scores + fitted.log_prior, axis=1)


def test_counting_is_that_of_multinomial_naive_bayes_on_presence():
    X, y = collection()
    weights = np.random.default_rng(1).uniform(0.5, 2, len(y))
    peer = MultinomialNB(alpha=ALPHA).fit(X > 0, y, sample_weight=weights)
    fitted = fit(sp.csr_array(X), y, "uniform", weights)
    present = fitted.counts.coding.starts + 1
    np.testing.assert_allclose(fitted.counts.table[present], peer.feature_count_.T)
    expected = peer.feature_log_prob_.T
    np.testing.assert_allclose(log_likelihoods(fitted.counts.table[present]), expected)

    # Between two classes, the scores are the peer's times one factor, plus one offset.
    ours, theirs = fitted.table[present] @ [1, -1, 0], expected @ [1, -1, 0]
    factor, offset = np.polyfit(theirs, ours, 1)
    assert factor > 0.5
    np.testing.assert_allclose(ours, factor * theirs + offset, atol=1e-9)
    assert (fitted.weights == 1).all()


def test_kl_weights_are_the_gain_ratios_of_presence():
    X, y = collection()
    ratios = np.array([mutual_info_score(y, has) / entropy(np.bincount(has)) for has in X.T > 0])
    np.testing.assert_allclose(fit(X, y, "kl").weights, ratios / ratios.max(), atol=1e-9)


def test_the_counts_are_those_of_the_bins():
    X, y = collection(length=40)
    counts = fit(X, y).counts
    assert set(counts.coding.sizes) == {2, 3, 4}
    np.testing.assert_allclose(counts.table, count(sample_of(X, y), counts.coding).table)


def test_the_solver_reaches_liblinears_optimum():
    X, y = collection(600)
    X = sp.csr_matrix(normalize(X))
    weights = np.resize([1.0, 3.0], len(y))  # a repeat counts in full
    documents = Documents(sp.csr_array(X), y, weights, np.arange(len(y)), 3)
    peer = LinearSVC(fit_intercept=False, dual=False, tol=1e-10).fit(X, y, sample_weight=weights)
    ours = squared_hinge(documents, lambda _: None, n_passes=1500)
    np.testing.assert_allclose(ours, peer.coef_.T, atol=1e-4)


def test_it_is_as_good_as_the_model_that_made_the_data():
    X, y = collection(3000)
    truth = MultinomialNB().fit(X[:1500], y[:1500]).predict_proba(X[1500:])
    ours = predict(fit(X[:1500], y[:1500]), X[1500:])
    assert log_loss(y[1500:], ours) < 1.1 * log_loss(y[1500:], truth)


def test_copies_of_words_do_not_make_it_overconfident():
    X, y = collection(2000)
    copied = np.hstack([X] + [X[:, :15]] * 8)
    ours = predict(fit(copied[:1000], y[:1000]), copied[1000:])
    peer = MultinomialNB().fit(copied[:1000], y[:1000]).predict_proba(copied[1000:])
    excess = [p.max(axis=1).mean() - np.mean(p.argmax(axis=1) == y[1000:]) for p in (ours, peer)]
    assert abs(excess[0]) < 0.03 and excess[1] > 0.1


@every_weighting
def test_weights_equal_repeats_in_any_order_of_rows_columns_and_classes(weighting):
    X, y = collection()
    random = np.random.default_rng(2)
    repeats = random.integers(0, 4, len(y))
    expected = predict(fit(X, y, weighting, repeats.astype(float)), X)
    rows, columns = random.permutation(np.repeat(np.arange(len(y)), repeats)), np.r_[149:-1:-1]
    other = fit(sp.csc_array(X[rows][:, columns]), 2 - y[rows], weighting)
    np.testing.assert_allclose(predict(other, X[:, columns])[:, ::-1], expected, atol=1e-8)


@every_weighting
def test_absent_missing_and_unseen_words_are_no_evidence(weighting):
    X, y = collection()
    X[:, 0] = 0
    rows = np.zeros((3, X.shape[1]))
    rows[1], rows[2, 0] = np.nan, 5
    prior = (np.bincount(y) + 1) / (len(y) + 3)
    np.testing.assert_allclose(predict(fit(X, y, weighting), rows), [prior] * 3)


def test_blanks_and_stored_zeros_are_absent_words_and_the_input_is_left_alone():
    X, y = collection()
    stored = sp.csr_array(np.where(X == 0, np.resize([np.nan, -7], X.shape), X))
    stored.data[stored.data == -7] = 0
    np.testing.assert_array_equal(fit(stored, y).table, fit(X, y).table)
    assert stored.nnz == X.size


def test_tf_idf_values_count_as_presence():
    X, y = collection()
    values = TfidfTransformer().fit_transform(X)
    np.testing.assert_allclose(predict(fit(values, y), values), predict(fit(X > 0, y), X > 0))


@every_weighting
@pytest.mark.parametrize("copies", [1, 20])
def test_documents_too_few_to_hold_out_are_still_learnt(weighting, copies):
    X, y = np.tile(np.eye(3), (copies, 1)), np.tile([0, 1, 2], copies)
    assert (predict(fit(X, y, weighting), np.eye(3)).diagonal() > 0.75).all()


@every_weighting
@pytest.mark.parametrize(
    ("X", "y"),
    [
        (np.zeros((4, 0)), [0, 0, 0, 1]),
        (np.zeros((4, 3)), [0, 0, 0, 1]),
        (np.eye(4), [0, 0, 0, 0]),
        (np.ones((1, 2)), [0]),
        (np.ones((4, 1)), [0, 0, 0, 1]),
    ],
)
def test_with_nothing_to_learn_it_gives_the_prior(weighting, X, y):
    prior = (np.bincount(y) + 1) / (len(y) + max(y) + 1)
    np.testing.assert_allclose(predict(fit(X, y, weighting), X), [prior] * len(y))


@pytest.mark.parametrize("weight", [0.2, 400])
def test_the_scale_of_the_row_weights_ruins_nothing(weight):
    X, y = collection(1000)
    plain, weighted = (fit(X[:500], y[:500], weights=np.full(500, w)) for w in (1, weight))
    losses = [log_loss(y[500:], predict(fitted, X[500:])) for fitted in (plain, weighted)]
    assert losses[1] < 1.2 * losses[0]


@every_weighting
def test_progress_rises_to_one(weighting):
    seen = []
    fit_words(sample_of(*collection()), weighting, seen.append)
    assert seen == sorted(seen) and len(seen) > 5 and seen[-1] == 1
