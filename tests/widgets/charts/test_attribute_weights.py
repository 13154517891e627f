"""Attribute Weights: its bars, the selection and the outputs."""

import pickle

import numpy as np
import pytest
from AnyQt.QtCore import QEvent, QPointF, Qt
from AnyQt.QtGui import QMouseEvent
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QApplication
from Orange.data import Table
from Orange.preprocess import Continuize
from Orange.preprocess.score import GainRatio
from Orange.projection import PCA

from orangecontrib.weightedbayes import (
    PairwiseNaiveBayesLearner,
    SelectiveNaiveBayesLearner,
    WeightedNaiveBayesLearner,
)
from orangecontrib.weightedbayes.learners import weights_from_table
from orangecontrib.weightedbayes.widgets.owattributeweights import OWAttributeWeights
from tests.tables import each_learner, table_of, weather
from tests.widgets.charts.looking import centre, choose, click, drawn_texts, names, tooltip_of

HEART, WEATHER = Table("heart_disease"), weather()
RANKED = ["outlook", "humidity", "windy", "temperature"]
KL, LARGEST_IS_1 = WeightedNaiveBayesLearner(), WeightedNaiveBayesLearner(scaling="max")


def own(data=WEATHER, **weights):
    return WeightedNaiveBayesLearner(weights)(data)


def features(orange, widget):
    return names(orange.output(widget.Outputs.features) or [])


def test_the_first_view_is_sorted_bars_with_the_papers_values(orange):
    widget = orange.create_widget(OWAttributeWeights)
    model = WeightedNaiveBayesLearner()(Table("titanic"))
    orange.send_signal(widget.Inputs.model, model, 0)
    about, weights = model.scorecard.about, model.attribute_weights
    expected = []
    for name in "sex", "status", "age":
        ratio = GainRatio()(model.original_data, model.original_data.domain[name])
        expected += [name, f"{ratio:.3f}", f"{weights[name]:.3f}"]
    texts = drawn_texts(widget)
    rows, step = texts[texts.index("sex") :][:9], " ".join(texts)
    assert "shuffled" not in step and "Split information" not in step
    assert rows == expected and about.power < 0.3
    assert f"{about.factor} × (gain ratio / largest gain ratio)^{about.power}." in step


def test_the_tooltip_has_more_digits(weights_widget):
    widget = weights_widget(LARGEST_IS_1(WEATHER))
    assert "0.97" in tooltip_of(widget.weights_view.rows, 1)


def test_bar_lengths_are_proportional_and_the_line_is_at_one(weights_widget):
    model = own(outlook=2, humidity=0.5, windy=0.25, temperature=0)
    view = weights_widget(model, selection_method=0).weights_view
    image = view.rows.viewport().grab().toImage()

    def bar(row):
        y = centre(view, row).y()
        return [x for x in range(image.width()) if image.pixelColor(x, y).name() == "#46befa"]

    lengths = [bar(row)[-1] - bar(row)[0] for row in range(3)]
    assert np.divide(lengths, lengths[0]) == pytest.approx([1, 0.25, 0.125], abs=0.01)
    (gap,) = {
        x
        for x in range(bar(0)[0] + 2, bar(0)[-1] - 2)
        for y in range(centre(view, 0).y() - 4, centre(view, 0).y() + 4)
        if image.pixelColor(x, y).name() != "#46befa"
    }
    assert gap == pytest.approx(bar(0)[0] + lengths[0] / 2, abs=2)


def test_only_a_weight_of_zero_is_marked_unused(weights_widget):
    model = own(outlook=1, humidity=1, windy=1e-6, temperature=0)
    texts = drawn_texts(weights_widget(model, show_derivation=False))
    assert texts[-5:] == ["windy", "1.0e-06", "temperature", "0", "not used"]


def test_selected_attributes_come_in_the_order_of_the_search(weights_widget):
    model = SelectiveNaiveBayesLearner()(HEART)
    added = [step.attribute for step in model.search_trace.steps]
    assert weights_widget(model).weights_view.chart.names[: len(added)] == added


def test_top_n_limits_the_bars_but_not_the_outputs(orange, weights_widget):
    widget = weights_widget(KL(WEATHER), n_shown=2, selection_method=1)
    widget.controls.limit_shown.click()
    assert widget.weights_view.chart.names == RANKED[:2]
    assert "The top 2 of 4 attributes." in drawn_texts(widget)
    assert features(orange, widget) == RANKED
    click(widget.weights_view, 0, Qt.ControlModifier)
    assert features(orange, widget) == RANKED[1:]


