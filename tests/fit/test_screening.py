"""Identifiers stay out of a model, and categories stay in."""

import pickle

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose
from Orange.data import DiscreteVariable, Domain, StringVariable, Table
from Orange.data.pandas_compat import table_from_frame
from Orange.preprocess import Continuize
from Orange.preprocess.score import GainRatio

from orangecontrib.weightedbayes import DataWarning, Scorecard, WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.cli import main
from orangecontrib.weightedbayes.estimators import (
    CompactNB,
    PairwiseNB,
    RefinedNB,
    SelectiveNB,
    TreeAugmentedNB,
    WeightedNB,
)
from orangecontrib.weightedbayes.report.parts import entry_of

pytestmark = pytest.mark.filterwarnings("ignore::orangecontrib.weightedbayes.DataWarning")

RANDOM = np.random.default_rng(0)
Y = np.sort(RANDOM.integers(2, size=1000))
X = pd.DataFrame(
    {
        "row": np.arange(1000) + 5000,
        "email": [f"p{i}@secret.org" for i in range(1000)],
        "shop": [f"secret{i}" if i % 5 == 0 else f"s{i % 3 + 2 * y}" for i, y in enumerate(Y)],
        "km": RANDOM.normal(Y),
    }
)


def as_table():
    data = table_from_frame(
        X.astype({"email": "category", "shop": "category"}).assign(y=pd.Categorical(Y))
    )
    return data.transform(Domain(data.domain.attributes[:-1], data.domain["y"]))


@pytest.mark.parametrize("kind", [WeightedNB, PairwiseNB])
def test_identifiers_are_left_out_and_rare_categories_pooled(kind):
    with pytest.warns(DataWarning, match="own value: 'row', 'email'. To keep"):
        estimator = kind().fit(X, Y)
    card = estimator.scorecard_
    assert b"secret" not in pickle.dumps(estimator)
    assert card.feature("shop").categories == ("s0", "s1", "s2", "s3", "s4", "(other)")
    assert estimator.feature_importances_[:2].tolist() == [0, 0] and estimator.n_features_in_ == 4
    by_hand = X[["shop", "km"]].replace(r"secret\d+", "zzz", regex=True)
    expected = kind().fit(by_hand, Y).predict_proba(by_hand)
    for rows in X, X.to_numpy(), X[["shop", "km"]].replace("secret", "new", regex=True):
        assert_allclose(estimator.predict_proba(rows), expected, atol=1e-6)


def test_a_saved_estimator_holds_no_training_row():
    for rows, y in (X, Y), (dd.from_pandas(X.assign(y=Y), npartitions=2), "y"):
        saved = pickle.dumps(WeightedNB().fit(rows, y))
        assert b"secret" not in saved and len(saved) < 10_000


def test_a_type_keeps_an_identifier():
    card = (
        WeightedNB(types={"row": "number", "email": "category", "km": "ignore"})
        .fit(X, Y)
        .scorecard_
    )
    assert list(card.positions) == ["row", "email", "shop"] and card.feature("email").size == 1000


@pytest.mark.parametrize(
    ("name", "values", "is_kept"),
    [
        ("year", np.arange(1900, 2025), True),
        ("degrees", np.arange(100, 300), True),
        ("body mass index", np.arange(18, 32), True),
        ("halves", np.arange(200) + 0.5, True),
        ("tens", np.arange(200) * 10, True),
        ("x", np.arange(9), True),
        ("x", np.arange(1, 11), False),
        ("x", np.arange(400)[::2], False),
        ("id", 500_000 + 7 * np.arange(100), False),
        ("order_id", np.r_[900:995, 900:905], False),
    ],
)
def test_a_number_is_an_identifier_only_by_its_name_or_by_counting_up(name, values, is_kept):
    rows, y = pd.DataFrame({name: values}), values > np.median(values)
    estimator = WeightedNB().fit(rows, y)
    assert estimator.scorecard_.about.left_out == (() if is_kept else (name,))
    assert estimator.score(rows, y) == 1 or not is_kept


