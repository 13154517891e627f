"""Counts are screened as rows are. The draw is kept small here, so that the counts decide."""

import numpy as np
import pandas as pd
import pytest

from orangecontrib.weightedbayes.estimators import WeightedNB
from orangecontrib.weightedbayes.fit import drawing
from orangecontrib.weightedbayes.fit.sources import batch, tally
from tests.sources.frames import assert_same, in_batches

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(autouse=True)
def small_draw(monkeypatch):
    monkeypatch.setattr(drawing, "MOST_ROWS", 500)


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
    assert card.about.left_out == (("code", "number") if types else ("number", "email"))
    assert card.feature("shop").other


def test_a_counter_on_a_grid_is_left_out_and_random_whole_numbers_stay():
    X, y = orders(9000)
    card = in_batches(WeightedNB(), X[["number", "drawn"]], y, [5000]).scorecard_
    assert card.about.left_out == ("number",)


@pytest.mark.parametrize("starts", [[], [400, 800, 1200]])
def test_an_identifier_too_long_to_hold_is_left_out(monkeypatch, starts):
    for module in tally, batch:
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
    assert card.about.left_out == ("number", "email")
    assert card.feature("shop").categories[-1] == "(other)"
    gift = card.positions["gift"]
    np.testing.assert_array_equal(card.terms[gift].counts, whole.scorecard_.terms[gift].counts)
    assert estimator.score(X, y) == pytest.approx(whole.score(X, y), abs=0.02)


def test_a_random_code_weighs_nothing_and_a_telling_one_keeps_its_weight():
    X, y = orders()
    for estimator in WeightedNB().fit(X, y), in_batches(WeightedNB(), X, y, [1000]):
        weights = dict(zip(X, estimator.feature_importances_, strict=True))
        assert weights["code"] == 0 < weights["shop"]
    plain = WeightedNB("uniform").fit(X, y)
    assert plain.feature_importances_[list(X).index("code")] == 1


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
    assert "Such copies add no evidence" in card.about.warnings[0]


@pytest.mark.parametrize("n_copies", [1, 20])
def test_rows_that_a_join_repeated_count_once(n_copies):
    random = np.random.default_rng(0)
    X, y = random.normal(size=(1000, 4)), random.integers(2, size=1000)
    X, y = pd.DataFrame(X.repeat(n_copies, axis=0)), pd.Series(y.repeat(n_copies))
    card = in_batches(WeightedNB(), X, y, [len(y) // 2]).scorecard_
    assert card.class_counts.sum() == pytest.approx(1000, rel=0.25)
    assert not any(feature.cuts for feature in card.features)


def test_a_float32_on_a_grid_falls_where_the_number_that_it_shows_would():
    shown = np.arange(10_000).repeat(2) / 100
    X, y = pd.DataFrame({"km": shown.astype("float32")}), np.arange(20_000) % 2
    card = WeightedNB(discretization="equal-width", n_bins=200).partial_fit(X, y).scorecard_
    expected = np.bincount(np.digitize(shown, card.features[0].cuts))
    np.testing.assert_array_equal(card.terms[0].counts[:-1].sum(axis=1), expected)
    assert card.features[0].span == (0, 100)
