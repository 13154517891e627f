"""Which words a text model may hold, and which columns are text."""

import numpy as np
import pandas as pd
import pytest

from orangecontrib.weightedbayes import TextNaiveBayesLearner
from orangecontrib.weightedbayes.estimators import RefinedNB, TextNB
from tests.texts import TEXT, X, Y, as_table

MESSAGE = "Refund to Ann Kowalski, call 5550123"
COPIES = [MESSAGE, MESSAGE.upper(), "refund  to ann kowalski , call 555 0123!"]
pytestmark = pytest.mark.filterwarnings("ignore:Left out")


@pytest.mark.parametrize("estimator", [TextNB, RefinedNB])
@pytest.mark.parametrize("row_weights", ["auto", "counts"])
@pytest.mark.parametrize("weight", [1, 40])
def test_copies_of_a_message_give_no_name_away(estimator, row_weights, weight):
    frame = pd.concat([X, pd.DataFrame({"km": range(12), "note": COPIES * 4})], ignore_index=True)
    y, weights = np.r_[Y, [0, 1] * 6], np.r_[np.ones(len(Y)), [weight] * 12]
    card = estimator(types=TEXT, row_weights=row_weights).fit(frame, y, weights).scorecard_
    words = {feature.word for feature in card.features}
    assert "refund" in words and not words & {"ann", "kowalski", "5550123", "555", "call"}


@pytest.mark.parametrize("beside", ["cities", "indicators"])
def test_one_word_comments_are_found(beside):
    random = np.random.default_rng(0)
    y = random.integers(2, size=200)
    comments = np.array([["awful", "late"], ["great", "fine"]])[y, random.integers(2, size=200)]
    frame = pd.DataFrame({"city": random.choice(["New York", "Los Angeles"], 200)})
    if beside == "indicators":
        frame = pd.DataFrame(random.random((200, 12)) < 0.2).astype(int).add_prefix("has")
    frame["note"] = comments
    assert TextNB().fit(frame, y).score(frame, y) == 1
    table = as_table(frame.assign(km=0.0), y)
    assert (TextNaiveBayesLearner()(table)(table) == y).all()


def test_addresses_are_no_text():
    frame = X.assign(mail=[f"user{i}.kowalski@example.org" for i in range(len(X))])
    assert list(TextNB().fit(frame, Y).scorecard_.about.text_weights) == ["note"]


def test_the_unit_of_survey_weights_changes_nothing():
    weights = np.random.default_rng(0).uniform(0.5, 2, len(Y))
    small, large = (
        TextNB(row_weights="relative").fit(X["note"], Y, weights * unit) for unit in (1, 1e90)
    )
    np.testing.assert_allclose(small.predict_proba(X["note"]), large.predict_proba(X["note"]), 1e-5)