@pytest.mark.parametrize("n_products, n_each", [(100, 4), (101, 4), (40, 75)])
@pytest.mark.parametrize("kind", [WeightedNB, PairwiseNB])
def test_products_that_repeat_are_evidence(kind, n_products, n_each):
    products = np.arange(n_products).repeat(n_each)
    rows, y = pd.DataFrame({"product": [f"p{i}" for i in products]}), products % 2
    estimator = kind().fit(rows, y)
    assert estimator.score(rows, y) == 1 and not estimator.scorecard_.about.warnings
    assert estimator.scorecard_.class_counts.sum() == len(y)


def test_independent_rows_that_repeat_by_chance_all_count():
    codes = RANDOM.integers(5, size=(20_000, 3))
    rows, y = pd.DataFrame(codes).astype("category"), (codes[:, 0] + codes[:, 1]) % 2
    estimator = PairwiseNB().fit(rows, y)
    assert estimator.score(rows, y) == 1 and not estimator.scorecard_.about.warnings
    assert estimator.scorecard_.class_counts.sum() == 20_000


@pytest.mark.parametrize("kind", [WeightedNB, PairwiseNB])
@pytest.mark.parametrize("weights", [None, 200 + np.arange(400)])
def test_addresses_and_one_off_notes_are_in_no_model(kind, weights):
    i = np.arange(400)
    rows = pd.DataFrame(
        {
            "email": [f"secret{k % 340}@example.org" for k in i],
            "note": [f"secret call {k}" if k < 90 else "none" for k in i],
            "dose": [f"secret dose {k}" if k % 30 == 0 else str(k % 7) for k in i],
        }
    )
    estimator = kind().fit(rows, (i < 90) | (i % 7 == 0), weights)
    assert b"secret" not in pickle.dumps(estimator)
    note, dose = estimator.scorecard_.features
    assert note.categories == ("none", "(other)") and dose.levels == ("(other)",)


@pytest.mark.parametrize("kind", [WeightedNB, SelectiveNB, PairwiseNB])
def test_a_long_list_that_says_no_more_than_chance_is_left_out_unless_its_type_is_set(kind):
    rows = X[["km"]].assign(
        code=[f"c{i}" for i in np.random.default_rng(1).integers(40, size=1000)]
    )
    with pytest.warns(DataWarning, match="than chance: 'code'"):
        assert kind().fit(rows, Y).scorecard_.about.left_out == ("code",)
    assert kind(types={"code": "category"}).fit(rows, Y).scorecard_.feature("code").size == 40


def test_one_off_notes_among_numbers_are_pooled_beside_a_common_level_in_orange_too():
    i = np.arange(400)
    cells = [f"secret {k}" if k % 30 == 0 else "<1" if k % 7 == 0 else str(k % 7) for k in i]
    domain = Domain([], DiscreteVariable("y", ("a", "b")), [StringVariable("dose")])
    data = Table.from_numpy(
        domain, np.empty((400, 0)), 1.0 * (i % 7 == 0), np.c_[cells].astype(object)
    )
    model = WeightedNaiveBayesLearner(types={"dose": "number"})(data)
    assert model.scorecard.features[0].levels == ("<1", "(other)")
    assert (model(data) == data.Y).mean() > 0.99 and b"secret" not in pickle.dumps(model)


NOTED = pd.DataFrame({"dose": ["<0.5" if i % 9 == 0 else f"{i % 7}.5" for i in range(200)]})
NOTED.loc[[10, 150], "dose"] = "call secret on 555 0101", "ask secret"