@each_learner
def test_outputs_are_in_the_original_variables(orange, weights_widget, learner):
    model = learner(HEART)
    widget = weights_widget(model, selection_method=1)
    reduced = orange.output(widget.Outputs.reduced_data)
    bars = model.part_weights  # a pair has a bar of its own, and is not shared out
    weights = [bars[name] for name in names(reduced.domain.attributes)]
    assert weights == sorted(map(bars.get, model.attribute_weights), reverse=True)
    assert list(orange.output(widget.Outputs.features)) == list(reduced.domain.attributes)
    for variable in reduced.domain.variables:
        assert variable is HEART.domain[variable.name]
        np.testing.assert_equal(reduced.get_column(variable), HEART.get_column(variable))
    assert weights_from_table(orange.output(widget.Outputs.scores)) == bars
    np.testing.assert_equal(orange.output(widget.Outputs.values).X, model.values_table().X)


def test_preprocessed_columns_go_back_to_their_attributes(orange, weights_widget):
    learner = WeightedNaiveBayesLearner(discretization="equal-width", preprocessors=[Continuize()])
    widget = weights_widget(learner(WEATHER), n_best=1)
    assert list(orange.output(widget.Outputs.features)) == [WEATHER.domain["outlook"]]
    assert "outlook=overcast, the strongest of its 3" in widget.derivation_view.chart.title


def test_principal_components_are_computed_for_reduced_data(orange, weights_widget):
    iris = Table("iris")
    pca = PCA(n_components=2)(iris)
    widget = weights_widget(WeightedNaiveBayesLearner(preprocessors=[pca])(iris), n_best=1)
    np.testing.assert_allclose(orange.output(widget.Outputs.reduced_data).X, pca(iris).X[:, :1])


def test_best_n_all_and_none(orange, weights_widget):
    widget = weights_widget(KL(WEATHER), selection_method=0)
    assert orange.output(widget.Outputs.reduced_data) is None
    widget.controls.n_best.setValue(2)
    assert features(orange, widget) == RANKED[:2]
    assert widget.weights_view.selected_rows() == [0, 1]
    widget.controls.selection_method.buttons[1].click()
    assert features(orange, widget) == RANKED


def test_clicks_and_keys_select(orange, weights_widget):
    widget = weights_widget(KL(WEATHER))
    view = widget.weights_view
    click(view, 1)
    assert features(orange, widget) == ["humidity"]
    assert widget.controls.selection_method.buttons[2].isChecked()
    click(view, 3, Qt.ControlModifier)
    assert features(orange, widget) == ["humidity", "temperature"]
    assert widget.derivation_view.chart.title == "temperature"
    QTest.keyClick(view.rows, Qt.Key_Up)
    assert features(orange, widget) == ["windy"]
    click(view, 0, Qt.ShiftModifier)
    assert features(orange, widget) == RANKED[:3]


def test_a_drag_selects_once_it_ends(orange, weights_widget):
    widget = weights_widget(KL(WEATHER), selection_method=0)
    view, area = widget.weights_view, widget.weights_view.rows.viewport()
    QTest.mousePress(area, Qt.LeftButton, pos=centre(view, 1))
    for row in (2, 3):
        point = QPointF(centre(view, row))
        move = QMouseEvent(
            QEvent.MouseMove, point, point, Qt.NoButton, Qt.LeftButton, Qt.NoModifier
        )
        QApplication.sendEvent(area, move)
    assert features(orange, widget) == []
    QTest.mouseRelease(area, Qt.LeftButton, pos=centre(view, 3))
    assert features(orange, widget) == RANKED[1:]


def test_the_selection_is_saved_by_name_and_outlasts_a_refit(orange, weights_widget):
    widget = weights_widget(KL(WEATHER))
    click(widget.weights_view, 1)
    click(widget.weights_view, 2, Qt.ControlModifier)
    orange.send_signal(widget.Inputs.model, None, 0)
    assert features(orange, widget) == []
    reordered = own(windy=4, temperature=3, outlook=2, humidity=1)
    reopened = weights_widget(reordered, **orange.saved_settings(widget))
    assert features(orange, reopened) == ["windy", "humidity"]
    assert reopened.weights_view.selected_rows() == [0, 3]


