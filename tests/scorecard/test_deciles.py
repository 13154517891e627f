"""Drift is measured by deciles, and neither they nor the spans give a row's value away."""

import json
import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from orangecontrib.weightedbayes import Scorecard, estimators
from orangecontrib.weightedbayes.features import Datetime, Numeric
from tests.scorecard.test_validation import TEST, TRAIN, applicants, fitted, model, psi


def in_batches(frame):
    estimator = estimators.WeightedNB()
    for start in range(0, len(frame), 30_000):
        rows = frame[start : start + 30_000]
        estimator.partial_fit(rows.drop(columns="loan"), rows["loan"])
    return estimator.scorecard_


def by_dask(frame):
    rows = pytest.importorskip("dask.dataframe").from_pandas(frame, npartitions=3)
    return fitted(estimators.WeightedNB(), rows)


def assert_deciles_are_those_of(card, name, values, weights=None, rows_off=1e-6):
    cuts, counts = card.about.deciles[name]
    expected = np.histogram(values, [-np.inf, *cuts, np.inf], weights=weights)[0]
    assert_allclose(counts, expected, atol=rows_off)
    assert_allclose(expected / expected.sum(), np.full(10, 0.1), atol=0.025)


@pytest.mark.parametrize(
    "kind", ["Weighted", "Selective", "TreeAugmented", "Refined", "Pairwise", "Compact"]
)
def test_every_learner_keeps_the_deciles_of_its_ordinary_numbers(kind):
    rows = TRAIN[:800].assign(age=TRAIN["age"].mask(TRAIN.index % 5 == 0, -9))
    rows["income"] = rows["income"].astype(object).mask(rows.index % 7 == 0, "refused")
    card = fitted(getattr(estimators, f"{kind}NB")(special={"age": [-9]}, bins={"debt": [0]}), rows)
    assert_deciles_are_those_of(card, "debt", rows["debt"].dropna())
    assert_deciles_are_those_of(card, "age", rows["age"][rows["age"] != -9])
    assert_deciles_are_those_of(card, "income", TRAIN["income"][:800][rows.index % 7 > 0])
    assert card.feature("age").span[0] > -9 and card.feature("income").span[0] > -9
    assert card.validate(rows).drift["psi"].max() < 1e-12
    assert Scorecard.from_json(card.to_json()) == card == pickle.loads(pickle.dumps(card))


@pytest.mark.parametrize("route", [in_batches, by_dask])
def test_counted_rows_give_exact_deciles(route):
    rows = applicants(90_000, 3).round({"age": 2})
    card = route(rows)
    for name in "income", "debt", "age":
        assert_deciles_are_those_of(card, name, rows[name].dropna())


def test_deciles_follow_the_row_weights_and_a_large_fit_takes_a_sample():
    rows, estimator = applicants(30_000, 4), estimators.WeightedNB(row_weights="counts")
    weights = np.where(rows["age"] > 0, 3, 1)
    card = estimator.fit(rows.drop(columns="loan"), rows["loan"], weights).scorecard_
    assert_deciles_are_those_of(card, "age", rows["age"], weights, 0.02 * weights.sum())


def test_a_shift_that_the_bins_hide_is_found():
    noise = np.random.default_rng(77).lognormal(size=len(TRAIN))
    card = fitted(estimators.WeightedNB(), TRAIN.assign(rent=noise))
    later = TEST.assign(rent=noise[:1000] / 2)
    edges = [-np.inf, *card.about.deciles["rent"].cuts, np.inf]
    expected = psi(np.histogram(noise, edges)[0], np.histogram(later["rent"], edges)[0])
    assert card.feature("rent").cuts == () and expected > 0.25
    assert card.validate(later).drift.loc["rent", "psi"] == pytest.approx(expected)
    stored = replace(card, about=card.about._replace(deciles=None)).validate(later)
    assert stored.drift.loc["rent", "psi"] == 0 and "has no deciles" in " ".join(
        str(stored).split()
    )


@pytest.mark.parametrize("common, rare", [(0, 7), (7, 0)])
def test_a_value_that_nearly_all_rows_have_is_a_band(common, rare):
    values = np.where(TRAIN.index % 25, common, rare + TRAIN.index % 3)
    card = fitted(estimators.WeightedNB(), TRAIN.assign(late=values))
    assert sorted(card.about.deciles["late"].counts) == [80, 1920]


@pytest.mark.parametrize("width", [1, 900, 10**14])
def test_no_file_holds_a_card_number_or_a_date_of_birth(width):
    random, rows = np.random.default_rng(0), TRAIN[:300]
    numbers = 4111_2345_6789_1234 + random.integers(width, size=300) * 7
    born = pd.Timestamp("1951-03-17") + pd.to_timedelta(random.integers(9000, size=300), "D")
    rows = rows.assign(card=numbers, born=born)
    card = fitted(estimators.RefinedNB(types={"card": "number"}), rows)
    stored = card.to_json() + card.to_html()
    for value in numbers.min(), numbers.max():
        assert str(value) not in stored.replace(".", "").replace(",", "")
        assert np.array(value, ">f8").tobytes() not in pickle.dumps(card)
    recorded = *card.feature("card").span, *card.about.deciles.get("card", [()])[0]
    assert all(value % 1e10 == 0 for value in recorded)
    for day in born.min(), born.max():
        assert str(day.date()) not in stored and str(int(day.timestamp())) not in stored
    assert not card.validate(rows).drift["outside"].any()


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2, max_size=2),
    st.sampled_from([Numeric("x"), Datetime("x"), Datetime("x", form="date")]),
)
def test_a_span_holds_the_training_values(ends, feature):
    low, high = feature.with_span(*sorted(ends)).span
    assert -np.inf < low <= min(ends) and max(ends) <= high < np.inf


def test_the_spans_of_a_stored_model_are_rounded():
    state = json.loads(model().to_json())
    state["features"][0]["span"] = [4111234567891234, 5500123456789012]
    loaded = Scorecard.from_json(json.dumps(state | {"version": 2}))
    assert loaded.features[0].span == (4.1e15, 5.6e15)
