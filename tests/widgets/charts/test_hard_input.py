"""Both widgets on input at the edges: no crash, no stale output, and names that stay text."""

from html import escape
from unittest.mock import patch

import numpy as np
import pytest
from Orange.classification import NaiveBayesLearner
from Orange.data import DiscreteVariable, Domain, Table, TimeVariable

from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
from tests.tables import each_learner, mixed, noisy_copies, probs, table_of, weather
from tests.widgets.charts.looking import click, drawn_texts, names, shown, tooltip_of

pytestmark = pytest.mark.filterwarnings("ignore::orangecontrib.weightedbayes.DataWarning")

KL, WEATHER = WeightedNaiveBayesLearner(), weather()
MARKUP = "<b>x</b> a&b"


def many_classes():
    y = np.arange(1400) % 700
    return table_of(np.column_stack([y % 5, y % 7]), y, 7)


def times():
    domain = Domain([TimeVariable("day", have_date=True)], DiscreteVariable("y", "ab"))
    return Table.from_numpy(domain, 86400.0 * np.arange(40)[:, None], np.arange(40) // 20)


HARD = {
    "no attributes": lambda: WEATHER.transform(Domain([], WEATHER.domain.class_var)),
    "one class": lambda: table_of([[0], [1], [1]], [0, 0, 0], 2),
    "one row": lambda: table_of([[1, 2]], [1], [2, None]),
    "class with no rows": lambda: table_of([[0], [1], [1]], [0, 2, 3], 2),
    "700 classes": many_classes,
    "constant and missing": lambda: table_of([[1, np.nan, np.nan]] * 3, [0, 1, 1], [2, 2, None]),
    "infinities": lambda: table_of([[np.inf]] * 9 + [[-np.inf]] * 9, [0] * 9 + [1] * 9),
    "sparse": lambda: mixed(missing=0).to_sparse(),
    "times": times,
}


def main_output(orange, widget):
    outputs = widget.Outputs
    return orange.output(getattr(outputs, "evidence", None) or outputs.reduced_data)


@each_learner
@pytest.mark.parametrize("case", HARD)
def test_hard_tables(orange, weights_widget, evidence_widget, learner, case):
    data = HARD[case]()
    model = learner(data)
    weights = weights_widget(model, selection_method=1)
    assert set(model.attribute_weights) <= set(drawn_texts(weights))
    assert list(orange.output(weights.Outputs.scores).X[:, 0]) == [*model.part_weights.values()]
    if data.domain.attributes:
        reduced = main_output(orange, weights)
        for variable in data.domain.variables:
            np.testing.assert_equal(reduced.get_column(variable), data.get_column(variable))

    evidence = evidence_widget(model, data)
    probability = main_output(orange, evidence).get_column("Probability")[-1]
    assert probability == pytest.approx(probs(model, data)[0].max())
    for widget in (weights, evidence):
        assert not orange.messages(widget)
        assert "<img" in orange.report(widget)
        assert not [text for text in drawn_texts(widget) if "nan" in text]


@pytest.mark.parametrize("case", HARD)
def test_hard_tables_as_the_textbook_has_them(weights_widget, evidence_widget, case):
    data = HARD[case]()
    model = KL(data)
    table = drawn_texts(weights_widget(model, by_class=True))
    sums = drawn_texts(evidence_widget(model, data, show_sum=True))
    assert "Product, and sum" in sums and ("all (prior)" in table) == bool(model.scorecard.features)
    assert not [text for text in (*table, *sums, model.summary()) if "nan" in text]


def test_five_thousand_attributes(orange, weights_widget, evidence_widget):
    y = np.arange(60) % 3
    data = table_of(noisy_copies(y, 5000, 3, 0.7, np.random.RandomState(0)), y, 3)
    model = KL(data)
    widget = weights_widget(model, show_derivation=False)
    view = widget.weights_view
    with patch.object(view.chart, "paint_row", wraps=view.chart.paint_row) as paint:
        view.rows.scrollToBottom()
        view.grab()
    assert 4999 in [call.args[1] for call in paint.call_args_list]
    assert paint.call_count < 100
    click(view, 4999)
    (name,) = names(orange.output(widget.Outputs.features))
    assert model.attribute_weights[name] == min(model.attribute_weights.values())
    texts = drawn_texts(widget)
    assert f"… and {5000 - sum(text in data.domain for text in texts):,} more" in texts

    table = main_output(orange, evidence_widget(model, data))
    assert len(table) == 5002
    assert np.isfinite(table.X).all()
    assert table.get_column("Probability")[-1] == 1


def test_removing_the_model_clears_everything(orange, either_widget):
    widget = either_widget(KL(WEATHER), WEATHER)
    assert main_output(orange, widget) is not None
    key = [0] if hasattr(widget.Outputs, "scores") else []
    orange.send_signal(widget.Inputs.model, None, *key)
    assert all(orange.get_output(s.name, widget) is None for s in widget.get_signals("outputs"))
    assert "outlook" not in drawn_texts(widget)
    assert "<img" not in orange.report(widget)


def test_a_model_of_another_kind(orange, either_widget):
    other = NaiveBayesLearner()(WEATHER)
    other.name = MARKUP
    widget = either_widget(other, WEATHER)
    (message,) = map(shown, orange.messages(widget))
    assert "use Weighted Naive Bayes" in message and MARKUP in message
    assert main_output(orange, widget) is None
    key = [0] if hasattr(widget.Outputs, "scores") else []
    orange.send_signal(widget.Inputs.model, KL(WEATHER), *key)
    assert not orange.messages(widget)


def test_other_models_do_not_hide_ours(weights_widget):
    widget = weights_widget(NaiveBayesLearner()(WEATHER), KL(WEATHER))
    assert widget.Error.other_model.is_shown()
    assert widget.selection[0] == "outlook"


def test_incompatible_and_empty_data(orange, either_widget):
    widget = either_widget(KL(WEATHER), WEATHER)
    orange.send_signal(widget.Inputs.data, Table("iris"))
    widget.grab()
    assert "'outlook'" in orange.messages(widget)[0]
    assert main_output(orange, widget) is None
    orange.send_signal(widget.Inputs.data, WEATHER[:0])
    assert not main_output(orange, widget)
    assert not orange.messages(widget)


def test_a_column_of_another_type_is_refused(orange, evidence_widget):
    widget = evidence_widget(KL(table_of([[0], [1]], [0, 1], 2)), table_of([[0], [1]], [0, 1]))
    assert "'a0' holds numbers" in orange.messages(widget)[0]
    assert main_output(orange, widget) is None


def test_reduced_data_keeps_the_datas_own_categories(orange, weights_widget):
    outlook = DiscreteVariable("outlook", ["foggy", "rainy", "sunny"])
    data = Table.from_list(Domain([], metas=[outlook]), [["sunny"], ["foggy"]])
    widget = weights_widget(KL(WEATHER), data=data, n_best=2)
    assert [str(row[0]) for row in main_output(orange, widget)] == ["sunny", "foggy"]
    assert "'humidity'" in orange.messages(widget)[0]


def test_names_stay_text(orange, either_widget):
    values = [MARKUP, "환자"]
    target = DiscreteVariable("<i>y</i>", values)
    domain = Domain(
        [DiscreteVariable(MARKUP, values), DiscreteVariable("<u>z</u>", values)], target
    )
    data = Table.from_numpy(domain, np.array([[0, 0], [1, 0], [1, 1.0]]), np.array([0, 1, 1.0]))
    model = KL(data)
    model.name = MARKUP
    widget = either_widget(model, data)
    assert drawn_texts(widget).count(MARKUP) >= 2
    assert "환자" in " ".join(drawn_texts(widget))
    for view in widget.views:
        assert any(MARKUP in tooltip_of(view.rows, row) for row in (0, 1))
    report = orange.report(widget)
    assert escape(MARKUP) in report and "<b>x" not in report and "<u>" not in report
    orange.send_signal(widget.Inputs.data, data[:, 1:])
    assert MARKUP in shown(orange.messages(widget)[0])
