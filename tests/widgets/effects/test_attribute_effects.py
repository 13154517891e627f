"""Attribute Effects, driven with the mouse."""

import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse as sp
from AnyQt.QtCore import QPoint, Qt
from AnyQt.QtGui import QColor, QImage, QPalette
from AnyQt.QtTest import QTest
from Orange.classification import MajorityLearner, ThresholdClassifier
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table

from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.features import Categorical
from orangecontrib.weightedbayes.learners import ScorecardModel
from orangecontrib.weightedbayes.report.plotting.theme import NEW_ROWS
from orangecontrib.weightedbayes.widgets.effects.selection import stored
from orangecontrib.weightedbayes.widgets.effects.view import EffectView, tooltip
from orangecontrib.weightedbayes.widgets.owattributeeffects import OWAttributeEffects
from tests.scorecard.known_effects import HOSTILE, hostile, loans, random_card, words
from tests.tables import each_learner, mixed

SAVED = Path(__file__).parents[2] / "saved" / "0.1.0"
model_of = ScorecardModel.from_scorecard


def applicants():
    """The categories are in another order than the model's."""
    domain = Domain([DiscreteVariable("job", ["cook", "clerk"]), ContinuousVariable("amount")])
    rows = [[0, 5], [1, 99], [1, 100], [0, 299], [0, 300], [1, 5000], [1, np.nan], [np.nan, 5]]
    return Table.from_numpy(domain, np.array(rows))


@pytest.fixture
def open_with(orange):
    def make(*models, data=None, **settings):
        widget = orange.create_widget(OWAttributeEffects, stored_settings=settings)
        for i, model in enumerate(models):
            orange.send_signal(widget.Inputs.model, model, i, widget=widget)
        orange.send_signal(widget.Inputs.data, data, widget=widget)
        orange.finish_task(widget)
        return widget

    return make


def drag(widget, start, end=None, keys=Qt.NoModifier, panel=0):
    """Points are in the plot's own units."""
    view = widget.view
    view.draw()
    places = view.panels[panel].axes.transData.transform([start, end or start])
    press, release = (QPoint(round(x), round(view.figure.bbox.height - y)) for x, y in places)
    QTest.mousePress(view, Qt.LeftButton, keys, press)
    QTest.mouseRelease(view, Qt.LeftButton, keys, release)


def selected(orange, widget):
    rows = orange.output(widget.Outputs.selected_data)
    marks = orange.output(widget.Outputs.annotated_data).get_column("Selected")
    assert ([] if rows is None else list(rows.ids)) == list(widget.data.ids[marks == 1])
    return np.flatnonzero(marks).tolist()


def listed(widget):
    return [widget.terms.index(row, 0).data() for row in range(widget.terms.rowCount())]


def test_the_list_the_filter_and_the_overview(open_with):
    widget = open_with(model_of(loans()))
    assert listed(widget) == ["(Overview)", "job", "amount", "amount × job"]
    drag(widget, (500, 0), panel=1)
    assert widget.term.name == "amount" and widget.term_view.currentIndex().row() == 2
    widget.search.setText("JO")
    assert listed(widget)[1:] == ["job", "amount × job"] and widget.term.name == "amount"
    widget.term_view.selectRow(2)
    assert widget.view.panels[0].effects[0].name == "amount × job"


def test_a_range_and_the_blanks_send_their_rows(orange, open_with):
    widget = open_with(model_of(loans()), data=applicants(), term_names=["amount"])
    drag(widget, (200, 0), (700, 1))
    assert selected(orange, widget) == [2, 3, 4, 5]
    drag(widget, (1090, 0), keys=Qt.ControlModifier)
    assert selected(orange, widget) == [2, 3, 4, 5, 6]
    drag(widget, (200, 0), keys=Qt.ControlModifier)
    assert selected(orange, widget) == [4, 5, 6]
    widget.term_view.selectRow(1)
    assert selected(orange, widget) == []
    drag(widget, (0, 1))
    assert selected(orange, widget) == [0, 3, 4]


def test_a_cell_is_kept_in_the_workflow_until_the_bins_change(orange, open_with):
    widget = open_with(model_of(loans()), data=applicants(), term_names=["job", "amount"])
    drag(widget, (2.5, 0.5))
    assert selected(orange, widget) == [5]
    widget = open_with(model_of(loans()), data=applicants(), **orange.saved_settings(widget))
    assert selected(orange, widget) == [5]
    orange.send_signal(widget.Inputs.model, None, 0, widget=widget)
    assert selected(orange, widget) == []
    orange.send_signal(widget.Inputs.model, model_of(loans()), 0, widget=widget)
    assert selected(orange, widget) == [5]
    amount, job = loans().features
    other = replace(loans(), features=(amount.replace(cuts=(100.0, 200.0)), job))
    orange.send_signal(widget.Inputs.model, model_of(other), 0, widget=widget)
    assert selected(orange, widget) == []


