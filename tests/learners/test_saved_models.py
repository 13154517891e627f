"""Models that releases saved. Never rewrite the files: add a migration.

A model's .json holds what it gave then, for every tenth row of heart_disease or the data it names.
"""

import gzip
import json
import pickle
import pickletools
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from Orange.data import Domain, StringVariable, Table
from Orange.ensembles.stack import StackedModel

from orangecontrib.weightedbayes import Scorecard, WeightedNaiveBayesLearner
from tests.tables import probs

SAVED = Path(__file__).resolve().parents[1] / "saved"
NAMES = ["0.1.0/weighted", "0.1.0/selective", "0.1.0/refined"]
WHOLE = [
    "0.1.0/many-classes",
    "0.1.0/absent-class",
    "0.1.0/absent-class-weighted",
    "0.1.0/preprocessors",
    "0.1.0/removed-attributes",
]


def values_of_0_1_0(model):
    """That release had no columns of P(a | c)."""
    frame = model.values_frame()
    return frame.drop(columns=[f"P(a | {name})" for name in model.scorecard.classes]).to_numpy()


def assert_same_bins(labels, then):
    """That release's labels showed only a cut's first digits."""
    ours, theirs = (re.split(r"(\d+\.\d+)", "|".join(names)) for names in (labels, then))
    assert ours[::2] == theirs[::2]
    assert list(map(float, ours[1::2])) == pytest.approx(list(map(float, theirs[1::2])), rel=1e-5)


@pytest.mark.parametrize("name", NAMES)
def test_a_saved_model_gives_what_it_gave(name):
    model = pickle.loads((SAVED / f"{name}.pkcls").read_bytes())
    then = json.loads((SAVED / f"{name}.json").read_text("utf-8"))
    rows = Table("heart_disease")[::10]
    assert (model.name, model.attribute_weights) == (then["name"], then["weights"])
    np.testing.assert_allclose(probs(model, rows)[:, 1], then["probabilities"], atol=1e-9)
    np.testing.assert_allclose(model.explain(rows).contributions[0], then["first row"], atol=1e-9)
    np.testing.assert_allclose(values_of_0_1_0(model).sum(axis=0), then["sums of values"])
    assert list(model.weights_table().get_column("Weight")) == list(then["weights"].values())
    assert len(model.log_cont_prob) == 13
    assert [list(step) for step in getattr(model.search_trace, "steps", ())] == then["steps"]


@pytest.mark.parametrize("name", WHOLE)
@pytest.mark.parametrize("saved_again", [False, True])
def test_a_saved_model_opens_whole(name, saved_again):
    model = pickle.loads((SAVED / f"{name}.pkcls").read_bytes())
    if saved_again:
        model = pickle.loads(pickle.dumps(model))
    then = json.loads((SAVED / f"{name}.json").read_text("utf-8"))
    rows = Table(then["data"])[::10]
    found = model.name, model.attribute_weights, model.weight_meaning, model.scheme, model.scaling
    assert found == tuple(then[key] for key in ("name", "weights", "meaning", "scheme", "scaling"))
    np.testing.assert_allclose(model.class_prob, then["prior"])
    np.testing.assert_allclose(probs(model, rows), then["probabilities"], atol=1e-12)
    np.testing.assert_allclose(model.explain(rows).contributions[0], then["first row"], atol=1e-12)
    np.testing.assert_allclose(np.nansum(values_of_0_1_0(model), axis=0), then["sums of values"])
    assert [variable.name for variable in model.domain.attributes] == list(then["bins"])
    for variable in model.domain.attributes:
        assert_same_bins(variable.values, then["bins"][variable.name])
    assert [list(step) for step in getattr(model.search_trace, "steps", ())] == then["steps"]
    assert Scorecard.from_json(model.scorecard.to_json()) == model.scorecard


