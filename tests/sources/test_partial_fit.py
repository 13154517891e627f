"""Batches give the model of all their rows."""

import gzip
import pickle
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from sklearn.naive_bayes import CategoricalNB

from orangecontrib.weightedbayes import Scorecard
from orangecontrib.weightedbayes.common.messages import DataWarning
from orangecontrib.weightedbayes.estimators import WeightedNB
from orangecontrib.weightedbayes.fit import sampling
from tests.sources.frames import (
    assert_bands_are_those_of,
    assert_counts_are_those_of_its_bins,
    assert_same,
    in_batches,
    measurements,
    parcels,
)

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
X, Y = parcels()


def warnings_of(work):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        work()
    return [str(warning.message) for warning in caught]


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"weighting": "kl-unsplit", "missing": "learn", "class_weight": "balanced"},
        {"weighting": "uniform", "discretization": "equal-frequency", "n_bins": 7},
        {"weighting": dict.fromkeys(X, 0.5), "discretization": "equal-width", "alpha": 0.1},
    ],
)
@pytest.mark.parametrize("by_counts", [False, True])
def test_batches_give_the_model_of_all_rows(arguments, by_counts, monkeypatch):
    if by_counts:  # a table that fits in the draw is fitted as rows
        monkeypatch.setattr(sampling, "MOST_ROWS", 100)
        arguments = arguments | {"scaling": "max"}
    estimator = in_batches(WeightedNB(**arguments), X, Y, [1, 3, 3, 200])
    expected = WeightedNB(**arguments).fit(X, Y)
    assert_same(estimator.scorecard_, expected.scorecard_)
    assert list(estimator.feature_names_in_) == list(X)
    np.testing.assert_array_equal(estimator.predict(X), expected.predict(X))


@pytest.mark.parametrize("row_weights", ["auto", "counts", "relative"])
@pytest.mark.parametrize("fraction", [0, 0.5])
def test_row_weights_are_scaled_over_all_batches(row_weights, fraction):
    weights = np.random.default_rng(0).integers(40, size=len(Y)).astype(float)
    weights[-5:] += fraction  # only the last batch shows that they are not counts
    estimator = in_batches(WeightedNB(row_weights=row_weights), X, Y, [50, 300], weights)
    expected = WeightedNB(row_weights=row_weights).fit(X, Y, weights)
    assert_same(estimator.scorecard_, expected.scorecard_)


def test_uniform_weights_agree_with_scikit_learns_partial_fit():
    codes = np.random.default_rng(0).integers(3, size=(300, 4))
    y, ours = np.arange(300) % 2, WeightedNB("uniform")
    theirs = CategoricalNB(min_categories=3)
    for rows in slice(100), slice(100, None):
        ours.partial_fit(pd.DataFrame(codes[rows]).astype("category"), y[rows], classes=[0, 1])
        theirs.partial_fit(codes[rows], y[rows], classes=[0, 1])
    np.testing.assert_allclose(ours.predict_proba(pd.DataFrame(codes)), theirs.predict_proba(codes))


@pytest.mark.parametrize("matrix", [np.asarray, sp.csr_array])
def test_arrays_and_sparse_matrices(matrix):
    rows = matrix(X[["km", "stops", "value"]].to_numpy())
    estimator = in_batches(WeightedNB(), rows, Y, [100])
    assert_same(estimator.scorecard_, WeightedNB().fit(rows, Y).scorecard_)


def test_a_column_that_starts_blank_takes_its_kind_later_and_codes_stay_codes():
    estimator = WeightedNB().partial_fit(
        pd.DataFrame({"note": [np.nan] * 2, "code": pd.Categorical([1, 2])}), ["a", "b"]
    )
    estimator.partial_fit(pd.DataFrame({"code": [1.0, np.nan], "note": ["y", "x"]}), ["a", "c"])
    note, code = estimator.scorecard_.features
    assert (note.categories, code.categories) == (("x", "y"), ("1", "2"))
    assert estimator.scorecard_.terms[1].counts.tolist() == [[2, 0, 0], [0, 1, 0], [0, 0, 1]]


@pytest.mark.parametrize("discretization", ["mdl", "equal-frequency", "equal-width"])
@pytest.mark.parametrize("first", [50, 12_000])
def test_a_grid_loses_under_a_fifth_of_a_point(discretization, first, monkeypatch):
    monkeypatch.setattr(sampling, "MOST_ROWS", 10_000)
    (X, y), test = measurements(30_000), measurements(30_000, seed=1)
    estimator = in_batches(WeightedNB(discretization=discretization), X, y, [first, 22_000])
    expected = WeightedNB(discretization=discretization).fit(X, y)
    assert estimator.score(*test) == pytest.approx(expected.score(*test), abs=0.002)
    assert_bands_are_those_of(estimator.scorecard_, X)
    assert_counts_are_those_of_its_bins(estimator.scorecard_, X, y)