def test_data_without_the_attribute_is_pointed_out(orange, open_with):
    widget = open_with(model_of(loans()), data=applicants()[:, "job"], term_names=["amount"])
    drag(widget, (200, 0))
    assert selected(orange, widget) == [] and "amount" in " ".join(orange.messages(widget))


def test_models_are_matched_by_the_names_of_classes_and_values(orange, open_with):
    card = loans()
    job = Categorical("job", ("cook", "pilot", "clerk"))
    other = replace(random_card([job], classes=["bad", "good"]), target="loan")
    models = model_of(card), model_of(other), model_of(hostile())
    widget = open_with(*models, term_names=["job"])
    first, second = widget.view.panels[0].axes.containers
    assert [bar.get_width() for bar in first] == [1, -1, 0]
    scores = other.terms[0].scores[[2, 0, 3]]
    assert [bar.get_width() for bar in second] == pytest.approx(scores[:, 0] - scores[:, 1])
    assert "other classes" in orange.messages(widget)[0]
    widget.model_combo.activated.emit(1)
    assert listed(widget)[1:] == ["job"]


def test_a_pair_is_drawn_for_each_model_with_the_same_axes(open_with):
    card = loans()
    pair = card.pairs[0]
    turned = pair._replace(features=("job", "amount"), scores=pair.scores.swapaxes(0, 1))
    other = replace(card, terms=(*card.terms[:2], turned._replace(counts=None, errors=None)))
    widget = open_with(model_of(card), model_of(other), term_names=["amount", "job"])
    first, second = (panel.axes.collections[0].get_array() for panel in widget.view.panels)
    np.testing.assert_array_equal(first, second)


@each_learner
def test_all_classes_or_one(open_with, learner):
    widget = open_with(learner(mixed()), term_names=["a3"])
    assert [effect.target for effect in widget.view.panels[0].effects] == ["v0", "v1", "v2"]
    widget.class_combo.activated.emit(2)
    (effect,) = widget.view.panels[0].effects
    assert effect.target == "v1"
    # Lines are chosen among thousands, so intervals of their points would claim too much.
    assert effect.margins is None if hasattr(learner, "max_lines") else effect.margins.any()
    widget.controls.show_intervals.click()
    assert widget.view.panels[0].effects[0].margins is None


def test_a_word_opens_from_the_overview_and_selects_sparse_rows(orange, open_with):
    model = model_of(words(2000))
    X = sp.random(60, 2000, 0.2, "csr", random_state=0)
    widget = open_with(model, data=Table.from_numpy(Domain(model.original_domain.attributes), X))
    drag(widget, (0, 2))
    assert widget.term.name == listed(widget)[3]
    drag(widget, (0, 1))
    assert selected(orange, widget) == X[:, int(widget.term.name[1:])].nonzero()[0].tolist() != []


@pytest.mark.parametrize("name", ["refined", "absent-class", "preprocessors"])
def test_models_of_the_first_release(open_with, name):
    widget = open_with(pickle.loads((SAVED / f"{name}.pkcls").read_bytes()))
    widget.term_view.selectRow(1)
    widget.view.draw()
    effect = widget.view.panels[0].effects[0]
    assert effect.margins is None and np.isfinite(effect.values).all() and effect.values.any()


def test_wrapped_and_foreign_models(orange, open_with):
    data = Table("titanic")
    wrapped = ThresholdClassifier(WeightedNaiveBayesLearner()(data), 0.3)
    widget = open_with(wrapped, MajorityLearner()(data))
    assert listed(widget)[1] == "sex"
    assert widget.Error.other_model.is_shown() and "P(yes) ≥ 0.3" in orange.report(widget)
    for i in 1, 0:
        orange.send_signal(widget.Inputs.model, None, i, widget=widget)
    assert not orange.messages(widget) and not widget.view.panels


def test_names_stay_text_in_the_report_and_in_tooltips(orange, open_with):
    widget = open_with(model_of(hostile()), term_names=[HOSTILE[0]])
    drag(widget, (0, 1))
    tip = tooltip(widget.view.panels[0].effects, (1,))
    for html in orange.report(widget), tip, widget.terms.index(1, 0).data(Qt.ToolTipRole):
        assert "<script" not in html
    assert "&lt;script" in tip and "<img" in orange.report(widget)