@pytest.mark.parametrize(
    "release, name",
    [("0.2.0", name) for name in ("pairwise", "steered", "dated", "text")]
    + [("0.3.0", name) for name in ("weighted", "compact", "pairwise", "text", "discretized")]
    + [
        ("0.4.0", name) for name in ("weighted", "gaussian", "kernel", "tan", "compact", "pairwise")
    ],
)
def test_a_scorecard_opens_as_a_pickle_and_as_json(release, name):
    folder = SAVED / release
    then = json.loads((folder / f"{name}.expected.json").read_text("utf-8"))
    model = pickle.loads((folder / f"{name}.pkcls").read_bytes())
    card, rows = Scorecard.load(folder / f"{name}.json"), pd.DataFrame(then["rows"])
    assert card == model.scorecard
    assert (model.name, model.part_weights) == (then["name"], then["weights"])
    assert model.explain(rows).attributes == then["parts"]
    for found in probs(model, rows), card.predict_proba(rows):
        np.testing.assert_allclose(found, then["probabilities"], atol=1e-12)
    if "predictions" in then:
        assert card.predict(rows).tolist() == then["predictions"]


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_estimators_of_0_3_0_predict_as_they_did_and_one_goes_on():
    folder = SAVED / "0.3.0"
    estimators = pickle.loads(gzip.decompress((folder / "estimators.pickle.gz").read_bytes()))
    then = json.loads((folder / "estimators.expected.json").read_text("utf-8"))
    X = pd.read_csv(folder / "loans.csv")
    y = X.pop("c#outcome")
    assert estimators.keys() == then.keys()
    for name, estimator in estimators.items():
        np.testing.assert_allclose(estimator.predict_proba(X[::50]), then[name], atol=1e-12)
    whole = estimators["partial_fit"].partial_fit(X[200:], y[200:])
    # It has the counts of all rows. The scaling of the weights is fitted anew.
    for term, old in zip(
        whole.scorecard_.terms, estimators["WeightedNB"].scorecard_.terms, strict=True
    ):
        if term.name == "shop":  # shops of three and four rows are no longer pooled
            rows = X.shop.value_counts()
            assert set(whole.scorecard_.feature("shop").names[:-1]) == set(rows.index[rows >= 3])
            np.testing.assert_array_equal(term.counts.sum(axis=0), old.counts.sum(axis=0))
            continue
        np.testing.assert_allclose(term.scores * old.weight, old.scores * term.weight, atol=1e-6)
        np.testing.assert_array_equal(term.counts, old.counts)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_estimators_of_0_4_0_predict_as_they_did_and_one_goes_on():
    folder = SAVED / "0.4.0"
    estimators = pickle.loads(gzip.decompress((folder / "estimators.pickle.gz").read_bytes()))
    then = json.loads((folder / "estimators.expected.json").read_text("utf-8"))
    X = pd.read_csv(folder / "loans.csv")
    y = X.pop("outcome")
    assert estimators.keys() == then.keys()
    for name, estimator in estimators.items():
        np.testing.assert_allclose(estimator.predict_proba(X[::50]), then[name], atol=1e-12)
    whole = estimators["partial_fit"].partial_fit(X[200:], y[200:])
    np.testing.assert_allclose(whole.predict_proba(X[::50]), then["WeightedNB"], atol=1e-6)


def test_a_stored_cross_validation_is_on_the_page():
    card = Scorecard.load(SAVED / "0.4.0" / "cross-validated.json")
    assert card.about.cross_validation and "cross-validation" in card.to_html()


def test_a_model_of_0_3_0_still_reads_the_text_metas_that_it_chose():
    model = pickle.loads((SAVED / "0.3.0/metas.pkcls").read_bytes())
    then = json.loads((SAVED / "0.3.0/metas.expected.json").read_text("utf-8"))
    metas = list(map(StringVariable, ["amount", "day", "band", "lab", "msg", "city"]))
    domain = Domain(model.original_domain.attributes[:5], metas=metas)
    rows = Table.from_numpy(
        domain, np.array(then["X"], float), None, np.array(then["metas"], object)
    )
    assert model.attribute_weights == then["weights"]
    np.testing.assert_allclose(probs(model, rows), then["probabilities"], atol=1e-12)


def test_an_aggregate_of_0_3_0_still_takes_stackings_probabilities():
    aggregate, iris = pickle.loads((SAVED / "0.3.0/aggregate.pkcls").read_bytes()), Table("iris")
    member = WeightedNaiveBayesLearner()(iris)
    raw = Table.from_numpy(aggregate.original_domain, probs(member, iris), iris.Y)
    stack = StackedModel([member], aggregate, domain=iris.domain)
    np.testing.assert_allclose(probs(stack, iris), probs(aggregate, raw))


def test_a_file_holds_the_categories_names_but_no_table():
    saved = pickle.dumps(WeightedNaiveBayesLearner()(Table("zoo")))
    texts = {argument for _, argument, _ in pickletools.genops(saved) if isinstance(argument, str)}
    assert "mammal" in texts and not {"aardvark", "Table"} & texts


@pytest.mark.parametrize("kind", ["Selective", "Refined", "Pairwise", "Compact", "Tree_Augmented"])
def test_a_learner_opens_from_the_module_that_it_had(kind):
    name = f"{kind.replace('_', '')}NaiveBayesLearner"
    stored = f"corangecontrib.weightedbayes.learners.{kind.lower()}\n{name}\n.".encode()
    assert pickle.loads(stored).__name__ == name


def test_the_compact_estimator_opens_from_the_module_that_it_had():
    stored = b"corangecontrib.weightedbayes.estimators.compact\nCompactNB\n."
    assert pickle.loads(stored).__name__ == "CompactNB"
