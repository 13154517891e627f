"""What a lesson needs to see: the factor, chance, P(a | c) and a row's sum."""

import math

import numpy as np
import pytest
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table
from Orange.preprocess import Continuize
from Orange.preprocess.score import GainRatio

from orangecontrib.weightedbayes import (
    CompactNaiveBayesLearner,
    PairwiseNaiveBayesLearner,
    RefinedNaiveBayesLearner,
    SelectiveNaiveBayesLearner,
    WeightedNaiveBayesLearner,
)
from orangecontrib.weightedbayes.widgets.owweightofevidence import OWWeightOfEvidence
from tests.tables import mixed, noisy_copies, probs, table_of, weather
from tests.widgets.charts.looking import drawn_texts, tooltip_of

WEATHER, ZOO, KL = weather(), Table("zoo"), WeightedNaiveBayesLearner()


@pytest.fixture(scope="module")
def copies():
    y = np.arange(200) % 2
    return table_of(noisy_copies(y, 1, 2, 0.5, np.random.RandomState(0)).repeat(12, axis=1), y, 2)


def number(text):
    return float(text.rpartition("= ")[2].replace("−", "-"))


def test_small_weights_fill_the_axis_and_end_with_the_factor(weights_widget, copies):
    model = KL(copies)
    widget, factor = weights_widget(model), model.scorecard.about.factor
    texts = drawn_texts(widget)
    assert factor < 0.15 and "plain naive Bayes has 1 →" in texts and "1" not in texts
    chart = widget.derivation_view.chart
    assert chart.conclusion == f"Weight = {factor:g} (the factor) × 1.0000 = {factor:.4f}"
    assert "repeat each other" in chart.notes[-1]


def test_the_marks_are_the_mean_weights_of_shuffled_columns(weights_widget):
    random, outlook = np.random.RandomState(0), WEATHER.get_column("outlook")
    shuffled = table_of(
        np.transpose([random.permutation(outlook) for _ in range(600)]), WEATHER.Y, 3
    )
    model = WeightedNaiveBayesLearner(scaling="none")(WEATHER)
    chance = model.weights_frame()["Chance weight"]["outlook"]
    assert chance == pytest.approx(np.mean(GainRatio()(shuffled)), rel=0.1)
    widget = weights_widget(model)
    assert widget.weights_view.chart.series[0].chance[0] == chance
    assert f"{chance:.3f}" in tooltip_of(widget.weights_view.rows, 0)
    texts = drawn_texts(widget)
    assert texts[texts.index("temperature") :][1:3] == ["0.019", "less than by chance"]
    widget.controls.show_chance.click()
    assert "shuffled" not in " ".join(drawn_texts(widget))


def test_the_table_by_class_has_room_for_seven(weights_widget):
    widget = weights_widget(KL(ZOO), selection_method=2, selected_names=["milk"])
    widget.resize(1100, 800)
    assert "Table by class" in widget.derivation_view.chart.notes[0]
    widget.controls.by_class.click()
    texts = drawn_texts(widget)
    assert set(ZOO.domain.class_var.values) <= set(texts)
    assert {"41", f"{42 / 43:.3f}", f"{1 / 22:.3f}"} <= set(texts)


@pytest.mark.parametrize("binning, said", [("mdl", True), ("equal-frequency", False)])
def test_it_says_what_to_choose_when_binning_finds_no_cut(weights_widget, binning, said):
    degrees = [85, 80, 83, 70, 68, 65, 64, 72, 69, 75, 75, 72, 81, 71]
    model = WeightedNaiveBayesLearner(discretization=binning)(table_of(np.c_[degrees], WEATHER.Y))
    assert ("Equal frequency" in " ".join(weights_widget(model).weights_view.chart.notes)) == said


def test_no_other_binning_is_offered_for_a_column_of_blanks(weights_widget):
    texts = drawn_texts(weights_widget(KL(table_of(np.full((14, 1), np.nan), WEATHER.Y))))
    assert "all values missing" in texts and "Equal frequency" not in " ".join(texts)


def test_a_fitted_models_weight_is_its_mean_effect_over_the_largest(weights_widget):
    chart = weights_widget(RefinedNaiveBayesLearner()(mixed())).weights_view.chart
    (bars,) = chart.series
    np.testing.assert_allclose(bars.weights, bars.mean_effects / bars.mean_effects.max())
    assert "mean effect" in chart.notes[0]


