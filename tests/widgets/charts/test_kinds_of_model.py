"""Both widgets on pairs, blanks, class weights, calibration, thresholds and words."""

import numpy as np
import pytest
import scipy.sparse as sp
from Orange.classification import CalibratedLearner, ThresholdClassifier
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table
from scipy.special import logit

from orangecontrib.weightedbayes import (
    CompactNaiveBayesLearner,
    PairwiseNaiveBayesLearner,
    RefinedNaiveBayesLearner,
    SelectiveNaiveBayesLearner,
    TextNaiveBayesLearner,
    WeightedNaiveBayesLearner,
)
from tests.tables import mixed, probs, table_of, weather
from tests.widgets.charts.looking import choose, click, drawn_texts, names

HEART, WEATHER, KL = Table("heart_disease"), weather(), WeightedNaiveBayesLearner()


@pytest.fixture(scope="module")
def xor():
    X = np.random.RandomState(0).randint(2, size=(400, 3))
    data = table_of(X, X[:, 0] ^ X[:, 2], 2)
    return PairwiseNaiveBayesLearner()(data), data


@pytest.fixture(scope="module")
def words():
    """Word i speaks for class i, for the first three of 2,500 words."""
    y = np.arange(90) % 3
    X = (np.random.RandomState(0).rand(90, 2500) < 0.004) * 1.0
    X[:, :3] = np.eye(3)[y]
    columns = [ContinuousVariable(f"w{i}") for i in range(2500)]
    data = Table.from_numpy(Domain(columns, DiscreteVariable("y", "abc")), sp.csr_matrix(X), y)
    return TextNaiveBayesLearner()(data), data


def pushes(widget):
    return {push.name: push for push in widget.evidence.parts}


def test_a_pair_is_a_push_of_its_own(orange, evidence_widget, xor):
    model, data = xor
    widget = evidence_widget(model, data)
    strongest = widget.evidence.parts[1]
    assert strongest[:2] == ("a0 × a2", f"{data[0]['a0']} × {data[0]['a2']}")
    table = orange.output(widget.Outputs.evidence)
    assert table.get_column("Probability")[-1] == pytest.approx(probs(model, data)[0].max())
    assert set(orange.output(widget.Outputs.reasons).get_column("Reason 1")) == {"a0 × a2"}


def test_a_pair_is_a_bar_that_selects_both_attributes(orange, weights_widget, xor):
    widget = weights_widget(xor[0], n_best=1, show_whiskers=True, n_resamples=5)
    orange.finish_task(widget)
    chart = widget.weights_view.chart
    assert chart.names[0] == "a0 × a2" and list(chart.series[0].error_bars[0]) == [1, 1]
    assert names(orange.output(widget.Outputs.reduced_data).domain.attributes) == ["a0", "a2"]
    assert "a0 × a2" in orange.output(widget.Outputs.scores).get_column("Feature")


def test_a_fitted_model_shows_its_effect_also_in_the_image(weights_widget):
    widget = weights_widget(RefinedNaiveBayesLearner()(HEART))
    click(widget.weights_view, 2)
    (feature,) = widget.splitter.effect.panels[0].effects[0].features
    assert feature.name == widget.weights_view.chart.names[2]
    assert widget.splitter.effect.isVisible() and not widget.derivation_view.isVisible()
    with_effect = widget.picture.itemsBoundingRect().height()
    widget.controls.show_derivation.click()
    assert widget.picture.itemsBoundingRect().height() <= with_effect - 300


@pytest.mark.parametrize(
    "learner, drawn",
    [(KL, True), (SelectiveNaiveBayesLearner(), True), (RefinedNaiveBayesLearner(), False)],
)
def test_plain_naive_bayes_is_marked_only_where_1_means_it(weights_widget, learner, drawn):
    assert ("plain naive Bayes" in " ".join(drawn_texts(weights_widget(learner(WEATHER))))) == drawn


def test_a_weight_of_0_under_uniform_has_its_reason(weights_widget, evidence_widget):
    model = WeightedNaiveBayesLearner("uniform")(HEART)
    texts = drawn_texts(weights_widget(model))
    assert texts[texts.index("cholesterol") :][1:3] == ["0", "discretized to one interval"]
    assert "weight 0: discretized to one interval" in drawn_texts(evidence_widget(model, HEART))


def test_values_are_whole_and_have_their_bin(evidence_widget):
    model = KL(HEART)
    texts = drawn_texts(evidence_widget(model, HEART))
    (cut,) = model.scorecard.feature("age").cuts
    assert texts[texts.index("age") :][:3] == ["age", "63", f"≥ {cut:g}"]
    assert "left vent hypertrophy" in texts


def test_a_blank_can_be_evidence(evidence_widget):
    data = table_of([[np.nan]] * 10 + [[0], [1]] * 5, [1] * 10 + [0] * 10, 2)
    push = pushes(evidence_widget(WeightedNaiveBayesLearner(missing="learn")(data), data))["a0"]
    assert (push.value, push.remark) == ("(missing)", "") and push.size > 1


def test_class_weights_are_a_line_of_their_own(weights_widget, evidence_widget):
    model = WeightedNaiveBayesLearner(class_weight={"1": 5})(HEART)
    found, plain = (pushes(evidence_widget(m, HEART, for_class="1")) for m in (model, KL(HEART)))
    assert found.pop("Class weights").size == pytest.approx(np.log(5))
    assert {name: push.size for name, push in found.items()} == pytest.approx(
        {name: push.size for name, push in plain.items()}
    )
    assert "Class weights: 1 × 5, 0 × 1." in " ".join(drawn_texts(weights_widget(model)))


