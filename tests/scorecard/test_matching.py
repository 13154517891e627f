"""New rows are scored right, or with a warning: as DataFrames, and as Orange reads their files."""

import datetime

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from Orange.data import DiscreteVariable, Domain, StringVariable, Table
from Orange.data.pandas_compat import table_to_frame
from Orange.preprocess import Impute, Normalize
from Orange.projection import PCA

from orangecontrib.weightedbayes import DataWarning, Scorecard, WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.features import Categorical, Datetime, Numeric
from orangecontrib.weightedbayes.model.terms import Term
from tests.tables import mixed, probs

pytestmark = pytest.mark.filterwarnings("error::orangecontrib.weightedbayes.DataWarning")

NOON = datetime.datetime(2024, 3, 1, 12, tzinfo=datetime.UTC).timestamp()
FLAG = Categorical("x", ("0", "1"))
WORD = Categorical("x", ("no", "yes"))
NUMBER = Numeric("x", cuts=(1.5,))
TIME = Datetime("x", cuts=(NOON,), span=(NOON - 1e6, NOON + 1e6))


def card_of(feature, blank=0.0):
    """Gives the last class 0.2 for the first value, 0.8 for the second, and 0.5 for a blank."""
    scores = np.array([[np.log(4), 0], [0, np.log(4)], [0, blank]])
    return Scorecard(("a", "b"), np.zeros(2), (feature,), (Term(("x",), scores),))


def scored(feature, column):
    return card_of(feature).predict_proba(pd.DataFrame({"x": column}))[:, 1]


@pytest.mark.parametrize(
    "feature, column",
    [
        (FLAG, [0, 1, None]),
        (FLAG, ["0.0", "1.0", "?"]),
        (FLAG, pd.array([False, True, None], dtype="boolean")),
        (FLAG, pd.Categorical([0, 1, None], categories=[1, 0, 7])),
        (FLAG.replace(categories=("0.1", "0.2")), np.array([0.1, 0.2, np.nan], np.float32)),
        (FLAG.replace(categories=("FALSE", "TRUE")), [False, True, None]),
        (FLAG.replace(categories=("EU", "NA")), ["EU", "NA", ""]),
        (FLAG.replace(categories=("a", "A")), ["a", "A", None]),
        (
            FLAG.replace(categories=("9007199254740992", "9007199254740993")),
            [f" {2**53}", f" {2**53 + 1}", ""],
        ),
        (WORD, [" No", "YES ", "NA"]),
        (WORD, pd.array(["no", "yes", None], dtype="string")),
        (NUMBER, ["1", " 1.5", " "]),
        (NUMBER, pd.Categorical(["1", "2", None], categories=["2", "1"])),
        (NUMBER, pd.array([1, 2, None], dtype="Int64")),
        (NUMBER, pd.arrays.SparseArray([0, 2, np.nan], fill_value=0)),
        (TIME, ["2024-03-01", "2024-03-01T12:00:00", ""]),
        (TIME, ["2024-03-01 13:59+02:00", "2024-03-01 07:00-05:00", None]),
        (TIME, pd.to_datetime(["2024-03-01", "2024-03-02", None]).astype("datetime64[s]")),
        (
            TIME,
            pd.to_datetime(["2024-03-01 12:59", "2024-03-01 13:00", None]).tz_localize(
                "Europe/Rome"
            ),
        ),
        (TIME, [datetime.date(2024, 3, 1), datetime.date(2024, 3, 2), None]),
        (TIME, [NOON - 1, NOON, np.nan]),
    ],
)
def test_a_plain_meaning_is_converted(feature, column):
    assert_allclose(scored(feature, column), [0.2, 0.8, 0.5])


@pytest.mark.parametrize(
    "feature, column, message",
    [
        (WORD, ["no", "oui", "non"], "does not know.*2 cells.*'oui', 'non'"),
        (FLAG, [0, 2, 3], "does not know"),
        (NUMBER, ["1", "1 or 2", "many"], "must hold numbers.*'1 or 2', 'many'"),
        (TIME, ["2024-03-01", "31/31/2024", "soon"], "must hold dates.*'31/31/2024'"),
    ],
)
def test_what_cannot_be_read_is_no_evidence_with_a_warning(feature, column, message):
    with pytest.warns(DataWarning, match=f"'x'.*{message}"):
        assert_allclose(scored(feature, column), [0.2, 0.5, 0.5])


def test_what_the_model_does_not_know_is_no_evidence_where_a_blank_is():
    frame = pd.DataFrame({"x": ["no", "yes", "maybe", None]})
    unseen, blank = card_of(WORD, blank=1).predict_proba(frame)[2:, 1]
    assert unseen == 0.5 != blank
    with pytest.warns(DataWarning, match="'many'"):
        found = card_of(NUMBER, blank=1).predict_proba(pd.DataFrame({"x": ["1", "many", ""]}))
    assert found[1:, 1].tolist() == [0.5, blank]


