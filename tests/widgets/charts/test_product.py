"""Weight of Evidence writes the textbook's product, and that product is the model's."""

import numpy as np
import pytest
from Orange.data import Table

from orangecontrib.weightedbayes import TreeAugmentedNaiveBayesLearner, WeightedNaiveBayesLearner
from tests.tables import mixed, probs, table_of, weather
from tests.widgets.charts.looking import drawn_texts

WEATHER = weather()
NEW_DAY = Table.from_list(WEATHER.domain, [["sunny", "cool", "high", "yes", None]])


@pytest.fixture
def notes(evidence_widget):
    def of(model, data, **settings):
        return evidence_widget(model, data, show_sum=True, **settings).view.chart.notes

    return of


def test_the_counts_are_smoothed_and_the_weights_are_exponents(notes):
    weights = {"outlook": 0.5, "temperature": 1, "humidity": 2, "windy": 0}
    yes, no, *_ = notes(WeightedNaiveBayesLearner(weights)(WEATHER), NEW_DAY)
    assert yes == "yes:  (3/12)^0.5 × 4/12 × (4/11)^2 × 10/16 = 0.0138"
    assert no == "no:  (4/8)^0.5 × 2/8 × (5/7)^2 × 6/16 = 0.0338"


def test_both_widgets_explain_the_two_priors(notes, evidence_widget, weights_widget):
    model = WeightedNaiveBayesLearner()(WEATHER)
    bars = weights_widget(model, selection_method=2, selected_names=["outlook"])
    waterfall = evidence_widget(model, WEATHER).view.chart
    for texts in notes(model, WEATHER), waterfall.notes, bars.derivation_view.chart.notes:
        (note,) = (text for text in texts if "Laplace smoothing adds 1" in text)
        assert "(9 + 1)/(14 + 2) = 0.625, in place of 9/14 = 0.643" in note


def test_an_undivided_number_has_a_reason_and_no_probability(evidence_widget):
    data = table_of(np.c_[[85, 80, 83, 70, 68, 65, 64, 72, 69, 75, 75, 72, 81, 71]], WEATHER.Y)
    widget = evidence_widget(WeightedNaiveBayesLearner("uniform")(data), data, show_sum=True)
    assert "not used: discretized to one interval" in drawn_texts(widget)
    assert not any(widget.view.chart.cells(2)[3:])


def test_a_child_in_a_tree_is_counted_among_the_rows_of_its_parent(evidence_widget):
    model = TreeAugmentedNaiveBayesLearner(backoff=0, scaling="none")(WEATHER)
    widget = evidence_widget(model, NEW_DAY, show_sum=True)
    # Of the 2 sunny days with play, 1 is cool; and none of the 3 cool ones is humid.
    assert widget.view.chart.notes[0] == "yes:  3/12 × 2/5 × 1/5 × 2/4 × 10/16 = 0.0063"
    assert {"humidity | temperature", "high | cool"} <= set(drawn_texts(widget))


@pytest.mark.parametrize(
    "learner",
    [
        WeightedNaiveBayesLearner(alpha=0.5, missing="learn", class_weight="balanced"),
        TreeAugmentedNaiveBayesLearner(),
        TreeAugmentedNaiveBayesLearner(backoff=0, scaling="none", missing="learn"),
    ],
)
def test_the_written_products_give_the_prediction(evidence_widget, learner):
    data = mixed(missing=0.3)
    model = learner(data)
    widget = evidence_widget(model, data, show_sum=True, n_shown=4)
    for row, expected in enumerate(probs(model, data)[:12]):
        widget.choose_row(row)
        written = [note.split(":")[1].split("=")[0] for note in widget.view.chart.notes[:3]]
        products = np.array([eval(t.replace("×", "*").replace("^", "**")) for t in written])
        np.testing.assert_allclose(products / products.sum(), expected, atol=0.005)
