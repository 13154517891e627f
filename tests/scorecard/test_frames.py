"""Results as DataFrames, and as a notebook shows them."""

import numpy as np
import pandas as pd
import pytest
from Orange.data import Table
from scipy.special import softmax

from orangecontrib.weightedbayes import SelectiveNaiveBayesLearner, WeightedNaiveBayesLearner
from tests.scorecard.known_effects import HOSTILE, hostile, loans, words
from tests.tables import each_learner, mixed, weather


def test_terms_are_sorted_by_the_mean_size_of_their_effect():
    frame = loans().terms_frame()
    assert list(frame.index) == ["job", "amount", "amount × job"]
    assert list(frame["importance"]) == pytest.approx([1, 0.9, 0.04])
    assert list(frame["kind"]) == ["category", "number", "pair"]


@each_learner
def test_importance_is_the_mean_over_the_explained_training_rows(learner):
    data = mixed()
    model = learner(data)
    parts = model.explain(data)
    effects = parts.contributions[..., 1] - parts.contributions[..., [0, 2]].mean(axis=-1)
    if model.scorecard.points:
        effects -= effects.mean(axis=0)
    importance = model.scorecard.terms_frame("v1")["importance"][parts.attributes]
    np.testing.assert_allclose(importance, np.abs(effects).mean(axis=0), atol=1e-12)


def test_effects():
    frame = loans().effects_frame().set_index(["term", "value", "second value"])
    assert len(frame) == 4 + 3 + 12 and set(frame["class"]) == {"bad"}
    cell = frame.loc["amount × job", "≥ 300", "cook"]
    assert list(cell.iloc[1:]) == pytest.approx([0.07, -0.126, 0.266, 10], abs=1e-4)
    job = loans().effects_frame("job", target="good")
    assert list(job["effect"]) == [-1, 1, 0] and "second value" not in job


def test_an_explanation_adds_up_to_the_prediction():
    rows = pd.DataFrame({"amount": [5, 500, None], "job": ["cook", "clerk", "cook"]})
    sums = loans().explain(rows).to_frame().groupby("row").sum()
    np.testing.assert_allclose(softmax(sums, axis=1), loans().predict_proba(rows))


def test_the_models_tables():
    model = WeightedNaiveBayesLearner(scaling="none")(weather())
    assert model.weights_frame().loc["outlook", "Weight"] == pytest.approx(0.1564, abs=1e-4)
    assert model.values_frame().loc[("outlook", "overcast"), "KL"] == pytest.approx(0.637, abs=1e-3)
    with pytest.raises(ValueError, match="Only the selective"):
        model.scorecard.search_frame()


def test_the_search():
    model = SelectiveNaiveBayesLearner()(Table("iris"))
    frame, trace = model.search_trace.to_frame(), model.search_trace
    assert frame.equals(model.scorecard.search_frame())
    assert list(frame["attribute"]) == [step.attribute for step in trace.steps]
    assert trace.baseline + frame["gain"].sum() == pytest.approx(trace.steps[-1].accuracy)


def test_a_notebook_shows_a_model_and_what_decides_a_row():
    model = WeightedNaiveBayesLearner(scaling="none")(weather())
    assert '>outlook</td><td align="right">0.156</td>' in model._repr_html_()
    html = loans().explain(pd.DataFrame({"amount": [500], "job": ["clerk"]}))._repr_html_()
    assert "Row 0: bad, probability 0.901" in html
    assert '>amount</td><td align="right">+2.000</td>' in html
    assert loans().plot("job")._repr_png_().startswith(b"\x89PNG")


def test_the_display_stays_small():
    card = words(500)
    assert "490 more terms" in card._repr_html_() and len(card._repr_html_()) < 3000
    html = card.explain(pd.DataFrame({"w0": range(100)}))._repr_html_()
    assert "95 more rows" in html and "494 more parts" in html and len(html) < 8000


def test_the_display_keeps_names_as_text():
    rows = pd.DataFrame({HOSTILE[0]: [HOSTILE[1]], HOSTILE[1]: [0]})
    for shown in hostile(), hostile().explain(rows):
        assert "<script" not in shown._repr_html_() and "&lt;script" in shown._repr_html_()
