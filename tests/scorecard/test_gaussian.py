"""The Gaussian term, in scorecards that are made by hand, against SciPy's normal density."""

import json
import pickle
from dataclasses import replace
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax
from scipy.stats import norm

from orangecontrib.weightedbayes.model.mapping import with_bins_merged
from orangecontrib.weightedbayes.scorecard import (
    About,
    Categorical,
    GaussianTerm,
    Numeric,
    Scorecard,
    Term,
)

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
MEANS, SDS, WEIGHT = np.array([1.0, 4.0]), np.array([2.0, 0.5]), 0.7
X = Numeric("x", cuts=(2.0,), span=(-4.0, 6.0), special=(-9.0,), levels=("<1",))
COUNTS = [[60, 0], [30, 90], [5, 1], [3, 7], [2, 2]]
TERM = GaussianTerm.of(X, MEANS, SDS, WEIGHT, counts=COUNTS, code_scores=[[0, -2], [0, 1], [0, 0]])
COIN = Term(("coin",), [[0, 0.25], [0, -0.25], [0, 0]], [[45, 55], [55, 45], [0, 0]])
CARD = Scorecard(
    ("a", "b"),
    np.log([0.4, 0.6]),
    (X, Categorical("coin", ("heads", "tails"))),
    (TERM, COIN),
    about=About("weighted", {"alpha": 1}),
)
NUMBERS = np.array([-3.0, 0, 1.9, 2, 3.5, 5.5])


def reference(numbers):
    return WEIGHT * norm.logpdf(np.asarray(numbers, dtype=float)[:, None], MEANS, SDS)


def rows_of(values):
    return pd.DataFrame({"x": values, "coin": "heads"})


def with_density(means, sds):
    return replace(CARD, terms=(GaussianTerm.of(X, means, sds), COIN))


def test_numbers_get_the_density_and_the_rest_a_table():
    rows = rows_of([*NUMBERS, -9, "<1", None, "never seen"])
    own = np.vstack([reference(NUMBERS), [[0, -2], [0, 1], [0, 0], [0, 0]]])
    expected = softmax(own + CARD.intercept + [0, 0.25], axis=1)
    assert_allclose(CARD.predict_proba(rows), expected, rtol=1e-12)
    assert_allclose(CARD.scoring.probabilities(sp.csr_array(CARD.match(rows))), expected)
    assert_allclose(CARD.explain(rows).contributions[:, 0], own)
    assert CARD.predict_proba(rows[:0]).shape == (0, 2)


def test_the_share_of_numbers_scales_the_density():
    term = GaussianTerm.of(X, MEANS, SDS, WEIGHT, shares=[0.5, 1])
    assert_allclose(term.curve(NUMBERS), reference(NUMBERS) + WEIGHT * np.log([0.5, 1]))


@pytest.mark.parametrize("far", [1e9, 1e200, 1.7e308, np.inf])
def test_far_values_go_to_the_wider_class_or_else_the_nearer(far):
    rows = rows_of([far, -far])
    assert_array_equal(CARD.predict_proba(rows), [[1, 0], [1, 0]])
    assert_array_equal(with_density([1, 4], [2, 2]).predict_proba(rows), [[0, 1], [1, 0]])
    assert_array_equal(with_density([1, 4], [1e-300, 1]).predict_proba(rows), [[0, 1], [0, 1]])
    alike = with_density([1, 1], [2, 2])
    assert_allclose(alike.predict_proba(rows), alike.predict_proba(rows_of([np.nan, np.nan])))


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_the_unit_changes_nothing(unit):
    scaled = with_density(MEANS * unit, SDS * unit).predict_proba(rows_of(NUMBERS * unit))
    assert_allclose(scaled, with_density(MEANS, SDS).predict_proba(rows_of(NUMBERS)))


def test_it_is_stored_exactly():
    rows = rows_of(NUMBERS)
    for card in Scorecard.from_json(CARD.to_json()), pickle.loads(pickle.dumps(CARD)):
        assert card == CARD != with_density(MEANS, SDS)
        assert_array_equal(card.predict_proba(rows), CARD.predict_proba(rows))
    assert pickle.loads(pickle.dumps(TERM)) == TERM
    assert with_bins_merged(CARD) is CARD


@pytest.mark.parametrize(
    "damage",
    [{"sds": [1, 0]}, {"means": [1]}, {"shares": None}, {"n_bins": 5}, {"kind": "cauchy"}],
)
def test_a_damaged_density_is_refused(damage):
    state = json.loads(CARD.to_json())
    state["terms"][0] |= damage
    with pytest.raises(ValueError, match="damaged.*'x'"):
        Scorecard.from_json(json.dumps(state))


def test_reasons_and_importance_are_those_of_the_training_rows():
    values = np.random.default_rng(0).normal(MEANS, SDS, (2000, 2))
    means, sds = values.mean(axis=0), values.std(axis=0, ddof=1)
    feature = Numeric("x", cuts=())
    term = GaussianTerm.of(feature, means, sds, counts=[[2000, 2000], [0, 0]])
    card = Scorecard(("a", "b"), [0, 0], [feature], [term])
    effects = np.diff(norm.logpdf(values.reshape(-1, 1), means, sds)).ravel()
    expected = np.where(effects > effects.mean(), effects - effects.mean(), np.nan)
    rows = pd.DataFrame({"x": values.ravel()})
    for given in rows, rows.astype(pd.SparseDtype(float, 0)):
        assert_allclose(card.reasons(given, "b")["effect 1"], expected)
    assert card.terms_frame()["importance"]["x"] == pytest.approx(np.abs(effects).mean(), rel=0.02)


def test_effects_are_listed_and_drawn_as_a_curve():
    frame = CARD.effects_frame("x")
    curve, codes = frame[:-3], frame[-3:]
    assert_allclose(curve["effect"], np.diff(reference(curve["value"])).ravel())
    assert codes[["value", "effect", "rows"]].to_numpy().tolist()[1] == ["<1", 1, 10]
    figure = CARD.plot("x")
    figure.savefig(BytesIO(), format="png")
    x, y = figure.axes[0].lines[0].get_data()
    assert len(set(x)) > 100 and (x[0], x[-1]) == X.span
    assert_allclose(y, np.diff(reference(x)).ravel())


def test_the_summary_has_the_parameters_in_place_of_the_bins():
    text = " ".join(CARD.summary().split())
    assert "x: weight 0.700 mean 1 4 std. dev. 2 0.5 = -9" in text


def test_validation_scores_with_the_density():
    rows = rows_of(NUMBERS).assign(**{"class": list("aaabbb")})
    probabilities = softmax(reference(NUMBERS) + CARD.intercept + [0, 0.25], axis=1)
    loss = -np.log(probabilities[np.arange(6), [0, 0, 0, 1, 1, 1]]).mean()
    assert CARD.validate(rows).measures["log_loss"] == pytest.approx(loss)
