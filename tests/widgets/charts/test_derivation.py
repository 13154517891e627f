"""The drawn derivation, against the 14-day weather table worked by hand."""

import numpy as np
import pytest
from Orange.data import Domain, Table
from Orange.preprocess import RemoveConstant
from Orange.preprocess.score import ReliefF

from orangecontrib.weightedbayes import (
    SelectiveNaiveBayesLearner,
    WeightedNaiveBayesLearner,
)
from tests.tables import reweighted, table_of, weather
from tests.widgets.charts.looking import drawn_texts, tooltip_of


@pytest.fixture
def derived(weights_widget):
    def derive(name, *models):
        widget = weights_widget(*models, selection_method=2, selected_names=[name])
        texts = drawn_texts(widget)
        chart = widget.derivation_view.chart
        # What the tests read from the chart is what it draws.
        said = "".join([*chart.notes, chart.conclusion])
        assert said.replace(" ", "") in "".join(texts).replace(" ", "")
        assert {cell for row in range(chart.n_rows) for cell in chart.cells(row)} <= {"", *texts}
        return chart

    return derive


def test_outlook_by_hand(derived, weights_widget):
    chart = derived("outlook", WeightedNaiveBayesLearner()(weather()))
    assert [chart.cells(row) for row in range(chart.n_rows)] == [
        ["all (prior)", "9 + 5", "", "", "", "", "", ""],
        ["sunny", "2 + 3", "0.250", "0.500", "0.357", "0.175", "−0.031", "0.0626"],
        ["overcast", "4 + 0", "0.417", "0.125", "0.286", "0.637", "0.940", "0.1821"],
        ["rainy", "3 + 2", "0.333", "0.375", "0.357", "0.006", "−0.031", "0.0020"],
    ]
    texts = drawn_texts(weights_widget(WeightedNaiveBayesLearner()(weather())))
    assert texts[texts.index("sunny") :][2:4] == ["0.250", "0.500"]
    assert texts[texts.index("overcast") :][2:4] == ["0.417", "0.125"]
    assert chart.notes[:5] == [
        "P(a | c) = (N(a, c) + α) / (N(c) + α × 3 values), where N counts rows and α = 1",
        "Laplace smoothing adds 1 to every count. So the prior of 'yes' is (9 + 1)/(14 + 2) = "
        "0.625, in place of 9/14 = 0.643. The bars and KL use no Laplace smoothing.",
        "Average KL, or information gain = Σ P(a) × KL = 0.2467 bits",
        "Split information = −Σ P(a) × log₂ P(a) = 1.5774 bits",
        "Gain ratio, the paper's equation (7) = 0.2467 / 1.5774 = 0.1564",
    ]


def test_class_shares_stand_beside_the_prior(weights_widget):
    widget = weights_widget(WeightedNaiveBayesLearner()(weather()))
    assert {"0.643", "0.357", "0.400", "0.600"} <= set(drawn_texts(widget))
    assert "2, share 0.4000, prior 0.6429" in tooltip_of(widget.derivation_view.rows, 1)


@pytest.mark.parametrize(
    "weighting, scaling, conclusion",
    [
        ("kl", "max", "Weight = 0.1518 / 0.1564 (the largest gain ratio) = 0.9706"),
        ("kl", "mean", "Weight = 0.1518 / 0.0940 (the mean gain ratio) = 1.6158"),
        ("kl", "none", "Weight = gain ratio = 0.1518"),
        ("kl-unsplit", "max", "Weight = 0.1518 / 0.2467 (the largest information gain) = 0.6153"),
    ],
)
def test_the_last_step_follows_the_scaling(derived, weighting, scaling, conclusion):
    model = WeightedNaiveBayesLearner(weighting, scaling)(weather())
    assert derived("humidity", model).conclusion == conclusion


@pytest.mark.parametrize(
    "learner",
    [
        WeightedNaiveBayesLearner("uniform"),
        WeightedNaiveBayesLearner("correlation"),
        WeightedNaiveBayesLearner(ReliefF(random_state=0), "max"),
        SelectiveNaiveBayesLearner(),
    ],
    ids=["uniform", "correlation", "scorer", "selective"],
)
def test_other_weights_are_not_passed_off_as_kl(derived, learner):
    model = learner(weather())
    chart = derived("outlook", model)
    assert "not computed from these figures" in chart.notes[-1]
    assert chart.conclusion == f"Weight = {model.attribute_weights['outlook']:.4f}"


def test_the_search_tells_its_step(derived):
    model = SelectiveNaiveBayesLearner(max_attributes=1)(Table("titanic"))
    assert "step 1, for an accuracy of 77.6%" in derived("sex", model).notes[-1]
    assert "did not select" in derived("age", model).notes[-1]


def test_missing_values_unused_values_and_row_weights(derived):
    data = table_of([[0], [0], [1], [np.nan]], [0, 1, 1, 0], 3)
    learner = WeightedNaiveBayesLearner(row_weights="counts")
    chart = derived("a0", learner(reweighted(data, [1.5, 0.5, 2, 9])))
    assert [(chart.cells(row)[1], chart.cells(row)[-4]) for row in range(4)] == [
        ("1.5 + 2.5", ""),
        ("1.5 + 0.5", "0.500"),
        ("0 + 2", "0.500"),
        ("0", "0.000"),
    ]


def test_attributes_with_nothing_to_derive(derived):
    data = table_of([[0, 5], [1, 5], [0, 5], [1, 5]], [0, 1, 0, 1], [2, None])
    model = WeightedNaiveBayesLearner()(data)
    assert derived("a1", model).conclusion == "Weight = 0.0000"
    assert derived("a1", model).notes[2].startswith("It was discretized to one interval")
    assert derived("a0", WeightedNaiveBayesLearner()(data[::2])).notes[2].startswith("It does not")
    removed = WeightedNaiveBayesLearner(preprocessors=[RemoveConstant()])(data)
    assert "a preprocessor removed it" in derived("a1", removed).notes[0]
    fewer = data.transform(Domain(data.domain.attributes[:1], data.domain.class_var))
    assert "no such attribute" in derived("a1", WeightedNaiveBayesLearner()(fewer), model).notes[0]


def test_it_gets_the_height_that_the_bars_leave_until_the_divider_is_dragged(
    orange, weights_widget
):
    widget = weights_widget(WeightedNaiveBayesLearner()(weather()))
    widget.resize(900, 680)
    orange.process_events()
    assert [view.rows.verticalScrollBar().maximum() for view in widget.views] == [0, 0]
    widget.splitter.moveSplitter(350, 1)
    widget.selection_changed()
    assert widget.weights_view.height() == 350
