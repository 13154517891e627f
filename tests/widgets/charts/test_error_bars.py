"""Error bars: their ends, and the background job that finds them."""

import pickle
import threading

import numpy as np
import pytest
from Orange.preprocess import Preprocess

from orangecontrib.weightedbayes import SelectiveNaiveBayesLearner, WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.learners import resampled_weights
from tests.tables import mixed, weather
from tests.widgets.charts.looking import drawn_texts, tooltip_of


class Gate(Preprocess):
    """Lets the first fit through, and holds the refits until it is opened."""

    def __init__(self):
        self.fits, self.reached, self.opened = 0, threading.Event(), threading.Event()

    def __call__(self, data):
        self.fits += 1
        if self.fits > 1:
            self.reached.set()
            assert self.opened.wait(60)
        return data


@pytest.fixture
def held(weights_widget):
    """A widget in the middle of its first refit."""
    gate = Gate()
    model = WeightedNaiveBayesLearner(preprocessors=[gate])(mixed())
    widget = weights_widget(model, show_whiskers=True, n_resamples=10)
    assert gate.reached.wait(60)
    yield widget, gate
    gate.opened.set()


def error_bars(widget):
    return [series.error_bars for series in widget.weights_view.chart.series]


def test_ends_are_the_second_lowest_and_second_highest_of_thirty(orange, weights_widget):
    models = [WeightedNaiveBayesLearner(scheme)(mixed()) for scheme in ("kl", "correlation")]
    widget = weights_widget(*models)
    assert error_bars(widget) == [None, None]
    before = widget.weights_view.rows.grab().toImage()
    widget.controls.show_whiskers.click()
    orange.finish_task(widget)
    columns = [int(name[1:]) for name in widget.weights_view.chart.names]
    for model, ends in zip(models, error_bars(widget), strict=True):
        np.testing.assert_equal(ends, np.sort(resampled_weights(model), 0)[[1, -2]].T[columns])
    assert widget.weights_view.rows.grab().toImage() != before
    assert "resampled" in tooltip_of(widget.weights_view.rows, 0)
    assert "30 refits" in " ".join(drawn_texts(widget))


def test_a_selective_model_counts_its_choices(orange, weights_widget):
    model = SelectiveNaiveBayesLearner()(mixed())
    widget = weights_widget(model, show_whiskers=True, n_resamples=10)
    orange.finish_task(widget)
    texts, counts = drawn_texts(widget), resampled_weights(model, 10).sum(axis=0)
    for name, count in zip(model.attribute_weights, counts, strict=True):
        assert texts[texts.index(name) + 2] == f"chosen in {count:.0f} of 10 refits"
    assert error_bars(widget) == [None] and "Error bars" not in " ".join(texts)


def test_outputs_do_not_wait_and_new_data_does_not_restart(orange, held):
    widget, gate = held
    assert not widget.isInvalidated()
    orange.send_signal(widget.Inputs.data, mixed()[:7])
    assert len(orange.output(widget.Outputs.reduced_data)) == 7
    gate.opened.set()
    orange.finish_task(widget)
    assert gate.fits == 1 + 10
    widget.controls.n_resamples.setValue(5)
    assert error_bars(widget) == [None]
    orange.finish_task(widget)
    assert gate.fits == 1 + 10 + 5


@pytest.mark.parametrize("way", ["cancel", "remove", "delete"])
def test_refitting_stops(orange, held, way):
    widget, gate = held
    task = widget.task
    if way == "cancel":
        widget.controls.show_whiskers.click()
        assert not widget.show_whiskers
    elif way == "remove":
        orange.send_signal(widget.Inputs.model, None, 0)
        assert orange.output(widget.Outputs.scores) is None
    else:
        widget.onDeleteWidget()
    assert task.future.running()  # nothing waited for the refit
    gate.opened.set()
    task.future.result(60)
    orange.process_events()
    assert gate.fits == 2
    assert widget.task is None
    assert "Error bars" not in " ".join(drawn_texts(widget))


def test_a_new_model_gets_its_own_error_bars(orange, held):
    widget, gate = held
    orange.send_signal(widget.Inputs.model, WeightedNaiveBayesLearner("uniform")(weather()), 0)
    gate.opened.set()
    orange.finish_task(widget)
    np.testing.assert_equal(error_bars(widget), np.ones((1, 4, 2)))


def test_a_loaded_model_is_named_and_the_others_go_on(orange, weights_widget):
    model = WeightedNaiveBayesLearner()(weather())
    loaded = pickle.loads(pickle.dumps(model))
    loaded.name = "from disk"
    widget = weights_widget(model, loaded, show_whiskers=True, n_resamples=5)
    orange.finish_task(widget)
    assert [ends is None for ends in error_bars(widget)] == [False, True]
    assert "'from disk'. A model that was loaded" in orange.messages(widget)[0]
    widget.controls.show_whiskers.click()
    assert not orange.messages(widget)
