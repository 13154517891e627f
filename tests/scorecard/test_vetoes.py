"""Scores of -inf: without smoothing, one zero count rules a class out."""

import json
import pickle
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose
from scipy.special import softmax

from orangecontrib.weightedbayes import DataWarning
from orangecontrib.weightedbayes.scorecard import About, Categorical, Numeric, Scorecard, Term

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
ROWS = pd.DataFrame({"sky": ["grey", "sun", "sun", None], "wind": [1.0, 1, 9, 1]})
CLASHING = pd.DataFrame({"sky": ["grey"], "wind": [9.0]})


def counted_term(name, counts):
    counts = np.array(counts, dtype=float)
    with np.errstate(divide="ignore"):
        scores = np.log(counts / counts.sum(axis=0))
    return Term((name,), np.vstack([scores, [0, 0]]), np.vstack([counts, [0, 0]]), weight=1.0)


CARD = Scorecard(
    ("yes", "no"),
    np.log([9 / 14, 5 / 14]),
    (Categorical("sky", ("grey", "sun")), Numeric("wind", cuts=(2.0, 5.0), span=(0.0, 10.0))),
    (counted_term("sky", [[4, 0], [5, 5]]), counted_term("wind", [[6, 1], [3, 1], [0, 3]])),
    about=About("weighted", {"alpha": 0}),
)


def test_one_zero_vetoes_a_class():
    expected = [[1, 0], [10 / 13, 3 / 13], [0, 1], [6 / 7, 1 / 7]]
    assert_allclose(CARD.predict_proba(ROWS), expected)
    # In a sparse matrix the vetoing "grey" is a zero that is not stored.
    assert_allclose(CARD.scoring.probabilities(sp.csr_array(CARD.match(ROWS))), expected)
    parts = CARD.explain(ROWS)
    assert_allclose(softmax(parts.prior + parts.contributions.sum(axis=1), axis=1), expected)
    assert "+∞" in parts._repr_html_() and "nan" not in parts._repr_html_()


def test_where_every_class_is_vetoed_the_prior_is_given():
    with pytest.warns(DataWarning, match="In 1 row, a count of zero rules out every class"):
        assert_allclose(CARD.predict_proba(CLASHING), [[9 / 14, 5 / 14]])
    with pytest.warns(DataWarning, match="every class"):
        assert not CARD.explain(CLASHING).contributions.any()
    with pytest.warns(DataWarning, match="every class"):
        assert CARD.reasons(CLASHING, "no")["reason 1"][0] == ""


def test_vetoes_are_stored():
    state = json.loads(CARD.to_json(), parse_constant=pytest.fail)
    assert state["terms"][0]["scores"][0][1] == "-inf"
    assert Scorecard.from_json(CARD.to_json()) == CARD == pickle.loads(pickle.dumps(CARD))


def test_a_veto_is_an_infinite_effect_and_the_first_reason():
    assert CARD.effects_frame("sky")["effect"].tolist() == pytest.approx([-np.inf, np.log(1.8), 0])
    first = CARD.reasons(ROWS, "no").iloc[2]
    assert (first["reason 1"], first["effect 1"], first["reason 2"]) == ("wind", np.inf, "sky")
    importance = (4 * np.log(1000) + 10 * np.log(1.8)) / 14
    assert CARD.terms_frame()["importance"]["sky"] == pytest.approx(importance)
    assert "grey 4 0.444 0 0.000" in " ".join(CARD.summary().split())


@pytest.mark.parametrize("name, mark", [("sky", "−∞"), ("wind", "+∞")])
def test_a_plot_marks_a_veto(name, mark):
    figure = CARD.plot(name)
    figure.savefig(BytesIO(), format="png")
    assert mark in [text.get_text() for text in figure.axes[0].texts]
