"""Text as a kind of column: alone, and beside the others."""

import io
import pickle
import tracemalloc
import warnings
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from Orange.data import DiscreteVariable, Domain, Table
from Orange.data.sql.table import SqlTable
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
from orangecontrib.weightedbayes.estimators import PairwiseNB, RefinedNB, TextNB, WeightedNB
from orangecontrib.weightedbayes.features.tokens import folded, places_of, words_of
from tests.sql_tables import with_target
from tests.tables import probs
from tests.texts import NEW, NEW_Y, TEXT, X, Y, as_table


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
    with pytest.warns(DataWarning, match="not text: 'km'"):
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


def test_a_blank_text_leaves_the_row_to_the_other_columns():
    # Length tells the class here, so the offset for a text of no words is far from the prior.
    long = X.assign(note=X["note"] + np.where(Y == 0, " and so on and on", ""))
    card = RefinedNB(types=TEXT).fit(long, Y).scorecard_
    alone = RefinedNB().fit(X[["km"]], Y).scorecard_
    middle = {"km": 0.5}
    for blank in None, "", "NA":
        found = card.predict_proba(middle | {"note": blank})
        assert_allclose(found, alone.predict_proba(middle), atol=0.01)
    assert card.predict_proba(middle | {"note": "unheard"})[0, 1] > 0.6


def test_blanks_that_tell_the_class_are_learnt():
    says_nothing = np.where((Y == 0) & (np.arange(len(Y)) % 4 > 0), None, "the parcel")
    card = RefinedNB(types=TEXT).fit(X.assign(note=says_nothing), Y).scorecard_
    reasons = card.reasons(pd.DataFrame({"km": [0.5], "note": [None]}), 0, 1)
    assert reasons["reason 1"][0] == "note: (missing)" and reasons["probability"][0] > 0.85
    assert "1 attribute, 2 words" in card.summary()


def test_measurements_beside_a_text_are_no_bag_of_words():
    random, names = np.random.default_rng(0), list("abcdefghij")
    ratings = X[["note"]].join(pd.DataFrame(random.integers(1, 6, (len(X), 10)), columns=names))
    with pytest.warns(DataWarning, match="not text: 'a'"):
        assert TextNB().fit(ratings, Y).feature_importances_.tolist() == [1] + [0] * 10


def test_only_prose_among_the_metas_is_said_to_be_left_out():
    prose = as_table(X.assign(note="I say that " + X["note"]), Y)
    with pytest.warns(DataWarning, match="text metas: 'note'.*category or text"):
        assert list(RefinedNaiveBayesLearner()(prose).attribute_weights) == ["km"]
    with warnings.catch_warnings(action="error"):
        RefinedNaiveBayesLearner(types={"note": "ignore"})(prose)
        RefinedNaiveBayesLearner()(as_table(X.assign(note="Ann Lee"), Y))
        RefinedNaiveBayesLearner(types=TEXT)(prose)


@pytest.mark.parametrize(
    "steering", [{"bins": {"note": [1]}}, {"monotone": {"note": 1}}, {"pairs": [("km", "note")]}]
)
def test_a_text_cannot_be_steered(steering):
    with pytest.raises(ValueError, match="names 'note', which is text"):
        PairwiseNB(types=TEXT, **steering).fit(X, Y)


def test_other_libraries_series_are_texts_too():
    polars, dask = pytest.importorskip("polars"), pytest.importorskip("dask.dataframe")
    expected = TextNB().fit(X["note"], Y).predict_proba(NEW["note"])
    estimator = TextNB().fit(polars.Series("note", list(X["note"])), Y)
    assert_allclose(estimator.predict_proba(dask.from_pandas(NEW["note"], 2)).compute(), expected)
    with pytest.raises(ValueError, match="without Dask"):
        RefinedNB(types=TEXT).fit(dask.from_pandas(X.assign(y=Y), 2), "y")


def test_memory_follows_the_words_that_occur():
    rows = np.arange(6000)
    notes = [f"w{i // 4} {'good' if i % 2 else 'bad'} v{i % 1500}" for i in rows]
    data = as_table(pd.DataFrame({"km": np.sin(rows), "note": notes}), rows % 2)
    tracemalloc.start()
    try:
        model = RefinedNaiveBayesLearner(types=TEXT)(data)
        right = (model(data) == data.Y).mean()
        model.reasons(data, "1")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert right == 1 and peak < len(rows) * len(model.scorecard.features) * 8 / 5


def test_check_and_the_page_work_and_the_other_exports_refuse(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    estimator = RefinedNB(types=TEXT).fit(X, pd.Series(Y, name="y"))
    estimator.scorecard_.save("m.json")
    NEW.assign(y=NEW_Y).to_csv("new.csv", index=False)
    assert main(["check", "m.json", "new.csv"]) == 0
    out = capsys.readouterr().out
    assert f"{estimator.score(NEW, NEW_Y):.3f}" in out and out.index("\nkm") < out.index("note: ")
    assert main(["export", "m.json", "--out", "m.html"]) == 0
    page = Path("m.html").read_text(encoding="utf-8")
    assert page.count('<figure id="term-') == 2 and ">broken<" in page and "9 words" in page
    for name in "m.sql", "m.xlsx":
        assert main(["export", "m.json", "--out", name]) == 1
        assert "counts the words of 'note'" in capsys.readouterr().err
        assert not Path(name).exists()


def test_the_text_of_a_database_table_is_learnt(postgres):
    sql = """SELECT 'parcel ' || i || (ARRAY[' was late', ' is fine'])[i % 2 + 1] AS note,
        i % 7 / 2.0 AS km, i % 2 = 1 AS y FROM generate_series(1, 200) i"""
    table = with_target(SqlTable(postgres, sql, inspect_values=True))
    with pytest.warns(DataWarning, match="not text: 'km'"):
        alone = TextNaiveBayesLearner()(table)
    for model in alone, RefinedNaiveBayesLearner(types=TEXT)(table):
        assert model(table).tolist() == [1, 0] * 100


@pytest.mark.parametrize("role", ["attributes", "metas"])
def test_a_saved_model_holds_no_message_that_was_a_category(role):
    note, target = DiscreteVariable("note", tuple(X["note"])), DiscreteVariable("class", "01")
    data = Table.from_numpy(Domain([note], target), np.arange(len(Y))[:, None], Y)
    data = data.transform(Domain(**{"attributes": [], role: [note]}, class_vars=target))
    for learner in TextNaiveBayesLearner(types=TEXT), RefinedNaiveBayesLearner(types=TEXT):
        stored = pickle.dumps(model := learner(data))
        assert b"secret" not in stored
        for rows in data, as_table(NEW, NEW_Y):
            assert_allclose(probs(pickle.loads(stored), rows), probs(model, rows))
        assert (model(data) == Y).mean() > 0.85


def test_the_drift_lists_the_columns_and_only_a_few_words():
    notes = [f"{note} w{i % 40}" for i, note in enumerate(X["note"])]
    card = RefinedNB(types=TEXT).fit(X.assign(note=notes), Y).scorecard_
    report = " ".join(str(card.validate(NEW)).split())
    assert report.count("note: ") == 10 and "km" in report and "moved furthest" in report