@pytest.mark.parametrize("route", ["weighted", "compact", "batches", "dask", "orange", "stream"])
def test_a_single_note_among_numbers_is_in_no_model(route, tmp_path):
    y = np.where(NOTED["dose"] < "3", "low", "high")
    if route == "batches":
        model = WeightedNB().partial_fit(NOTED[:100], y[:100]).partial_fit(NOTED[100:], y[100:])
    elif route == "dask":
        model = WeightedNB().fit(dd.from_pandas(NOTED.assign(y=y), npartitions=2), "y")
    elif route == "orange":
        domain = Domain([], DiscreteVariable("y", ("high", "low")), [StringVariable("dose")])
        data = Table.from_numpy(domain, np.empty((200, 0)), 1.0 * (y == "low"), NOTED.to_numpy())
        model = WeightedNaiveBayesLearner(types={"dose": "number"})(data)
    elif route == "stream":
        NOTED.assign(y=y).to_csv(tmp_path / "t.csv", index=False)
        main(["fit", str(tmp_path / "t.csv"), "--stream", "--out", str(tmp_path / "m.json")])
        model = Scorecard.load(tmp_path / "m.json")
    else:
        model = {"weighted": WeightedNB, "compact": CompactNB}[route]().fit(NOTED, y)
    card = getattr(model, "scorecard_", getattr(model, "scorecard", model))
    assert card.feature("dose").levels == ("<0.5", "(other)")
    assert b"secret" not in pickle.dumps(model)


def test_the_only_note_can_be_held_out(tmp_path):
    rows = NOTED[10:18].assign(y=["a", "b"] * 4)
    rows.to_csv(file := tmp_path / "t.csv", index=False)
    assert main(["fit", str(file), "--cross-validate=8", "--out", str(tmp_path / "m.json")]) == 0
    assert main(["weights", str(file)]) == 0


def test_a_kept_card_takes_in_no_new_note():
    y = NOTED["dose"] < "3"
    card = CompactNB().fit(NOTED.drop(index=[10, 150]), y.drop(index=[10, 150])).scorecard_
    again = CompactNB(keep=card).fit(NOTED, y).scorecard_
    assert again.feature("dose").levels == ("<0.5", "(other)")
    assert again.points_frame()["rule"].tolist() == card.points_frame()["rule"].tolist()


def test_a_column_of_words_does_not_join_the_pooled_notes_in_silence():
    model = WeightedNB().fit(NOTED, NOTED["dose"] < "3")
    with pytest.warns(DataWarning, match="Check the unit and the format"):
        model.predict(NOTED.assign(dose="pending"))


@pytest.mark.parametrize("cell", ["1O.5", "O.5", "2,5", "$ 3", " 3.5 kg"])
def test_a_mistyped_number_does_not_get_the_evidence_of_the_pooled_notes(cell):
    card = WeightedNB().fit(NOTED, NOTED["dose"] < "3").scorecard_
    with pytest.warns(DataWarning, match="They give no evidence: 1 cell"):
        parts = card.explain(pd.DataFrame({"dose": [cell, "ask secret", "<0.1", "room 5"]}))
    mistyped, note, *others = parts.contributions
    assert not mistyped.any() and note.any()
    assert_allclose(others, [note, note])


def test_a_pooled_note_is_shown_as_it_was_written():
    card = WeightedNB().fit(NOTED, NOTED["dose"] < "3").scorecard_
    (row,) = card.match(NOTED[150:151])
    assert entry_of(card, card.terms[0], row, {"dose": "ask secret"}) == ("ask secret", "(other)")


def test_training_rows_with_a_mistyped_number_are_still_known_as_such():
    rows = NOTED.replace("ask secret", "1O.5").assign(day=list("abcdefghij") * 20)
    card = WeightedNB().fit(rows, y := NOTED["dose"] < "3").scorecard_
    assert card.validate(rows, y).in_training and not card.validate(rows[1:], y[1:]).in_training


def test_a_model_names_no_category_of_a_long_list_that_its_rows_lack():
    shops = pd.Categorical.from_codes(Y, ["a", "b", *(f"secret{i}" for i in range(40))])
    card = WeightedNB().fit(pd.DataFrame({"shop": shops}), Y).scorecard_
    assert card.features[0].categories == ("a", "b")


