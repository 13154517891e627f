"""Attribute Weights with a model of densities, and the learners' choice of them."""

import pickle

import pytest
from Orange.data import Table
from scipy.integrate import trapezoid

from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.widgets.owselectivenaivebayes import OWSelectiveNaiveBayes
from orangecontrib.weightedbayes.widgets.owweightednaivebayes import OWWeightedNaiveBayes
from tests.learners.test_densities import shipped
from tests.widgets.charts.looking import choose, drawn_texts


def plot_of(widget):
    widget.splitter.effect.draw()
    return widget.splitter.effect.figure.axes[0]


@pytest.mark.parametrize("numeric", ["gaussian", "kernel"])
@pytest.mark.parametrize("has_rows", [True, False])
def test_it_draws_the_books_means_and_standard_deviations(weights_widget, numeric, has_rows):
    model = WeightedNaiveBayesLearner(numeric=numeric)(shipped("weather-numeric"))
    model = model if has_rows else pickle.loads(pickle.dumps(model))
    widget = weights_widget(model, derived_name="humidity")
    assert {"79.11", "10.22", "86.2", "9.731"} <= set(drawn_texts(widget))
    axes = plot_of(widget)
    assert "80" in [tick.get_text() for tick in axes.get_xticklabels()]
    assert [trapezoid(*line.get_data()[::-1]) for line in axes.lines] == pytest.approx(
        [1, 1], abs=0.15
    )
    assert (len(axes.collections[-1].get_offsets()) == 14) == has_rows
    widget.controls.by_class.click()
    texts = drawn_texts(widget)
    assert "< 72.5" in texts and "P(a | yes)" not in texts


def test_many_rows_are_histograms_of_the_densities_scale(weights_widget):
    model = WeightedNaiveBayesLearner(numeric="gaussian")(Table("iris"))
    steps = [patch.get_data() for patch in plot_of(weights_widget(model)).patches]
    areas = [heights.sum() * (edges[1] - edges[0]) for heights, edges, _ in steps]
    assert areas == pytest.approx([1, 1, 1])


@pytest.mark.parametrize("kind", [OWWeightedNaiveBayes, OWSelectiveNaiveBayes])
def test_the_learners_take_a_density_and_no_smoothing(orange, kind):
    widget = orange.create_widget(kind, stored_settings={"alpha": 0.0})
    choose(widget.controls.numeric, "Kernel density")
    learner = widget.create_learner()
    assert (learner.numeric, learner.alpha, widget.controls.alpha.value()) == ("kernel", 0, 0)
