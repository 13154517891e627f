"""Weight of Evidence writes the textbook's product, and that product is the model's."""

from itertools import product

import numpy as np
import pytest
from Orange.data import Table

from orangecontrib.weightedbayes import TreeAugmentedNaiveBayesLearner, WeightedNaiveBayesLearner
from tests.tables import mixed, probs, table_of, weather
from tests.widgets.charts.looking import drawn_texts

WEATHER, UNSMOOTHED = weather(), WeightedNaiveBayesLearner("uniform", alpha=0)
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


def test_the_books_product_is_in_the_report(evidence_widget):
    widget = evidence_widget(UNSMOOTHED(WEATHER), NEW_DAY, show_sum=True)
    assert widget.view.chart.notes == [
        "yes:  2/9 × 3/9 × 3/9 × 3/9 × 9/14 = 0.0053",
        "no:  3/5 × 1/5 × 4/5 × 3/5 × 5/14 = 0.0206",
        "Posterior of yes:  0.0053 / (0.0053 + 0.0206) = 0.205",
    ]
    widget.create_report_html()
    # The report shows the picture whose texts these are.
    assert "<img" in widget.report_html and "9/14 = 0.0053" in " ".join(drawn_texts(widget))


def test_a_zero_rules_a_class_out_and_zeros_for_all_leave_the_prior(orange, evidence_widget):
    data = table_of([[0, 0], [0, 0], [1, 1]], [0, 0, 1], 2)
    rows = Table.from_numpy(data.domain, [[0, 0], [0, 1]], [0, 0])
    widget = evidence_widget(UNSMOOTHED(data), rows, show_sum=True)
    chart = widget.view.chart
    assert chart.notes[1] == "v1:  0/1 × 0/1 × 1/3 = 0" and "rules out 'v1'" in chart.notes[3]
    assert chart.conclusion == "P(v0) = 1, P(v1) = 0"
    widget.choose_row(1)
    chart = widget.view.chart
    assert chart.notes[0] == "v0:  2/2 × 0/2 × 2/3 = 0" and "gives the prior" in chart.notes[2]
    assert chart.cells(chart.n_rows - 1)[3::2] == ["0.667", "0.333"]
    assert "every class" in orange.messages(widget)[0]


@pytest.mark.parametrize("numeric", ["discretize", "gaussian", "kernel"])
def test_zeros_among_many_classes_leave_every_figure_a_number(evidence_widget, numeric):
    data = mixed(20)
    model = WeightedNaiveBayesLearner("uniform", alpha=0, numeric=numeric)(data[:14])
    assert (probs(model, data) == 0).any()
    for show_sum, name in product([False, True], data.domain.class_var.values):
        widget = evidence_widget(model, data, show_sum=show_sum, for_class=name, n_shown=2)
        for row in range(0, 20, 3):
            widget.choose_row(row)
            assert "nan" not in " ".join(drawn_texts(widget))
            last = widget.evidence.table().get_column("Probability")[-1]
            assert last == pytest.approx(widget.evidence.probabilities[name])
