"""An Orange table's roles and types are obeyed, and every method of a model reads rows alike."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table
from Orange.data.pandas_compat import table_to_frame
from Orange.preprocess import Continuize, Discretize, Impute, Normalize
from Orange.preprocess.score import ReliefF

from orangecontrib.weightedbayes import (
    DataWarning,
    RefinedNaiveBayesLearner,
    ScorecardModel,
    WeightedNaiveBayesLearner,
)
from orangecontrib.weightedbayes.estimators import WeightedNB
from tests.tables import each_learner, probs

pytestmark = pytest.mark.filterwarnings("error::orangecontrib.weightedbayes.DataWarning")

INPUTS = Path(__file__).parents[1] / "cli" / "inputs"
Y = np.arange(300) % 2
KM = np.random.default_rng(0).normal(Y).round(2)
LAB = {"lab": "number"}


def with_metas(**texts):
    metas = list(map(StringVariable, texts))
    domain = Domain([ContinuousVariable("km")], DiscreteVariable("y", "01"), metas)
    return Table.from_numpy(domain, KM[:, None], Y, np.array([*texts.values()], dtype=object).T)


def lab_values():
    """The word tells one class, and the low numbers the other."""
    numbers = np.random.default_rng(1).normal(6 + 4 * Y, 1.2)
    return ["<0.5" if i % 6 == 1 else f"{value:.2f}" for i, value in enumerate(numbers)]


@each_learner
def test_a_text_meta_is_used_only_if_types_names_it(learner):
    refunds = [f"${12 * label + i / 100:.2f}" for i, label in enumerate(Y)]
    data = with_metas(refund=refunds, name=[f"person {chr(0x100 + i)}" for i in range(300)])
    with pytest.warns(DataWarning, match="does not use these text metas: 'refund'\\.") as said:
        assert list(learner(data).attribute_weights) == ["km"]
    assert len(said) == 1
    assert not type(learner)(types={"refund": "ignore"})(data).warnings
    switched_on = type(learner)(types={"refund": "number"}).fit_storage(data)
    assert_array_equal(switched_on(data), Y)


def test_a_count_that_the_file_widget_made_categorical_warns_of_a_later_2():
    training, later = (Table(str(INPUTS / f"count-0-1{end}.csv")) for end in ("", "-later"))
    training = training.transform(Domain([training.domain["past_claims"]], training.domain["risk"]))
    assert training.domain["past_claims"].is_discrete
    model = WeightedNaiveBayesLearner().fit_storage(training)
    with pytest.warns(DataWarning, match="'past_claims' has values that the model does not know"):
        model(later)


@pytest.mark.parametrize("store", [Table.copy, Table.to_sparse])
def test_levels_work_through_tables_and_the_binned_domain(store):
    data, frame = store(with_metas(lab=lab_values())), pd.DataFrame({"km": KM, "lab": lab_values()})
    expected = WeightedNB().fit(frame, Y).predict_proba(frame)
    fitted = WeightedNaiveBayesLearner(types=LAB)(data)
    imported = ScorecardModel.from_scorecard(fitted.scorecard)
    for model in fitted, pickle.loads(pickle.dumps(fitted)), imported:
        binned, numbers = data.transform(model.domain), data.transform(model.original_domain)
        assert str(binned[1]["lab"]) == "<0.5" and str(numbers[1]["lab"]) == "?"
        for rows in data, frame, binned, numbers, model.data_to_model_domain(data).X:
            assert_allclose(probs(model, rows), expected, atol=1e-9)
        assert_allclose(probs(imported, numbers), expected, atol=1e-9)


@pytest.mark.parametrize("step", [Impute(), Normalize(), Discretize(), Continuize()])
def test_a_preprocessor_sees_a_level_as_a_missing_value(step):
    data, seen = with_metas(lab=lab_values()), []

    def watched(rows):
        seen.append(rows.get_column("lab"))
        return step(rows)

    learner = RefinedNaiveBayesLearner(preprocessors=[watched], types=LAB)
    model = learner.fit_quietly(data, lambda _: None)
    assert np.isnan(seen[0]).sum() == 50 and np.nanmin(seen[0]) > 0
    frame = pd.DataFrame({"km": KM, "lab": lab_values(), "y": Y})
    assert_allclose(probs(model, frame), probs(model, data))
    assert (model(data) == Y)[np.isfinite(seen[0])].mean() > 0.9
    assert model.validate(frame).measures["accuracy"] == pytest.approx((model(data) == Y).mean())
    assert "e+30" not in model.summary() + model.reasons(data, "1").to_csv()


def test_a_scorer_sees_a_level_as_a_missing_value():
    class Watching(ReliefF):
        def __call__(self, data):
            assert np.nanmin(data.X) > -10
            return super().__call__(data)

    data = with_metas(lab=lab_values(), name=list(map(str, range(300))))
    types = LAB | {"name": "ignore"}
    weights = WeightedNaiveBayesLearner(Watching(), types=types)(data).attribute_weights
    assert weights["lab"] > weights["km"]


@pytest.mark.parametrize("steps", [[Normalize()], [Impute(), Continuize(), Normalize()], []])
def test_every_method_runs_the_preprocessors_on_a_frame(steps):
    data = Table("heart_disease")
    model, rows = WeightedNaiveBayesLearner(preprocessors=steps)(data[::2]), data[1::2]
    frame = table_to_frame(rows)
    assert_allclose(probs(model, frame), probs(model, rows))
    assert_allclose(model.predict(frame)[1], probs(model, rows))
    assert_allclose(model.explain(frame).contributions, model.explain(rows).contributions)
    assert_array_equal(model.reasons(frame, "1")["reason 1"], model.reasons(rows, "1")["reason 1"])
    assert_array_equal(model.data_to_model_domain(frame).X, model.data_to_model_domain(rows).X)
    assert model.validate(frame).measures == pytest.approx(model.validate(rows).measures)
    groups = [model.validate(given, by="gender").groups for given in (frame, rows)]
    assert_allclose(groups[0]["accuracy"], groups[1]["accuracy"])
    right, unlabelled = model(rows) == rows.Y, frame.iloc[:, :-1]
    found = model.validate(unlabelled, rows.Y, sample_weight="age", name="later").measures
    assert found["accuracy"] == pytest.approx(np.average(right, weights=frame["age"]))
