"""Weight of Evidence: its parts add up, and it compares the right classes of the right row."""

import numpy as np
import pytest
from Orange.data import DiscreteVariable, Domain, StringVariable, Table
from Orange.evaluation import TestOnTrainingData as OnTrainingData
from Orange.preprocess import Discretize, Impute
from Orange.widgets.evaluate.owconfusionmatrix import OWConfusionMatrix
from scipy.special import expit, softmax

from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
from tests.tables import each_learner, mixed, probs, table_of, weather
from tests.widgets.charts.looking import choose, drawn_texts, names, tooltip_of

WEATHER, ZOO = weather(), Table("zoo")
KL, PLAIN = WeightedNaiveBayesLearner(), WeightedNaiveBayesLearner("uniform")


def column(orange, widget, name):
    table = orange.output(widget.Outputs.evidence)
    return dict(zip(table.get_column("Feature"), table.get_column(name), strict=True))


def sides(widget):
    return widget.evidence.explained, widget.evidence.rival


def test_the_first_day_by_hand(orange, evidence_widget):
    widget = evidence_widget(PLAIN(WEATHER), WEATHER)
    odds_of_no = {
        "(prior)": 6 / 10,
        "outlook": (4 / 8) / (3 / 12),
        "humidity": (5 / 7) / (4 / 11),
        "temperature": (3 / 8) / (3 / 12),
        "windy": (3 / 7) / (7 / 11),
    }
    pushes = column(orange, widget, "Contribution")
    assert list(pushes) == list(odds_of_no)
    assert pushes == pytest.approx({name: np.log(odds) for name, odds in odds_of_no.items()})
    texts = drawn_texts(widget)
    assert texts[0] == "Row 1: predicted no, true no"
    assert texts[texts.index("outlook") :][:4] == ["outlook", "sunny", "+0.693", "0.545"]
    assert texts[texts.index("Prediction") :][:3] == ["Prediction", "+0.868", "0.704"]
    assert texts[-1] == "P(no) = 0.704, P(yes) = 0.296"
    assert "× 2\n" in tooltip_of(widget.view.rows, 1)


@each_learner
@pytest.mark.parametrize("data", [WEATHER, mixed(), ZOO], ids=["2", "3", "7 classes"])
def test_the_parts_add_up_to_the_prediction(orange, evidence_widget, learner, data):
    model, classes = learner(data), data.domain.class_var.values
    widget = evidence_widget(model, data, n_shown=2)
    for row in range(0, 14, 4):
        widget.row_view.selectRow(row)
        expected = probs(model, data)[row]
        for name, probability in zip(classes, expected, strict=True):
            choose(widget.for_combo, name)
            table = orange.output(widget.Outputs.evidence)
            assert expit(table.get_column("Contribution").sum()) == pytest.approx(
                probability, rel=1e-9
            )
            assert table.get_column("Probability")[-1] == pytest.approx(probability, rel=1e-9)
            assert expit(widget.view.chart.ends[-1]) == pytest.approx(probability, rel=1e-9)
            totals = [table.get_column(f"Score({c})").sum() for c in classes]
            np.testing.assert_allclose(softmax(totals), expected, rtol=1e-9)


def test_the_rival_is_the_true_class_or_else_the_runner_up(evidence_widget):
    data = mixed()
    model = KL(data)
    order = np.argsort(-probs(model, data), axis=1)
    widget = evidence_widget(model, data)
    for place, rival in ((0, 1), (1, 1), (2, 2)):
        row = int(np.flatnonzero(order[:, place] == data.Y)[0])
        widget.row_view.selectRow(row)
        assert sides(widget) == (f"v{order[row, 0]}", f"v{order[row, rival]}")
    unlabelled = evidence_widget(model, data[row : row + 1, :6])
    assert sides(unlabelled) == (f"v{order[row, 0]}", f"v{order[row, 1]}")


def test_the_row_and_the_classes_are_saved(orange, evidence_widget):
    model = KL(ZOO)
    widget = evidence_widget(model, ZOO)
    widget.row_view.selectRow(90)
    choose(widget.for_combo, "bird")
    choose(widget.against_combo, "fish")
    saved = orange.saved_settings(widget)
    reopened = evidence_widget(model, ZOO, **saved)
    assert sides(reopened) == ("bird", "fish")
    assert reopened.row_view.currentIndex().row() == 90
    assert drawn_texts(reopened)[0].startswith("Row 91 (tortoise)")
    assert sides(evidence_widget(KL(WEATHER), WEATHER, **saved)) == ("no", "yes")
    choose(widget.against_combo, "bird")
    assert sides(widget) == ("bird", "reptile")


def test_the_chosen_row_is_followed_into_new_data(orange, evidence_widget):
    widget = evidence_widget(KL(ZOO), ZOO, row_index=90)
    for data, row in ((None, -1), (ZOO[80:], 10), (ZOO[:50], 0)):
        orange.send_signal(widget.Inputs.data, data)
        assert widget.row_view.currentIndex().row() == row
        assert (orange.output(widget.Outputs.evidence) is None) == (data is None)
    assert "aardvark" in drawn_texts(widget)[0]


