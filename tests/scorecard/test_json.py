"""The scorecard as a value: JSON and pickles."""

import json
import pickle
import pickletools
from copy import deepcopy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from Orange.data import Table
from Orange.data.pandas_compat import table_to_frame
from Orange.preprocess import Continuize, Normalize
from scipy.special import softmax

from orangecontrib.weightedbayes import (
    DataWarning,
    PairwiseNaiveBayesLearner,
    Scorecard,
    ScorecardModel,
    SelectiveNaiveBayesLearner,
    WeightedNaiveBayesLearner,
)
from orangecontrib.weightedbayes.scorecard import Numeric, Term
from tests.tables import each_learner, mixed, probs, table_of


def strict(text):
    return json.loads(text, parse_constant=pytest.fail)


@each_learner
def test_json_gives_the_same_predictions_to_the_last_digit(learner):
    data = mixed()
    model, frame = learner(data), table_to_frame(data)
    card = Scorecard.from_json(model.scorecard.to_json())
    assert card == model.scorecard
    assert_array_equal(card.predict_proba(frame), probs(model, data))
    loaded = ScorecardModel.from_scorecard(card)
    assert_array_equal(probs(loaded, data), probs(model, data))
    assert_array_equal(loaded.values_table().X, model.values_table().X)
    assert (loaded.attribute_weights, loaded.search_trace) == (
        model.attribute_weights,
        model.search_trace,
    )


def test_a_reader_of_the_manual_can_score_from_the_json():
    data = Table("titanic")
    model = PairwiseNaiveBayesLearner(class_weight="balanced")(data)
    state = strict(model.scorecard.to_json())
    categories = {feature["name"]: feature["categories"] for feature in state["features"]}
    assert any(len(term["features"]) == 2 for term in state["terms"])
    for row in data[::100]:
        total = np.array(state["intercept"])
        for term in state["terms"]:
            scores = term["scores"]
            for name in term["features"]:
                scores = scores[categories[name].index(str(row[name]))]
            total += scores
        assert_allclose(softmax(total), probs(model, row))


@pytest.mark.filterwarnings("ignore:Array contains infinity")
def test_infinite_cuts_and_absent_classes_are_strict_json():
    data = table_of([[0]] * 9 + [[np.inf]] * 9, [0] * 9 + [2] * 9)
    card = WeightedNaiveBayesLearner()(data).scorecard
    state = strict(card.to_json())
    assert (state["features"][0]["cuts"], state["intercept"][1]) == (["inf"], "-inf")
    found = Scorecard.from_json(card.to_json()).predict_proba(pd.DataFrame({"a0": [5, np.inf]}))
    assert_allclose(found, np.array([[10, 0, 1], [1, 0, 10]]) / 11)


def test_json_holds_whole_counts_and_three_digits_of_an_error():
    term = Term(("x",), [[1 / 3, 0], [0, 0]], [[3, 4], [0, 0]], [[0.123456, 0], [0, 0]])
    card = Scorecard(("a", "b"), [0, 0], [Numeric("x", cuts=())], [term])
    assert '"counts":[[3,4],[0,0]],"errors":[[0.123,0.0]' in card.to_json()
    assert pickle.loads(pickle.dumps(card)).terms[0].errors[0, 0] == 0.123456
    weighted = replace(card, terms=[term._replace(counts=term.counts / 3)])
    assert Scorecard.from_json(weighted.to_json()).terms[0].counts[0, 1] == 4 / 3


def test_counts_hold_the_blanks_too():
    data = mixed()
    card = WeightedNaiveBayesLearner()(data).scorecard
    expected = pd.crosstab(np.nan_to_num(data.X[:, 0], nan=4), data.Y)
    assert_array_equal(card.terms[0].counts, expected)
    assert card.features[3].span == (np.nanmin(data.X[:, 3]), np.nanmax(data.X[:, 3]))
    assert WeightedNaiveBayesLearner()(data.to_sparse()).scorecard.features == card.features


@pytest.mark.parametrize(
    "text, message",
    [
        ("", "not JSON"),
        ("[" * 100_000, "not JSON"),
        (b"\x80\x04\x95", "not JSON"),
        ("[1]", "not a saved scorecard"),
        ('{"format": "weightedbayes-scorecard", "version": 4}', "newer release"),
        ('{"format": "weightedbayes-scorecard", "version": 3}', "'classes' is missing"),
    ],
    ids=range(6),
)
def test_other_files_are_refused(text, message):
    with pytest.raises(ValueError, match=message):
        Scorecard.from_json(text)


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(min(len(value), 4)):
            yield from places(value[key], (*path, key))


@pytest.mark.filterwarnings("ignore::orangecontrib.weightedbayes.DataWarning")
def test_any_damage_is_refused_or_leaves_a_working_model():
    data = mixed(60)
    whole = json.loads(SelectiveNaiveBayesLearner()(data).scorecard.to_json())
    refused = 0
    for *parents, last in list(places(whole))[1:]:
        for wrong in None, "x", [], {}, float("nan"), ...:
            state = holder = deepcopy(whole)
            for key in parents:
                holder = holder[key]
            holder[last] = wrong
            if wrong is ...:
                del holder[last]
            try:
                card = Scorecard.from_json(json.dumps(state))
            except ValueError as error:
                assert "damaged" in str(error) or "not a saved" in str(error)
                refused += 1
            else:
                assert "scores" not in (*parents, last) and "intercept" not in (*parents, last)
                assert np.isfinite(card.scoring.probabilities(data.X)).all()
                assert Scorecard.from_json(card.to_json()) == card
    assert refused > 1000


@each_learner
def test_a_pickle_names_only_the_model_and_the_reader_of_the_state(learner):
    saved = pickle.dumps(learner(mixed()))
    texts = {text for _, text, _ in pickletools.genops(saved) if isinstance(text, str)}
    ours = {text.split("weightedbayes.")[1] for text in texts if "orangecontrib." in text}
    assert ours == {"learners.model", "scorecard.card"}


def test_a_scorecard_over_preprocessed_columns_says_so():
    data = Table("heart_disease")
    model = WeightedNaiveBayesLearner(preprocessors=[Normalize(), Continuize()])(data)
    card = Scorecard.from_json(model.scorecard.to_json())
    assert card.preprocessed and "preprocessed" in repr(card)
    assert card.feature("gender=male").source == "gender"
    prepared = Continuize()(Normalize()(data))
    assert_allclose(card.predict_proba(table_to_frame(prepared)), probs(model, data))
    assert_allclose(probs(ScorecardModel.from_scorecard(card), prepared), probs(model, data))
    assert_allclose(probs(model, table_to_frame(data)), probs(model, data))
    with pytest.warns(DataWarning, match="expects preprocessed columns.*'age'"):
        card.predict_proba(table_to_frame(Continuize()(data)))
    assert not WeightedNaiveBayesLearner()(data).scorecard.preprocessed
