"""The Tree-Augmented Naive Bayes widget's network and its tables."""

import math
from html import unescape
from unittest.mock import patch

import numpy as np
from AnyQt.QtCore import Qt
from Orange.classification import NaiveBayesLearner
from Orange.data import DiscreteVariable, Domain, Table

from orangecontrib.weightedbayes import Scorecard, ScorecardModel, TreeAugmentedNaiveBayesLearner
from orangecontrib.weightedbayes.report.network import Network
from orangecontrib.weightedbayes.widgets.learning.network import laid_out
from orangecontrib.weightedbayes.widgets.owtreeaugmentednaivebayes import OWTreeAugmentedNaiveBayes
from tests.tables import table_of, weather
from tests.widgets.charts.looking import click, drawn_texts, shown, tooltip_of

TEXTBOOK = {"backoff": 0.0, "scaling": "none"}


def showing(orange, data, **settings):
    widget = orange.create_widget(OWTreeAugmentedNaiveBayes, settings)
    orange.fit(widget, data)
    widget.show()
    return widget


def table_after_click(widget, name):
    click(widget.view, widget.view.chart.names.index(name))
    return table_text(widget)


def table_text(widget):
    return " ".join(shown(widget.caption.text() + widget.table.html()).split())


def branching(n_columns, n_rows=600):
    """Each column is a noisy copy of an earlier one."""
    rng = np.random.default_rng(0)
    X = rng.integers(2, size=(n_rows, n_columns))
    for i in range(1, n_columns):
        X[:, i] = np.where(rng.random(n_rows) < 0.6, X[:, rng.integers(i)], X[:, i])
    return table_of(X, rng.integers(2, size=n_rows), 2)


def test_the_weather_has_the_textbooks_edge_and_table(orange):
    widget = showing(orange, weather(), **TEXTBOOK)
    assert {"play", "outlook", "temperature", "humidity", "windy", "0.420"} <= set(
        drawn_texts(widget.view)
    )
    # Of the 4 overcast days, all with play, 2 are hot: (2 + 1) / (4 + 3).
    table = table_after_click(widget, "temperature")
    assert table.startswith("P(temperature | play, outlook)") and "outlook hot mild cool" in table
    assert "yes overcast 0.429 (2) 0.286 (1) 0.286 (1)" in table
    assert "(count + 1) / (the line's sum + 1 × 3 values)" in table
    table = table_after_click(widget, "outlook")
    assert table.startswith("P(outlook | play)") and "play sunny" in table
    assert table_after_click(widget, None).endswith("yes no 0.625 (9) 0.375 (5)")


def test_the_chosen_node_outlives_a_new_fit_and_the_workflow(orange):
    widget = showing(orange, weather(), **TEXTBOOK)
    table_after_click(widget, "windy")
    widget.controls.alpha.setValue(2)
    orange.output(widget.Outputs.model)
    for each in widget, showing(orange, weather(), **orange.saved_settings(widget)):
        assert table_text(each).startswith("P(windy | play")


def test_an_attribute_of_one_interval_is_explained(orange):
    widget = showing(orange, Table("heart_disease"))
    assert "cholesterol is not used" in table_after_click(widget, "cholesterol")
    assert "'cholesterol'" in widget.uncut_note.text()


def test_every_name_and_edge_of_60_attributes_is_in_the_picture(orange):
    widget = showing(orange, branching(60))
    texts, chart = drawn_texts(widget.view), widget.view.chart
    assert len(chart.bits) == 59
    for name, bits in chart.bits.items():
        assert texts[texts.index(name) - 1] == f"{bits:.3f}"


def test_each_arrow_starts_at_its_parent():
    network = Network(TreeAugmentedNaiveBayesLearner()(branching(60)).scorecard)
    nodes = laid_out(network)
    assert 1 < max(node.lane for node in nodes) <= math.log2(60)
    for row, node in enumerate(nodes[1:], 1):
        # Follow the line upwards, as a reader does, until it meets a node.
        for above in reversed(nodes[:row]):
            assert node.parent_lane in above.open_lanes
            if above.lane == node.parent_lane:
                break
        assert above.name == network.parent(node.name)
    assert not nodes[-1].open_lanes


def test_a_saved_model_is_drawn_without_data(orange):
    text = TreeAugmentedNaiveBayesLearner()(Table("titanic")).scorecard.to_json()
    widget = orange.create_widget(OWTreeAugmentedNaiveBayes)
    orange.send_signal(
        widget.Inputs.saved_model, ScorecardModel.from_scorecard(Scorecard.from_json(text))
    )
    assert {"Saved model: 3 attributes, 2 edges", "status"} <= set(drawn_texts(widget.view))
    assert orange.output(widget.Outputs.model) is None
    orange.send_signal(widget.Inputs.saved_model, NaiveBayesLearner()(Table("titanic")))
    assert widget.Warning.other_model.is_shown() and not table_text(widget)


def test_names_stay_text_in_the_table_the_tooltip_and_the_report(orange):
    first, second = (DiscreteVariable(f"<b>{name}", ["<i>0", "<i>1"]) for name in "pq")
    data = branching(2)
    domain = Domain([first, second], DiscreteVariable("<u>c", ["<s>n", "<s>y"]))
    widget = showing(orange, Table.from_numpy(domain, data.X, data.Y))
    assert "<u>c, <b>" in tooltip_of(widget.view.rows, 2)
    assert "<s>y <i>1" in table_after_click(widget, widget.view.chart.names[2])
    report = orange.report(widget)
    assert "<img" in report and "<s>y" in unescape(report) and "<s>" not in report


def test_a_huge_table_is_whole_and_only_the_cells_on_the_screen_are_written(orange):
    values = np.arange(3000) % 150
    data = table_of(np.column_stack([values, values]), (values < 75) ^ (np.arange(3000) < 300), 150)
    widget = showing(orange, data, **TEXTBOOK)
    with patch.object(widget.table, "text", wraps=widget.table.text) as written:
        click(widget.view, 2)
        widget.grab()
    assert (widget.table.rowCount(), widget.table.columnCount()) == (300, 152)
    assert 0 < written.call_count < 1000
    assert "And 267 more lines." in orange.report(widget)


def test_a_cell_is_shaded_by_its_probability(orange):
    table = showing(orange, weather(), **TEXTBOOK).table
    cells = [(row, table.columnCount() - 1) for row in range(table.rowCount())]
    opacities = [table.index(*cell).data(Qt.BackgroundRole).alphaF() for cell in cells]
    probabilities = [float(table.text(*cell).split()[0]) for cell in cells]
    np.testing.assert_allclose(opacities, 0.55 * np.array(probabilities), atol=0.01)