def test_a_selection_waits_for_send(orange, weights_widget):
    widget = weights_widget(KL(WEATHER), auto_commit=False)
    click(widget.weights_view, 2)
    assert features(orange, widget) == RANKED
    widget.commit.now()
    assert features(orange, widget) == ["windy"]


def test_a_loaded_model_takes_its_rows_from_the_data_input(orange, weights_widget):
    widget = weights_widget(pickle.loads(pickle.dumps(KL(WEATHER))), n_best=2)
    assert orange.output(widget.Outputs.reduced_data) is None
    assert features(orange, widget) == RANKED[:2]
    assert "Connect Data" in orange.messages(widget)[0]
    orange.send_signal(widget.Inputs.data, WEATHER[:5])
    np.testing.assert_equal(orange.output(widget.Outputs.reduced_data).X, WEATHER.X[:5, [0, 2]])
    assert not orange.messages(widget)


def test_several_models_are_matched_by_name(orange, weights_widget):
    first, second = LARGEST_IS_1(WEATHER), own(WEATHER[:, 2:], windy=0.75, humidity=0.25)
    widget = weights_widget(first, second, n_best=1)
    labels = ["weighted naive bayes (1)", "weighted naive bayes (2)"]
    texts = drawn_texts(widget)
    assert texts[:2] == labels
    assert texts[texts.index("outlook") :][:3] == ["outlook", "0.156", "1.000"]
    assert "not in this model" in texts[texts.index("outlook") : texts.index("humidity")]
    assert texts[texts.index("windy") :][2:5] == ["0.312", "0.750", "less than by chance"]

    choose(widget.model_combo, labels[1])
    assert widget.weights_view.chart.names[:2] == ["windy", "humidity"]
    assert features(orange, widget) == ["windy"]
    scores = orange.output(widget.Outputs.scores)
    assert names(scores.domain.attributes) == [f"Weight ({label})" for label in labels[::-1]]
    np.testing.assert_allclose(
        scores.X[list(scores.metas[:, 0]).index("windy")], [0.75, 0.312], atol=1e-3
    )
    assert len(orange.output(widget.Outputs.values)) == 4

    reopened = weights_widget(first, second, **orange.saved_settings(widget))
    assert features(orange, reopened) == ["windy"]
    orange.send_signal(widget.Inputs.model, None, 1)
    assert features(orange, widget) == ["outlook"]
    assert not widget.weights_view.chart.legend


def test_it_says_that_a_bar_leaves_out_the_attributes_interactions(weights_widget):
    X = np.random.RandomState(0).randint(2, size=(900, 3))
    data = table_of(X, np.where(X[:, 2], 1, X[:, 0] ^ X[:, 1]), 2)
    model = PairwiseNaiveBayesLearner()(data)
    chart = weights_widget(model).weights_view.chart
    assert any("for its own table only" in note for note in chart.notes)
    # What the note says of Rank holds.
    bars = dict(zip(chart.names, chart.series[0].weights, strict=True))
    halves = [sum(bars[p] / 2 for p in bars if a in p and p != a) for a in ("a0", "a1", "a2")]
    shared = np.add([bars["a0"], bars["a1"], bars["a2"]], halves)
    assert max(halves) > 0.1
    np.testing.assert_allclose(np.ravel(model.learner.score_data(data)), shared / shared.max())
    assert "own table" not in " ".join(weights_widget(KL(data)).weights_view.chart.notes)


def test_the_chosen_model_leads_while_others_come_and_go(orange, weights_widget):
    humid, windy = own(WEATHER[:, 2:], humidity=2, windy=1), KL(WEATHER[:, 3:])
    widget = weights_widget(KL(WEATHER), humid, windy, n_best=1)
    choose(widget.model_combo, "weighted naive bayes (2)")
    signal = widget.Inputs.model
    for sent in None, KL(WEATHER), signal.closing_sentinel:
        orange.send_signal(signal, sent, 0)
        assert features(orange, widget) == ["humidity"]
    widget.insert_model(0, KL(WEATHER))  # as when the deletion is undone
    widget.handleNewSignals()
    assert features(orange, widget) == ["humidity"]