@pytest.mark.parametrize(
    "kind", [WeightedNB, SelectiveNB, TreeAugmentedNB, RefinedNB, PairwiseNB, CompactNB]
)
@pytest.mark.parametrize("low, high", [(0, 1), (1, 2)])
def test_two_numbers_give_the_model_of_two_categories(kind, low, high):
    random = np.random.default_rng(0)
    y = random.integers(2, size=300)
    flags = random.random((300, 3)) < 0.4 + np.outer(y, [0.4, 0.1, 0.03])
    rows = pd.DataFrame(np.where(flags, high, low) * 1.0, columns=list("abc"))
    rows = rows.assign(b=rows.b.mask(random.random(300) < 0.1))
    expected = kind().fit(rows.astype("category"), y).predict_proba(rows)
    fitted = kind().fit(rows, y)
    assert_allclose(fitted.predict_proba(rows), expected, atol=1e-9)
    sparse = sp.csr_array(rows.to_numpy())
    assert_allclose(kind().fit(sparse, y).predict_proba(sparse), expected, atol=1e-5)
    later = rows.replace(high, high + 1)
    assert_allclose(fitted.predict_proba(later), expected, atol=1e-9)


def test_zeros_and_ones_give_one_model_from_the_file_widget_the_command_and_pandas(tmp_path):
    flags = RANDOM.random((1000, 2)) < 0.4 + np.outer(Y, [0.3, 0.04])
    rows = pd.DataFrame(flags.astype(int), columns=["a", "b"])
    rows.assign(y=Y).to_csv(path := tmp_path / "flags.csv", index=False)
    table = Table(str(path))
    table = table.transform(Domain(table.domain.attributes[:2], table.domain["y"]))
    assert table.domain["a"].is_discrete
    model = WeightedNaiveBayesLearner()(table)
    expected = model(table, model.Probs)
    assert_allclose(WeightedNB().fit(rows, Y).predict_proba(rows), expected)
    assert main(["fit", str(path), "--out", str(tmp_path / "model.json")]) == 0
    assert_allclose(Scorecard.load(tmp_path / "model.json").predict_proba(rows), expected)


@pytest.mark.parametrize("names", [["x", "(missing)"], ["(missing)", None]])
def test_a_declared_category_named_like_a_missing_value_stays(names):
    rows = pd.DataFrame({"answer": pd.Categorical(names * 20, list(filter(None, names)))})
    estimator = WeightedNB().fit(rows, [0, 1] * 20)
    assert estimator.scorecard_.features[0].categories == tuple(filter(None, names))
    assert estimator.score(rows, [0, 1] * 20) == 1


def test_a_column_that_alone_gives_the_class_away_is_named():
    assert "away" not in "".join(WeightedNB().fit(X, Y).scorecard_.about.warnings)
    with pytest.warns(DataWarning, match="gives the class away: 'weight'. If"):
        WeightedNB().fit(X[["km"]].assign(weight=np.where(Y, 1, 6.5)), Y)


@pytest.mark.parametrize("arguments", [{}, {"weighting": GainRatio()}])
def test_an_orange_model_holds_no_such_name_when_saved(arguments):
    data = as_table()
    model = WeightedNaiveBayesLearner(**arguments)(data)
    saved = pickle.dumps(model)
    assert b"secret" not in saved and model.attribute_weights["email"] == 0
    expected = model.scorecard.predict_proba(X)
    for each in model, pickle.loads(saved):
        for rows in data, X, data.transform(each.domain), each.data_to_model_domain(data).X:
            assert_allclose(each(rows, each.Probs), expected)
        assert each.explain(data[:1]).attributes == list(X)


def test_an_identifier_is_left_out_before_a_preprocessor_hides_it():
    data = as_table()
    model = WeightedNaiveBayesLearner(preprocessors=[Continuize()])(data)
    assert "@" not in model.scorecard.to_json() and (model(data) == Y).mean() > 0.7


def test_own_weights_may_name_what_is_left_out():
    weights = dict.fromkeys(X, 1.0)
    assert WeightedNB(weights).fit(X, Y).feature_importances_.tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize(
    "change, message",
    [
        ({"km": np.nan}, "Most values of 'km' are missing"),
        ({"km": 1e3 * X["km"]}, "'km' lie outside"),
    ],
)
def test_a_column_that_has_gone_blank_or_moved_gets_a_warning(change, message):
    estimator = WeightedNB().fit(X, Y)
    with pytest.warns(DataWarning, match=message):
        estimator.predict(X.assign(**change))
