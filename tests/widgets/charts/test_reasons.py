"""Weight of Evidence on whole tables: the Reasons output, and the list of rows."""

import threading
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from AnyQt.QtCore import Qt
from Orange.data import ContinuousVariable, Domain, Table, table_from_frame

from orangecontrib.weightedbayes import ScorecardModel, WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.widgets import owweightofevidence
from orangecontrib.weightedbayes.widgets.evidence import scored
from orangecontrib.weightedbayes.widgets.evidence.row_list import NAME, PROBABILITY, ROW
from tests.scorecard.known_effects import loans
from tests.tables import mixed, probs, weather
from tests.widgets.charts.looking import choose, drawn_texts, names

HEART, WEATHER, ZOO = Table("heart_disease"), weather(), Table("zoo")
KL = WeightedNaiveBayesLearner()


def listed(widget, column):
    rows = widget.row_view.model()
    return [rows.index(i, column).data() for i in range(rows.rowCount())]


def search(orange, widget, text):
    before = listed(widget, ROW)
    widget.search_edit.setText(text)
    orange.process_events(lambda: listed(widget, ROW) != before)


@pytest.fixture
def all_in_background(monkeypatch):
    monkeypatch.setattr(owweightofevidence, "FEW_CELLS", 0)


def test_the_first_days_reasons_by_hand(orange, evidence_widget):
    widget = evidence_widget(WeightedNaiveBayesLearner("uniform")(WEATHER), WEATHER)
    table = orange.output(widget.Outputs.reasons)
    assert table.domain.variables == WEATHER.domain.variables and list(table.ids) == [*WEATHER.ids]
    assert [str(table[0][f"Reason {k}"]) for k in (1, 2, 3)] == [
        "outlook",
        "humidity",
        "temperature",
    ]
    assert (table[0]["Prediction"], table[0]["Value 1"]) == ("no", "sunny")
    sunny, overcast, rainy = np.log([(4 / 8) / (3 / 12), (1 / 8) / (5 / 12), (3 / 8) / (4 / 12)])
    average = (5 * sunny + 4 * overcast + 5 * rainy) / 14
    assert table[0]["Effect 1"] == pytest.approx(sunny - average)
    assert table.get_column("Reason 4")[0] == ""  # windy speaks for the other class
    assert not WEATHER.domain.metas and WEATHER.metas.shape == (14, 0)


@pytest.mark.parametrize("target", ["", "v1"])
@pytest.mark.parametrize("data", [mixed(), mixed(missing=0).to_sparse()], ids=["dense", "sparse"])
def test_reasons_in_blocks_are_the_largest_parts(orange, evidence_widget, data, target):
    model = KL(data)
    with patch.object(scored, "BLOCK_CELLS", 100):
        widget = evidence_widget(model, data, for_class=target, n_reasons=1)
        table = orange.output(widget.Outputs.reasons)
    rows, parts = np.arange(len(data)), model.explain(data).contributions
    chosen = np.ones(len(data), int) if target else model(data).astype(int)
    parts = parts - parts.mean(axis=0)
    own = parts[rows, :, chosen]
    effects = (own - (parts.sum(axis=2) - own) / 2).max(axis=1)
    expected = np.where(effects > 1e-12, effects, np.nan)
    np.testing.assert_allclose(table.get_column("Effect 1"), expected)
    np.testing.assert_equal(table.get_column("Prediction"), model(data))
    probabilities = table.get_column("P(v1)" if target else "Probability")
    np.testing.assert_allclose(probabilities, probs(model, data)[rows, chosen])


def test_reasons_follow_the_class_but_not_the_row(orange, evidence_widget):
    widget = evidence_widget(KL(ZOO), ZOO)
    first = orange.output(widget.Outputs.reasons)
    widget.row_view.selectRow(7)
    assert orange.output(widget.Outputs.reasons) is first
    choose(widget.for_combo, "bird")
    widget.controls.n_reasons.setValue(1)
    again = orange.output(widget.Outputs.reasons)
    assert names(again.domain.metas)[:3] == ["name", "Prediction", "P(bird)"]
    orange.send_signal(widget.Inputs.data, again)
    assert "Reason 1 (1)" in orange.output(widget.Outputs.reasons).domain


