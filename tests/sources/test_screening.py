"""Counts are screened as rows are. The sample is kept small here, so that the counts decide."""

import pickle

import numpy as np
import pandas as pd
import pytest

from orangecontrib.weightedbayes.estimators import WeightedNB
from orangecontrib.weightedbayes.fit import sampling
from orangecontrib.weightedbayes.fit.sources import batch, table_counts
from tests.sources.frames import assert_same, in_batches

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(autouse=True)
def small_sample(monkeypatch):
    monkeypatch.setattr(sampling, "MOST_ROWS", 500)


def orders(n_rows=3000):
    random = np.random.default_rng(0)
    y = random.integers(2, size=n_rows)
    shops = (random.zipf(1.3, n_rows) % 400) * 2 + (y & (random.random(n_rows) < 0.6))
    X = pd.DataFrame(
        {
            "number": np.arange(n_rows),
            "email": [f"p{i}@example.org" for i in range(n_rows)],
            "shop": [f"s{i}" for i in shops],
            "code": [f"c{i}" for i in random.integers(250, size=n_rows)],
            "two": np.where(random.random(n_rows) < 0.45 + 0.03 * y, 2, 1),
            "gift": np.where(random.random(n_rows) < 0.2 + 0.4 * y, 1, np.nan),
            "signed": np.where(random.random(n_rows) < 0.5 - 0.2 * y, "x", None),
            "ratio": ((random.integers(6, size=n_rows) + 2 * y) / 10).astype("float32"),
            "drawn": random.integers(2 * n_rows, size=n_rows),
        }
    )
    return X, pd.Series(y, name="late")


@pytest.mark.parametrize("types", [None, {"email": "category", "gift": "number", "code": "ignore"}])
def test_batches_are_screened_as_rows_are(types):
    X, y = orders()
    card = in_batches(WeightedNB(scaling="max", types=types), X, y, [1000, 1010]).scorecard_
    assert_same(card, WeightedNB(scaling="max", types=types).fit(X, y).scorecard_)
    assert card.about.left_out == (("code", "number") if types else ("number", "email", "code"))
    assert card.feature("shop").other


def test_a_counter_on_a_grid_is_left_out_and_random_whole_numbers_stay():
    X, y = orders(9000)
    card = in_batches(WeightedNB(), X[["number", "drawn"]], y, [5000]).scorecard_
    assert card.about.left_out == ("number",)


@pytest.mark.parametrize("starts", [[], [400, 800, 1200]])
def test_an_identifier_too_long_to_hold_is_left_out(monkeypatch, starts):
    for module in table_counts, batch:
        monkeypatch.setattr(module, "MOST_CATEGORIES", 1000)
    X, y = orders()
    estimator = in_batches(WeightedNB(scaling="max"), X, y, starts)
    assert_same(estimator.scorecard_, WeightedNB(scaling="max").fit(X, y).scorecard_)
    with pytest.raises(ValueError, match="'email' has more than"):
        in_batches(WeightedNB(types={"email": "category"}), X, y, starts)


def test_partial_fit_goes_on_from_a_screened_fit():
    X, y = orders()
    estimator = WeightedNB().fit(X[:2000], y[:2000]).partial_fit(X[2000:], y[2000:])
    card, whole = estimator.scorecard_, WeightedNB().fit(X, y)
    assert card.about.left_out == ("number", "email", "code")
    assert card.feature("shop").categories[-1] == "(other)"
    gift = card.positions["gift"]
    np.testing.assert_array_equal(card.terms[gift].counts, whole.scorecard_.terms[gift].counts)
    assert estimator.score(X, y) == pytest.approx(whole.score(X, y), abs=0.02)


def test_a_saved_estimator_holds_no_name_that_its_model_left_out_and_goes_on():
    X, y = orders()
    X["card_id"] = 4_000_000_000_000_000 + 7919 * np.arange(len(X))
    X["note"] = [f"secret {i}" if i % 20 == 0 else "ab"[k] for i, k in enumerate(y)]
    X["dose"] = [f"secret {i}" if i % 50 == 0 else str(i % 9) for i in range(len(X))]
    estimator = WeightedNB(scaling="max")
    for rows in slice(20), slice(20, 2000), slice(2000, None):
        saved = pickle.dumps(estimator.partial_fit(X[rows], y[rows]))
        assert b"example.org" not in saved and (rows.stop == 20 or b"secret" not in saved)
        assert not any(np.float64(card).tobytes() in saved for card in X.card_id[:50])
        estimator = pickle.loads(saved)
    card, whole = estimator.scorecard_, WeightedNB(scaling="max").fit(X, y).scorecard_
    assert set(card.about.left_out) == set(whole.about.left_out)
    for name in "note", "dose", "gift":
        assert card.feature(name) == whole.feature(name)
        ours, theirs = (c.terms[c.positions[name]].counts for c in (card, whole))
        np.testing.assert_array_equal(ours, theirs)