@pytest.mark.parametrize("background", ["#ffffff", "#101418"])
def test_images_follow_the_palette(open_with, tmp_path, background):
    widget = open_with(model_of(loans()), term_names=["job"])
    palette = QPalette()
    palette.setColor(QPalette.Base, QColor(background))
    widget.setPalette(palette)
    for writer, start in zip(widget.graph_writers, [b"\x89PNG", b"<?xml", b"%PDF"], strict=True):
        writer.write(str(path := tmp_path / f"a{writer.EXTENSIONS[0]}"), widget.view.picture)
        assert path.read_bytes().startswith(start)
    image = QImage(str(tmp_path / "a.png"))
    column = [image.pixelColor(image.width() * 3 // 5, y).name() for y in range(image.height())]
    assert max(column, key=column.count) == background and "#d9534a" in column


def test_the_view_alone(orange):
    view = EffectView()
    view.show_term(loans(), "amount × job", "good")
    assert "good: -0.070 ± 0.196" in tooltip(view.panels[0].effects, (2, 1))


def test_the_list_has_weights_beside_mean_effects(open_with):
    model = WeightedNaiveBayesLearner()(Table("titanic"))
    terms, frame = open_with(model).terms, model.scorecard.terms_frame()
    name, weight, mean_effect = (terms.index(1, column).data() for column in range(3))
    assert float(weight) == pytest.approx(model.attribute_weights[name], abs=5e-4)
    assert float(mean_effect) == pytest.approx(frame["importance"].max(), abs=5e-4)


def test_rows_are_selected_on_a_stretched_axis(orange, open_with):
    card = loans()
    features = [f.replace(span=(0.0, 1e6)) if f.name == "amount" else f for f in card.features]
    model = model_of(replace(card, features=features))
    widget = open_with(model, data=applicants(), term_names=["amount"])
    assert widget.view.panels[0].axes.get_xscale() == "function"
    drag(widget, (200, 0))
    assert selected(orange, widget) == [2, 3]


@pytest.mark.parametrize(
    "version, label, rows",
    [(1, "99.675 - 301.25", [2, 3]), (1, "≥ 301.25", [4, 5]), (1, "< 200", []), (2, "< 99.6", [])],
)
def test_an_old_selection_outlives_the_rounding_of_cuts(orange, open_with, version, label, rows):
    stored = {"__version__": version, "selection": [{"amount": (0, label)}]}
    widget = open_with(model_of(loans()), data=applicants(), term_names=["amount"], **stored)
    assert selected(orange, widget) == rows


def test_data_is_drawn_over_the_training_rows(orange, open_with):
    chosen = {"term_names": ["amount"], "selection": stored(loans(), loans().terms[0], [(0,)])}
    widget = open_with(model_of(loans()), data=applicants(), **chosen)
    then, now = np.array([0.4, 0.2, 0.2, 0.2]), np.array([3, 2, 2, 1]) / 8
    drift = f"{((now - then) * np.log(now / then)).sum():.3f}"
    assert widget.terms.index(listed(widget).index("amount"), 3).data() == drift
    assert not widget.term_view.isColumnHidden(3) and f"amount {drift}" in orange.report(widget)
    (outline,) = (line for line in widget.view.panels[0].axes.lines if line.get_color() == NEW_ROWS)
    heights = np.array(outline.get_ydata())[[0, 2, 4, 7]]
    np.testing.assert_allclose(heights / heights.sum(), now)
    assert selected(orange, widget) == [0, 1, 7]
    orange.send_signal(widget.Inputs.data, None, widget=widget)
    assert widget.term_view.isColumnHidden(3) and widget.view.panels[0].effects[0].new_rows is None


def test_the_overview_is_drawn_in_steps_as_it_would_be_at_once(orange, open_with):
    view = (widget := open_with(model_of(loans()))).view
    widget.show()
    orange.process_events(lambda: not view.is_drawing)
    in_steps = np.array(view.buffer_rgba())
    view.figure.set_layout_engine("none")
    view.draw()
    np.testing.assert_array_equal(in_steps, view.buffer_rgba())
    assert all(panel.axes.get_xlabel() for panel in view.panels)
    assert view.panels[1].axes.get_ylabel() == "Effect"


@pytest.mark.usefixtures("orange")
def test_a_view_that_is_still_drawing_shows_its_background():
    view = EffectView()
    view.show_term(loans(), "amount")
    view.show()
    view._take_step()
    assert (
        view.is_drawing and view.grab().toImage().pixelColor(1, 1).name() == view.theme.background
    )
    view.close()


def test_the_note_under_the_list_follows_the_palette(open_with):
    widget = open_with(model_of(loans()))
    palette = widget.palette()
    palette.setColor(QPalette.WindowText, QColor("#f0f0e0"))
    widget.setPalette(palette)
    assert widget.meaning_label.palette().windowText().color().name() == "#f0f0e0"


def test_the_hint_fits_into_the_smallest_window(orange):
    widget = orange.create_widget(OWAttributeEffects)
    widget.show()
    widget.resize(1, 1)
    widget.grab()
    widget.view.draw()
    pixels = np.asarray(widget.view.buffer_rgba())
    assert np.ptp(pixels[..., 0]) and not np.ptp(pixels[:, [0, 1, 2, -3, -2, -1], 0])