def test_years_for_dates_get_a_warning():
    with pytest.warns(DataWarning, match="read as seconds"):
        scored(TIME, [2024, 2025])


@pytest.mark.parametrize(
    "feature, frame, message",
    [
        (WORD, pd.DataFrame({"x": [0, 1]}), "holds numbers, but in training it held 'no', 'yes'"),
        (NUMBER, pd.DataFrame({"x": ["few"]}), "must hold numbers, not 'few'"),
        (TIME, pd.DataFrame({"x": ["02/03/2024"] * 5}), "must hold dates, not '02/03/2024'"),
        (NUMBER, pd.DataFrame({"x": pd.to_datetime(["2024-01-01"])}), "must hold numbers"),
        (NUMBER, pd.DataFrame({"y": [1]}), "none of the model's attributes"),
        (NUMBER, pd.DataFrame([[1, 2]], columns=["x", "x"]), "more than one column named 'x'"),
        (NUMBER, np.ones((1, 1)), "Expected a pandas DataFrame"),
    ],
)
def test_another_kind_of_column_is_refused(feature, frame, message):
    with pytest.raises(ValueError, match=message):
        card_of(feature).predict_proba(frame)


@pytest.fixture(params=["frame", "file"])
def given(request, tmp_path):
    """A DataFrame as it is, or as the File widget reads its CSV."""

    def through_a_file(frame):
        frame.to_csv(tmp_path / "new.csv", index=False)
        return Table(str(tmp_path / "new.csv"))

    return through_a_file if request.param == "file" else lambda frame: frame


def test_renamed_columns_are_named_with_their_near_matches(given):
    data = Table("heart_disease")
    model, frame = WeightedNaiveBayesLearner()(data), table_to_frame(data)
    renamed = frame.rename(columns={"chest pain": "chest_pain", "age": "age in years"})
    message = r"lacks 'age' \(is it 'age in years'\?\), 'chest pain' \(is it 'chest_pain'\?\)"
    with pytest.raises(ValueError, match=message):
        probs(model, given(renamed))
    assert model.attribute_weights["cholesterol"] == 0
    assert_allclose(probs(model, given(frame.drop(columns="cholesterol"))), probs(model, data))
    with pytest.warns(DataWarning, match="took 'AGE' for 'age'") as caught:
        found = probs(model, given(frame.rename(columns={"age": "AGE"})))
    assert caught[0].filename.endswith("tables.py")
    assert_allclose(found, probs(model, data))


@pytest.mark.parametrize("n_rows", [1, 2, 303])
@pytest.mark.parametrize(
    "fit",
    [
        WeightedNaiveBayesLearner(),
        WeightedNaiveBayesLearner(preprocessors=[Impute(), Normalize()]),
        lambda data: WeightedNaiveBayesLearner()(Normalize()(data)),
        lambda data: WeightedNaiveBayesLearner()(PCA(n_components=3)(data)(data)),
    ],
    ids=["plain", "preprocessors", "preprocessed before", "projected"],
)
def test_a_file_of_the_training_rows_gives_their_predictions(given, n_rows, fit):
    data = Table("heart_disease")
    model = fit(data)
    rows = data[2 : 2 + n_rows]  # whose "major vessels colored" Orange takes for categories
    frame = table_to_frame(rows).drop(columns="diameter narrowing")
    assert_allclose(probs(model, given(frame)), probs(model, rows))


@pytest.mark.parametrize("code", [-1, 4, 1e9])
@pytest.mark.parametrize("preprocessors", [None, [Impute()]])
def test_a_code_of_no_category_is_missing_beside_another_column(code, preprocessors):
    data = mixed()
    model, coded = WeightedNaiveBayesLearner(preprocessors=preprocessors)(data), data.copy()
    with coded.unlocked():
        coded.X[:, :3][np.isnan(coded.X[:, :3])] = code
    wider = coded.add_column(data.domain[5].renamed("extra"), np.zeros(len(data)))
    for rows in coded, wider:
        assert_allclose(probs(model, rows), probs(model, data))


def test_a_sparse_table_stays_sparse_in_another_order():
    data = mixed()
    model = WeightedNaiveBayesLearner()(data)
    other = data.transform(Domain(data.domain.attributes[::-1], metas=[StringVariable("note")]))
    assert_array_equal(model.match(other.to_sparse()).toarray(), data.X)


def test_the_classes_of_new_rows_may_be_spelt_otherwise():
    data = Table("heart_disease")
    model = WeightedNaiveBayesLearner()(data)

    def with_classes(*values):
        target = DiscreteVariable(data.domain.class_var.name, values)
        return Table.from_numpy(Domain(data.domain.attributes, target), data.X, 1 - data.Y)

    assert_allclose(probs(model, with_classes("1.0", "0.0")), probs(model, data)[:, ::-1])
    assert_array_equal(model(with_classes("1.0", "0.0")), 1 - model(data))
    with pytest.warns(DataWarning, match="'ill', 'well', are not the model's: '0', '1'"):
        model(with_classes("ill", "well"))