@pytest.mark.parametrize("n_values", [20, 9000])
def test_levels_are_counted_and_pooled_in_batches(n_values):
    random = np.random.default_rng(0)
    y = pd.Series(random.integers(2, size=9000))
    cells = (random.integers(n_values, size=9000) + n_values * y + 0.5).astype(str)
    cells[(y == 1) & (random.random(9000) < 0.2)] = "<0.5"
    cells[100::150] = [f"see note {i}" for i in range(60)]
    X = pd.DataFrame({"lab": cells})
    card = in_batches(WeightedNB(scaling="max"), X, y, [50, 6000]).scorecard_
    whole = WeightedNB(scaling="max").fit(X, y).scorecard_
    assert card.features[0].levels == whole.features[0].levels == ("<0.5", "(other)")
    assert card.features[0].span == whole.features[0].span
    np.testing.assert_array_equal(card.terms[0].counts[-3:], whole.terms[0].counts[-3:])
    assert (card.predict(X) == whole.predict(X)).mean() > 0.999


@pytest.mark.parametrize(("repeats", "left_out"), [(1, ("customer_id",)), (3, ())])
def test_a_named_identifier_on_a_grid_is_told_by_the_sample(repeats, left_out):
    X = pd.DataFrame({"customer_id": (500_000 + 7 * np.arange(6000)).repeat(repeats)})
    y = pd.Series(np.arange(len(X)) % 2)
    assert in_batches(WeightedNB(), X, y, [5000]).scorecard_.about.left_out == left_out
    assert WeightedNB().fit(X, y).scorecard_.about.left_out == left_out


def test_own_weights_may_name_a_column_that_is_left_out():
    X, y = orders(300)
    weights = WeightedNB(dict.fromkeys(X, 0.5)).fit(X, y).feature_importances_
    assert weights[:2].tolist() == [0, 0] and weights[-2] == 0.5


@pytest.mark.parametrize("n_amounts", [40, 3000])
def test_an_amount_is_refused_as_the_target(n_amounts):
    X, _ = orders()
    with pytest.raises(ValueError, match="is numeric, and must be categorical"):
        WeightedNB().partial_fit(X[["ratio"]], 1000 + 25 * (np.arange(len(X)) % n_amounts))


def test_whole_survey_weights_are_not_taken_for_rows():
    random = np.random.default_rng(0)
    X, y = pd.DataFrame(random.normal(size=(2000, 4))), pd.Series(random.integers(2, size=2000))
    weights = random.integers(200, 600, size=2000)
    card = in_batches(WeightedNB(), X, y, [1000], weights).scorecard_
    assert card.class_counts.sum() == pytest.approx(weights.sum() ** 2 / (weights @ weights))
    assert not any(feature.cuts for feature in card.features)
    assert "taken as survey weights" in card.about.warnings[0]


@pytest.mark.parametrize("n_copies", [1, 2, 20])
def test_rows_that_a_join_repeated_all_count_and_are_mentioned(n_copies):
    random = np.random.default_rng(0)
    X, y = random.normal(size=(1000, 4)), random.integers(2, size=1000)
    X, y = pd.DataFrame(X.repeat(n_copies, axis=0)), pd.Series(y.repeat(n_copies))
    for estimator in WeightedNB().fit(X, y), in_batches(WeightedNB(), X, y, [len(y) // 2]):
        card = estimator.scorecard_
        assert card.class_counts.sum() == len(y)
        assert sum("repeat exactly" in text for text in card.about.warnings) == (n_copies > 1)


def test_a_float32_on_a_grid_falls_where_the_number_that_it_shows_would():
    shown = np.arange(10_000).repeat(2) / 100
    X, y = pd.DataFrame({"km": shown.astype("float32")}), np.arange(20_000) % 2
    card = WeightedNB(discretization="equal-width", n_bins=200).partial_fit(X, y).scorecard_
    expected = np.bincount(np.digitize(shown, card.features[0].cuts))
    np.testing.assert_array_equal(card.terms[0].counts[:-1].sum(axis=1), expected)
    assert card.features[0].span == (0, 100)