@pytest.mark.parametrize(
    ("size", "step", "strays"), [(5000, 1, 0), (1000, 1, 0), (6000, -1, 0), (6000, 1, 0.01)]
)
def test_rows_sorted_by_time_are_counted_as_finely_as_any(monkeypatch, size, step, strays):
    monkeypatch.setattr(sampling, "MOST_ROWS", 500)
    random = np.random.default_rng(0)
    seconds = np.sort(random.uniform(0, 3e7, 30_000))[::step]
    seconds = np.where(random.random(30_000) < strays, random.permutation(seconds), seconds)
    X = pd.DataFrame({"sent": 1.7e9 + seconds})
    y = pd.Series((seconds // 1e6 % 2 == 1) ^ (random.random(30_000) < 0.1), dtype=int)
    estimator = WeightedNB()
    assert not warnings_of(lambda: in_batches(estimator, X, y, range(size, 30_000, size)))
    assert estimator.score(X, y) == pytest.approx(WeightedNB().fit(X, y).score(X, y), abs=0.006)
    assert len(estimator._running.columns[0].numbers.values) <= 4096
    if not strays:
        assert_counts_are_those_of_its_bins(estimator.scorecard_, X, y)


@pytest.mark.parametrize("unit", ["D", "s"])
def test_cuts_on_a_grid_are_short_numbers_and_whole_days_or_seconds(monkeypatch, unit):
    monkeypatch.setattr(sampling, "MOST_ROWS", 500)
    X, y = measurements(12_000)
    steps = np.random.default_rng(0).integers(9000, size=len(y)) + 4000 * y
    X = X[["normal"]].assign(born=pd.Timestamp("1950-01-01") + pd.to_timedelta(steps, unit=unit))
    normal, born = WeightedNB().partial_fit(X, y).scorecard_.features
    assert normal.cuts and all(cut == round(cut, 6) for cut in normal.cuts)
    assert born.cuts and not any(cut % (86_400 if unit == "D" else 1) for cut in born.cuts)


@pytest.mark.parametrize(
    ("first", "second", "classes"),
    [
        ([0, 1], [0.0, 1.0], ("0", "1")),
        ([0.0, 1.0], [1, 2], ("0", "1", "2")),
        ([0, 1], ["0", "1"], ("0", "1")),
        ([0, 1], ["1", "lost"], ("0", "1", "lost")),
        (["01", "1"], [1, 1], ("01", "1")),
    ],
)
def test_labels_of_different_types_are_one_class(first, second, classes):
    rows = pd.DataFrame({"depot": ["north", "south"]})
    card = WeightedNB().partial_fit(rows, first).partial_fit(rows, second).scorecard_
    assert card.classes == classes and card.class_counts.sum() == 4
    assert Scorecard.from_json(card.to_json()) == card


def test_an_estimator_that_0_2_0_pickled_between_batches_goes_on():
    saved = Path(__file__).parents[1] / "saved" / "0.2.0" / "partial-fit.pickle.gz"
    estimator, i = pickle.loads(gzip.decompress(saved.read_bytes())), np.arange(5000)
    y = np.where(i % 3 == 0, "late", "on time")  # the rows of its first batch
    km, depots = i * 7919 % 5000 / 100 + 20 * (y == "late") + i / 1e6, (i % 3 + (i % 7 == 0)) % 3
    X = pd.DataFrame({"km": km, "depot": np.array(list("abc"))[depots]})
    before = estimator.scorecard_.terms[1].counts
    card = estimator.partial_fit(X, y).scorecard_
    np.testing.assert_array_equal(card.terms[1].counts, 2 * before)
    expected = WeightedNB().fit(X, y)
    assert card.about.factor == pytest.approx(expected.scorecard_.about.factor, rel=0.05)
    assert estimator.score(X, y) == pytest.approx(expected.score(X, y), abs=0.002)


@pytest.mark.parametrize("n_rows", [200, 9000])
def test_row_numbers_are_named_once_but_random_whole_numbers_never(n_rows):
    random = np.random.default_rng(0)
    X = pd.DataFrame({"id": np.arange(n_rows), "drawn": random.integers(n_rows * 1.2, size=n_rows)})
    y = pd.Series(random.integers(2, size=n_rows))
    texts = warnings_of(lambda: in_batches(WeightedNB(), X, y, [n_rows - 9]))
    assert list(WeightedNB().fit(X, y).scorecard_.about.warnings) == texts
    assert "own value: 'id'. " in texts[0]


def test_word_counts_point_to_the_text_learner():
    words = sp.random(100, 60, 0.05, "csr", random_state=0).ceil()
    with pytest.warns(DataWarning, match="look like word counts"):
        WeightedNB().partial_fit(words, np.arange(100) % 2)


def test_partial_fit_goes_on_from_fit_and_from_a_pickle_and_fit_starts_anew():
    names, weights = ["depot", "size"], np.linspace(0.5, 3, len(Y))
    estimator = WeightedNB().partial_fit(X[:9], Y[:9]).fit(X[names][:99], Y[:99], weights[:99])
    saved = pickle.loads(pickle.dumps(estimator))
    for rows in slice(99, 300), slice(300, None):
        estimator.partial_fit(X[names][rows], Y[rows], sample_weight=weights[rows])
        estimator = pickle.loads(pickle.dumps(estimator))
    assert_same(estimator.scorecard_, WeightedNB().fit(X[names], Y, weights).scorecard_)
    # A saved fit holds its counts and no row, so only the factor comes from the later rows alone.
    saved.set_params(scaling="max").partial_fit(X[names][99:], Y[99:], sample_weight=weights[99:])
    assert_same(saved.scorecard_, WeightedNB(scaling="max").fit(X[names], Y, weights).scorecard_)


def test_the_bands_of_the_score_are_those_of_all_batches_or_none():
    X, y = measurements(4000)
    X, y = X.iloc[order := np.argsort(X["normal"].to_numpy())], y.iloc[order]
    estimator = WeightedNB().fit(X[:3000], y[:3000])
    saved = pickle.loads(pickle.dumps(estimator))
    assert_bands_are_those_of(estimator.partial_fit(X[3000:], y[3000:]).scorecard_, X)
    assert saved.partial_fit(X[3000:], y[3000:]).scorecard_.about.score_bands is None


def test_after_fit_its_bins_are_the_grid():
    X, y = measurements(2000)
    estimator = WeightedNB().fit(X[:1000], y[:1000])
    cuts = estimator.scorecard_.features[0].cuts
    with pytest.warns(DataWarning, match="no new cut points"):
        estimator.partial_fit(X[1000:], y[1000:])
    assert estimator.scorecard_.features[0].cuts == cuts
    assert_counts_are_those_of_its_bins(estimator.scorecard_, X, y)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X": X.rename(columns={"km": "miles"})}, "lacks 'km'. It adds 'miles'"),
        ({"y": Y.replace("lost", "stolen")}, "y holds 'stolen'"),
        ({"y": Y[:5]}, "inconsistent numbers"),
        ({"classes": ["late", "lost", "on time"]}, "not the same as before"),
        ({"sample_weight": -1}, "not negative"),
    ],
)
def test_a_bad_batch_is_refused_and_adds_nothing(change, message):
    estimator = WeightedNB(row_weights="counts")
    estimator.partial_fit(X, Y, classes=["on time", "late", "lost", "returned"])
    with pytest.raises(ValueError, match=message):
        estimator.partial_fit(**{"X": X, "y": Y} | change)
    assert estimator.partial_fit(X, Y).scorecard_.about.rows == 2 * Y.count()
    assert not estimator.predict_proba(X)[:, 3].any()