def test_a_large_table_is_predicted_off_the_gui_thread(orange, evidence_widget, all_in_background):
    model, threads, opened = KL(ZOO), [], threading.Event()
    match = model.match

    def held_match(data):
        threads.append(threading.get_ident())
        assert opened.wait(60)
        return match(data)

    model.match = held_match
    widget = evidence_widget(model, ZOO[:50], row_index=3)
    assert widget.isInvalidated() and drawn_texts(widget) == ["Predicting the rows…"]
    orange.send_signal(widget.Inputs.data, ZOO[2:20])
    opened.set()
    assert len(orange.output(widget.Outputs.reasons)) == len(listed(widget, ROW)) == 18
    assert drawn_texts(widget)[0].startswith("Row 2 (bear)")
    assert orange.output(widget.Outputs.evidence) is not None
    assert threading.get_ident() not in threads


def test_messages_come_from_the_background_too(orange, evidence_widget, all_in_background):
    first, *others = WEATHER.domain.attributes
    renamed = Table.from_numpy(Domain([first.copy(name="outlok"), *others]), WEATHER.X)
    widget = evidence_widget(KL(WEATHER), renamed)
    orange.finish_task(widget)
    assert "'outlook' (is it 'outlok'?)" in orange.messages(widget)[0]
    orange.send_signal(widget.Inputs.data, ZOO)
    assert orange.output(widget.Outputs.reasons) is None
    (message,) = orange.messages(widget)
    assert "none of the model's attributes" in message


def test_the_list_is_sorted_by_the_chosen_classs_probability(orange, evidence_widget):
    model = KL(HEART)
    widget = evidence_widget(model, HEART, for_class="1", row_index=5)
    view, expected = widget.row_view, probs(model, HEART)[:, 1]
    assert view.model().headerData(PROBABILITY, Qt.Horizontal) == "P(1)"
    view.sortByColumn(PROBABILITY, Qt.DescendingOrder)
    assert listed(widget, PROBABILITY) == [f"{p:.2f}" for p in np.sort(expected)[::-1]]
    assert listed(widget, ROW)[view.currentIndex().row()] == "6"
    view.selectRow(0)
    assert widget.row_index == expected.argmax()
    choose(widget.for_combo, "0")
    assert listed(widget, ROW)[0] == str(expected.argmin() + 1)
    assert widget.row_index == expected.argmax()


def test_rows_are_found_by_name_class_and_number(orange, evidence_widget):
    widget = evidence_widget(KL(ZOO), ZOO)
    search(orange, widget, "SEA")
    widget.row_view.sortByColumn(NAME, Qt.DescendingOrder)
    assert listed(widget, NAME) == sorted((n for n in ZOO.metas[:, 0] if "sea" in n), reverse=True)
    assert widget.row_index == 0
    widget.row_view.selectRow(0)
    assert "(seawasp)" in drawn_texts(widget)[0]
    search(orange, widget, "91")
    assert listed(widget, NAME) == ["tortoise"]
    search(orange, widget, "insect")
    assert {"flea", "wasp"} <= set(listed(widget, NAME))


def test_a_meta_that_numbers_the_rows_names_them(evidence_widget):
    numbers = 104.0 - np.arange(14)
    data = WEATHER.add_column(ContinuousVariable("p"), numbers / 200, to_metas=True)
    assert evidence_widget(KL(WEATHER), data).row_view.isColumnHidden(NAME)
    widget = evidence_widget(KL(WEATHER), data.add_column(ContinuousVariable("id"), numbers, True))
    widget.row_view.sortByColumn(NAME, Qt.AscendingOrder)
    assert listed(widget, NAME) == [str(number) for number in range(91, 105)]


def test_reasons_by_attribute_at_the_models_cutoff(orange, evidence_widget):
    card = loans().with_cutoff("good", 0.9)
    rows = pd.DataFrame({"amount": [5.0, 500.0], "job": pd.Categorical(["cook", "cook"])})
    widget = evidence_widget(
        ScorecardModel.from_scorecard(card), table_from_frame(rows), for_class="bad", row_index=1
    )
    assert orange.output(widget.Outputs.reasons).get_column("Reason 2")[1] == "amount × job"
    widget.controls.by_attribute.click()
    table = orange.output(widget.Outputs.reasons)
    assert table.get_column("Reason 2")[1] == ""
    # The pair has 0.07 here. Its mean is 0.04, for such amounts 0.065, and for cooks 0.0475.
    share = ((0.065 - 0.04) + (0.07 - 0.0475)) / 2
    assert table.get_column("Effect 1")[1] == pytest.approx((2 - 0.1) + share)
    widget.row_view.selectRow(0)
    assert "P(good) reaches the threshold of 0.9" in widget.view.chart.conclusion
    assert "predicted if P(good) ≥ 0.9" in orange.report(widget)