def test_the_first_days_sum_by_hand(evidence_widget):
    weights = {"outlook": 0.5, "temperature": 1, "humidity": 1, "windy": 0}
    widget = evidence_widget(WeightedNaiveBayesLearner(weights)(WEATHER), WEATHER)
    widget.controls.show_sum.click()
    _, prior, outlook, *_, score, _ = map(widget.view.chart.cells, range(8))
    assert [text for text in drawn_texts(widget) if text[:2] == "c "] == ["c = yes", "c = no"]
    assert prior[3:] == ["10/16 = 0.6250", "−0.470", "6/16 = 0.3750", "−0.981"]
    assert outlook[:3] == ["outlook", "sunny", "0.500"]
    assert outlook[3:] == ["3/12 = 0.2500", "−0.693", "4/8 = 0.5000", "−0.347"]
    yes = math.log(10 / 16 * (3 / 12) ** 0.5 * 3 / 12 * 4 / 11)
    assert number(score[4]) == pytest.approx(yes, abs=0.0005)
    assert {"3/12 = 0.2500", "−0.693", *score} <= {"", *drawn_texts(widget)}


@pytest.mark.parametrize(
    "learner, data",
    [
        (KL, ZOO),
        (WeightedNaiveBayesLearner(missing="learn", class_weight="balanced"), mixed(missing=0.4)),
        (WeightedNaiveBayesLearner(preprocessors=[Continuize()]), mixed()),
        (SelectiveNaiveBayesLearner(), mixed(missing=0.4)),
    ],
    ids=["7 classes", "blanks and class weights", "preprocessed", "selective"],
)
def test_every_class_has_its_sum_which_gives_the_prediction(evidence_widget, learner, data):
    model = learner(data)
    chart = evidence_widget(model, data, show_sum=True, n_shown=3).view.chart
    rows = [chart.cells(row) for row in range(chart.n_rows)]
    starts = [i for i, row in enumerate(rows) if not row[0]]
    scores = {}
    for block in np.split(np.arange(len(rows)), starts[1:]):
        _, *lines, total, _ = (rows[i] for i in block)
        for place, target in enumerate(chart.classes_in(block[0])):
            i = 4 + 2 * place
            scores[data.domain.class_var.values[target]] = number(total[i])
            assert sum(number(line[i]) for line in lines) == pytest.approx(
                number(total[i]), abs=0.01
            )
            for line in (line for line in lines if line[2] and line[i - 1] != "–"):
                product = number(line[2]) * math.log(number(line[i - 1]))
                assert number(line[i]) == pytest.approx(product, abs=0.03)
    odds = np.exp([scores[name] for name in data.domain.class_var.values])
    np.testing.assert_allclose(odds / odds.sum(), probs(model, data)[0], atol=0.001)


def test_a_fitted_model_keeps_its_waterfall(evidence_widget):
    widget = evidence_widget(RefinedNaiveBayesLearner()(WEATHER), WEATHER, show_sum=True)
    assert "Contribution" in drawn_texts(widget) and not widget.controls.show_sum.isEnabled()


@pytest.mark.parametrize("learner", [WeightedNaiveBayesLearner, PairwiseNaiveBayesLearner])
@pytest.mark.parametrize("name", ["a0", "A0"])
def test_an_unseen_value_is_named_and_is_no_blank(evidence_widget, learner, name):
    X = np.random.RandomState(0).randint(3, size=(400, 2))
    y = (X[:, 0] == 2) ^ (X[:, 1] == 0)
    model = learner(missing="learn")(table_of(np.where(X == 2, np.nan, X), y, 2))
    domain = Domain([DiscreteVariable("a1", ["v0"])], metas=[StringVariable(name)])
    widget = evidence_widget(model, Table.from_list(domain, [["v0", "new"]]), show_sum=True)
    pushes = [push for push in widget.evidence.parts if "a0" in push.name]
    assert len(pushes) == 1 + len(model.scorecard.pairs)
    for push in pushes:
        assert "new" in push.value and push.size == 0 and "no evidence" in push.remark
    assert "new" in drawn_texts(widget) and "(missing)" not in " ".join(drawn_texts(widget))


