"""Text as a kind of column: alone, and beside the others."""

import io
import pickle
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table
from Orange.preprocess import Discretize, Normalize
from scipy.special import softmax
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import log_loss

from orangecontrib.weightedbayes import (
    DataWarning,
    RefinedNaiveBayesLearner,
    Scorecard,
    ScorecardModel,
    TextNaiveBayesLearner,
)
from orangecontrib.weightedbayes.cli import main
from orangecontrib.weightedbayes.columns.text import folded, places_of, words_of
from orangecontrib.weightedbayes.estimators import PairwiseNB, RefinedNB, TextNB, WeightedNB
from tests.tables import probs

TEXT = {"note": "text"}


def messages(n, seed):
    random = np.random.default_rng(seed)
    y = random.integers(2, size=n)
    words = np.array(
        ["late", "broken", "refund", "parcel", "the", "was", "thanks", "quick", "fine"]
    )
    notes = [" ".join(words[random.integers(7, size=4) + 2 * label]) for label in y]
    notes = [f"{note.title()}, secret{seed}x{i}" for i, note in enumerate(notes)]
    return pd.DataFrame({"km": random.normal(y).round(2), "note": notes}), y


X, Y = messages(400, 0)
NEW, NEW_Y = messages(1000, 1)


def as_table(frame, y):
    domain = Domain(
        [ContinuousVariable("km")], DiscreteVariable("class", "01"), [StringVariable("note")]
    )
    return Table.from_numpy(domain, frame[["km"]].to_numpy(), y, frame[["note"]].to_numpy())


@pytest.mark.parametrize(
    "text, words",
    [
        ("Große STRASSE, no_2 go!", "grosse strasse no 2 go !"),
        ("@Ann: we’ll pay $5, don't ask l'hôtel", "@ ann we'll pay $ 5 don't ask l hôtel"),
        ("İyi Ver\xadsand, cafe\u0301", "iyi versand café"),
        ("Привет мир", "привет мир"),
        ("배송이 너무 늦어요", "배송이 너무 늦어요"),
        ("यह अच्छा है।", "यह अच्छा है"),
        ("送货太慢 ok", "送货 货太 太慢 慢 ok"),
        ("ｗｉｎ👍 :)", "win 👍 :)"),
    ],
)
def test_words_of_any_script(text, words):
    assert words_of(text) == words.split()
    marked = [(word, folded(text[start:end])) for word, start, end in places_of(text)]
    assert marked == [(word, word) for word in words.split()]


def test_raw_text_gives_the_model_of_scikit_learns_counts():
    counter = CountVectorizer(min_df=2).fit(X["note"])
    expected = (
        TextNB().fit(counter.transform(X["note"]), Y).predict_proba(counter.transform(NEW["note"]))
    )
    for rows in X["note"], list(X["note"]), X[["note"]]:
        estimator = TextNB().fit(rows, Y)
        assert_allclose(estimator.predict_proba(list(NEW["note"])), expected)
    card = estimator.scorecard_
    assert [f.word for f in card.features] == list(counter.get_feature_names_out())
    assert "secret" not in card.to_json() and estimator.feature_importances_.tolist() == [1]
    assert (
        card.reasons(pd.DataFrame({"note": ["It was BROKEN"]}), 0, 1)["reason 1"][0]
        == "note: broken"
    )
    with pytest.warns(DataWarning, match="no text: 'km'"):
        model = TextNaiveBayesLearner()(as_table(X, Y))
    assert_allclose(probs(model, as_table(NEW, NEW_Y)), expected)
    assert model.attribute_weights == {"km": 0, "note": 1}


@pytest.mark.parametrize("kind", [RefinedNB, PairwiseNB])
def test_text_beside_a_number_beats_either_alone(kind):
    with pytest.warns(DataWarning, match="'note'.*to text"):
        without = kind().fit(X, Y)
    both = kind(types=TEXT).fit(X, Y)
    losses = [
        log_loss(NEW_Y, e.predict_proba(NEW)) for e in (both, without, TextNB().fit(X["note"], Y))
    ]
    assert losses[0] < min(losses[1:]) - 0.02
    card = Scorecard.from_json(both.scorecard_.to_json())
    parts = card.explain(NEW)
    assert_allclose(
        softmax(parts.prior + parts.contributions.sum(axis=1), axis=1), both.predict_proba(NEW)
    )
    assert both.feature_importances_[1] == 1 > both.feature_importances_[0] > 0
    shuffled = np.random.default_rng(0).permutation(len(X))
    assert_allclose(
        kind(types=TEXT).fit(X.iloc[shuffled], Y[shuffled]).predict_proba(NEW),
        both.predict_proba(NEW),
        atol=1e-5,
    )
    with pytest.raises(ValueError, match="lacks 'note'"):
        card.predict(NEW[["km"]])


def test_every_route_gives_that_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    expected = RefinedNB(types=TEXT).fit(X, Y).predict_proba(NEW)
    model, rows = RefinedNaiveBayesLearner(types=TEXT)(as_table(X, Y)), as_table(NEW, NEW_Y)
    for each in (
        model,
        pickle.loads(pickle.dumps(model)),
        ScorecardModel.from_scorecard(model.scorecard),
    ):
        assert list(each.attribute_weights) == ["km", "note"]
        for new in rows, NEW, rows.transform(each.domain), each.data_to_model_domain(rows).X:
            assert_allclose(probs(each, new), expected)
    X.assign(y=Y).to_csv("t.csv", index=False)
    NEW.to_csv("new.csv", index=False)
    assert (
        main(["fit", "t.csv", "--learner", "refined", "--type", "note=text", "--out", "m.json"])
        == 0
    )
    with redirect_stdout(out := io.StringIO()):
        assert main(["predict", "m.json", "new.csv"]) == 0
    assert_allclose(pd.read_csv(io.StringIO(out.getvalue()))["P(1)"], expected[:, 1])


@pytest.mark.parametrize("step", [Normalize(), Discretize()], ids=["kept", "folded"])
def test_text_beside_preprocessors(step):
    model = RefinedNaiveBayesLearner(preprocessors=[step], types=TEXT)(as_table(X, Y))
    assert_allclose(probs(model, NEW), probs(model, as_table(NEW, NEW_Y)))
    assert (model(NEW) == NEW_Y).mean() > 0.9


def test_the_counting_learners_refuse_text():
    with pytest.raises(ValueError, match="takes no text, as in 'note'"):
        WeightedNB(types=TEXT).fit(X, Y)


def test_a_file_of_messages_at_the_command(capsys):
    file = Path(__file__).parents[1] / "cli" / "inputs" / "raw-text.csv"
    assert main(["weights", str(file), "--learner", "text"]) == 0
    out = capsys.readouterr().out
    assert "text: free" in out and "100.0%" in out