@pytest.mark.parametrize("argument", ["bins", "special"])
def test_own_bins_are_refused_and_not_ignored(argument):
    with pytest.raises(ValueError, match="neither bins nor special"):
        WeightedNB(**{argument: {"km": [0.5]}}).partial_fit(X, Y)


def test_a_scheme_that_needs_rows_has_no_partial_fit():
    assert not hasattr(WeightedNB("tree"), "partial_fit")
    with pytest.raises(AttributeError) as raised:
        WeightedNB("svm").partial_fit(X, Y)
    assert "needs all rows" in str(raised.value.__cause__)


def test_labels_in_another_letter_case_are_other_classes():
    rows = pd.DataFrame({"word": ["nation", "shine"]})
    model = WeightedNB().fit(rows[:1], ["Polish"]).partial_fit(rows[1:], ["polish"])
    assert model.predict(rows).tolist() == ["Polish", "polish"]


@pytest.mark.parametrize(
    "write",
    [
        lambda amount: f"${amount:,.2f}",
        lambda amount: "<500" if amount < 1000 else f"{amount:.1f}",
        lambda amount: f"{amount:.0f}" if amount < 1000 else f"{amount:.1f}".replace(".", ","),
        lambda amount: f"{amount:.1f}" if amount < 1000 else f"({amount:.1f})",
    ],
    ids=["thousands", "only a level", "decimal comma", "brackets"],
)
def test_a_later_batch_may_show_what_the_first_could_not(write) -> None:
    amounts = np.sort(np.random.default_rng(0).uniform(500, 3000, 300))
    rows = pd.DataFrame({"amount": list(map(write, amounts))})
    y, first = np.where((amounts > 1000) & (amounts < 2000), "late", "on time"), amounts < 1000
    model = WeightedNB().partial_fit(rows[first], y[first]).partial_fit(rows[~first], y[~first])
    assert (model.predict(rows) == y).all()
    whole = WeightedNB().fit(rows, y)
    assert model.scorecard_.features == whole.scorecard_.features
    np.testing.assert_allclose(model.predict_proba(rows), whole.predict_proba(rows))