@pytest.mark.parametrize("method", [CalibratedLearner.Sigmoid, CalibratedLearner.Isotonic])
@pytest.mark.parametrize("data", [HEART, mixed()], ids=["2 classes", "3 classes"])
def test_the_pushes_end_at_the_calibrated_probability(orange, evidence_widget, method, data):
    model = CalibratedLearner(KL, method)(data)
    widget, expected = evidence_widget(model, data), probs(model, data)
    for row in 0, expected[:, 0].argmax(), expected[:, 0].argmin():
        widget.row_view.selectRow(row)
        table = orange.output(widget.Outputs.evidence)
        assert table.get_column("Feature")[-1] == "(calibration)"
        assert table.get_column("Probability")[-1] == pytest.approx(expected[row].max())
        assert not [text for text in drawn_texts(widget) if "nan" in text or "inf" in text]
    reasons = orange.output(widget.Outputs.reasons)
    np.testing.assert_equal(reasons.get_column("Prediction"), model(data))
    np.testing.assert_allclose(reasons.get_column("Probability"), expected.max(axis=1))


def test_a_threshold_decides(orange, weights_widget, evidence_widget):
    model = ThresholdClassifier(KL(HEART), 0.2)
    ill = probs(model, HEART)[:, 1]
    row = int(np.flatnonzero((ill > 0.2) & (ill < 0.5))[0])
    widget = evidence_widget(model, HEART, row_index=row)
    assert widget.evidence.predicted == widget.evidence.explained == "1"
    assert widget.view.chart.ends[-1] == pytest.approx(logit(ill[row]))
    assert "P(1) reaches the threshold of 0.2" in widget.view.chart.conclusion
    reasons = orange.output(widget.Outputs.reasons)
    np.testing.assert_equal(reasons.get_column("Prediction"), model(HEART))
    weights = weights_widget(model)
    assert "'1' is predicted if P(1) ≥ 0.2." in drawn_texts(weights)
    assert not orange.messages(weights) and "P(1) ≥ 0.2" in orange.report(weights)


def test_a_document_shows_the_words_that_it_has(orange, evidence_widget, words):
    model, data = words
    table = orange.output(evidence_widget(model, data, row_index=1).Outputs.evidence)
    assert table.get_column("Feature")[1] == "w1"
    assert set(table.get_column("Feature")[1:-1]) == {f"w{i}" for i in data.X[1].indices}
    assert table.get_column("Probability")[-1] == pytest.approx(probs(model, data)[1].max())


def test_the_strongest_words_of_a_class(orange, weights_widget, words):
    model, data = words
    widget = weights_widget(model, n_best=3)
    assert set(widget.selection) == {"w0", "w1", "w2"}
    choose(widget.class_combo, "c")
    assert widget.selection[0] == "w2" and "w0" not in widget.weights_view.chart.names
    assert widget.derivation_view.chart.cells(0)[:2] == ["c", "30 of 30"]
    reduced = orange.output(widget.Outputs.reduced_data)
    for name in widget.selection:
        np.testing.assert_equal(reduced.get_column(name), data.get_column(name))
    assert len(orange.output(widget.Outputs.scores)) == 2500
    assert weights_widget(model, **orange.saved_settings(widget)).selection == widget.selection
    assert not weights_widget(KL(WEATHER), word_class="yes").class_combo.isVisible()


def test_a_map_follows_a_derivation_in_an_open_window(orange, weights_widget, xor):
    widget = weights_widget(KL(xor[1]))
    orange.send_signal(widget.Inputs.model, xor[0], 0)
    assert widget.splitter.effect.panels[0].is_map


def test_a_compact_sum_starts_at_the_base_and_gives_the_cards_total(evidence_widget):
    model = CompactNaiveBayesLearner(5)(HEART)
    widget, card = evidence_widget(model, HEART), model.scorecard
    first, *others = widget.evidence.parts
    assert first.name == "Base" and "no points" in {push.remark for push in others}
    total = round(logit(probs(model, HEART[:1])[0, 1]) / card.points.worth)
    assert f"add up to {total} for '1'" in " ".join(widget.evidence.chart("").notes)


@pytest.fixture(scope="module")
def read_from_metas():
    """Two long lists of categories, which Orange's File widget would take for text."""
    random = np.random.default_rng(0)
    shop, clerk = random.integers(30, size=(2, 1500))
    y = (shop % 2) ^ (random.random(1500) < 0.1)
    cells = np.array([[f"s{s}", f"c{c}"] for s, c in zip(shop, clerk, strict=True)], object)
    metas = [StringVariable("shop"), StringVariable("clerk")]
    domain = Domain([ContinuousVariable("x")], DiscreteVariable("y", "ab"), metas)
    data = Table.from_numpy(domain, random.random((1500, 1)), y, cells)
    return WeightedNaiveBayesLearner(types={"shop": "category", "clerk": "category"})(data), data


def test_reduced_data_keeps_just_the_chosen_metas_that_are_attributes(
    orange, weights_widget, read_from_metas
):
    widget = weights_widget(read_from_metas[0], n_best=1)
    domain = orange.output(widget.Outputs.reduced_data).domain
    assert [v.name for v in domain.attributes + domain.metas] == ["shop"]
    assert not orange.messages(widget)


def test_a_cell_of_such_a_meta_keeps_its_name(evidence_widget, read_from_metas):
    model, data = read_from_metas
    row = data[:1].copy()
    with row.unlocked():
        row.metas[0, 0] = "brand new"
    assert pushes(evidence_widget(model, row))["shop"].value == "brand new"