def test_weak_attributes_are_drawn_as_one(orange, evidence_widget):
    widget = evidence_widget(KL(ZOO), ZOO, n_shown=3)
    pushes = list(column(orange, widget, "Contribution").values())
    assert len(pushes) == 1 + 16 + 1
    assert widget.view.chart.parts[4][:3] == (
        "13 more attributes",
        "",
        pytest.approx(sum(pushes[4:-1])),
    )
    widget.controls.limit_shown.click()
    assert set(names(ZOO.domain.attributes)) <= set(drawn_texts(widget))


def test_the_list_gives_true_and_predicted_classes(evidence_widget):
    data = mixed(600)
    model = KL(data)
    rows = evidence_widget(model, data).row_view.model()
    listed = [[int(rows.index(i, j).data()[1:]) for j in (2, 3)] for i in range(600)]
    np.testing.assert_equal(listed, np.column_stack([data.Y, model(data)]))
    sureness = [float(rows.index(i, 4).data()) for i in range(600)]
    np.testing.assert_allclose(sureness, probs(model, data).max(axis=1), atol=0.0051)


def test_a_confusion_matrix_cell_is_explained(orange, evidence_widget):
    iris = Table("iris")
    matrix = orange.create_widget(OWConfusionMatrix)
    orange.send_signal(
        matrix.Inputs.evaluation_results, OnTrainingData(store_data=True)(iris, [KL])
    )
    matrix.select_wrong()
    wrong = orange.output(matrix.Outputs.selected_data)
    widget = evidence_widget(KL(iris), wrong)
    assert sides(widget) == (str(wrong[0][wrong.domain.metas[0]]), str(wrong[0].get_class()))


def test_reordered_and_unseen_categories(orange, evidence_widget):
    model = KL(WEATHER)
    usual = column(orange, evidence_widget(model, WEATHER), "Contribution")
    columns = [DiscreteVariable(v.name, ("new", *v.values[::-1])) for v in WEATHER.domain.variables]
    rows = [["sunny", "hot", "high", "no", "no"], ["new", "hot", np.nan, "no", "new"]]
    widget = evidence_widget(model, Table.from_list(Domain(columns[3::-1], columns[4]), [
        row[3::-1] + row[4:] for row in rows
    ]))  # fmt: skip
    assert column(orange, widget, "Contribution") == usual
    assert widget.evidence.true == "no"

    widget.row_view.selectRow(1)
    pushes = {push.name: push[1:4] for push in widget.evidence.parts}
    assert pushes["outlook"] == ("new", 0, "unseen: no evidence")
    assert pushes["humidity"] == ("(missing)", 0, "no evidence")
    assert "No training row was 'new', so the model never predicts it." in drawn_texts(widget)


def test_a_declared_class_with_no_rows_is_left_out(orange, evidence_widget):
    data = table_of([[0], [0], [1], [1]], [0, 0, 2, 2], 2)
    widget = evidence_widget(KL(data), data, for_class="v1")
    assert [widget.for_combo.itemText(i) for i in (1, 2, 3)] == ["v0", "v2", ""]
    assert column(orange, widget, "Probability") == pytest.approx({"(prior)": 0.5, "a0": 0.75})


def test_values_are_the_users_unless_binned_upstream(orange, evidence_widget):
    iris = Table("iris")
    assert column(orange, evidence_widget(KL(iris), iris), "Value")["petal length"] == "1.4"
    binned = Discretize()(iris)
    for data in (iris, binned):
        widget, cells = evidence_widget(KL(binned), data), data[0]
        assert column(orange, widget, "Value")["petal length"] == str(cells["petal length"])
        reasons = orange.output(widget.Outputs.reasons)[0]
        assert reasons["Value 1"].value == str(cells[reasons["Reason 1"].value])
        assert KL(binned).reasons(data, "Iris-setosa")["value 1"][0] == reasons["Value 1"].value
        widget.controls.show_sum.click()
        assert widget.view.chart.cells(4)[1].startswith(str(cells["petal length"]))


def test_lacking_columns_are_named(orange, evidence_widget):
    widget = evidence_widget(KL(WEATHER), WEATHER[:, 1:])
    (message,) = orange.messages(widget)
    assert "'outlook'" in message and widget.Error.unfit_data.is_shown()
    assert orange.output(widget.Outputs.evidence) is None


def test_a_class_chosen_as_its_own_rival_is_replaced_with_a_note(evidence_widget):
    widget = evidence_widget(PLAIN(WEATHER), WEATHER, against_class="no")
    assert sides(widget) == ("no", "yes") and "with itself" in " ".join(drawn_texts(widget))
    choose(widget.against_combo, "yes")
    assert "with itself" not in " ".join(drawn_texts(widget))


def test_an_imputed_value_is_marked(orange, evidence_widget):
    data = mixed()
    rows = data[np.isnan(data.X[:, 0])]
    imputing = WeightedNaiveBayesLearner(preprocessors=[Impute()])
    for learner, value in (KL, "(missing)"), (imputing, "(missing), imputed"):
        assert column(orange, evidence_widget(learner(data), rows), "Value")["a0"] == value


def test_categories_that_came_as_text_are_evidence(orange, evidence_widget):
    domain = Domain(WEATHER.domain.attributes[1:], metas=[StringVariable("outlook")])
    day = Table.from_list(domain, [["hot", "high", "no", "sunny"]])
    widget = evidence_widget(PLAIN(WEATHER), day)
    assert column(orange, widget, "Contribution")["outlook"] == pytest.approx(np.log(2))
    assert not orange.messages(widget)