@pytest.fixture(scope="module")
def customers():
    """An identifier, 20 common and 200 rare shops, and a column that is 1 or blank."""
    random, y = np.random.RandomState(0), np.arange(600) % 2
    shops = np.r_[np.arange(200), 200 + np.arange(400) % 20]
    ticks = np.where(random.rand(600) < 0.2 + 0.6 * y, 1, np.nan)
    columns = [
        DiscreteVariable("email", [f"m{i}" for i in range(600)]),
        DiscreteVariable("shop", [f"s{i}" for i in range(220)]),
        ContinuousVariable("ticked"),
        ContinuousVariable("noise"),
    ]
    X = np.c_[np.arange(600), shops, ticks, random.rand(600)]
    return Table.from_numpy(Domain(columns, DiscreteVariable("y", "ny")), X, y)


def test_identifiers_rare_categories_and_ticks(weights_widget, evidence_widget, customers):
    model = KL(customers)
    texts = drawn_texts(weights_widget(model, selection_method=2, selected_names=["ticked"]))
    assert "left out of the model" in texts[texts.index("email") :][:4] and "(missing)" in texts
    figures = model.values_frame().loc["ticked"]
    assert list(figures.index) == ["1", "(missing)"] and figures["Count"].sum() == 600
    scores = model.attribute_weights["ticked"] * np.log(figures["P(a | y)"])
    np.testing.assert_allclose(scores, figures["Score(y)"])

    row = int(np.isnan(customers.get_column("ticked")).argmax())
    widget = evidence_widget(model, customers, row_index=row)
    pushes = {push.name: push for push in widget.evidence.parts}
    assert (pushes["shop"].value, pushes["shop"].bin) == (f"s{row}", "(other)")
    assert pushes["ticked"].value == "(missing)" and pushes["ticked"].size > 0.5
    assert pushes["email"][1:4] == (f"m{row}", 0, "weight 0: left out of the model")


def test_a_compact_model(weights_widget, evidence_widget, customers):
    model = CompactNaiveBayesLearner(max_lines=2)(customers)
    assert "in no line" in drawn_texts(weights_widget(model))
    table = evidence_widget(model, customers).evidence.table()
    assert table.get_column("Probability")[-1] == pytest.approx(probs(model, customers)[0].max())
    for rule in model.scorecard.points_frame()["rule"]:
        assert rule.split()[0] in model.summary() and rule.split()[0] in model._repr_html_()


def test_long_names_are_whole_where_there_is_room(either_widget):
    name = "How many times in the last twelve months was a payment late"
    first, *others = WEATHER.domain.attributes
    data = WEATHER.transform(Domain([first.renamed(name), *others], WEATHER.domain.class_var))
    assert name in drawn_texts(either_widget(KL(data), data))


@pytest.mark.parametrize("name", ["iris", "heart_disease", "zoo"])
def test_a_narrow_sum_keeps_its_names_and_all_its_classes(orange, evidence_widget, name):
    data = Table(name)
    widget = evidence_widget(KL(data), data, show_sum=True, limit_shown=False)
    widget.resize(800, 560)
    orange.process_events()
    chart, (left, right) = widget.view.chart, widget.view.chart.places[0]
    assert chart.width < 420 and chart.places[-1][1] <= chart.right
    names = ["Prior P(c)", "Product, and sum", *(v.name for v in data.domain.attributes)]
    assert right - left >= max(map(chart.style.label_font.width, names))
    rows = range(widget.view.rows.model().rowCount())
    assert len({i for row in rows for i in chart.classes_in(row)}) == len(
        data.domain.class_var.values
    )


def test_a_window_opens_as_large_as_the_screen_allows(orange):
    widget = orange.create_widget(OWWeightOfEvidence)
    widget.show()
    assert 0.8 < widget.width() / widget.screen().availableGeometry().width() < 1


def test_weights_of_two_kinds_are_told_apart(weights_widget):
    mixed_kinds = weights_widget(KL(WEATHER), RefinedNaiveBayesLearner()(WEATHER))
    assert "an importance: a mean effect" in mixed_kinds.weights_view.chart.notes[-1]
    alike = weights_widget(KL(WEATHER), SelectiveNaiveBayesLearner()(WEATHER))
    assert "mean effect" not in " ".join(alike.weights_view.chart.notes)
